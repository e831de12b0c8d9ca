#include "engine/steps/yuv.h"

/* Where black and no colour are, and what one step is worth of 255. */
typedef struct {
  gdouble black, neutral, luma_step, chroma_step;
} Levels;

static Levels
find_levels (const GvEncoding *encoding, guint bits)
{
  const gdouble unit = 1 << (bits - 8), full = 255.0 / ((1 << bits) - 1);

  if (encoding->is_full_range)
    return (Levels){0, 128 * unit, full, full};
  return (Levels){
      16 * unit, 128 * unit, 255 / (219 * unit), 255 / (224 * unit)};
}

static GvValue
add_scaled (GvBuilder *builder, GvValue sum, GvValue value, gdouble weight)
{
  return gv_build_pair (builder, GV_MATH_ADD, sum,
      gv_build_with_real (builder, GV_MATH_MUL, value, weight));
}

GvValue
gv_yuv_weigh (
    GvBuilder *builder, const GvValue values[3], const gdouble weights[3])
{
  GvValue sum =
      gv_build_with_real (builder, GV_MATH_MUL, values[0], weights[0]);

  for (guint i = 1; i < 3; i++)
    sum = add_scaled (builder, sum, values[i], weights[i]);
  return sum;
}

guint
gv_yuv_apply_matrix (GvBuilder *builder, guint slot)
{
  GvPendingColour *pending = &builder->colour;

  if (!pending->needs_matrix)
    return slot;
  pending->needs_matrix = FALSE;

  const Levels levels = find_levels (&pending->encoding, pending->bits);
  const gdouble kr = pending->encoding.kr, kb = pending->encoding.kb;
  const gdouble kg = 1 - kr - kb, step = levels.chroma_step;
  const gsize count = gv_plan_slot (builder->plan, slot)->count;
  const gsize length = gv_layout_length (&builder->after);
  const guint red = builder->after.is_bgr ? 2 : 0;
  GvValue yuv[3] = {{0}}, rgb[3];

  gv_build_open_implied (builder, (GvGrid){2, {1, count / length}});
  for (gsize c = 0; c < length; c++) {
    const GvValue sample = gv_build_load (builder, slot,
        (GvIndex){(gint64) c, {(gint64) count, (gint64) length}});

    yuv[c] = gv_build_with_real (builder, GV_MATH_SUB,
        gv_build_cast (builder, sample, GV_TYPE_F32),
        c ? levels.neutral : levels.black);
  }

  const GvValue y =
      gv_build_with_real (builder, GV_MATH_MUL, yuv[0], levels.luma_step);
  if (length == 1)
    return gv_build_finish (builder, &y, 1);
  rgb[red] = add_scaled (builder, y, yuv[2], 2 * (1 - kr) * step);
  rgb[1] = add_scaled (builder, y, yuv[1], -2 * kb * (1 - kb) / kg * step);
  rgb[1] = add_scaled (builder, rgb[1], yuv[2], -2 * kr * (1 - kr) / kg * step);
  rgb[2 - red] = add_scaled (builder, y, yuv[1], 2 * (1 - kb) * step);
  return gv_build_finish (builder, rgb, 3);
}

void
gv_yuv_finish (GvBuilder *builder)
{
  if (!builder->colour.needs_clip)
    return;
  builder->colour.needs_clip = FALSE;

  GvValue value = gv_build_open_each (
      builder, gv_yuv_apply_matrix (builder, builder->value));
  value = gv_build_with_real (builder, GV_MATH_MAX, value, 0);
  value = gv_build_with_real (builder, GV_MATH_MIN, value, G_MAXUINT8);
  builder->value = gv_build_finish (builder, &value, 1);
}

GvValue
gv_yuv_black (GvBuilder *builder, guint axis)
{
  const GvPendingColour *pending = &builder->colour;

  if (!pending->needs_matrix)
    return gv_build_real (builder, 0);

  const Levels levels = find_levels (&pending->encoding, pending->bits);
  const GvNumber black[] = {{GV_NUMBER_REAL, .real = levels.black},
      {GV_NUMBER_REAL, .real = levels.neutral},
      {GV_NUMBER_REAL, .real = levels.neutral}};
  return gv_build_load (builder,
      gv_build_list (builder, black, G_N_ELEMENTS (black), GV_TYPE_F32),
      gv_index_along (axis));
}

GvValue
gv_yuv_encode (GvBuilder *builder, const GvEncoding *encoding, guint component,
    const GvValue rgb[3])
{
  const gdouble kr = encoding->kr, kb = encoding->kb, kg = 1 - kr - kb;
  const gdouble luma = encoding->is_full_range ? 1 : 219.0 / 255;
  const gdouble chroma = (encoding->is_full_range ? 1 : 224.0 / 255) / 4;
  const gdouble weights[][3] = {{kr * luma, kg * luma, kb * luma},
      {-kr / (2 * (1 - kb)) * chroma, -kg / (2 * (1 - kb)) * chroma,
          chroma / 2},
      {chroma / 2, -kg / (2 * (1 - kr)) * chroma,
          -kb / (2 * (1 - kr)) * chroma}};
  const Levels levels = find_levels (encoding, 8);

  return gv_build_with_real (builder, GV_MATH_ADD,
      gv_yuv_weigh (builder, rgb, weights[component]),
      component ? levels.neutral : levels.black);
}
