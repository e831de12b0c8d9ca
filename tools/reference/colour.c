#include "colour.h"

const gchar *const ref_patterns[] = {"rggb", "bggr", "grbg", "gbrg"};

static const struct {
  gdouble red, blue;
} luma_shares[] = {
    [REF_BT601] = {0.299, 0.114},
    [REF_BT709] = {0.2126, 0.0722},
    [REF_BT2020] = {0.2627, 0.0593},
    [REF_FCC] = {0.30, 0.11},
    [REF_SMPTE240M] = {0.212, 0.087},
};

/* Two chroma samples along one axis, and the share of the second. */
typedef struct {
  gssize samples[2];
  gdouble share;
} ChromaPair;

/* @fields is 2 where only every other sample is the pixel's. */
static ChromaPair
find_chroma (RefChromaAxis axis, gsize size, gssize position, gssize fields,
    gboolean linear)
{
  gssize count = (gssize) (size + 1) / 2, first = position % fields;
  gssize own = (count - first + fields - 1) / fields, before;
  gdouble place;

  if (!axis.halved)
    return (ChromaPair){{position, position}};
  if (own == 0)
    return (ChromaPair){{0, 0}};

  /* From here on the pixel's own samples count from 0. */
  if (linear)
    place = ((gdouble) (position - 2 * first) - (axis.cosited ? 0 : 0.5)) /
        (gdouble) (2 * fields);
  else
    place = floor ((gdouble) position / (gdouble) (2 * fields));
  place = CLAMP (place, 0, (gdouble) (own - 1));
  before = (gssize) place;
  return (ChromaPair){
      {first + before * fields, first + MIN (before + 1, own - 1) * fields},
      place - (gdouble) before};
}

/* The shares are eighths and quarters, so nothing is rounded. */
static RefNumber
chroma_at (const RefValues *values, RefPlace place, gboolean linear)
{
  const RefCoding *coding = &values->stream.coding;
  const gsize *axes = values->stream.shape.axes;
  ChromaPair across = find_chroma (coding->across, axes[1], place.x, 1, linear);
  ChromaPair down = find_chroma (coding->down, axes[2], place.y,
      ref_coding_has_fields (coding, place.frame) ? 2 : 1, linear);
  RefNumber sum = 0;

  for (guint corner = 0; corner < 4; corner++) {
    place.x = across.samples[corner % 2];
    place.y = down.samples[corner / 2];
    sum += ref_values_at (values, place).low *
        (corner % 2 ? across.share : 1 - across.share) *
        (corner / 2 ? down.share : 1 - down.share);
  }
  return sum;
}

void
ref_gather_yuv (RefValues *values, const RefStep *step)
{
  const gsize *axes = values->stream.shape.axes;
  RefValues result = ref_values_with_pixels (
      values, step->op == REF_LUMA ? 1 : 3, axes[1], axes[2]);

  for (gsize i = 0; i < ref_values_count (&result); i++) {
    RefPlace place = ref_values_place (&result, i);

    result.ranges[i] = place.component == 0
        ? ref_values_at (values, place)
        : ref_range_of (chroma_at (values, place, step->picture.linear_chroma));
  }
  ref_values_replace (values, result);
}

static RefColorimetry
choose_colorimetry (const RefStream *input, const RefStep *step)
{
  RefColorimetry chosen = step->picture.colorimetry;

  if (chosen.matrix == REF_MATRIX_OF_CAPS)
    chosen.matrix = input->coding.colorimetry.matrix;
  if (chosen.levels == REF_LEVELS_OF_CAPS)
    chosen.levels = input->coding.colorimetry.levels;
  return chosen;
}

void
ref_find_yuv_black (
    const RefStream *input, const RefStep *step, RefNumber black[2])
{
  gboolean full = choose_colorimetry (input, step).levels == REF_FULL;

  black[0] = ldexpl (full ? 0 : 16, (gint) input->bits - 8);
  black[1] = ldexpl (128, (gint) input->bits - 8);
}

