/* A trial's numbers and its arrays, each of which has a fence. */
#pragma once

#include "engine/types.h"

typedef enum {
  ROLE_INPUT, /* drawn, and only read */
  ROLE_STATE, /* drawn, and compared */
  ROLE_RESULT, /* compared */
  ROLE_WORK, /* each tier's own */
} Role;

typedef struct {
  GvType type;
  gsize count;
  Role role;
  /* Whole numbers from one to the other. Without a range, some rounds have any
   * bits and edge values, some many equal values, and some ordinary ones. */
  gint64 low, high;
  gsize alignment; /* in bytes; or 0 for any */
  gsize slack; /* bytes after a result that the loop may write */
  guint ulps; /* by which an f32 may differ */
} Array;

/* It lasts until the next round. An input may be changed before the call. */
#define ARRAY(...) array_new (&(Array){__VA_ARGS__})
gpointer array_new (const Array *array);

gsize draw_below (gsize limit);

/* The rest is for main.c. A timed round has ordinary, aligned values. */
void arrays_begin (guint64 seed, gboolean is_timed);
void arrays_note_inputs (void);
/* Returns what is wrong, or NULL. The results of a round that @is_plain are
 * what later ones are compared with. */
gchar *arrays_end (gboolean is_plain);
