/* A call of one loop in a sweep, and the places that are its addresses. */
#pragma once

#include "backends/cpu/cursor.h"

typedef guint GvPlace;

typedef enum {
  GV_PLACE_TILE, /* one pass writes it, and later ones read it */
  GV_PLACE_FIXED,
  GV_PLACE_CURSOR,
  GV_PLACE_POINTER, /* a pass says for each tile where it is */
} GvPlaceKind;

typedef struct {
  GvPlaceKind kind;
  gpointer address; /* or the GvCursor, or the GvPointer */
  guint first_pass, last_pass, uses;
} GvPlaceInfo;

/* The addresses of later calls that stand for one place. */
typedef struct {
  void ***users;
  guint n_users;
} GvPointer;

static inline void
gv_pointer_set (const GvPointer *pointer, gpointer address)
{
  for (guint i = 0; i < pointer->n_users; i++)
    *pointer->users[i] = address;
}

typedef enum {
  GV_PASS_OTHER,
  GV_PASS_CAST,
  GV_PASS_MATH,
  GV_PASS_MIX,
  GV_PASS_ROUND_SHIFT,
  GV_PASS_COMPOUND, /* several ops, which are not fused any further */
} GvPassKind;

typedef struct {
  GvLoop loop;
  guint n_places;
  GvPlace places[GV_MAX_ADDRESSES];
  gboolean is_scalar; /* it makes one number for the whole tile */

  /* What it computes, so that it can be fused. */
  GvPassKind kind;
  GvMath math;
  GvType from, to;
  gboolean with_number; /* or with no operand */
  gboolean wraps; /* of a cast */

  gboolean is_in_loop; /* it runs for each tap; set by the sweep */
} GvPass;
