#include "caps/caps.h"

#include <gst/audio/audio.h>

#include "caps/audio.h"
#include "caps/encoding.h"
#include "caps/forms.h"

#define YUV_OUTPUT "video/x-raw, format={NV12, I420}"

static gboolean
get_side (const GstStructure *structure, const gchar *field, gsize *side)
{
  gint value;

  if (!gst_structure_get_int (structure, field, &value) || value < 1)
    return FALSE;
  *side = (gsize) value;
  return TRUE;
}

static gboolean
has_string_or_none (
    const GstStructure *structure, const gchar *field, const gchar *value)
{
  return !gst_structure_has_field (structure, field) ||
      g_strcmp0 (gst_structure_get_string (structure, field), value) == 0;
}

static gboolean
is_one_static_tensor (const GstStructure *structure)
{
  gint count = 0;
  guint unsigned_count = 0;

  gst_structure_get_int (structure, "num_tensors", &count);
  gst_structure_get_uint (structure, "num_tensors", &unsigned_count);
  return has_string_or_none (structure, "format", "static") &&
      (count == 1 || unsigned_count == 1 ||
          !gst_structure_has_field (structure, "num_tensors"));
}

static gboolean
read_shape (const GstStructure *structure, GvLayout *layout)
{
  GstGpuvecTensor tensor = gst_gpuvec_tensor_of (layout);
  gsize rate;

  switch (layout->media) {
    case GV_MEDIA_VECTORS:
      return get_side (structure, "length", &layout->shape[0]);
    case GV_MEDIA_AUDIO:
      return (has_string_or_none (structure, "layout", "interleaved") ||
                 has_string_or_none (structure, "layout", "non-interleaved")) &&
          get_side (structure, "rate", &rate) &&
          get_side (structure, "channels", &layout->shape[0]);
    case GV_MEDIA_VIDEO:
      return get_side (structure, "height", &layout->shape[0]) &&
          get_side (structure, "width", &layout->shape[1]);
    default:
      if (!is_one_static_tensor (structure) ||
          !gst_gpuvec_tensor_parse_dimensions (
              &tensor, gst_structure_get_string (structure, "dimensions")))
        return FALSE;
      *layout = gst_gpuvec_tensor_layout (&tensor);
      return TRUE;
  }
}

gboolean
gst_gpuvec_caps_are_untyped (const GstCaps *caps)
{
  return !caps ||
      (gst_caps_is_fixed (caps) &&
          gst_structure_has_name (
              gst_caps_get_structure (caps, 0), GST_GPUVEC_UNTYPED));
}

gboolean
gst_gpuvec_caps_to_layout (
    const GstCaps *caps, GvLayout *layout, GError **error)
{
  *layout = (GvLayout){0};
  if (gst_gpuvec_caps_are_untyped (caps))
    return TRUE;

  if (gst_caps_is_fixed (caps)) {
    const GstStructure *structure = gst_caps_get_structure (caps, 0);
    const GstGpuvecFormat *format = gst_gpuvec_format_in (structure);

    if (format)
      *layout = format->layout;
    if (format && read_shape (structure, layout))
      return layout->encoding.pixels == GV_PIXELS_PACKED ||
          gst_gpuvec_encoding_read (structure, layout, error);
  }

  g_autofree gchar *text = gst_caps_to_string (caps);
  return gv_fail (error, GV_ERROR_STREAM,
      "the caps %s are incomplete or not supported; give vectors with a type "
      "and length, audio with a rate and channels, video with a format and "
      "size, or one static tensor with its type and dimensions, as in "
      "types=float32,dimensions=(string)6",
      text);
}

GstCaps *
gst_gpuvec_caps_narrow (GstCaps *caps, GstCaps *filter)
{
  return filter
      ? gst_caps_intersect_full (filter, caps, GST_CAPS_INTERSECT_FIRST)
      : gst_caps_ref (caps);
}

gint
gst_gpuvec_caps_rate (const GstCaps *caps)
{
  const GstStructure *structure =
      caps ? gst_caps_get_structure (caps, 0) : NULL;
  gint rate = 0;

  if (structure && gst_structure_has_name (structure, "audio/x-raw"))
    gst_structure_get_int (structure, "rate", &rate);
  return rate;
}

static void
append_spelling (GValue *spellings, GstGpuvecTensor tensor, guint rank)
{
  GValue value = G_VALUE_INIT;

  gst_gpuvec_tensor_extend (&tensor, rank);
  g_value_take_string (g_value_init (&value, G_TYPE_STRING),
      gst_gpuvec_tensor_dimensions (&tensor));
  gst_value_list_append_and_take_value (spellings, &value);
}

