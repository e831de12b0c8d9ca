#include "engine/steps/planes.h"

#include "engine/steps/yuv.h"

#include <math.h>

enum {
  Y = 1,
  X,
};

/* One axis of a plane that has half as many samples as the frame has pixels. */
typedef struct {
  gsize pixels;
  gboolean is_cosited, interpolates;
} Chroma;

/* The samples that a pixel takes, and the weight of the second. */
typedef struct {
  gsize samples[2];
  gdouble weight;
} Source;

/* The same as ops. With one sample there are no weights. */
typedef struct {
  guint count;
  GvIndex samples[2];
  GvValue weights[2];
} Taps;

static gsize
count_samples (gsize pixels)
{
  return (pixels + 1) / 2;
}

/* A field has every second sample, from its own first. */
static Source
find_source (const Chroma *chroma, gsize pixel, gboolean has_fields)
{
  const gsize count = count_samples (chroma->pixels), step = 1 + has_fields;
  const gsize first = MIN (pixel % step, count - 1);
  const gsize last = (count - 1 - first) / step;

  if (!chroma->interpolates)
    return (Source){{first + step * MIN (pixel / (2 * step), last)}};

  const gdouble site = 2 * (gdouble) first + (chroma->is_cosited ? 0 : 0.5);
  const gdouble place = CLAMP (
      ((gdouble) pixel - site) / (gdouble) (2 * step), 0, (gdouble) last);
  return (Source){
      {first + step * (gsize) place, first + step * (gsize) ceil (place)},
      place - floor (place)};
}

/* The point's entry in a table that has the frame's, and then the fields'. */
static GvIndex
find_entry (GvBuilder *builder, guint axis, gsize count, GvFields fields)
{
  GvIndex entry = gv_index_along (axis);
  GvIndex half = {fields == GV_FIELDS_ALWAYS};

  if (fields == GV_FIELDS_SOMETIMES) {
    const GvValue flag = gv_build_number (builder,
        (GvNumber){GV_NUMBER_PARAM, GV_PARAM_HAS_FIELDS (builder->input)},
        GV_TYPE_F32);

    half = gv_build_variable (gv_build_clamp_index (builder,
                                  gv_build_cast (builder, flag, GV_TYPE_U8), 2),
        2);
  }
  gv_index_add (&entry, &half, (gint64) count);
  return entry;
}

static GvArray *
new_table (GvBuilder *builder, GvType type, gsize count)
{
  return gv_array_new (type, 2, (gsize[]){2, count}, gv_build_error (builder));
}

static Taps
find_chroma_taps (
    GvBuilder *builder, const Chroma *chroma, guint axis, GvFields fields)
{
  const gsize pixels = chroma->pixels;
  Taps taps = {1 + chroma->interpolates};

  if (!chroma->interpolates && fields == GV_FIELDS_NEVER) {
    const GvValue place = gv_build_coord (builder, gv_index_along (axis));

    taps.samples[0] =
        gv_build_variable (gv_build_pair (builder, GV_MATH_SHIFT, place,
                               gv_build_whole (builder, 1)),
            count_samples (pixels));
    return taps;
  }

  const GvIndex entry = find_entry (builder, axis, pixels, fields);
  for (guint k = 0; k < taps.count; k++) {
    GvArray *samples = new_table (builder, GV_TYPE_U16, pixels);
    GvArray *weights = new_table (builder, GV_TYPE_F32, pixels);

    for (gsize i = 0; samples && weights && i < 2 * pixels; i++) {
      const Source source = find_source (chroma, i % pixels, i >= pixels);

      ((guint16 *) samples->data)[i] = (guint16) source.samples[k];
      ((gfloat *) weights->data)[i] =
          (gfloat) (k ? source.weight : 1 - source.weight);
    }
    taps.samples[k] = gv_build_variable (
        gv_build_load (
            builder, gv_build_typed_constant (builder, samples), entry),
        count_samples (pixels));
    taps.weights[k] = gv_build_load (
        builder, gv_build_typed_constant (builder, weights), entry);
  }
  return taps;
}

static GvValue
blend (GvBuilder *builder, const GvValue values[2], const Taps *taps)
{
  GvValue parts[2];

  if (taps->count == 1)
    return values[0];
  for (guint k = 0; k < 2; k++) {
    parts[k] = gv_build_pair (builder, GV_MATH_MUL,
        gv_build_cast (builder, values[k], GV_TYPE_F32), taps->weights[k]);
  }
  return gv_build_math (builder, GV_MATH_ADD, parts);
}

static GvValue
load_sample (
    GvBuilder *builder, const GvComponent *component, GvIndex y, GvIndex x)
{
  const GvLayout *video = &builder->before;
  GvOp load = {GV_OP_LOAD, video->type,
      .slot = gv_plane_slot (builder->input, component->plane), .row = y,
      .element = {component->first}};

  gv_index_add (&load.element, &x, component->step);

  const GvValue sample = gv_build_op (builder, &load);
  if (video->encoding.shift == 0)
    return sample;
  return gv_build_cast (builder,
      gv_build_pair (builder, GV_MATH_SHIFT, sample,
          gv_build_whole (builder, video->encoding.shift)),
      video->type);
}

