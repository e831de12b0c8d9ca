#include "tensors/tensor.h"

#include <string.h>

#define UINT64_SIZE 8

static const GvType types[GST_GPUVEC_N_TENSOR_TYPES] = {GV_TYPE_I32,
    GV_TYPE_U32, GV_TYPE_I16, GV_TYPE_U16, GV_TYPE_I8, GV_TYPE_U8, GV_TYPE_F64,
    GV_TYPE_F32, GV_TYPE_I64, GV_TYPE_NONE, GV_TYPE_F16};

GArray *
gst_gpuvec_tensors_new (void)
{
  return g_array_new (FALSE, FALSE, sizeof (GstGpuvecTensor));
}

const gchar *
gst_gpuvec_tensor_type_name (guint32 type)
{
  return types[type] ? gv_types[types[type]].long_name : "uint64";
}

gboolean
gst_gpuvec_tensor_type_from_name (const gchar *name, guint32 *type)
{
  for (*type = 0; *type < GST_GPUVEC_N_TENSOR_TYPES; ++*type) {
    if (g_ascii_strcasecmp (name, gst_gpuvec_tensor_type_name (*type)) == 0)
      return TRUE;
  }
  return FALSE;
}

GstGpuvecTensor
gst_gpuvec_tensor_of (const GvLayout *layout)
{
  GstGpuvecTensor tensor = {0};
  guint rank = layout->rank;

  while (tensor.type + 1 < GST_GPUVEC_N_TENSOR_TYPES &&
      types[tensor.type] != layout->type)
    tensor.type++;
  while (rank > 1 && gv_layout_side (layout, rank - 1) == 1)
    rank--;
  for (guint depth = 0; depth < rank; depth++)
    tensor.sides[depth] = (guint32) gv_layout_side (layout, depth);
  return tensor;
}

GvLayout
gst_gpuvec_tensor_layout (const GstGpuvecTensor *tensor)
{
  GvLayout layout = {
      GV_MEDIA_TENSOR, types[tensor->type], gst_gpuvec_tensor_rank (tensor)};

  while (layout.rank > 1 && tensor->sides[layout.rank - 1] == 1)
    layout.rank--;
  for (guint axis = 0; axis < layout.rank; axis++)
    layout.shape[axis] = tensor->sides[layout.rank - 1 - axis];
  return layout;
}

guint
gst_gpuvec_tensor_rank (const GstGpuvecTensor *tensor)
{
  guint rank = 0;

  while (rank < GV_MAX_RANK && tensor->sides[rank])
    rank++;
  return rank;
}

void
gst_gpuvec_tensor_extend (GstGpuvecTensor *tensor, guint rank)
{
  for (guint depth = 0; depth < MIN (rank, GV_MAX_RANK); depth++)
    tensor->sides[depth] = MAX (tensor->sides[depth], 1);
}

gsize
gst_gpuvec_tensor_size (const GstGpuvecTensor *tensor)
{
  const GvType type = types[tensor->type];
  gsize size = type ? gv_types[type].size : UINT64_SIZE;

  for (guint depth = 0; depth < GV_MAX_RANK && tensor->sides[depth]; depth++) {
    if (!g_size_checked_mul (&size, size, tensor->sides[depth]))
      return G_MAXSIZE;
  }
  return size;
}

static gboolean
are_alike (const GstGpuvecTensor *a, const GstGpuvecTensor *b)
{
  gboolean alike = a->type == b->type;

  for (guint depth = 0; alike && depth < GV_MAX_RANK; depth++)
    alike = MAX (a->sides[depth], 1) == MAX (b->sides[depth], 1);
  return alike;
}

gboolean
gst_gpuvec_tensors_equal (const GArray *a, const GArray *b)
{
  gboolean equal = a->len == b->len;

  for (guint i = 0; equal && i < a->len; i++)
    equal =
        are_alike (gst_gpuvec_tensor_at (a, i), gst_gpuvec_tensor_at (b, i));
  return equal;
}

gboolean
gst_gpuvec_tensor_parse_dimensions (GstGpuvecTensor *tensor, const gchar *text)
{
  g_auto (GStrv) parts = g_strsplit (text ? text : "", ":", GV_MAX_RANK + 1);

  memset (tensor->sides, 0, sizeof tensor->sides);
  for (guint depth = 0; parts[depth]; depth++) {
    guint64 side;

    if (depth == GV_MAX_RANK ||
        !g_ascii_string_to_unsigned (
            g_strstrip (parts[depth]), 10, 1, G_MAXUINT32, &side, NULL))
      return FALSE;
    tensor->sides[depth] = (guint32) side;
  }
  return parts[0] != NULL;
}

gchar *
gst_gpuvec_tensor_dimensions (const GstGpuvecTensor *tensor)
{
  GString *text = g_string_new (NULL);

  for (guint depth = 0; depth < gst_gpuvec_tensor_rank (tensor); depth++)
    g_string_append_printf (
        text, "%s%u", depth ? ":" : "", tensor->sides[depth]);
  return g_string_free (text, FALSE);
}
