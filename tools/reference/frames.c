#include "frames.h"

#define PADDING_BYTE 0xa5
#define MAX_GAP 20

static const GstVideoColorMatrix matrices[] = {
    [REF_MATRIX_OF_CAPS] = GST_VIDEO_COLOR_MATRIX_RGB,
    [REF_BT601] = GST_VIDEO_COLOR_MATRIX_BT601,
    [REF_BT709] = GST_VIDEO_COLOR_MATRIX_BT709,
    [REF_BT2020] = GST_VIDEO_COLOR_MATRIX_BT2020,
    [REF_FCC] = GST_VIDEO_COLOR_MATRIX_FCC,
    [REF_SMPTE240M] = GST_VIDEO_COLOR_MATRIX_SMPTE240M,
};

RefColorimetry
ref_colorimetry_of (const GstVideoInfo *info)
{
  RefColorimetry colorimetry = {REF_MATRIX_OF_CAPS,
      info->colorimetry.range == GST_VIDEO_COLOR_RANGE_0_255 ? REF_FULL
                                                             : REF_LIMITED};

  for (guint i = 0; i < G_N_ELEMENTS (matrices); i++)
    if (matrices[i] == info->colorimetry.matrix)
      colorimetry.matrix = i;
  return colorimetry;
}

RefColorimetry
ref_draw_colorimetry (GRand *rand)
{
  RefMatrix matrix = ref_draw_below (rand, G_N_ELEMENTS (matrices));

  return (RefColorimetry){
      matrix, ref_draw_chance (rand, 3) ? REF_FULL : REF_LIMITED};
}

void
ref_append_colorimetry (GString *caps, RefColorimetry colorimetry)
{
  const GstVideoColorimetry whole = {colorimetry.levels == REF_FULL
          ? GST_VIDEO_COLOR_RANGE_0_255
          : GST_VIDEO_COLOR_RANGE_16_235,
      matrices[colorimetry.matrix], GST_VIDEO_TRANSFER_BT709,
      GST_VIDEO_COLOR_PRIMARIES_BT709};
  g_autofree gchar *text = gst_video_colorimetry_to_string (&whole);

  if (colorimetry.matrix != REF_MATRIX_OF_CAPS)
    g_string_append_printf (caps, ",colorimetry=(string)%s", text);
}

/* Bayer lies in memory as gray does. */
static GstVideoFormat
draw_bayer_format (RefCase *self)
{
  guint bits = self->recipe.bayer_bits;
  gboolean big_endian = ref_draw_chance (self->rand, 3);

  self->input.coding.pattern = REF_PICK (self->rand, ref_patterns);
  g_string_append_printf (
      self->video_caps, "video/x-bayer,format=%s", self->input.coding.pattern);
  if (bits == 8)
    return GST_VIDEO_FORMAT_GRAY8;
  g_string_append_printf (
      self->video_caps, "%u%s", bits, big_endian ? "be" : "le");
  return big_endian ? GST_VIDEO_FORMAT_GRAY16_BE : GST_VIDEO_FORMAT_GRAY16_LE;
}

static void
draw_fields (RefCase *self)
{
  gboolean mixed;

  if (!self->recipe.interlaced)
    return;
  mixed = ref_draw_chance (self->rand, 3);
  self->input.coding.interlaced =
      mixed ? 0x55555555U << ref_draw_below (self->rand, 2) : G_MAXUINT32;
  g_string_append_printf (
      self->video_caps, ",interlace-mode=%s", mixed ? "mixed" : "interleaved");
}

static void
draw_yuv_fields (RefCase *self)
{
  static const gchar *const sites[] = {"jpeg", "mpeg2", "cosited", "v-cosited"};

  ref_append_colorimetry (self->video_caps, ref_draw_colorimetry (self->rand));
  if (!ref_draw_chance (self->rand, 5))
    g_string_append_printf (
        self->video_caps, ",chroma-site=%s", REF_PICK (self->rand, sites));
}

void
ref_draw_video_format (RefCase *self)
{
  const RefRecipe *recipe = &self->recipe;
  RefStream *input = &self->input;
  const GstVideoFormatInfo *format = gst_video_format_get_info (
      recipe->bayer_bits ? draw_bayer_format (self) : recipe->video);

  self->video.finfo = format;
  ref_stream_set_type (input, format->depth[0] > 8 ? REF_U16 : REF_U8);
  input->bits = recipe->bayer_bits ? recipe->bayer_bits : format->depth[0];
  input->shape.axes[0] = MIN (format->n_components, 3);
  if (recipe->bayer_bits)
    return;

  g_string_append_printf (
      self->video_caps, "video/x-raw,format=%s", format->name);
  draw_fields (self);
  input->coding.yuv = GST_VIDEO_FORMAT_INFO_IS_YUV (format);
  if (input->coding.yuv)
    draw_yuv_fields (self);
}

gchar *
ref_video_caps (const RefCase *self)
{
  const gsize *axes = self->input.shape.axes;

  return g_strdup_printf ("%s,width=%zu,height=%zu,framerate=25/1",
      self->video_caps->str, axes[1], axes[2]);
}

