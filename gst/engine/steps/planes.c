#include "engine/steps/planes.h"

#include "engine/steps/picture.h"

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

/* A field has every second sample, from its own first. */
static Source
find_source (const Chroma *chroma, gsize pixel, gboolean has_fields)
{
  const gsize count = gv_planes_count_samples (chroma->pixels),
              step = 1 + has_fields;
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

GvIndex
gv_planes_find_entry (
    GvBuilder *builder, guint axis, gsize count, GvFields fields)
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

GvArray *
gv_planes_new_table (GvBuilder *builder, GvType type, gsize count)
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
            gv_planes_count_samples (pixels));
    return taps;
  }

  const GvIndex entry = gv_planes_find_entry (builder, axis, pixels, fields);
  for (guint k = 0; k < taps.count; k++) {
    GvArray *samples = gv_planes_new_table (builder, GV_TYPE_U16, pixels);
    GvArray *weights = gv_planes_new_table (builder, GV_TYPE_F32, pixels);

    for (gsize i = 0; samples && weights && i < 2 * pixels; i++) {
      const Source source =
          find_source (chroma, i < pixels ? i : i - pixels, i >= pixels);

      ((guint16 *) samples->data)[i] = (guint16) source.samples[k];
      ((gfloat *) weights->data)[i] =
          (gfloat) (k ? source.weight : 1 - source.weight);
    }
    taps.samples[k] = gv_build_variable (
        gv_build_load (
            builder, gv_build_typed_constant (builder, samples), entry),
        gv_planes_count_samples (pixels));
    taps.weights[k] = gv_build_load (
        builder, gv_build_typed_constant (builder, weights), entry);
  }
  return taps;
}

static GvValue
blend (GvBuilder *builder, const GvValue values[2], const Taps *taps)
{
  return taps->count == 1 ? values[0]
                          : gv_picture_blend (builder, values, taps->weights);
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
