#include "caps/formats.h"

#include <string.h>

#include "caps/encoding.h"

static const gchar *const media_names[] = {
    [GV_MEDIA_VECTORS] = "application/x-vectors",
    [GV_MEDIA_AUDIO] = "audio/x-raw",
    [GV_MEDIA_VIDEO] = "video/x-raw",
    [GV_MEDIA_TENSOR] = "other/tensors",
};

static const gchar *const type_fields[] = {
    [GV_MEDIA_VECTORS] = "type",
    [GV_MEDIA_AUDIO] = "format",
    [GV_MEDIA_VIDEO] = "format",
    [GV_MEDIA_TENSOR] = "types",
};

static const struct {
  const gchar *name;
  GvType type;
  GvSamples samples;
} audio_formats[] = {
    {"F32LE", GV_TYPE_F32},
    {"S32LE", GV_TYPE_I32},
    {"S16LE", GV_TYPE_I16},
    {"S8", GV_TYPE_I8},
    {"F64LE", GV_TYPE_F64},
    {"S24_32LE", GV_TYPE_I32, GV_SAMPLES_S24_32},
    {"S24LE", GV_TYPE_I32, GV_SAMPLES_S24},
    {"U8", GV_TYPE_I8, GV_SAMPLES_U8},
};

/* Colour comes first, so that a source that takes the first loses nothing. */
static const struct {
  const gchar *name;
  GvType type;
  guint pixel_length;
  guint8 order[4];
  gboolean has_alpha;
} video_formats[] = {
    {"RGB", GV_TYPE_U8, 3, {0, 1, 2}},
    {"BGR", GV_TYPE_U8, 3, {2, 1, 0}},
    {"RGBA", GV_TYPE_U8, 4, {0, 1, 2, 3}, TRUE},
    {"BGRA", GV_TYPE_U8, 4, {2, 1, 0, 3}, TRUE},
    {"ARGB", GV_TYPE_U8, 4, {1, 2, 3, 0}, TRUE},
    {"ABGR", GV_TYPE_U8, 4, {3, 2, 1, 0}, TRUE},
    {"RGBx", GV_TYPE_U8, 4, {0, 1, 2, 3}},
    {"BGRx", GV_TYPE_U8, 4, {2, 1, 0, 3}},
    {"xRGB", GV_TYPE_U8, 4, {1, 2, 3, 0}},
    {"xBGR", GV_TYPE_U8, 4, {3, 2, 1, 0}},
    {"GRAY16_LE", GV_TYPE_U16, 1, {0}},
    {"GRAY8", GV_TYPE_U8, 1, {0}},
};

static const GstVideoFormat planar_formats[] = {GST_VIDEO_FORMAT_NV12,
    GST_VIDEO_FORMAT_I420, GST_VIDEO_FORMAT_NV21, GST_VIDEO_FORMAT_YV12,
    GST_VIDEO_FORMAT_Y42B, GST_VIDEO_FORMAT_Y444, GST_VIDEO_FORMAT_YUY2,
    GST_VIDEO_FORMAT_UYVY, GST_VIDEO_FORMAT_P010_10LE,
    GST_VIDEO_FORMAT_I420_10LE, GST_VIDEO_FORMAT_GBR, GST_VIDEO_FORMAT_RGBP,
    GST_VIDEO_FORMAT_BGRP};

static const gchar *const bayer_patterns[] = {"rggb", "bggr", "grbg", "gbrg"};

static GvLayout
plain_format (GvMedia media, GvType type)
{
  return (GvLayout){.media = media, .type = type, .rank = 1, .shape = {1}};
}

static GvLayout
audio_format (guint index)
{
  GvLayout layout = plain_format (GV_MEDIA_AUDIO, audio_formats[index].type);

  layout.samples = audio_formats[index].samples;
  return layout;
}

static GvLayout
video_format (guint index)
{
  GvLayout layout = {.media = GV_MEDIA_VIDEO,
      .type = video_formats[index].type,
      .rank = 3,
      .shape = {1, 1, MIN (video_formats[index].pixel_length, 3)},
      .pixel_length = video_formats[index].pixel_length,
      .has_alpha = video_formats[index].has_alpha};

  memcpy (layout.order, video_formats[index].order, sizeof layout.order);
  return layout;
}

static void
add_format (GArray *formats, GvLayout layout, const gchar *name)
{
  const GstGpuvecFormat format = {layout, name,
      layout.media == GV_MEDIA_VECTORS ? gv_types[layout.type].long_name : NULL,
      layout.encoding.pixels == GV_PIXELS_PACKED ||
          g_str_equal (name, "NV12") || g_str_equal (name, "I420")};

  g_array_append_val (formats, format);
}

static void
add_bayer_formats (GArray *formats, guint bits, const gchar *byte_order)
{
  for (guint i = 0; i < G_N_ELEMENTS (bayer_patterns); i++) {
    g_autofree gchar *name = byte_order
        ? g_strdup_printf ("%s%u%s", bayer_patterns[i], bits, byte_order)
        : g_strdup (bayer_patterns[i]);

    add_format (formats,
        gst_gpuvec_bayer_layout (
            bayer_patterns[i], bits, g_strcmp0 (byte_order, "be") == 0),
        g_intern_string (name));
  }
}

