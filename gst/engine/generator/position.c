#include "engine/generator/position.h"

#include "engine/generator/sources.h"

static void
append_term (GString *sum, gint64 factor, const gchar *text)
{
  if (factor != 0) {
    g_string_append_printf (sum, " %c %s", factor < 0 ? '-' : '+', text);
    if (ABS (factor) > 1)
      g_string_append_printf (sum, " * %" G_GINT64_FORMAT, ABS (factor));
  }
}

gboolean
gv_position_is_straight (const GvBody *body, const GvWalk *walk)
{
  return body->line || walk->n_legs == 1 ||
      walk->legs[0].count % body->run == 0;
}

/* How far along its leg @index the point @unit is. */
static const gchar *
place_text (GvBody *body, const GvWalk *walk, guint index, const gchar *unit)
{
  const GvLeg *leg = &walk->legs[index];
  const gboolean wraps = index + 1 < walk->n_legs;
  const gchar *place = unit;

  if (index == 0 && wraps && leg->count == body->line)
    return "column";
  if (index > 0) {
    place = gv_routine_format (body->routine, "%s / %zuu",
        body->line ? "line" : unit, leg->period / MAX (body->line, 1));
  }
  return wraps
      ? gv_routine_format (body->routine, "%s %% %zuu", place, leg->count)
      : place;
}

const gchar *
gv_position_index (
    GvBody *body, const GvOp *op, gboolean of_row, gboolean at_start)
{
  GvRoutine *routine = body->routine;
  const GvWalk walk = gv_walk_of (routine->plan, routine->stage, op);
  const gboolean moves = body->run > 1 && !at_start;
  const gboolean straight = gv_position_is_straight (body, &walk);
  const gchar *unit = moves && !straight ? "(unit + u)" : "unit";
  g_autoptr (GString) sum = g_string_new (NULL);
  const GvIndex *index = of_row ? &op->row : &op->element;
  const gchar *type =
      op->code == GV_OP_COORD || gv_op_has_variables (op) || body->line
      ? "uint"
      : "size_t";

  g_string_printf (sum, "(%s) %" G_GINT64_FORMAT, type,
      index->first - (at_start && !of_row ? op->lane : 0));
  for (guint i = 0; i < walk.n_legs; i++) {
    const GvLeg *leg = &walk.legs[i];
    const gchar *place = place_text (body, &walk, i, unit);

    append_term (sum, of_row ? leg->row_step : leg->step,
        gv_routine_format (routine, "(%s) (%s)", type, place));
  }
  if (moves && straight) {
    append_term (sum, of_row ? walk.legs[0].row_step : walk.legs[0].step,
        gv_routine_format (routine, "(%s) u", type));
  }
  for (guint i = 0; i < index->n_variables; i++) {
    append_term (sum, index->variables[i].factor,
        gv_routine_format (routine, "(uint) v%u", index->variables[i].op));
  }
  return gv_routine_format (routine, "(%s)", sum->str);
}

GvSurfaceKind
gv_position_surface (const GvRoutine *routine, const GvOp *op)
{
  return op->slot < routine->plan->n_stream_slots
      ? routine->surfaces.of[gv_slot_stream (op->slot)]
      : GV_NO_SURFACE;
}

static const gchar *
surface_text (GvRoutine *routine, const GvOp *op, const gchar *start,
    const gchar *x, const gchar *y, const gchar *stride)
{
  static const gchar *const names[] = {
      [GV_SURFACE_LINEAR] = "linear",
      [GV_SURFACE_Y_TILED] = "y_tiled",
      [GV_SURFACE_TILE_4] = "tile_4",
  };

  gv_routine_add_function (routine, gv_surfaces_cl);
  return gv_routine_format (routine, "%s + %s_at (%s, %s, %s)", start,
      names[gv_position_surface (routine, op)], x, y, stride);
}

/* A store stays in the plane where it starts. */
guint
gv_position_output_plane (const GvPlan *plan, const GvOp *store, GvPlane *plane)
{
  const gsize first = (gsize) store->element.first * gv_types[store->type].size;
  guint index = gv_layout_n_planes (&plan->output);

  do
    *plane = gv_plan_output_plane (plan, --index);
  while (plane->offset > first);
  return index;
}

/* The plan counts the output's bytes as in a buffer without a meta. */
static const gchar *
output_surface_text (GvRoutine *routine, const GvOp *store, const gchar *byte)
{
  const gchar *stride;
  GvPlane plane;
  const gchar *start = gv_routine_output_plane (routine,
      gv_position_output_plane (routine->plan, store, &plane), &stride);
  const gchar *place =
      gv_routine_format (routine, "((uint) (%s) - %zuu)", byte, plane.offset);

  return surface_text (routine, store, start,
      gv_routine_format (routine, "%s %% %zuu", place, plane.stride),
      gv_routine_format (routine, "%s / %zuu", place, plane.stride), stride);
}

const gchar *
gv_position_address (
    GvBody *body, const GvOp *op, GvMemory array, gboolean of_word)
{
  GvRoutine *routine = body->routine;
  const gchar *byte = gv_routine_format (routine, "(size_t) %s * %zu%s",
      gv_position_index (body, op, FALSE, of_word), gv_types[array.type].size,
      of_word ? " + (size_t) w * 4" : "");

  if (op->code == GV_OP_STORE && gv_position_surface (routine, op))
    return output_surface_text (routine, op, byte);
  if (gv_plan_slot (routine->plan, op->slot)->n_rows == 0)
    return gv_routine_format (routine, "%s + %s", array.start, byte);

  const gchar *row = gv_position_index (body, op, TRUE, of_word);
  const gchar *stride = gv_routine_stride (routine, op->slot);
  /* There a product is one instruction if a factor has 16 bits, and else two.
   */
  if (gv_routine_is_for_intel_gpu (routine) &&
      gv_plan_is_framed (routine->plan, routine->stage->section) &&
      gv_plan_slot (routine->plan, op->slot)->n_rows <= G_MAXUINT16)
    row = gv_routine_format (routine, "(ushort) %s", row);
  return gv_position_surface (routine, op)
      ? surface_text (routine, op, array.start, byte, row, stride)
      : gv_routine_format (routine, "%s + (size_t) %s * %s + %s", array.start,
            row, stride, byte);
}