/* Caps compare the string, so every count of trailing 1s is on offer. */
void
gst_gpuvec_set_dimensions (GstStructure *structure, const GvLayout *layout)
{
  const GstGpuvecTensor tensor = gst_gpuvec_tensor_of (layout);
  const guint fewest = gst_gpuvec_tensor_rank (&tensor);
  const guint usual = MAX (fewest, GST_GPUVEC_USUAL_TENSOR_RANK);
  GValue spellings = G_VALUE_INIT;

  append_spelling (g_value_init (&spellings, GST_TYPE_LIST), tensor, usual);
  for (guint rank = fewest; rank <= GV_MAX_RANK; rank++) {
    if (rank != usual)
      append_spelling (&spellings, tensor, rank);
  }
  gst_structure_take_value (structure, "dimensions", &spellings);
}

static gboolean
copy_field (GQuark field, const GValue *value, gpointer target)
{
  gst_structure_id_set_value (target, field, value);
  return TRUE;
}

/* Vectors and samples say nothing of frames, so downstream may. */
static void
set_framerate (GstStructure *to, const GstStructure *from, gboolean was_framed)
{
  if (!was_framed)
    gst_structure_set (
        to, "framerate", GST_TYPE_FRACTION_RANGE, 0, 1, G_MAXINT, 1, NULL);
  else if (gst_structure_has_field (from, "framerate"))
    gst_structure_set_value (
        to, "framerate", gst_structure_get_value (from, "framerate"));
  else
    gst_structure_set (to, "framerate", GST_TYPE_FRACTION, 0, 1, NULL);
}

GstCaps *
gst_gpuvec_caps_for_output (
    const GvLayout *output, const GstCaps *input, gboolean is_new_picture)
{
  const GstStructure *from = input ? gst_caps_get_structure (input, 0) : NULL;
  const GstGpuvecFormat *before = from ? gst_gpuvec_format_in (from) : NULL;
  const GstGpuvecFormat *format = gst_gpuvec_format_of (output, before);
  GstStructure *to = gst_gpuvec_format_structure (format, GST_PAD_SRC);
  const gchar *length_field = gst_gpuvec_length_field (output->media);
  const gsize length = gv_layout_length (output);
  gsize length_before = 0;

  if (gv_layout_is_framed (output))
    set_framerate (to, from, before && gv_layout_is_framed (&before->layout));
  if (before && before->layout.media == output->media && !is_new_picture)
    gst_structure_foreach (from, copy_field, to);
  gst_structure_set (to, gst_gpuvec_type_field (output->media), G_TYPE_STRING,
      format->name, NULL);
  if (output->media == GV_MEDIA_AUDIO)
    gst_structure_set (to, "layout", G_TYPE_STRING, "interleaved", NULL);

  if (length_field) {
    if (get_side (to, length_field, &length_before) && length_before != length)
      gst_structure_remove_field (to, "channel-mask");
    gst_structure_set (to, length_field, G_TYPE_INT, (gint) length, NULL);
  } else if (output->media == GV_MEDIA_TENSOR) {
    gst_structure_set (to, "num_tensors", G_TYPE_INT, 1, NULL);
    gst_gpuvec_set_dimensions (to, output);
  } else {
    gst_structure_set (to, "width", G_TYPE_INT, (gint) output->shape[1],
        "height", G_TYPE_INT, (gint) output->shape[0], NULL);
    if (format != before)
      gst_structure_remove_fields (to, "colorimetry", "chroma-site", NULL);
  }
  return gst_caps_new_full (to, NULL);
}

static GstCaps *
without_mask (const GstCaps *caps)
{
  GstCaps *open = gst_caps_copy_nth (caps, 0);

  gst_structure_remove_field (gst_caps_get_structure (open, 0), "channel-mask");
  return open;
}

static gboolean
get_mask (const GstCaps *caps, guint64 *mask)
{
  return gst_structure_get (gst_caps_get_structure (caps, 0), "channel-mask",
      GST_TYPE_BITMASK, mask, NULL);
}

void
gst_gpuvec_caps_offer_any_mask (GstCaps *offer)
{
  if (get_mask (offer, &(guint64){0}))
    gst_caps_append (offer, without_mask (offer));
}

const gchar *
gst_gpuvec_caps_advise_on_mask (const GstCaps *caps)
{
  guint64 mask;

  return get_mask (caps, &mask) && mask == 0
      ? "its channels have no positions; give them some with a channel-mask in "
        "the caps before the element, or after it if op makes new channels"
      : NULL;
}

static void
settle_channel_mask (GstStructure *structure)
{
  gint channels = 0;
  guint64 mask;

  gst_structure_get_int (structure, "channels", &channels);
  if (gst_structure_get (
          structure, "channel-mask", GST_TYPE_BITMASK, &mask, NULL) ||
      channels == 1)
    return;
  gst_structure_set (structure, "channel-mask", GST_TYPE_BITMASK,
      channels == 2 ? gst_audio_channel_get_fallback_mask (2) : (guint64) 0,
      NULL);
}

