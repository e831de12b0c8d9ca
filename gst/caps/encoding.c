#include "caps/encoding.h"

GvLayout
gst_gpuvec_planar_layout (GstVideoFormat format)
{
  const GstVideoFormatInfo *info = gst_video_format_get_info (format);
  const guint size = info->depth[0] > 8 ? 2 : 1;
  GvLayout layout = {GV_MEDIA_VIDEO, size > 1 ? GV_TYPE_U16 : GV_TYPE_U8, 3,
      {1, 1, 3}, .bits = info->depth[0] % 8 ? info->depth[0] : 0};

  layout.encoding.pixels =
      GST_VIDEO_FORMAT_INFO_IS_YUV (info) ? GV_PIXELS_YUV : GV_PIXELS_PLANAR;
  layout.encoding.shift = info->shift[0];
  for (guint c = 0; c < 3; c++) {
    /* Rounds up, since libgstvideo has P010's V at byte 1 instead of 2. */
    layout.encoding.components[c] = (GvComponent){info->plane[c],
        (info->poffset[c] + size - 1) / size,
        (guint) info->pixel_stride[c] / size, info->w_sub[c], info->h_sub[c]};
  }
  return layout;
}

GvLayout
gst_gpuvec_bayer_layout (
    const gchar *pattern, guint bits, gboolean is_big_endian)
{
  GvLayout layout = {GV_MEDIA_VIDEO, bits > 8 ? GV_TYPE_U16 : GV_TYPE_U8, 3,
      {1, 1, 1}, .bits = bits % 8 ? bits : 0, .pixel_length = 1,
      .encoding = {GV_PIXELS_BAYER, .is_big_endian = is_big_endian}};

  g_strlcpy (layout.encoding.pattern, pattern, sizeof layout.encoding.pattern);
  return layout;
}

GstVideoColorimetry
gst_gpuvec_default_colorimetry (gsize width, gsize height)
{
  GstVideoInfo info;

  gst_video_info_set_format (&info, GST_VIDEO_FORMAT_I420,
      MIN (width, GV_MAX_FRAME_SIDE), MIN (height, GV_MAX_FRAME_SIDE));
  return info.colorimetry;
}

gboolean
gst_gpuvec_check_interlacing (const GstStructure *structure, GError **error)
{
  const gchar *mode = gst_structure_get_string (structure, "interlace-mode");

  if (g_strcmp0 (mode, "fields") != 0 && g_strcmp0 (mode, "alternate") != 0)
    return TRUE;
  return gv_fail (error, GV_ERROR_STREAM,
      "colour and geometry steps need whole frames, but interlace-mode=%s has "
      "the fields apart; put deinterlace before the element",
      mode);
}

/* libgstvideo would forget a full range whose matrix is unknown, and take
 * matrix RGB for the default. */
static gboolean
read_colorimetry (
    const GstStructure *structure, GvLayout *layout, GError **error)
{
  const gchar *text = gst_structure_get_string (structure, "colorimetry");
  const GstVideoColorimetry usual =
      gst_gpuvec_default_colorimetry (layout->shape[1], layout->shape[0]);
  GstVideoColorimetry given = usual;
  GvEncoding *encoding = &layout->encoding;

  if ((text && !gst_video_colorimetry_from_string (&given, text)) ||
      (guint) given.range > GST_VIDEO_COLOR_RANGE_16_235 ||
      !gst_video_color_matrix_get_Kr_Kb (
          given.matrix ? given.matrix : usual.matrix, &encoding->kr,
          &encoding->kb))
    return gv_fail (error, GV_ERROR_STREAM,
        "colorimetry=%.100s names no matrix and range for YUV; mend the caps, "
        "as with capssetter caps=video/x-raw,colorimetry=bt709",
        text);
  encoding->is_full_range =
      (given.range ? given.range : usual.range) == GST_VIDEO_COLOR_RANGE_0_255;
  return TRUE;
}

static void
read_subsampling (const GstVideoInfo *info, GvEncoding *encoding)
{
  const GvComponent *chroma = &encoding->components[1];

  encoding->is_cosited_x =
      chroma->x_shift && (info->chroma_site & GST_VIDEO_CHROMA_SITE_H_COSITED);
  encoding->is_cosited_y =
      chroma->y_shift && (info->chroma_site & GST_VIDEO_CHROMA_SITE_V_COSITED);
  if (chroma->y_shift && GST_VIDEO_INFO_IS_INTERLACED (info))
    encoding->fields = info->interlace_mode == GST_VIDEO_INTERLACE_MODE_MIXED
        ? GV_FIELDS_SOMETIMES
        : GV_FIELDS_ALWAYS;
}

static gboolean
read_planes (const GstStructure *structure, GvLayout *layout, GError **error)
{
  g_autoptr (GstCaps) caps =
      gst_caps_new_full (gst_structure_copy (structure), NULL);
  GvEncoding *encoding = &layout->encoding;
  GstVideoInfo info;

  if (!gst_video_info_from_caps (&info, caps))
    return gv_fail (error, GV_ERROR_STREAM,
        "GStreamer has no layout for these frames of %zu x %zu; mend the caps",
        layout->shape[1], layout->shape[0]);

  encoding->size = info.size;
  for (guint plane = 0; plane < GST_VIDEO_INFO_N_PLANES (&info); plane++) {
    encoding->offsets[plane] = info.offset[plane];
    encoding->strides[plane] = (gsize) info.stride[plane];
  }
  read_subsampling (&info, encoding);
  return TRUE;
}

gboolean
gst_gpuvec_encoding_read (
    const GstStructure *structure, GvLayout *layout, GError **error)
{
  GvEncoding *encoding = &layout->encoding;

  if (MAX (layout->shape[0], layout->shape[1]) > GV_MAX_FRAME_SIDE)
    return gv_fail (error, GV_ERROR_STREAM,
        "a frame of %zu x %zu has a side over the limit of %d for colour "
        "steps; use smaller frames",
        layout->shape[1], layout->shape[0], GV_MAX_FRAME_SIDE);
  if (!gst_gpuvec_check_interlacing (structure, error))
    return FALSE;
  if (encoding->pixels != GV_PIXELS_BAYER)
    return read_planes (structure, layout, error) &&
        (encoding->pixels != GV_PIXELS_YUV ||
            read_colorimetry (structure, layout, error));

  /* libgstvideo knows no Bayer. This is the stride of bayer2rgb. */
  encoding->strides[0] =
      GST_ROUND_UP_4 (layout->shape[1]) * gv_types[layout->type].size;
  encoding->size = encoding->strides[0] * layout->shape[0];
  return TRUE;
}