static GvValue
load_component (GvBuilder *builder, const GvComponent *component,
    const Taps *down, const Taps *across)
{
  GvValue columns[2] = {{0}}, rows[2] = {{0}};

  for (guint x = 0; x < across->count; x++) {
    for (guint y = 0; y < down->count; y++)
      rows[y] = load_sample (
          builder, component, down->samples[y], across->samples[x]);
    columns[x] = blend (builder, rows, down);
  }
  return blend (builder, columns, across);
}

guint
gv_planes_unpack (GvBuilder *builder, guint count, gboolean interpolates)
{
  const GvLayout *video = &builder->before;
  const GvEncoding *encoding = &video->encoding;
  const GvComponent *components = encoding->components;
  Taps down = {1, {gv_index_along (Y)}}, across = {1, {gv_index_along (X)}};
  GvValue values[3];

  gv_build_open (builder, GV_STAGE_LOOP, gv_grid_over (video, TRUE));
  values[0] = load_component (builder, components, &down, &across);
  if (count > 1 && components[1].y_shift) {
    down = find_chroma_taps (builder,
        &(Chroma){video->shape[0], encoding->is_cosited_y, interpolates}, Y,
        encoding->fields);
  }
  if (count > 1 && components[1].x_shift) {
    across = find_chroma_taps (builder,
        &(Chroma){video->shape[1], encoding->is_cosited_x, interpolates}, X,
        GV_FIELDS_NEVER);
  }
  for (guint c = 1; c < count; c++) {
    values[c] = load_component (builder, &components[c], &down, &across);
    values[0] = gv_build_cast (builder, values[0], values[c].type);
  }
  return gv_build_finish (builder, values, count);
}

/* Pixel @which of the point's block along @axis; at an odd side, the last
 * again.
 */
static GvIndex
block_place (GvBuilder *builder, guint axis, gsize side, guint which)
{
  GvIndex place = {which};

  place.steps[axis] = 2;
  if (which == 0 || side % 2 == 0)
    return place;
  return gv_build_variable (
      gv_build_clamp_index (builder, gv_build_coord (builder, place), side),
      side);
}

/* The same for the rows of a block's chroma, which come from one field. */
static GvIndex
chroma_row (GvBuilder *builder, const GvLayout *video, guint which)
{
  const gsize count = video->shape[0] / 2;

  if (video->encoding.fields == GV_FIELDS_NEVER)
    return block_place (builder, Y, video->shape[0], which);

  GvArray *rows = new_table (builder, GV_TYPE_U16, count);
  for (gsize i = 0; rows && i < count; i++) {
    ((guint16 *) rows->data)[i] = (guint16) (2 * i + which);
    ((guint16 *) rows->data)[count + i] = (guint16) (2 * (i + which) - i % 2);
  }

  const GvIndex entry = find_entry (builder, Y, count, video->encoding.fields);
  return gv_build_variable (
      gv_build_load (builder, gv_build_typed_constant (builder, rows), entry),
      video->shape[0]);
}

/* As RGB output would have it. */
static void
load_pixel (GvBuilder *builder, GvIndex y, GvIndex x, GvValue rgb[3])
{
  const GvLayout *value = &builder->after;
  GvIndex index = {0, {(gint64) gv_layout_elements (value)}};

  gv_index_add (&index, &y, 3 * (gint64) value->shape[1]);
  gv_index_add (&index, &x, 3);
  for (guint c = 0; c < 3; c++, index.first++) {
    rgb[value->is_bgr ? 2 - c : c] = gv_build_cast (builder,
        gv_build_cast (builder, gv_build_load (builder, builder->value, index),
            GV_TYPE_U8),
        GV_TYPE_F32);
  }
}

static void
store_sample (
    GvBuilder *builder, guint component, guint y, guint x, const GvValue rgb[3])
{
  const GvEncoding *encoding = &builder->plan->output.encoding;
  const GvComponent *place = &encoding->components[component];
  const gint64 stride = (gint64) encoding->strides[place->plane];
  const GvIndex index = {
      (gint64) encoding->offsets[place->plane] + place->first + y * stride + x,
      {(gint64) encoding->size, stride * (2 >> place->y_shift),
          (gint64) place->step * (2 >> place->x_shift)}};

  gv_build_store (builder, GV_SLOT_OUTPUT, index,
      gv_yuv_encode (builder, encoding, component, rgb));
}

/* The default layout has room for whole blocks, so a point is one. */
void
gv_planes_pack (GvBuilder *builder)
{
  const GvLayout *video = &builder->plan->output;
  const gsize height = video->shape[0], width = video->shape[1];
  GvValue rgb[3], sums[3] = {{0}};

  gv_build_open_implied (
      builder, (GvGrid){3, {1, count_samples (height), count_samples (width)}});
  for (guint y = 0; y < 2; y++) {
    const GvIndex row = block_place (builder, Y, height, y);
    const GvIndex field_row = chroma_row (builder, video, y);

    for (guint x = 0; x < 2; x++) {
      const GvIndex column = block_place (builder, X, width, x);

      load_pixel (builder, field_row, column, rgb);
      for (guint c = 0; c < 3; c++)
        sums[c] = y || x ? gv_build_pair (builder, GV_MATH_ADD, sums[c], rgb[c])
                         : rgb[c];
      load_pixel (builder, row, column, rgb);
      store_sample (builder, 0, y, x, rgb);
    }
  }
  store_sample (builder, 1, 0, 0, sums);
  store_sample (builder, 2, 0, 0, sums);
}