static gboolean
may_be (GstCaps *caps, const gchar *text)
{
  g_autoptr (GstCaps) other = gst_caps_from_string (text);

  return gst_caps_can_intersect (caps, other);
}

static gboolean
has_packed_formats (GstCaps *caps)
{
  g_autoptr (GstCaps) packed =
      gst_gpuvec_caps_of_kinds (GST_PAD_SRC, GST_GPUVEC_PACKED_KINDS);

  return gst_caps_can_intersect (caps, packed);
}

const gchar *
gst_gpuvec_caps_advise_on_video (GstCaps *offer, GstCaps *accepted)
{
  const gboolean gives_video = may_be (offer, "video/x-raw");
  const gboolean gives_tensors = may_be (offer, "other/tensors");
  const gboolean takes_video = may_be (accepted, "video/x-raw");

  if (gives_tensors && !gives_video && takes_video)
    return "it is a tensor, and video is one or three u8 or one u16 to a "
           "pixel; end op with cast:u8,video if the shape is right";
  if (gives_video && !gives_tensors && !takes_video &&
      may_be (accepted, "other/tensors"))
    return "it is video, to which even unit is scaled back; end op "
           "with cast:f32 for a tensor of floats, or with tensor";
  if (has_packed_formats (accepted) || !may_be (accepted, YUV_OUTPUT))
    return NULL;
  if (!may_be (offer, YUV_OUTPUT))
    return "only three u8 components after a step such as rgb can leave as "
           "NV12 or I420; change op, or add videoconvert";
  return may_be (accepted, YUV_OUTPUT ", chroma-site=jpeg")
      ? NULL
      : "YUV leaves with chroma-site=jpeg; ask for that, or add videoconvert";
}

static const gchar *
advise_on_output (GstCaps *offer, GstCaps *accepted)
{
  g_autoptr (GstCaps) open = without_mask (offer);

  if (gst_caps_can_intersect (open, accepted))
    return gst_gpuvec_caps_advise_on_mask (offer);
  return gst_gpuvec_caps_advise_on_video (offer, accepted);
}

gboolean
gst_gpuvec_caps_check_output (GstCaps *offer, GstCaps *accepted, GError **error)
{
  g_autoptr (GstCaps) other = gst_gpuvec_forms_fall_back (offer, accepted);

  if (other || gst_caps_can_intersect (offer, accepted))
    return TRUE;

  g_autoptr (GstCaps) own = gst_caps_fixate (gst_caps_ref (offer));
  g_autofree gchar *result = gst_caps_to_string (own);
  g_autofree gchar *takes = gst_caps_to_string (accepted);
  const gchar *advice = advise_on_output (offer, accepted);

  return gv_fail (error, GV_ERROR_STREAM,
      "the next element does not take the chain's result; %s.\nResult: %s\n"
      "It takes: %.1000s",
      advice ? advice : "change op, or add a converter", result, takes);
}

/* Whether the first of @offer is better than what downstream likes best.
 * Channels keep their positions if they can, and a converter then remixes.
 * Flexible tensors stay so. */
static gboolean
has_own_order (const GstCaps *offer)
{
  guint64 mask;

  return gst_structure_has_name (
             gst_caps_get_structure (offer, 0), "video/x-raw") ||
      (get_mask (offer, &mask) && mask) ||
      gst_gpuvec_caps_form (offer) == GST_GPUVEC_FORM_FLEXIBLE;
}

GstCaps *
gst_gpuvec_caps_fixate_output (GstCaps *offer, GstCaps *wanted, GError **error)
{
  g_autoptr (GstCaps) best = gst_gpuvec_forms_fall_back (offer, wanted);

  if (best)
    return g_steal_pointer (&best);
  if (!gst_gpuvec_caps_check_output (offer, wanted, error))
    return NULL;

  g_autoptr (GstCaps) kept = gst_gpuvec_audio_keep_own_format (offer, wanted);
  offer = kept;
  for (guint i = 0; has_own_order (offer) && !best; i++) {
    best = gst_caps_copy_nth (offer, i);
    if (!gst_caps_can_intersect (best, wanted))
      gst_clear_caps (&best);
  }
  if (best)
    offer = best;

  GstCaps *caps =
      gst_caps_is_any (wanted) ? gst_caps_ref (offer) : gst_caps_new_empty ();
  /* Downstream's order of structures, but ours within a list. */
  for (guint i = 0; i < gst_caps_get_size (wanted); i++) {
    g_autoptr (GstCaps) one = gst_caps_copy_nth (wanted, i);

    gst_caps_append (
        caps, gst_caps_intersect_full (offer, one, GST_CAPS_INTERSECT_FIRST));
  }

  caps = gst_caps_make_writable (gst_caps_fixate (caps));
  if (gst_gpuvec_caps_rate (caps))
    settle_channel_mask (gst_caps_get_structure (caps, 0));
  return caps;
}
