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
  const guint rank =
      gv_operand_flows (operand) ? 0 : shape_against (operand, media, shape);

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
static gboolean
align (guint rank, const gsize *shape, const GvLayout *meets,
    gsize sides[GV_MAX_RANK])
{
  gboolean fits = TRUE;

  for (guint depth = 0; depth < MAX (rank, meets->rank); depth++) {
    const gsize side = depth < rank ? shape[rank - 1 - depth] : 1;

    fits &= side == 1 || side == gv_layout_side (meets, depth);
    if (depth < meets->rank)
      sides[meets->rank - 1 - depth] = side;
  }
  return fits;
}

static void
align_constant (GvBuilder *builder, const GvOperand *operand,
    const GvLayout *meets, gsize sides[GV_MAX_RANK])
{
  gsize shape[GV_MAX_RANK];
  const guint rank = shape_against (operand, meets->media, shape);

  if (!align (rank, shape, meets, sides))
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

  if (builder->plan->last_section > 0) {
    gv_build_fail (&own,
        "sink_%u pairs with the items of sink_0, not with the frames that are "
        "made of them; read it before frame, or put frame in a gpuvecop before "
        "the element",
        input);
  }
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

/* Untyped input has the shape of the first value that it meets. */
static const GvFeed *
feed_for (GvBuilder *builder, guint input, const GvLayout *meets)
{
  GvLayout *layout = &builder->plan->inputs[input];

  if (layout->rank == 0) {
    layout->media =
        gv_layout_is_framed (meets) ? GV_MEDIA_TENSOR : GV_MEDIA_VECTORS;
    layout->rank = meets->rank;
    memcpy (layout->shape, meets->shape, sizeof layout->shape);
  }
  return update_feed (builder, input);
}

static void
refuse_stream (
    GvBuilder *builder, guint input, const GvLayout *meets, const gchar *advice)
{
  g_autofree gchar *has = gv_layout_to_string (&builder->feeds[input].layout);
  g_autofree gchar *value = gv_layout_to_string (meets);

  gv_build_fail (builder, "sink_%u carries %s, but meets %s; %s", input, has,
      value, advice);
}

static gboolean
matches (const GvLayout *stream, const GvLayout *meets)
{
  return gv_layout_same_shape (stream, meets) &&
      (stream->media != GV_MEDIA_VIDEO || gv_layout_is_framed (meets));
}

guint
gv_operand_bind_stream (
    GvBuilder *builder, const GvOperand *operand, const GvLayout *meets)
{
  if (operand->kind == GV_OPERAND_PREV)
    return builder->prev;

  const GvFeed *feed = feed_for (builder, operand->input, meets);
  if (!matches (&feed->layout, meets))
    refuse_stream (
        builder, operand->input, meets, "give it caps of the same shape");
  return feed->slot;
}

/* Whether a tensor fits video as (H, W). Caps drop an H of 1. */
static gboolean
align_as_picture (
    const GvLayout *stream, const GvLayout *meets, gsize sides[GV_MAX_RANK])
{
  const gsize shape[] = {
      gv_layout_side (stream, 1), gv_layout_length (stream), 1};

  return stream->media == GV_MEDIA_TENSOR && meets->media == GV_MEDIA_VIDEO &&
      (stream->rank == 2 || (stream->rank == 1 && meets->shape[0] == 1)) &&
      gv_layout_elements (stream) > 1 &&
      align (G_N_ELEMENTS (shape), shape, meets, sides);
}

/* Unlike a file, a tensor cannot tell (H, W) from (1, W, C). So it is whichever
 * fits, and never a guess. */
static void
align_stream (GvBuilder *builder, guint input, const GvLayout *meets,
    gsize sides[GV_MAX_RANK])
{
  const GvLayout *stream = &builder->feeds[input].layout;
  const gboolean fits = align (stream->rank, stream->shape, meets, sides);
  gsize as_picture[GV_MAX_RANK];

  if (matches (stream, meets))
    return;
  if (gv_layout_is_framed (&builder->plan->inputs[0])
          ? stream->media == GV_MEDIA_AUDIO
          : stream->media == GV_MEDIA_VIDEO && !gv_layout_is_framed (meets)) {
    refuse_stream (builder, input, meets,
        "a whole frame would pair with one sample or vector, so give both "
        "inputs frames, or neither");
  } else if (align_as_picture (stream, meets, as_picture)) {
    if (fits)
      refuse_stream (builder, input, meets,
          "that may be (H, W) or (W, C), so send it as video, or as a tensor "
          "of (H, W, C)");
    memcpy (sides, as_picture, meets->rank * sizeof *sides);
  } else if (!fits) {
    refuse_stream (builder, input, meets,
        meets->media == GV_MEDIA_VIDEO
            ? "give it the same shape, or (C), (H, W) or (H, W, 1)"
            : "from the last axis on, each side must be the same or 1");
  }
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
  gv_plan_slot (builder->plan, slot)->operand = operand;
  g_hash_table_insert (builder->constants, key, GUINT_TO_POINTER (slot));
  return slot;
}

/* A gain or black level for each of a sensor's four colours. */
static gboolean
repeats_over_mosaic (const GvBuilder *builder, const GvLayout *meets,
    guint rank, const gsize *shape, gsize count)
{
  return builder->demosaic_follows && meets->media == GV_MEDIA_VIDEO &&
      rank >= 2 && count == 4 && shape[0] == 2 && shape[1] == 2;
}

static GvValue
load_repeated (GvBuilder *builder, guint slot)
{
  const GvIndex row = gv_build_variable (gv_build_parity (builder, 1, 0), 2);
  const GvIndex column = gv_build_variable (gv_build_parity (builder, 2, 0), 2);
  GvIndex index = gv_build_index (builder, slot, (gsize[]){1, 1, 1}, 0);

  gv_index_add (&index, &column, 1);
  gv_index_add (&index, &row, 2);
  return gv_build_load (builder, slot, index);
}

static GvValue
load_stream (
    GvBuilder *builder, guint input, const GvLayout *meets, gssize element)
{
  const GvFeed *feed = feed_for (builder, input, meets);
  const GvLayout *stream = &feed->layout;
  gsize sides[GV_MAX_RANK];

  if (stream->media == GV_MEDIA_TENSOR &&
      repeats_over_mosaic (builder, meets, stream->rank, stream->shape,
          gv_layout_elements (stream)))
    return load_repeated (builder, feed->slot);
  align_stream (builder, input, meets, sides);
  return gv_build_load (builder, feed->slot,
      gv_build_index (builder, feed->slot, sides, element));
}

static GvValue
load_constant (GvBuilder *builder, const GvOperand *operand,
    const GvLayout *meets, gssize element, GvType domain)
{
  const GvArray *array = operand->array;
  const guint slot = gv_operand_bind_constant (builder, operand, domain);
  gsize sides[GV_MAX_RANK];

  if (operand->kind == GV_OPERAND_ARRAY &&
      repeats_over_mosaic (
          builder, meets, array->rank, array->shape, array->count))
    return load_repeated (builder, slot);
  align_constant (builder, operand, meets, sides);
  return gv_build_load (
      builder, slot, gv_build_index (builder, slot, sides, element));
}

static GvValue
load_prev (GvBuilder *builder, const GvLayout *meets, gssize element)
{
  gsize sides[GV_MAX_RANK];

  if (!align (builder->before.rank, builder->before.shape, meets, sides))
    gv_build_fail (builder,
        "prev has the shape of the step's input, and its result has another; "
        "use another operand, or in a formula name an element, as in prev[0]");
  return gv_build_load (builder, builder->prev,
      gv_build_index (builder, builder->prev, sides, element));
}

GvValue
gv_operand_load (GvBuilder *builder, const GvOperand *operand,
    const GvLayout *meets, gssize element, GvType domain)
{
  GvValue value;

  if (operand->kind == GV_OPERAND_PREV)
    value = load_prev (builder, meets, element);
  else if (operand->kind == GV_OPERAND_STREAM)
    value = load_stream (builder, operand->input, meets, element);
  else
    value = load_constant (builder, operand, meets, element, domain);
  return domain == GV_TYPE_I64 ? value : gv_build_cast (builder, value, domain);
}
