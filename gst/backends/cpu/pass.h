/* A call of one loop in a sweep, and the places that are its addresses. */
#pragma once

#include "backends/cpu/cursor.h"

typedef guint GvPlace;

typedef enum {
  GV_PLACE_TILE, /* one pass writes it, and later ones read it */
  GV_PLACE_FIXED,
  GV_PLACE_CURSOR,
} GvPlaceKind;

typedef struct {
  GvPlaceKind kind;
  gpointer address; /* of a cursor: the GvCursor */
  guint first_pass, last_pass, uses;
} GvPlaceInfo;

typedef enum {
  GV_PASS_OTHER,
  GV_PASS_CAST,
  GV_PASS_MATH,
  GV_PASS_MIX,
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
} GvPass;
