#include "engine/layout.h"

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

GvLayout
gv_layout_leaving (const GvLayout *value, const GvLayout *input)
{
  const gsize length = gv_layout_length (value);
  const GvType type = value->type;
  GvLayout output = *value;

  if (value->media == GV_MEDIA_AUDIO && !is_sample_type (type))
    output.media = GV_MEDIA_VECTORS;
  if (value->media != GV_MEDIA_VIDEO ||
      (value->pixel_length && type == input->type &&
          length == gv_layout_length (input)))
    return output;

  if ((length == 1 && (type == GV_TYPE_U8 || type == GV_TYPE_U16)) ||
      (length == 3 && type == GV_TYPE_U8)) {
    output.pixel_length = (guint) length;
    for (guint8 c = 0; c < 4; c++)
      output.order[c] = c;
  } else {
    output.media = GV_MEDIA_TENSOR;
  }
  return output;
}

gsize
gv_layout_elements (const GvLayout *layout)
{
  gsize elements = 1;

  for (guint axis = 0; axis < layout->rank; axis++)
    elements *= layout->shape[axis];
  return elements;
}

gsize
gv_layout_row_size (const GvLayout *layout)
{
  return layout->shape[1] * layout->pixel_length * gv_types[layout->type].size;
}

gsize
gv_layout_default_stride (const GvLayout *layout)
{
  return (gv_layout_row_size (layout) + 3) / 4 * 4;
}

gsize
gv_layout_item_size (const GvLayout *layout)
{
  if (layout->media == GV_MEDIA_VIDEO)
    return layout->shape[0] * gv_layout_default_stride (layout);
  return gv_layout_elements (layout) * gv_types[layout->type].size;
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

gboolean
gv_layout_equal (const GvLayout *a, const GvLayout *b)
{
  if (a->media != b->media || a->type != b->type ||
      !gv_layout_same_shape (a, b))
    return FALSE;
  return a->media != GV_MEDIA_VIDEO ||
      (a->pixel_length == b->pixel_length &&
          memcmp (a->order, b->order, a->pixel_length) == 0);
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
  g_autofree gchar *shape = gv_shape_to_string (layout->rank, layout->shape);

  return g_strdup_printf (
      "%s %s %s", gv_types[layout->type].name, media[layout->media], shape);
}
