#include "engine/steps/samples.h"

/* Of a 24-bit sample. */
#define N_BYTES 3
#define SIGN_BIT (1 << 23)
#define STEP_IN_I32 256

static GvType
stored_type (const GvLayout *layout)
{
  return layout->samples == GV_SAMPLES_U8 || layout->samples == GV_SAMPLES_S24
      ? GV_TYPE_U8
      : layout->type;
}

GvSlot
gv_samples_slot (const GvLayout *layout)
{
  const GvType type = stored_type (layout);

  return (GvSlot){
      GV_SLOT_STREAM, type, gv_layout_item_size (layout) / gv_types[type].size};
}

static GvValue
with_whole (GvBuilder *builder, GvMath math, GvValue value, gint64 whole)
{
  return gv_build_pair (builder, math, value, gv_build_whole (builder, whole));
}

static GvIndex
byte_index (const GvBuilder *builder, gint64 byte)
{
  const GvIndex flat = gv_index_flat (&builder->stage->grid);
  GvIndex index = {byte};

  gv_index_add (&index, &flat, N_BYTES);
  return index;
}

static GvValue
load_bytes (GvBuilder *builder)
{
  GvValue value = gv_build_load (
      builder, builder->input, byte_index (builder, N_BYTES - 1));

  for (gint64 byte = N_BYTES - 2; byte >= 0; byte--) {
    value = with_whole (builder, GV_MATH_MUL, value, 256);
    value = gv_build_pair (builder, GV_MATH_ADD, value,
        gv_build_load (builder, builder->input, byte_index (builder, byte)));
  }
  return value;
}

/* Some devices leave the bits above the 24 undefined. */
static GvValue
widen (GvBuilder *builder, GvValue bits)
{
  const GvValue rest = with_whole (builder, GV_MATH_MASK, bits, SIGN_BIT - 1);
  const GvValue sign = with_whole (builder, GV_MATH_MASK, bits, SIGN_BIT);

  return with_whole (builder, GV_MATH_MUL,
      gv_build_pair (builder, GV_MATH_SUB, rest, sign), STEP_IN_I32);
}

guint
gv_samples_unpack (GvBuilder *builder, GvSamples samples)
{
  const GvGrid grid = gv_grid_over (&builder->after, FALSE);

  gv_build_open_implied (builder, grid);

  GvValue value = samples == GV_SAMPLES_S24
      ? load_bytes (builder)
      : gv_build_load (builder, builder->input, gv_index_flat (&grid));
  value = samples == GV_SAMPLES_U8
      ? with_whole (builder, GV_MATH_SUB, value, GV_U8_SILENCE)
      : widen (builder, value);
  value = gv_build_cast (builder, value, builder->after.type);
  return gv_build_finish (builder, &value, 1);
}

/* Ties go to even, as a float's do. */
static GvValue
narrow_integer (GvBuilder *builder, GvValue value)
{
  value = with_whole (builder, GV_MATH_MIN,
      gv_build_cast (builder, value, GV_TYPE_I32),
      (gint64) (SIGN_BIT - 1) * STEP_IN_I32);

  const GvValue is_odd = with_whole (
      builder, GV_MATH_MASK, with_whole (builder, GV_MATH_SHIFT, value, 8), 1);
  value = with_whole (builder, GV_MATH_ADD, value, STEP_IN_I32 / 2 - 1);
  return with_whole (builder, GV_MATH_SHIFT,
      gv_build_pair (builder, GV_MATH_ADD, value, is_odd), 8);
}

static GvValue
narrow_float (GvBuilder *builder, GvValue value)
{
  const GvType domain = gv_types[value.type].domain;

  value = gv_build_cast (builder, value, domain);
  value = gv_build_pair (builder, GV_MATH_MUL, value,
      gv_build_number (builder,
          (GvNumber){GV_NUMBER_REAL, .real = 1.0 / STEP_IN_I32}, domain));
  value = gv_build_cast (builder, value, GV_TYPE_I32);
  value = with_whole (builder, GV_MATH_MAX, value, -SIGN_BIT);
  return with_whole (builder, GV_MATH_MIN, value, SIGN_BIT - 1);
}

static void
store_bytes (GvBuilder *builder, GvValue value)
{
  for (gint64 byte = 0; byte < N_BYTES; byte++) {
    if (byte > 0)
      value = with_whole (builder, GV_MATH_SHIFT, value, 8);
    gv_build_store (builder, GV_SLOT_OUTPUT, byte_index (builder, byte),
        with_whole (builder, GV_MATH_MASK, value, G_MAXUINT8));
  }
}

void
gv_samples_pack (GvBuilder *builder)
{
  const GvSamples samples = builder->plan->output.samples;
  GvValue value = gv_build_open_each (builder, builder->value);

  if (samples == GV_SAMPLES_U8)
    value = with_whole (builder, GV_MATH_ADD,
        gv_build_cast (builder, value, GV_TYPE_I8), GV_U8_SILENCE);
  else if (gv_type_is_integer (value.type))
    value = narrow_integer (builder, value);
  else
    value = narrow_float (builder, value);

  if (samples == GV_SAMPLES_S24)
    store_bytes (builder, value);
  else
    gv_build_store (
        builder, GV_SLOT_OUTPUT, gv_index_flat (&builder->stage->grid), value);
}
