#include "engine/layout.h"

#include <math.h>
#include <string.h>

GvLayout
gv_layout_vectors (GvType type, gsize length)
{
  return (GvLayout){
      .media = GV_MEDIA_VECTORS, .type = type, .rank = 1, .shape = {length}};
}

static gboolean
is_sample_type (GvType type)
{
  return type == GV_TYPE_I8 || type == GV_TYPE_I16 || type == GV_TYPE_I32 ||
      type == GV_TYPE_F32 || type == GV_TYPE_F64;
}

static gboolean
is_pixel (GvType type, gsize length)
{
  return (length == 1 && (type == GV_TYPE_U8 || type == GV_TYPE_U16)) ||
      (length == 3 && type == GV_TYPE_U8);
}

/* What a value from 0 or -1 to 1 is scaled back to, if to anything. */
static GvType
type_after_unit (const GvLayout *value, const GvLayout *input)
{
  const gsize length = gv_layout_length (value);
  const GvType type = length == 3 || input->encoding.pixels == GV_PIXELS_YUV
      ? GV_TYPE_U8
      : input->type;

  if (value->media == GV_MEDIA_AUDIO)
    return input->type;
  return value->media == GV_MEDIA_VIDEO && is_pixel (type, length)
      ? type
      : value->type;
}

GvLayout
gv_layout_leaving (const GvLayout *value, const GvLayout *input)
{
  const gsize length = gv_layout_length (value);
  const GvType type =
      value->is_unit ? type_after_unit (value, input) : value->type;
  GvLayout output = {value->media, type, value->rank};

  memcpy (output.shape, value->shape, sizeof output.shape);
  if (value->media == GV_MEDIA_AUDIO && !is_sample_type (type))
    output.media = GV_MEDIA_VECTORS;
  if (output.media == GV_MEDIA_AUDIO && value->is_unit &&
      input->samples == GV_SAMPLES_U8)
    output.samples = GV_SAMPLES_U8;
  if (value->media != GV_MEDIA_VIDEO)
    return output;

  if (value->pixel_length && type == input->type &&
      length == gv_layout_length (input)) {
    output.pixel_length = value->pixel_length;
    output.has_alpha = value->has_alpha;
    memcpy (output.order, value->order, sizeof output.order);
  } else if (is_pixel (type, length)) {
    output.pixel_length = (guint) length;
    for (guint8 c = 0; c < length; c++)
      output.order[c] = value->is_bgr ? length - 1 - c : c;
  } else {
    output.media = GV_MEDIA_TENSOR;
  }
  return output;
}

guint
gv_layout_bits (const GvLayout *layout)
{
  return layout->bits ? layout->bits : 8 * (guint) gv_types[layout->type].size;
}

gdouble
gv_layout_full_scale (const GvLayout *layout)
{
  const gdouble count = ldexp (1, (gint) gv_layout_bits (layout));

  return gv_types[layout->type].min < 0 ? count / 2 : count - 1;
}

void
gv_layout_extend (GvLayout *layout, guint rank)
{
  for (; layout->rank < rank; layout->rank++) {
    memmove (layout->shape + 1, layout->shape, layout->rank * sizeof (gsize));
    layout->shape[0] = 1;
  }
}

gboolean
gv_layout_check_size (const GvLayout *layout, GError **error)
{
  gsize elements = 1;

  if (gv_layout_length (layout) > GV_MAX_VECTOR_LENGTH)
    return gv_fail (error, GV_ERROR_STREAM,
        "a vector of %zu elements is over the limit of 2^28; use a shorter "
        "length",
        gv_layout_length (layout));
  for (guint axis = 0; axis < layout->rank; axis++) {
    if (!g_size_checked_mul (&elements, elements, layout->shape[axis]) ||
        elements > GV_MAX_JOB_ELEMENTS)
      return gv_fail (error, GV_ERROR_STREAM,
          "a frame or tensor has more than 2^30 elements; use smaller ones");
  }
  return TRUE;
}

gsize
gv_layout_elements (const GvLayout *layout)
{
  gsize elements = 1;

  for (guint axis = 0; axis < layout->rank; axis++)
    elements *= layout->shape[axis];
  return elements;
}

guint
gv_layout_n_planes (const GvLayout *layout)
{
  const GvComponent *components = layout->encoding.components;

  return 1 +
      MAX (MAX (components[0].plane, components[1].plane), components[2].plane);
}

static gsize
count_samples (gsize pixels, guint shift)
{
  return ((pixels - 1) >> shift) + 1;
}