static void
decode_pixel (RefRange *pixel, RefMatrix matrix, gdouble chroma_gain,
    const RefDevice *device)
{
  gdouble kr = luma_shares[matrix].red, kb = luma_shares[matrix].blue;
  gdouble kg = 1 - kr - kb;
  RefRange y = pixel[0], u = pixel[1], v = pixel[2];
  RefRange green = ref_plus (
      y, ref_times (u, -2 * kb * (1 - kb) / kg * chroma_gain, device), device);

  pixel[0] =
      ref_plus (y, ref_times (v, 2 * (1 - kr) * chroma_gain, device), device);
  pixel[1] = ref_plus (green,
      ref_times (v, -2 * kr * (1 - kr) / kg * chroma_gain, device), device);
  pixel[2] =
      ref_plus (y, ref_times (u, 2 * (1 - kb) * chroma_gain, device), device);
}

void
ref_apply_matrix (RefValues *values, const RefStream *input,
    const RefStep *step, const RefDevice *device)
{
  RefColorimetry colorimetry = choose_colorimetry (input, step);
  gboolean full = colorimetry.levels == REF_FULL;
  gdouble top = ref_full_scale (input->type, input->bits);
  gdouble depth = ldexp (1, (gint) input->bits - 8);
  gsize components = values->stream.shape.axes[0];
  RefNumber black[2];

  ref_find_yuv_black (input, step, black);
  for (gsize i = 0; i < ref_values_count (values); i += components) {
    RefRange *pixel = &values->ranges[i];

    for (gsize c = 0; c < components; c++)
      pixel[c] = ref_plus (pixel[c], ref_range_of (-black[MIN (c, 1)]), device);
    pixel[0] = ref_times (pixel[0], 255 / (full ? top : 219 * depth), device);
    if (components == 3)
      decode_pixel (
          pixel, colorimetry.matrix, 255 / (full ? top : 224 * depth), device);
  }
  if (step->op == REF_BGR)
    ref_swap_red_and_blue (values);
}

void
ref_clip (RefValues *values, const RefDevice *device)
{
  for (gsize i = 0; i < ref_values_count (values); i++)
    values->ranges[i] = ref_with_constant (REF_MIN,
        ref_with_constant (REF_MAX, values->ranges[i], 0, device), 255, device);
}

void
ref_swap_red_and_blue (RefValues *values)
{
  for (gsize i = 0; i < ref_values_count (values); i += 3) {
    RefRange first = values->ranges[i];

    values->ranges[i] = values->ranges[i + 2];
    values->ranges[i + 2] = first;
  }
}

static RefRange
mix (const RefRange *pixel, const gdouble *weights, const RefDevice *device)
{
  RefRange sum = ref_times (pixel[0], weights[0], device);

  for (gsize c = 1; c < 3; c++)
    sum = ref_plus (sum, ref_times (pixel[c], weights[c], device), device);
  return sum;
}

void
ref_recolour (RefValues *values, RefOp op, const RefDevice *device)
{
  static const gdouble luma[] = {0.299, 0.587, 0.114};
  const RefStream *stream = &values->stream;
  const gsize *axes = stream->shape.axes;
  RefValues result;

  if (op == REF_LUMA && axes[0] == 1)
    return;
  if (ref_is_unsigned (stream->type) && stream->bits != 8)
    for (gsize i = 0; i < ref_values_count (values); i++)
      values->ranges[i] = ref_with_constant (REF_DIV, values->ranges[i],
          ref_full_scale (stream->type, stream->bits) / 255, device);
  if (axes[0] == 3 && stream->blue_first != (op == REF_BGR))
    ref_swap_red_and_blue (values);

  result =
      ref_values_with_pixels (values, op == REF_LUMA ? 1 : 3, axes[1], axes[2]);
  for (gsize i = 0; i < ref_values_count (&result); i++)
    result.ranges[i] = op == REF_LUMA
        ? mix (&values->ranges[3 * i], luma, device)
        : values->ranges[axes[0] == 1 ? i / 3 : i];
  ref_values_replace (values, result);
}

/* Of the pixels @dy rows down and @dx columns to either side. */
static RefRange
sum_across (const RefValues *values, RefPlace place, gssize dy, gssize dx,
    const RefDevice *device)
{
  RefPlace left = {place.frame, place.y + dy, place.x - dx};
  RefPlace right = {place.frame, place.y + dy, place.x + dx};

  return ref_plus (ref_values_mirrored_at (values, left),
      ref_values_mirrored_at (values, right), device);
}