static GArray *
list_formats (void)
{
  GArray *formats = g_array_new (FALSE, FALSE, sizeof (GstGpuvecFormat));

  for (GvType type = GV_TYPE_I8; type < GV_N_TYPES; type++)
    add_format (
        formats, plain_format (GV_MEDIA_VECTORS, type), gv_types[type].name);
  for (guint i = 0; i < G_N_ELEMENTS (audio_formats); i++)
    add_format (formats, audio_format (i), audio_formats[i].name);
  for (guint i = 0; i < G_N_ELEMENTS (video_formats); i++)
    add_format (formats, video_format (i), video_formats[i].name);
  for (GvType type = GV_TYPE_I8; type < GV_N_TYPES; type++)
    add_format (formats, plain_format (GV_MEDIA_TENSOR, type),
        gv_types[type].long_name);
  for (guint i = 0; i < G_N_ELEMENTS (planar_formats); i++)
    add_format (formats, gst_gpuvec_planar_layout (planar_formats[i]),
        gst_video_format_to_string (planar_formats[i]));
  add_bayer_formats (formats, 8, NULL);
  for (guint bits = 10; bits <= 16; bits += 2) {
    add_bayer_formats (formats, bits, "le");
    add_bayer_formats (formats, bits, "be");
  }
  return formats;
}

const GstGpuvecFormat *
gst_gpuvec_formats (guint *count)
{
  static GArray *formats;

  if (g_once_init_enter (&formats))
    g_once_init_leave (&formats, list_formats ());
  *count = formats->len;
  return &g_array_index (formats, GstGpuvecFormat, 0);
}

GstGpuvecKinds
gst_gpuvec_kinds_of (const GvChain *chain, GstPadDirection direction)
{
  GstGpuvecKinds kinds = GST_GPUVEC_PACKED_KINDS;

  if (gv_chain_step (chain, 0)->info->flags & GV_STEP_NORMALISES)
    kinds |= GST_GPUVEC_U8_AUDIO_KIND;
  if (direction == GST_PAD_SRC)
    return gv_chain_has (chain, 0, GV_STEP_CONVERTS_COLOUR)
        ? kinds | 1u << GV_PIXELS_YUV
        : kinds;
  if (gv_chain_step (chain, 0)->info->flags & GV_STEP_READS_COLOUR)
    kinds |= 1u << GV_PIXELS_PLANAR | 1u << GV_PIXELS_YUV;
  if (gv_chain_has (chain, 0, GV_STEP_DEMOSAICS))
    kinds |= 1u << GV_PIXELS_BAYER;
  return kinds;
}

gboolean
gst_gpuvec_format_can_replace (
    const GstGpuvecFormat *format, const GstGpuvecFormat *own)
{
  return format != own && format->layout.media == GV_MEDIA_AUDIO &&
      own->layout.media == GV_MEDIA_AUDIO &&
      format->layout.type == own->layout.type &&
      format->layout.samples != GV_SAMPLES_U8;
}

static const gchar *
media_name (const GstGpuvecFormat *format)
{
  return format->layout.encoding.pixels == GV_PIXELS_BAYER
      ? GST_GPUVEC_BAYER
      : media_names[format->layout.media];
}

static gboolean
is_in_format (const GvLayout *layout, const GstGpuvecFormat *format)
{
  GvLayout sized = format->layout;

  sized.rank = layout->rank;
  memcpy (sized.shape, layout->shape, sizeof sized.shape);
  return gv_layout_equal (&sized, layout);
}

const GstGpuvecFormat *
gst_gpuvec_format_of (const GvLayout *layout, const GstGpuvecFormat *preferred)
{
  guint count;
  const GstGpuvecFormat *format = gst_gpuvec_formats (&count);

  if (preferred && is_in_format (layout, preferred))
    return preferred;
  while (--count > 0 && !is_in_format (layout, format))
    format++;
  return format;
}

const gchar *
gst_gpuvec_type_field (GvMedia media)
{
  return type_fields[media];
}

const gchar *
gst_gpuvec_length_field (GvMedia media)
{
  if (media == GV_MEDIA_AUDIO)
    return "channels";
  return media == GV_MEDIA_VECTORS ? "length" : NULL;
}

static void
set_positive_range (GstStructure *structure, const gchar *field)
{
  gst_structure_set (structure, field, GST_TYPE_INT_RANGE, 1, G_MAXINT, NULL);
}

static void
add_spelling (GstStructure *structure, const gchar *field, const GValue *value)
{
  GValue merged = G_VALUE_INIT;

  gst_value_list_merge (
      &merged, gst_structure_get_value (structure, field), value);
  gst_structure_take_value (structure, field, &merged);
}