GvPlane
gv_layout_plane (const GvLayout *video, guint index)
{
  const GvEncoding *encoding = &video->encoding;
  const gsize size = gv_types[video->type].size;
  GvPlane plane = {encoding->offsets[index], encoding->strides[index],
      video->shape[1] * video->pixel_length * size, video->shape[0]};

  for (guint c = 0; video->pixel_length == 0 && c < 3; c++) {
    const GvComponent *component = &encoding->components[c];
    const gsize last = component->first +
        component->step *
            (count_samples (video->shape[1], component->x_shift) - 1);

    if (component->plane == index) {
      plane.row_size = MAX (plane.row_size, (last + 1) * size);
      plane.n_rows = count_samples (video->shape[0], component->y_shift);
    }
  }
  if (encoding->pixels == GV_PIXELS_PACKED)
    plane.stride = (plane.row_size + 3) / 4 * 4;
  return plane;
}

gsize
gv_layout_row_size (const GvLayout *layout)
{
  return gv_layout_plane (layout, 0).row_size;
}

gsize
gv_layout_default_stride (const GvLayout *layout)
{
  return gv_layout_plane (layout, 0).stride;
}

gsize
gv_layout_value_size (const GvLayout *layout)
{
  return layout->samples == GV_SAMPLES_S24 ? 3 : gv_types[layout->type].size;
}

gsize
gv_layout_item_size (const GvLayout *layout)
{
  if (layout->media != GV_MEDIA_VIDEO)
    return gv_layout_elements (layout) * gv_layout_value_size (layout);
  return layout->encoding.pixels == GV_PIXELS_PACKED
      ? layout->shape[0] * gv_layout_default_stride (layout)
      : layout->encoding.size;
}

gsize
gv_layout_side (const GvLayout *layout, guint depth)
{
  return depth < layout->rank ? layout->shape[layout->rank - 1 - depth] : 1;
}

gboolean
gv_layout_same_shape (const GvLayout *a, const GvLayout *b)
{
  for (guint depth = 0; depth < MAX (a->rank, b->rank); depth++) {
    if (gv_layout_side (a, depth) != gv_layout_side (b, depth))
      return FALSE;
  }
  return TRUE;
}

static gboolean
encodings_equal (const GvEncoding *a, const GvEncoding *b)
{
  return a->pixels == b->pixels && a->size == b->size &&
      memcmp (a->offsets, b->offsets, sizeof a->offsets) == 0 &&
      memcmp (a->strides, b->strides, sizeof a->strides) == 0 &&
      g_str_equal (a->pattern, b->pattern) &&
      a->is_big_endian == b->is_big_endian &&
      memcmp (a->components, b->components, sizeof a->components) == 0 &&
      a->shift == b->shift && a->kr == b->kr && a->kb == b->kb &&
      a->is_full_range == b->is_full_range &&
      a->is_cosited_x == b->is_cosited_x &&
      a->is_cosited_y == b->is_cosited_y && a->fields == b->fields;
}

gboolean
gv_layout_equal (const GvLayout *a, const GvLayout *b)
{
  if (a->media != b->media || a->type != b->type || a->bits != b->bits ||
      a->samples != b->samples || !gv_layout_same_shape (a, b))
    return FALSE;
  return a->media != GV_MEDIA_VIDEO ||
      (a->pixel_length == b->pixel_length &&
          memcmp (a->order, b->order, a->pixel_length) == 0 &&
          encodings_equal (&a->encoding, &b->encoding));
}

gchar *
gv_shape_to_string (guint rank, const gsize *shape)
{
  GString *text = g_string_new ("(");

  for (guint axis = 0; axis < rank; axis++)
    g_string_append_printf (text, "%s%zu", axis ? ", " : "", shape[axis]);
  return g_string_free (g_string_append_c (text, ')'), FALSE);
}

gchar *
gv_layout_to_string (const GvLayout *layout)
{
  static const gchar *const media[] = {
      [GV_MEDIA_VECTORS] = "vectors",
      [GV_MEDIA_AUDIO] = "audio",
      [GV_MEDIA_VIDEO] = "video",
      [GV_MEDIA_TENSOR] = "tensor",
  };
  static const gchar *const pixels[] = {
      [GV_PIXELS_PACKED] = "",
      [GV_PIXELS_BAYER] = "Bayer ",
      [GV_PIXELS_PLANAR] = "planar ",
      [GV_PIXELS_YUV] = "YUV ",
  };
  static const gchar *const samples[] = {
      [GV_SAMPLES_U8] = "U8",
      [GV_SAMPLES_S24] = "S24LE",
      [GV_SAMPLES_S24_32] = "S24_32LE",
  };
  g_autofree gchar *shape = gv_shape_to_string (layout->rank, layout->shape);

  return g_strdup_printf ("%s %s%s %s",
      layout->samples ? samples[layout->samples] : gv_types[layout->type].name,
      pixels[layout->encoding.pixels], media[layout->media], shape);
}