static RefRange
interpolate_site (const RefValues *values, RefPlace place, const gchar *pattern,
    const RefDevice *device)
{
  const gchar *row = pattern + place.y % 2 * 2;
  gchar wanted = "rgb"[place.component], own = row[place.x % 2];
  RefPlace above = {place.frame, place.y - 1, place.x};
  RefPlace below = {place.frame, place.y + 1, place.x};
  RefRange across = sum_across (values, place, 0, 1, device);
  RefRange down = ref_plus (ref_values_mirrored_at (values, above),
      ref_values_mirrored_at (values, below), device);

  if (wanted == own)
    return ref_values_at (values, (RefPlace){place.frame, place.y, place.x});
  if (own == 'g')
    return ref_times (
        wanted == row[1 - place.x % 2] ? across : down, 0.5, device);
  if (wanted == 'g')
    return ref_times (ref_plus (across, down, device), 0.25, device);
  return ref_times (ref_plus (sum_across (values, place, -1, 1, device),
                        sum_across (values, place, 1, 1, device), device),
      0.25, device);
}

/* A device may reckon every site in quarters, whose sum can overflow. */
static RefRange
excuse_overflow (RefRange site)
{
  if (site.high > FLT_MAX / 4)
    site.high = INFINITY;
  if (site.low < -FLT_MAX / 4)
    site.low = -INFINITY;
  return site;
}

void
ref_demosaic (RefValues *values, const gchar *pattern, const RefDevice *device)
{
  const gsize *axes = values->stream.shape.axes;
  RefValues result = ref_values_with_pixels (values, 3, axes[1], axes[2]);

  for (gsize i = 0; i < ref_values_count (&result); i++)
    result.ranges[i] = excuse_overflow (interpolate_site (
        values, ref_values_place (&result, i), pattern, device));
  ref_values_replace (values, result);
}

/* Of the pixels that make the sample at @place: one for Y, four for chroma. */
static RefRange
sum_block (const RefValues *values, RefPlace place, gboolean chroma,
    const RefDevice *device)
{
  const gsize *axes = values->stream.shape.axes;
  gssize fields =
      ref_coding_has_fields (&values->stream.coding, place.frame) ? 2 : 1;
  gssize left = 2 * place.x, top = 2 * place.y - place.y % fields;
  RefRange sum = ref_range_of (0);

  if (!chroma)
    return ref_values_at (values, place);
  for (gssize corner = 0; corner < 4; corner++) {
    place.x = MIN (left + corner % 2, (gssize) axes[1] - 1);
    place.y = MIN (top + corner / 2 * fields, (gssize) axes[2] - 1);
    sum = ref_plus (sum, ref_values_at (values, place), device);
  }
  return sum;
}

void
ref_encode_yuv (
    RefValues *values, RefColorimetry colorimetry, const RefDevice *device)
{
  gboolean full = colorimetry.levels == REF_FULL;
  gdouble kr = luma_shares[colorimetry.matrix].red;
  gdouble kb = luma_shares[colorimetry.matrix].blue, kg = 1 - kr - kb;
  gdouble ey = full ? 1 : 219.0 / 255, q = (full ? 1 : 224.0 / 255) / 4;
  const gdouble weights[3][3] = {{kr * ey, kg * ey, kb * ey},
      {-kr / (2 * (1 - kb)) * q, -kg / (2 * (1 - kb)) * q, q / 2},
      {q / 2, -kg / (2 * (1 - kr)) * q, -kb / (2 * (1 - kr)) * q}};
  const gdouble offsets[3] = {full ? 0 : 16, 128, 128};
  const gsize *axes = values->stream.shape.axes;
  RefValues result = ref_values_with_pixels (values, 3, axes[1], axes[2]);

  for (gsize i = 0; i < ref_values_count (&result); i++) {
    RefPlace place = ref_values_place (&result, i);
    gsize plane = place.component;
    RefRange sums[3];

    for (place.component = 0; place.component < 3; place.component++)
      sums[place.component] = sum_block (values, place, plane > 0, device);
    result.ranges[i] = ref_with_constant (
        REF_ADD, mix (sums, weights[plane], device), offsets[plane], device);
  }
  result.stream.working = REF_F32;
  ref_values_convert (&result, REF_U8, FALSE, device);
  ref_values_replace (values, result);
}