void
gst_gpuvec_structure_add_choice (
    GstStructure *structure, const gchar *field, const gchar *choice)
{
  g_auto (GValue) value = G_VALUE_INIT;

  g_value_set_static_string (g_value_init (&value, G_TYPE_STRING), choice);
  if (gst_structure_has_field (structure, field))
    add_spelling (structure, field, &value);
  else
    gst_structure_set_value (structure, field, &value);
}

GstStructure *
gst_gpuvec_format_structure (
    const GstGpuvecFormat *format, GstPadDirection direction)
{
  const GvMedia media = format->layout.media;
  GstStructure *structure = gst_structure_new (media_name (format),
      type_fields[media], G_TYPE_STRING, format->name, NULL);

  if (format->alias && direction == GST_PAD_SINK)
    gst_gpuvec_structure_add_choice (
        structure, type_fields[media], format->alias);
  if (media == GV_MEDIA_AUDIO) {
    gst_structure_set (structure, "layout", G_TYPE_STRING, "interleaved", NULL);
    if (direction == GST_PAD_SINK)
      gst_gpuvec_structure_add_choice (structure, "layout", "non-interleaved");
    set_positive_range (structure, "rate");
  } else if (media == GV_MEDIA_VIDEO) {
    set_positive_range (structure, "width");
    set_positive_range (structure, "height");
  } else if (media == GV_MEDIA_TENSOR) {
    gst_structure_set (structure, "format", G_TYPE_STRING, "static", NULL);
    /* Input may have it as int or uint. */
    if (direction == GST_PAD_SRC)
      gst_structure_set (structure, "num_tensors", G_TYPE_INT, 1, NULL);
  }
  if (gst_gpuvec_length_field (media))
    set_positive_range (structure, gst_gpuvec_length_field (media));
  if (gv_layout_is_framed (&format->layout))
    gst_structure_set (structure, "framerate", GST_TYPE_FRACTION_RANGE, 0, 1,
        G_MAXINT, 1, NULL);
  return structure;
}

/* Whether @structure differs from @other in @field at most. */
static gboolean
is_equal_but_for (const GstStructure *structure, const GstStructure *other,
    const gchar *field)
{
  g_autoptr (GstStructure) probe = gst_structure_copy (structure);

  if (!gst_structure_has_field (other, field))
    return FALSE;
  gst_structure_set_value (
      probe, field, gst_structure_get_value (other, field));
  return gst_structure_is_equal (probe, other);
}

void
gst_gpuvec_caps_add (GstCaps *caps, GstStructure *structure, GvMedia media)
{
  const gchar *field = type_fields[media];

  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    GstStructure *known = gst_caps_get_structure (caps, i);

    if (is_equal_but_for (structure, known, field)) {
      add_spelling (known, field, gst_structure_get_value (structure, field));
      gst_structure_free (structure);
      return;
    }
  }
  gst_caps_append_structure (caps, structure);
}

static GstCaps *
make_template (GstPadDirection direction, GstGpuvecKinds kinds)
{
  GstCaps *caps = direction == GST_PAD_SINK
      ? gst_caps_new_empty_simple (GST_GPUVEC_UNTYPED)
      : gst_caps_new_empty ();
  guint count;
  const GstGpuvecFormat *formats = gst_gpuvec_formats (&count);

  for (guint i = 0; i < count; i++) {
    if (gst_gpuvec_format_is_among (&formats[i], kinds) &&
        (direction == GST_PAD_SINK || formats[i].is_output))
      gst_gpuvec_caps_add (caps,
          gst_gpuvec_format_structure (&formats[i], direction),
          formats[i].layout.media);
  }
  GST_MINI_OBJECT_FLAG_SET (caps, GST_MINI_OBJECT_FLAG_MAY_BE_LEAKED);
  return caps;
}

GstCaps *
gst_gpuvec_caps_of_kinds (GstPadDirection direction, GstGpuvecKinds kinds)
{
  static GstCaps *templates[2][GST_GPUVEC_ALL_KINDS + 1];
  GstCaps **template = &templates[direction == GST_PAD_SINK][kinds];

  if (g_once_init_enter (template))
    g_once_init_leave (template, make_template (direction, kinds));
  return gst_caps_ref (*template);
}

GstCaps *
gst_gpuvec_template_caps (GstPadDirection direction)
{
  return gst_gpuvec_caps_of_kinds (direction, GST_GPUVEC_ALL_KINDS);
}

const GstGpuvecFormat *
gst_gpuvec_format_in (const GstStructure *structure)
{
  guint count;
  const GstGpuvecFormat *formats = gst_gpuvec_formats (&count);

  for (guint i = 0; i < count; i++) {
    const GvMedia media = formats[i].layout.media;
    const gchar *name =
        gst_structure_get_string (structure, type_fields[media]);

    if (name && gst_structure_has_name (structure, media_name (&formats[i])) &&
        (g_str_equal (name, formats[i].name) ||
            g_strcmp0 (name, formats[i].alias) == 0))
      return &formats[i];
  }
  return NULL;
}
