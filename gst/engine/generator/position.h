/* Prints where the element of a load or store is. */
#pragma once

#include "engine/generator/body.h"
#include "engine/plan/walk.h"

/* An array in memory. */
typedef struct {
  const gchar *start;
  GvType type;
} GvMemory;

/* Whether a run's points are all on one stretch of the innermost leg. */
gboolean gv_position_is_straight (const GvBody *body, const GvWalk *walk);
/* The element or the row of @op at the body's point, or with @at_start at the
 * first of its run. It is a size_t; but a uint in a line, or where it has
 * variables or is one, since those come by the dozen. */
const gchar *gv_position_index (
    GvBody *body, const GvOp *op, gboolean of_row, gboolean at_start);
/* With @of_word, of word `w` of the run. */
const gchar *gv_position_address (
    GvBody *body, const GvOp *op, GvMemory array, gboolean of_word);

GvSurfaceKind gv_position_surface (const GvRoutine *routine, const GvOp *op);
/* Of a store to video. Returns the index of *@plane. */
guint gv_position_output_plane (
    const GvPlan *plan, const GvOp *store, GvPlane *plane);
