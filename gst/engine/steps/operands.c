#include "engine/steps/operands.h"

#include <string.h>

#include "engine/steps/unpack.h"
#include "engine/steps/yuv.h"

gboolean
gv_operand_is_integer (const GvOperand *operand)
{
  if (operand->kind == GV_OPERAND_ARRAY)
    return gv_type_is_integer (operand->array->type);
  for (guint i = 0; operand->numbers && i < operand->numbers->len; i++) {
    if (gv_operand_number (operand, i).kind != GV_NUMBER_INTEGER)
      return FALSE;
  }
  return TRUE;
}

guint
gv_operand_own_shape (const GvOperand *operand, gsize shape[GV_MAX_RANK])
{
  const GvArray *array = operand->array;

  if (array->origin == GV_ARRAY_TEXT &&
      MIN (array->shape[0], array->shape[1]) == 1) {
    shape[0] = array->count;
    return 1;
  }
  memcpy (shape, array->shape, array->rank * sizeof *shape);
  return array->rank;
}

/* On video, two axes are (H, W). */
static guint
shape_against (const GvOperand *operand, GvMedia media, gsize *shape)
{
  if (operand->kind == GV_OPERAND_NUMBERS) {
    shape[0] = operand->numbers->len;
    return 1;
  }

  const guint rank = gv_operand_own_shape (operand, shape);
  if (media != GV_MEDIA_VIDEO || rank != 2)
    return rank;
  shape[2] = 1;
  return 3;
}

gsize
gv_operand_length (const GvOperand *operand, GvMedia media)
{
  gsize shape[GV_MAX_RANK];
  const guint rank = operand->kind == GV_OPERAND_STREAM
      ? 0
      : shape_against (operand, media, shape);

  return rank ? shape[rank - 1] : 1;
}

static void
refuse_shape (
    GvBuilder *builder, const GvOperand *operand, const GvLayout *meets)
{
  if (operand->kind == GV_OPERAND_NUMBERS) {
    gv_build_fail (builder,
        "the list has %u numbers, but the vector has %zu elements; give one "
        "number, or one for each",
        operand->numbers->len, gv_layout_length (meets));
    return;
  }

  g_autofree gchar *has =
      gv_shape_to_string (operand->array->rank, operand->array->shape);
  g_autofree gchar *value = gv_layout_to_string (meets);
  gv_build_fail (builder,
      "%s has the shape %s, which does not broadcast to %s; %s", operand->path,
      has, value,
      meets->media == GV_MEDIA_VIDEO
          ? "save it as (C), (H, W) or (H, W, C)"
          : "from the last axis on, each must be the same or 1");
}

/* Gives @sides the rank of @meets, with each side 1 or its own. */
static void
align_shape (GvBuilder *builder, const GvOperand *operand,
    const GvLayout *meets, gsize sides[GV_MAX_RANK])
{
  gsize shape[GV_MAX_RANK];
  const guint rank = shape_against (operand, meets->media, shape);
  gboolean fits = TRUE;

  for (guint depth = 0; depth < MAX (rank, meets->rank); depth++) {
    const gsize side = depth < rank ? shape[rank - 1 - depth] : 1;

    fits &= side == 1 || side == gv_layout_side (meets, depth);
    if (depth < meets->rank)
      sides[meets->rank - 1 - depth] = side;
  }
  if (!fits)
    refuse_shape (builder, operand, meets);
}

/* Another input may be a mask in a tensor, or have its colours already. */
static gboolean
acts_on (const GvStep *step, const GvLayout *layout)
{
  const GvStepFlags flags = step->info->flags;

  if (!(flags & GV_STEP_CONVERTS_COLOUR))
    return TRUE;
  return layout->media == GV_MEDIA_VIDEO &&
      !(flags & GV_STEP_DEMOSAICS && gv_layout_length (layout) == 3);
}

/* By implied stages. Another stage may be open. */
static const GvFeed *
update_feed (GvBuilder *builder, guint input)
{
  GvFeed *feed = &builder->feeds[input];
  GvBuilder own = {builder->plan, builder->error, input, feed->slot,
      .after = feed->layout, .constants = builder->constants};

  if (feed->layout.rank == 0)
    gv_unpack_input (&own);
  for (; feed->n_steps < builder->shared_steps->len; feed->n_steps++) {
    const GvStep *step = builder->shared_steps->pdata[feed->n_steps];

    if (own.error || !acts_on (step, &own.after))
      continue;
    gv_step_write (step, &own);
    g_prefix_error (&own.error, "%s on sink_%u: ", step->text, input);
  }
  gv_yuv_finish (&own);
  builder->error = own.error;
  feed->slot = own.value;
  feed->layout = own.after;
  return feed;
}

