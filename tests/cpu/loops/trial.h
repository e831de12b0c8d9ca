/* A trial draws arrays, and calls one loop on them. It runs once for each tier
 * with the same draws, and the arrays must end as they do in plain C. */
#pragma once

#include "arrays.h"
#include "backends/cpu/loops/loops.h"

typedef struct {
  const GvLoops *loops;
  GvLoop loop; /* the entry on trial, in this tier, if it has that type */
  gconstpointer details;
  gsize n; /* about how many elements to work on; at least 1 */
  gboolean is_timed; /* then it should choose what is usual */
  gboolean is_plain;
} Trial;

typedef void (*TrialFunc) (const Trial *trial);

/* Tries @entry, which lies in a table of plain C, in each tier that has it.
 * If only others have it, @func must compute the results itself. */
void try_entry (gconstpointer entry, TrialFunc func, gconstpointer details,
    const gchar *name, ...) G_GNUC_PRINTF (4, 5);
/* For entries that the trial of another one uses. */
void cover_entries (gconstpointer first, gsize size);

/* The statement that calls the loop. A timing repeats it. */
#define CALL(...) \
  for (call_begin (); call_again ();) \
  __VA_ARGS__
void call_begin (void);
gboolean call_again (void);

/* Draws windows in a line of @length bytes, and each element in one of them.
 * Picked elements are @pitch apart. */
void draw_picks (
    GvPicks *picks, gsize pitch, gsize register_bytes, gsize length);

/* Each takes the tables of plain C. */
void try_conversions (const GvLoops *plain);
void try_maths (const GvLoops *plain);
void try_moves (const GvLoops *plain);
void try_fused_codes (const GvLoops *plain);
void try_products (const GvLoops *plain);
void try_pictures (const GvLoops *plain);
void try_folds (const GvLoops *plain);
