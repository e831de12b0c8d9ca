#include "npy/packer.h"

#include <string.h>

#include "caps/caps.h"
#include "engine/language/files/raw.h"
#include "stream/frame.h"

/* What decoders give and no chain does, each with a format that lies like it.
 * Not ARGB64: pngdec 1.22 gives R, G, B, A under that name.
 */
static const struct {
  const gchar *name, *like;
  GvType type;
  gboolean is_big_endian;
} other_formats[] = {
    {"GRAY16_BE", "GRAY16_LE", GV_TYPE_U16, TRUE},
    {"U8", "S8", GV_TYPE_U8},
};

GstCaps *
gst_gpuvec_packer_caps (void)
{
  static const gchar *const structures[] = {
      "application/x-vectors",
      "audio/x-raw, format={F32LE, S32LE, S16LE, S8, U8, F64LE}, "
      "layout=interleaved",
      /* A source that has the choice takes the first, and so adds no alpha. */
      "video/x-raw, format=RGB",
      "video/x-raw, format={BGR, RGBx, BGRx, xRGB, xBGR, RGBA, BGRA, ARGB, "
      "ABGR, GRAY16_LE, GRAY16_BE, GRAY8}",
      "other/tensors, format=static",
      NULL,
  };
  g_autofree gchar *text = g_strjoinv ("; ", (gchar **) structures);
  GstCaps *caps = gst_caps_from_string (text);

  GST_MINI_OBJECT_FLAG_SET (caps, GST_MINI_OBJECT_FLAG_MAY_BE_LEAKED);
  return caps;
}

static GvLayout
item_of (const GvLayout *stream)
{
  GvLayout item = {GV_MEDIA_TENSOR, stream->type, stream->rank};

  memcpy (item.shape, stream->shape, sizeof item.shape);
  if (stream->has_alpha)
    item.shape[2] = 4;
  if (item.rank == 1 && item.shape[0] == 1)
    item.rank = 0;
  return item;
}

gboolean
gst_gpuvec_packer_configure (
    GstGpuvecPacker *packer, const GstCaps *caps, GError **error)
{
  const GstStructure *structure = gst_caps_get_structure (caps, 0);
  const gchar *format = gst_structure_get_string (structure, "format");
  const gchar *types = gst_structure_get_string (structure, "types");
  g_autoptr (GstCaps) known = gst_caps_copy (caps);
  GvType type = GV_TYPE_NONE;

  *packer = (GstGpuvecPacker){0};
  if (types && strpbrk (types, ",."))
    return gv_fail (error, GV_ERROR_STREAM,
        "the input has several tensors to a buffer, and a .npy file holds one "
        "array; put tensor_demux before the element, with an npyenc for each");
  if (g_strcmp0 (types, "uint64") == 0)
    return gv_fail (error, GV_ERROR_STREAM,
        "the input is uint64, which is not written; have tensor_transform cast "
        "it to int64");
  for (gsize i = 0; i < G_N_ELEMENTS (other_formats); i++) {
    if (g_strcmp0 (format, other_formats[i].name) != 0)
      continue;
    gst_caps_set_simple (
        known, "format", G_TYPE_STRING, other_formats[i].like, NULL);
    type = other_formats[i].type;
    packer->is_big_endian = other_formats[i].is_big_endian;
  }
  if (!gst_gpuvec_caps_to_layout (known, &packer->stream, error) ||
      !gv_layout_check_size (&packer->stream, error))
    return FALSE;
  if (type)
    packer->stream.type = type;
  packer->item = item_of (&packer->stream);
  return TRUE;
}

/* Colour is u8. With a constant @length, the inner loop unrolls. */
static inline void
gather_row (guint8 *to, const guint8 *from, const GvLayout *video, gsize length)
{
  const GvLayout own = *video;

  for (gsize x = 0; x < own.shape[1]; x++, from += own.pixel_length) {
    for (gsize c = 0; c < length; c++)
      *to++ = from[own.order[c]];
  }
}

static void
pack_frame (const GstGpuvecPacker *packer, guint8 *to, const guint8 *first_row,
    gssize stride)
{
  const GvLayout *video = &packer->stream;
  const gsize length = gv_layout_length (&packer->item);
  const gsize size = gv_types[video->type].size;
  const gsize row_size = video->shape[1] * length * size;
  const gboolean is_in_order = video->pixel_length == length &&
      memcmp (video->order, (guint8[]){0, 1, 2, 3}, length) == 0;

  for (gsize y = 0; y < video->shape[0]; y++, to += row_size) {
    const guint8 *from = first_row + (gssize) y * stride;

    if (is_in_order)
      memcpy (to, from, row_size);
    else if (length == 3)
      gather_row (to, from, video, 3);
    else
      gather_row (to, from, video, 4);
    if (packer->is_big_endian)
      gv_swap_bytes (to, row_size / size, size);
  }
}

static gboolean
count_frames (const GvLayout *video, GstBuffer *buffer, gboolean in_bytes,
    gsize *count, GError **error)
{
  const gsize size = gst_buffer_get_size (buffer);
  const gsize frame_size = gv_layout_item_size (video);

  *count = 1;
  if (gst_gpuvec_frame_is_alone (video, buffer, size, in_bytes))
    return TRUE;
  *count = size / frame_size;
  return size % frame_size == 0 ||
      gv_fail (error, GV_ERROR_STREAM,
          "a buffer of %zu bytes does not hold whole frames of %zu; put "
          "rawvideoparse before the element, or mend the caps",
          size, frame_size);
}

static GstBuffer *
pack_video (const GstGpuvecPacker *packer, GstBuffer *buffer, gboolean in_bytes,
    GError **error)
{
  const gsize packed_size = gv_layout_item_size (&packer->item);
  const gsize frame_size = gv_layout_item_size (&packer->stream);
  GstGpuvecSlice slice = {buffer};
  GstMapInfo map;
  gsize count;

  if (!count_frames (&packer->stream, buffer, in_bytes, &count, error) ||
      !gst_gpuvec_frame_locate (&packer->stream, "the input",
          gst_buffer_get_size (buffer), &slice, error))
    return NULL;
  if (!gst_buffer_map (buffer, &map, GST_MAP_READ)) {
    gv_fail (error, GV_ERROR_STREAM,
        "a buffer cannot be mapped; give the element buffers in system memory");
    return NULL;
  }

  guint8 *values = g_malloc (count * packed_size);
  for (gsize i = 0; i < count; i++)
    pack_frame (packer, values + i * packed_size,
        map.data + i * frame_size + slice.planes[0].offset,
        slice.planes[0].stride);
  gst_buffer_unmap (buffer, &map);
  return gst_buffer_new_wrapped (values, count * packed_size);
}

GstBuffer *
gst_gpuvec_packer_pack (GstGpuvecPacker *packer, GstBuffer *buffer,
    gboolean in_bytes, GError **error)
{
  if (packer->stream.media == GV_MEDIA_VIDEO)
    return pack_video (packer, buffer, in_bytes, error);

  GstBuffer *values = gst_buffer_new ();
  gst_buffer_copy_into (values, buffer, GST_BUFFER_COPY_MEMORY, 0, -1);
  return values;
}
