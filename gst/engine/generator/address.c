#include "engine/generator/address.h"

#include "engine/generator/sources.h"
#include "engine/plan/walk.h"

/* From here on a table is too large to stay in the nearest cache. */
#define MIN_COMPACT 1024

/* An array in memory. */
typedef struct {
  const gchar *start;
  GvType type;
} Array;

static void
append_term (GString *sum, gint64 factor, const gchar *text)
{
  if (factor != 0) {
    g_string_append_printf (sum, " %c %s", factor < 0 ? '-' : '+', text);
    if (ABS (factor) > 1)
      g_string_append_printf (sum, " * %" G_GINT64_FORMAT, ABS (factor));
  }
}

/* Whether a run's points are all on one stretch of the innermost leg. */
static gboolean
runs_straight (const GvBody *body, const GvWalk *walk)
{
  return walk->n_legs == 1 || walk->legs[0].count % body->run == 0;
}

/* The element or the row of @op at the body's point, or with @at_start at the
 * first of its run. It is a size_t; but a uint where it has variables or is
 * one, since those come by the dozen. */
static const gchar *
index_text (GvBody *body, const GvOp *op, gboolean of_row, gboolean at_start)
{
  GvRoutine *routine = body->routine;
  const GvWalk walk = gv_walk_of (routine->plan, routine->stage, op);
  const gboolean moves = body->run > 1 && !at_start;
  const gboolean straight = runs_straight (body, &walk);
  const gchar *unit = moves && !straight ? "(unit + u)" : "unit";
  g_autoptr (GString) sum = g_string_new (NULL);
  const GvIndex *index = of_row ? &op->row : &op->element;
  const gchar *type =
      op->code == GV_OP_COORD || gv_op_has_variables (op) ? "uint" : "size_t";

  g_string_printf (sum, "(%s) %" G_GINT64_FORMAT, type,
      index->first - (at_start && !of_row ? op->lane : 0));
  for (guint i = 0; i < walk.n_legs; i++) {
    const GvLeg *leg = &walk.legs[i];
    const gchar *place =
        i ? gv_routine_format (routine, "%s / %zuu", unit, leg->period) : unit;

    if (i + 1 < walk.n_legs)
      place = gv_routine_format (routine, "%s %% %zuu", place, leg->count);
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

static GvSurfaceKind
surface_of (const GvRoutine *routine, const GvOp *op)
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
      names[surface_of (routine, op)], x, y, stride);
}

/* A store stays in the plane where it starts. */
static guint
find_output_plane (const GvPlan *plan, const GvOp *store, GvPlane *plane)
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
  const gchar *start = gv_routine_output_plane (
      routine, find_output_plane (routine->plan, store, &plane), &stride);
  const gchar *place =
      gv_routine_format (routine, "((uint) (%s) - %zuu)", byte, plane.offset);

  return surface_text (routine, store, start,
      gv_routine_format (routine, "%s %% %zuu", place, plane.stride),
      gv_routine_format (routine, "%s / %zuu", place, plane.stride), stride);
}

/* With @of_word, of word `w` of the run. */
static const gchar *
address_text (GvBody *body, const GvOp *op, Array array, gboolean of_word)
{
  GvRoutine *routine = body->routine;
  const gchar *byte = gv_routine_format (routine, "(size_t) %s * %zu%s",
      index_text (body, op, FALSE, of_word), gv_types[array.type].size,
      of_word ? " + (size_t) w * 4" : "");

  if (op->code == GV_OP_STORE && surface_of (routine, op))
    return output_surface_text (routine, op, byte);
  if (gv_plan_slot (routine->plan, op->slot)->n_rows == 0)
    return gv_routine_format (routine, "%s + %s", array.start, byte);

  const gchar *row = index_text (body, op, TRUE, of_word);
  const gchar *stride = gv_routine_stride (routine, op->slot);
  return surface_of (routine, op)
      ? surface_text (routine, op, array.start, byte, row, stride)
      : gv_routine_format (routine, "%s + (size_t) %s * %s + %s", array.start,
            row, stride, byte);
}

/* The bytes of each access, if a run of the op's bundle moves as words; else 0.
 */
