#include "engine/steps/subsample.h"

#include "engine/steps/planes.h"
#include "engine/steps/yuv.h"

enum {
  Y = 1,
  X,
};

/* Pixel @which of the point's block along @axis; at an odd side, the last
 * again. */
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

  GvArray *rows = gv_planes_new_table (builder, GV_TYPE_U16, count);
  for (gsize i = 0; rows && i < count; i++) {
    ((guint16 *) rows->data)[i] = (guint16) (2 * i + which);
    ((guint16 *) rows->data)[count + i] = (guint16) (2 * (i + which) - i % 2);
  }

  const GvIndex entry =
      gv_planes_find_entry (builder, Y, count, video->encoding.fields);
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
gv_subsample (GvBuilder *builder)
{
  const GvLayout *video = &builder->plan->output;
  const gsize height = video->shape[0], width = video->shape[1];
  GvValue rgb[3], sums[3] = {{0}};

  gv_build_open_implied (builder,
      (GvGrid){3,
          {1, gv_planes_count_samples (height),
              gv_planes_count_samples (width)}});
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
