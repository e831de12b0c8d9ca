#include "engine/generator/address.h"

#include "engine/generator/position.h"
#include "engine/generator/staging.h"

/* From here on a table is too large to stay in the nearest cache. */
#define MIN_COMPACT 1024

/* How a run of a bundle moves as words. In bytes; all 0 if it does not. */
typedef struct {
  gsize size, chunk;
  gsize alignment; /* that a chunk needs */
} Words;

/* What the start of each run is a multiple of, from that of the slot. */
static gsize
find_alignment (
    const GvBody *body, const GvOp *op, const GvWalk *walk, gsize size)
{
  guint64 elements = (guint64) MAX (body->run, body->whole_run) * op->n_lanes |
      (guint64) (op->element.first - op->lane);
  GvPlane plane = {0};

  for (guint i = 1; i < walk->n_legs; i++)
    elements |= (guint64) walk->legs[i].step;
  if (walk->n_legs == 1 || walk->legs[0].count != body->line)
    elements |= body->line * op->n_lanes;

  /* A chunk must not run on into a surface's next row. */
  if (op->code == GV_OP_STORE && gv_position_surface (body->routine, op))
    gv_position_output_plane (body->routine->plan, op, &plane);
  return gv_power_dividing (elements * size | plane.offset | plane.stride, 16);
}

/* Whether the zeros in the last word of a line are just its row's padding.
 * If so, the plane needs no other. */
static gboolean
take_over_padding (const GvBody *body, const GvOp *store, gsize size)
{
  GvRoutine *routine = body->routine;
  GvPlane plane;

  if (store->slot != GV_SLOT_OUTPUT || gv_position_surface (routine, store) ||
      routine->plan->output.media != GV_MEDIA_VIDEO)
    return FALSE;

  const guint index = gv_position_output_plane (routine->plan, store, &plane);
  if (plane.row_size != body->line * store->n_lanes * size ||
      plane.stride != gv_divide_up (plane.row_size, 4) * 4)
    return FALSE;
  routine->map.filled_planes |= 1U << index;
  return TRUE;
}

/* Only the rest of a line may end within a word. A load then takes all of that,
 * since memory comes in whole words. */
static Words
find_words (const GvBody *body, const GvOp *op, gsize size)
{
  const GvRoutine *routine = body->routine;
  const GvWalk walk = gv_walk_of (routine->plan, routine->stage, op);
  const gsize bytes = (gsize) body->run * op->n_lanes * size;
  Words words = {gv_divide_up (bytes, 4) * 4};

  if (!body->fast || op->n_lanes == 0 || !gv_position_is_straight (body, &walk))
    return (Words){0};

  const gsize alignment = find_alignment (body, op, &walk, size);
  const gboolean needs_only_words = gv_routine_is_for_intel_gpu (routine) &&
      !gv_position_surface (routine, op);

  words.chunk =
      gv_power_dividing (words.size, needs_only_words ? 16 : alignment);
  if (needs_only_words && words.chunk < 16 && words.size % 12 == 0)
    words.chunk = 12;
  words.alignment = needs_only_words ? 4 : words.chunk;
  if (alignment < 4 || words.chunk <= size ||
      (bytes % 4 && op->code == GV_OP_STORE &&
          !take_over_padding (body, op, size)))
    return (Words){0};
  return words;
}

static gboolean
holds_bytes (const GvBody *body, GvType type)
{
  return gv_types[type].size == 1 &&
      gv_routine_is_for_intel_gpu (body->routine);
}

static void
declare_stored_words (GvBody *body, const GvOp *op, gsize count)
{
  if (!holds_bytes (body, op->type)) {
    /* Intel's compiler clears two words as one long, and leaves that in memory.
     */
    g_string_append_printf (body->head, "  uint words%u[%zu] = {0};\n",
        op->leader, count == 2 ? 4 : count);
    return;
  }
  g_string_append_printf (
      body->head, "  uchar words%u[%zu];\n", op->leader, count * 4);
  for (guint i = body->run * op->n_lanes; i < count * 4; i++)
    g_string_append_printf (body->head, "  words%u[%u] = 0;\n", op->leader, i);
}

/* The index of the op's element among its bundle's words, or NULL if that has
 * none. */
static const gchar *
find_in_words (GvBody *body, const GvOp *op, GvMemory array)
{
  const Words words = find_words (body, op, gv_types[array.type].size);

  if (words.size == 0)
    return NULL;
  if (!body->has_words[op->leader]) {
    const gboolean stores = op->code == GV_OP_STORE;

    if (stores)
      declare_stored_words (body, op, words.size / 4);
    g_string_append_printf (stores ? body->tail : body->head,
        "  %s_WORDS (%s, words%u, %zu, %zu, %s);\n", stores ? "STORE" : "LOAD",
        holds_bytes (body, array.type) ? "uchar" : "uint", op->leader,
        words.size / 4, words.chunk / 4,
        gv_position_address (body, op, array, TRUE));
    gv_routine_align (body->routine, op->slot, words.alignment);
    body->has_words[op->leader] = TRUE;
  }
  return gv_routine_format (body->routine, "%s * %u + %u",
      body->run > 1 ? "u" : "0", op->n_lanes, op->lane);
}

static const gchar *
read_array (GvBody *body, const GvOp *op, GvMemory array)
{
  GvRoutine *routine = body->routine;
  const GvTypeInfo *type = &gv_types[array.type];
  const gchar *staged = gv_staging_read (body, op, array);

  if (staged)
    return staged;

  const gchar *index = find_in_words (body, op, array);
  if (!index) {
    return gv_routine_format (routine, "load_%s (%s, 0)", type->name,
        gv_position_address (body, op, array, FALSE));
  }
  return holds_bytes (body, array.type)
      ? gv_routine_format (
            routine, "(%s) words%u[%s]", type->opencl_name, op->leader, index)
      : gv_routine_format (
            routine, "unpack_%s (words%u, %s)", type->name, op->leader, index);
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

  const GvMemory whole = {
      gv_routine_recall (routine, "slot", op->slot), slot->type};
  const gchar *bias = gv_routine_recall (routine, "bias", op->slot);
  if (!bias)
    return read_array (body, op, whole);

  const gchar *compact = gv_routine_format (routine, "(%s + %s)", bias,
      read_array (body, op, (GvMemory){whole.start, narrow}));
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
        routine, op->slot, gv_position_index (body, op, FALSE, FALSE));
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
        routine, "(int) %s", gv_position_index (body, op, FALSE, FALSE));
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
      body, op, (GvMemory){gv_routine_slot (routine, op->slot), op->type});
}

void
gv_address_write (GvBody *body, const GvOp *store, const gchar *value)
{
  if (gv_address_is_near (body->routine, store)) {
    gv_body_line (body, "%s = %s;", near_text (body, store), value);
    if (!gv_plan_has_home (body->routine->plan, store->slot))
      return;
  }

  const GvMemory array = {gv_position_surface (body->routine, store)
          ? NULL
          : gv_routine_slot (body->routine, store->slot),
      store->type};
  const gchar *name = gv_types[store->type].name;
  const gchar *index = find_in_words (body, store, array);

  if (index && holds_bytes (body, store->type))
    gv_body_line (body, "words%u[%s] = %s;", store->leader, index, value);
  else if (index)
    gv_body_line (
        body, "pack_%s (words%u, %s, %s);", name, store->leader, index, value);
  else
    gv_body_line (body, "store_%s (%s, 0, %s);", name,
        gv_position_address (body, store, array, FALSE), value);
}