static gsize
find_chunk (const GvBody *body, const GvOp *op, gsize size)
{
  const GvWalk walk =
      gv_walk_of (body->routine->plan, body->routine->stage, op);
  guint64 elements = (guint64) body->run * op->n_lanes |
      (guint64) (op->element.first - op->lane);

  if (!body->fast || op->n_lanes == 0 || !runs_straight (body, &walk))
    return 0;
  for (guint i = 1; i < walk.n_legs; i++)
    elements |= (guint64) walk.legs[i].step;

  /* A chunk must not run on into a surface's next row. */
  GvPlane plane = {0};
  if (op->code == GV_OP_STORE && surface_of (body->routine, op))
    find_output_plane (body->routine->plan, op, &plane);

  const gsize chunk =
      gv_power_dividing (elements * size | plane.offset | plane.stride, 16);
  return chunk >= 4 && chunk > size ? chunk : 0;
}

/* The arguments that name the op's element among its bundle's words, or NULL if
 * that has none. */
static const gchar *
find_in_words (GvBody *body, const GvOp *op, Array array)
{
  const gsize size = gv_types[array.type].size;
  const gsize chunk = find_chunk (body, op, size);
  const gsize count = (gsize) body->run * op->n_lanes * size / 4;

  if (chunk == 0)
    return NULL;
  if (!body->has_words[op->leader]) {
    const gboolean stores = op->code == GV_OP_STORE;

    /* Intel's compiler clears two words as one long, and leaves that in memory.
     */
    if (stores) {
      g_string_append_printf (body->head, "  uint words%u[%zu] = {0};\n",
          op->leader, count == 2 ? 4 : count);
    }
    g_string_append_printf (stores ? body->tail : body->head,
        "  %s_WORDS (words%u, %zu, %zu, %s);\n", stores ? "STORE" : "LOAD",
        op->leader, count, chunk / 4, address_text (body, op, array, TRUE));
    gv_routine_align (body->routine, op->slot, chunk);
    body->has_words[op->leader] = TRUE;
  }
  return gv_routine_format (body->routine, "words%u, %s * %u + %u", op->leader,
      body->run > 1 ? "u" : "0", op->n_lanes, op->lane);
}

static const gchar *
read_array (GvBody *body, const GvOp *op, Array array)
{
  GvRoutine *routine = body->routine;
  const gchar *name = gv_types[array.type].name;
  const gchar *words = find_in_words (body, op, array);
  return words ? gv_routine_format (routine, "unpack_%s (%s)", name, words)
               : gv_routine_format (routine, "load_%s (%s, 0)", name,
                     address_text (body, op, array, FALSE));
}

static GvArray *
subtract_bias (const GvArray *table, gint64 bias, GvType type, GError **error)
{
  GvArray *compact = gv_array_new (type, 1, &table->count, error);

  for (gsize i = 0; compact && i < table->count; i++) {
    const gint64 difference = gv_array_integer (table, i) - bias;

    if (type == GV_TYPE_U16)
      ((guint16 *) compact->data)[i] = (guint16) difference;
    else
      ((guint32 *) compact->data)[i] = (guint32) difference;
  }
  return compact;
}

static void
bind_compact (GvBody *body, guint index, GvType type, gboolean fits)
{
  GvRoutine *routine = body->routine;
  const GvSlot *slot = gv_plan_slot (routine->plan, index);
  GError **error = body->error ? NULL : &body->error;
  const GvNumber flag = gv_number_from_integer (fits);
  const GvNumber bias = gv_number_from_integer (slot->bounds.min);
  g_autoptr (GvArray) stored = fits
      ? subtract_bias (slot->values, slot->bounds.min, type, error)
      : gv_array_convert (slot->values, GV_TYPE_I64, error);

  if (!stored)
    stored = gv_array_ref (slot->values);
  gv_routine_remember (routine, "slot", index,
      gv_routine_array (routine, stored, NULL, stored->type));
  gv_routine_remember (routine, "is compact", index,
      gv_routine_number (routine, &flag, GV_TYPE_U32));
  gv_routine_remember (
      routine, "bias", index, gv_routine_number (routine, &bias, GV_TYPE_I64));
}

/* A long integer table is stored, if its values allow, as unsigned differences
 * from its least that are about as wide as the stream. Else it is i64. */