/* What the caps leave open is as GStreamer has it. */
void
ref_settle_video_format (RefCase *self)
{
  const gsize *axes = self->input.shape.axes;
  const GstVideoFormatInfo *format = self->video.finfo;
  RefCoding *coding = &self->input.coding;
  g_autofree gchar *text = ref_video_caps (self);
  g_autoptr (GstCaps) caps = gst_caps_from_string (text);
  GstVideoChromaSite site;

  if (self->recipe.bayer_bits)
    gst_video_info_set_format (&self->video, format->format, axes[1], axes[2]);
  else
    gst_video_info_from_caps (&self->video, caps);
  site = self->video.chroma_site;
  coding->colorimetry = ref_colorimetry_of (&self->video);
  coding->across = (RefChromaAxis){
      format->w_sub[1] > 0, (site & GST_VIDEO_CHROMA_SITE_H_COSITED) != 0};
  coding->down = (RefChromaAxis){
      format->h_sub[1] > 0, (site & GST_VIDEO_CHROMA_SITE_V_COSITED) != 0};
}

GstVideoInfo
ref_draw_frame_layout (RefCase *self, gboolean padded)
{
  GstVideoInfo layout = self->video;

  if (!padded)
    return layout;
  layout.size = 0;
  for (guint plane = 0; plane < layout.finfo->n_planes; plane++) {
    gint row = 0, rows = 0;

    for (guint c = 0; c < layout.finfo->n_components; c++) {
      if (layout.finfo->plane[c] != plane)
        continue;
      row = MAX (row,
          GST_VIDEO_INFO_COMP_WIDTH (&layout, c) *
              layout.finfo->pixel_stride[c]);
      rows = GST_VIDEO_INFO_COMP_HEIGHT (&layout, c);
    }
    layout.offset[plane] = layout.size + ref_draw_below (self->rand, MAX_GAP);
    layout.stride[plane] = row + (gint) ref_draw_below (self->rand, MAX_GAP);
    layout.size = layout.offset[plane] + (gsize) layout.stride[plane] * rows;
  }
  return layout;
}

gsize
ref_sample_offset (const GstVideoInfo *layout, RefPlace place)
{
  const GstVideoFormatInfo *format = layout->finfo;
  gsize c = place.component;
  /* libgstvideo's table puts P010's V one byte after U, not one sample. */
  gsize first = format->depth[c] > 8 ? GST_ROUND_UP_2 (format->poffset[c])
                                     : format->poffset[c];

  return place.y * layout->stride[format->plane[c]] +
      place.x * format->pixel_stride[c] + first;
}

gboolean
ref_layout_has_place (const GstVideoInfo *layout, RefPlace place)
{
  return place.x < GST_VIDEO_INFO_COMP_WIDTH (layout, place.component) &&
      place.y < GST_VIDEO_INFO_COMP_HEIGHT (layout, place.component);
}

gboolean
ref_has_fourth_byte (const GstVideoFormatInfo *format)
{
  return GST_VIDEO_FORMAT_INFO_IS_RGB (format) && format->pixel_stride[0] == 4;
}

gsize
ref_fourth_byte_offset (const GstVideoFormatInfo *format)
{
  return 6 - format->poffset[0] - format->poffset[1] - format->poffset[2];
}

guint8
ref_fourth_byte_of (gsize pixel)
{
  return (guint8) (pixel * 37 + 11);
}

/* The bits below a shifted sample are not to be read, so they get noise. */
static void
store_sample (const GstVideoFormatInfo *format, RefNumber value, guint8 *bytes)
{
  guint noise = PADDING_BYTE % (1U << format->shift[0]);
  guint bits = (guint) value << format->shift[0] | noise;

  if (format->depth[0] == 8) {
    *bytes = (guint8) bits;
  } else {
    bytes[!GST_VIDEO_FORMAT_INFO_IS_LE (format)] = (guint8) bits;
    bytes[GST_VIDEO_FORMAT_INFO_IS_LE (format)] = (guint8) (bits >> 8);
  }
}

guint8 *
ref_frame_bytes (const RefCase *self, const GstVideoInfo *layout, gsize index)
{
  const GstVideoFormatInfo *format = layout->finfo;
  const RefValues all = {self->input, self->items};
  gsize count = ref_shape_count (&self->input.shape);
  guint8 *data = memset (g_malloc (layout->size), PADDING_BYTE, layout->size);

  for (gsize i = index * count; i < (index + 1) * count; i++) {
    RefPlace place = ref_values_place (&all, i);
    guint8 *sample;

    if (!ref_layout_has_place (layout, place))
      continue;
    sample = data + layout->offset[format->plane[place.component]] +
        ref_sample_offset (layout, place);
    store_sample (format, self->samples[i], sample);
    if (ref_has_fourth_byte (format) && place.component == 0)
      (sample - format->poffset[0])[ref_fourth_byte_offset (format)] =
          ref_fourth_byte_of (i / 3);
  }
  return data;
}