guint
gv_operand_bind_stream (
    GvBuilder *builder, const GvOperand *operand, const GvLayout *meets)
{
  GvLayout *layout = &builder->plan->inputs[operand->input];

  if (layout->rank == 0) {
    layout->media =
        gv_layout_is_framed (meets) ? GV_MEDIA_TENSOR : GV_MEDIA_VECTORS;
    layout->rank = meets->rank;
    memcpy (layout->shape, meets->shape, sizeof layout->shape);
  }

  const GvFeed *feed = update_feed (builder, operand->input);
  if (!gv_layout_same_shape (&feed->layout, meets) ||
      (layout->media == GV_MEDIA_VIDEO && !gv_layout_is_framed (meets))) {
    g_autofree gchar *has = gv_layout_to_string (&feed->layout);
    g_autofree gchar *value = gv_layout_to_string (meets);

    gv_build_fail (builder,
        "sink_%u carries %s, but meets %s; give it caps of the same shape",
        operand->input, has, value);
  }
  return feed->slot;
}

static GvType
narrowest_type (const GvArray *integers)
{
  static const GvType types[] = {GV_TYPE_U8, GV_TYPE_I8, GV_TYPE_U16,
      GV_TYPE_I16, GV_TYPE_I32, GV_TYPE_U32};
  const GvBounds bounds = gv_array_bounds (integers);

  for (guint i = 0; i < G_N_ELEMENTS (types); i++) {
    if (gv_bounds_fit (bounds, types[i]))
      return types[i];
  }
  return GV_TYPE_I64;
}

guint
gv_operand_bind_constant (
    GvBuilder *builder, const GvOperand *operand, GvType domain)
{
  /* An address inside the operand for each domain. */
  gpointer key = (guint8 *) operand + domain;
  guint slot = GPOINTER_TO_UINT (g_hash_table_lookup (builder->constants, key));

  if (slot)
    return slot;
  if (operand->kind == GV_OPERAND_NUMBERS) {
    slot = gv_build_list (builder, (const GvNumber *) operand->numbers->data,
        operand->numbers->len, domain);
  } else {
    slot = gv_build_constant (builder,
        gv_array_convert (operand->array,
            domain == GV_TYPE_I64 ? narrowest_type (operand->array) : domain,
            gv_build_error (builder)),
        NULL);
  }
  g_hash_table_insert (builder->constants, key, GUINT_TO_POINTER (slot));
  return slot;
}

/* A gain or black level for each of a sensor's four colours. */
static gboolean
repeats_over_mosaic (
    const GvBuilder *builder, const GvOperand *operand, const GvLayout *meets)
{
  const GvArray *array = operand->array;

  return builder->demosaic_follows && meets->media == GV_MEDIA_VIDEO && array &&
      array->rank >= 2 && array->count == 4 && array->shape[0] == 2 &&
      array->shape[1] == 2;
}

static GvValue
load_repeated (GvBuilder *builder, guint slot)
{
  const GvIndex row = gv_build_variable (gv_build_parity (builder, 1, 0), 2);
  GvIndex index = gv_build_variable (gv_build_parity (builder, 2, 0), 2);

  gv_index_add (&index, &row, 2);
  return gv_build_load (builder, slot, index);
}

GvValue
gv_operand_load (GvBuilder *builder, const GvOperand *operand,
    const GvLayout *meets, gssize element, GvType domain)
{
  gsize sides[GV_MAX_RANK];
  guint slot;

  if (repeats_over_mosaic (builder, operand, meets))
    return load_repeated (
        builder, gv_operand_bind_constant (builder, operand, domain));

  memcpy (sides, meets->shape, sizeof sides);
  if (operand->kind == GV_OPERAND_STREAM) {
    slot = gv_operand_bind_stream (builder, operand, meets);
  } else {
    align_shape (builder, operand, meets, sides);
    slot = gv_operand_bind_constant (builder, operand, domain);
  }

  const GvValue value = gv_build_load (
      builder, slot, gv_build_index (builder, slot, sides, element));
  return domain == GV_TYPE_I64 ? value : gv_build_cast (builder, value, domain);
}