static const gchar *
read_constant (GvBody *body, const GvOp *op)
{
  GvRoutine *routine = body->routine;
  const GvSlot *slot = gv_plan_slot (routine->plan, op->slot);
  const GvType narrow =
      gv_types[slot->meets].size <= 2 ? GV_TYPE_U16 : GV_TYPE_U32;
  const gboolean fits =
      (guint64) slot->bounds.max - (guint64) slot->bounds.min <=
      (guint64) gv_types[narrow].max;

  if (!gv_routine_recall (routine, "slot", op->slot)) {
    if (slot->type == GV_TYPE_I64 && slot->meets != GV_TYPE_I64 &&
        slot->count >= MIN_COMPACT && routine->spare_arguments > 0)
      bind_compact (body, op->slot, narrow, fits);
    else
      gv_routine_remember (routine, "slot", op->slot,
          gv_routine_array (routine, slot->values, slot->params, slot->type));
  }

  const Array whole = {
      gv_routine_recall (routine, "slot", op->slot), slot->type};
  const gchar *bias = gv_routine_recall (routine, "bias", op->slot);
  if (!bias)
    return read_array (body, op, whole);

  const gchar *compact = gv_routine_format (routine, "(%s + %s)", bias,
      read_array (body, op, (Array){whole.start, narrow}));
  if (body->fast) {
    body->values_fit &= fits;
    return compact;
  }
  return gv_routine_format (routine, "(%s ? %s : %s)",
      gv_routine_recall (routine, "is compact", op->slot), compact,
      read_array (body, op, whole));
}

gboolean
gv_address_is_near (const GvRoutine *routine, const GvOp *op)
{
  for (guint i = 0; i + 1 < routine->n_members; i++) {
    if (gv_stage_written_slot (routine->members[i]) == op->slot)
      return TRUE;
  }
  return gv_plan_slot (routine->plan, op->slot)->kind == GV_SLOT_TERMS;
}

static const gchar *
near_text (GvBody *body, const GvOp *op)
{
  GvRoutine *routine = body->routine;

  if (gv_plan_slot (routine->plan, op->slot)->is_local)
    return gv_routine_local (
        routine, op->slot, index_text (body, op, FALSE, FALSE));
  return gv_routine_format (routine, "terms[%s * %u + %u]",
      body->run > 1 ? "u" : "0", op->n_lanes, op->lane);
}

const gchar *
gv_address_read (GvBody *body, const GvOp *op)
{
  GvRoutine *routine = body->routine;
  guint index = (guint) (op - gv_stage_op (routine->stage, 0));
  GvNumber number;

  for (guint i = 0; routine->members[i] != routine->stage; i++)
    index += routine->members[i]->ops->len;
  if (op->code == GV_OP_COORD)
    return gv_routine_format (
        routine, "(int) %s", index_text (body, op, FALSE, FALSE));
  if (gv_plan_number (routine->plan, op, &number)) {
    const gchar *known = gv_routine_recall (routine, "number", index);

    return known
        ? known
        : gv_routine_remember (routine, "number", index,
              gv_routine_number (routine, &number, gv_types[op->type].domain));
  }
  if (gv_plan_slot (routine->plan, op->slot)->kind == GV_SLOT_CONSTANT)
    return read_constant (body, op);
  if (gv_address_is_near (routine, op))
    return near_text (body, op);
  return read_array (
      body, op, (Array){gv_routine_slot (routine, op->slot), op->type});
}

void
gv_address_write (GvBody *body, const GvOp *store, const gchar *value)
{
  if (gv_address_is_near (body->routine, store)) {
    gv_body_line (body, "%s = %s;", near_text (body, store), value);
    if (!gv_plan_has_home (body->routine->plan, store->slot))
      return;
  }

  const Array array = {surface_of (body->routine, store)
          ? NULL
          : gv_routine_slot (body->routine, store->slot),
      store->type};
  const gchar *name = gv_types[store->type].name;
  const gchar *words = find_in_words (body, store, array);

  if (words)
    gv_body_line (body, "pack_%s (%s, %s);", name, words, value);
  else
    gv_body_line (body, "store_%s (%s, 0, %s);", name,
        address_text (body, store, array, FALSE), value);
}
