#include "mix/scales.h"

#include <gst/audio/audio.h>

#include "caps/caps.h"
#include "engine/forecast.h"
#include "stream/debug.h"

static gboolean
starts_with_cast (GstGpuvecSetup *setup)
{
  g_autoptr (GvChain) chain = gst_gpuvec_setup_chain (setup);

  return chain && gv_chain_first_cast (chain) != GV_TYPE_NONE;
}

gboolean
gst_gpuvec_mix_is_gain (GstGpuvecMix *self, const GstGpuvecMixPad *pad)
{
  g_autoptr (GvChain) chain = gst_gpuvec_setup_chain (self->parts.setup);

  return chain &&
      (gv_chain_forecast_for (chain, GV_MEDIA_TENSOR).gains &
          (1u << pad->slot));
}

static gboolean
reads_input (const GvStep *step, guint slot)
{
  for (guint i = 0; i < step->operands->len; i++) {
    const GvOperand *operand = step->operands->pdata[i];

    if (operand->kind == GV_OPERAND_STREAM && operand->input == slot)
      return TRUE;
  }
  return FALSE;
}

GvStepFlags
gst_gpuvec_mix_shared_steps (GstGpuvecMix *self, const GstGpuvecMixPad *pad)
{
  g_autoptr (GvChain) chain = gst_gpuvec_setup_chain (self->parts.setup);
  GvStepFlags flags = 0;

  for (guint i = 0; chain && i < chain->steps->len &&
       !reads_input (gv_chain_step (chain, i), pad->slot);
       i++)
    flags |= gv_chain_step (chain, i)->info->flags;
  return flags & GV_STEP_ON_ALL_INPUTS;
}

static const gchar *
format_in (const GstCaps *caps)
{
  return gst_structure_get_string (gst_caps_get_structure (caps, 0), "format");
}

static gboolean
scales_differ (const GvLayout *first, const GvLayout *other)
{
  return first->media == other->media && first->type != other->type &&
      (gv_type_is_integer (first->type) || gv_type_is_integer (other->type)) &&
      (first->media == GV_MEDIA_AUDIO ||
          (first->media == GV_MEDIA_VIDEO &&
              gv_layout_same_shape (first, other)));
}

/* Three components of more than 8 bits only ever meet a colour step. */
static gboolean
chain_evens_out (
    GstGpuvecMix *self, const GstGpuvecMixPad *pad, const GvLayout *layout)
{
  return (gst_gpuvec_mix_shared_steps (self, pad) & GV_STEP_NORMALISES) ||
      (layout->media == GV_MEDIA_VIDEO && gv_layout_length (layout) == 3);
}

static gboolean
upstream_can_make (GstGpuvecMixPad *pad, GstCaps *caps)
{
  g_autoptr (GstCaps) offer = gst_pad_peer_query_caps (GST_PAD (pad), NULL);

  return !gst_caps_is_any (offer) && gst_caps_can_intersect (offer, caps);
}

void
gst_gpuvec_mix_match_scale (
    GstGpuvecMix *self, const GstGpuvecMixPad *first, GstGpuvecMixPad *other)
{
  GvLayout wanted, layout;

  gst_clear_caps (&other->converted_caps);
  if (!gst_gpuvec_caps_to_layout (first->caps, &wanted, NULL) ||
      !gst_gpuvec_caps_to_layout (other->caps, &layout, NULL) ||
      !scales_differ (&wanted, &layout) ||
      starts_with_cast (self->parts.setup) ||
      chain_evens_out (self, other, &layout))
    return;

  g_autoptr (GstCaps) alike = gst_caps_copy (other->caps);
  gst_caps_set_simple (
      alike, "format", G_TYPE_STRING, format_in (first->caps), NULL);

  /* A converter that could have, but was not asked in time. */
  const gboolean missed = upstream_can_make (other, alike);
  const gboolean is_audio = layout.media == GV_MEDIA_AUDIO;

  if (missed && is_audio) {
    if (gv_type_is_integer (layout.type) ||
        !gst_gpuvec_mix_is_gain (self, other))
      other->converted_caps = g_steal_pointer (&alike);
  } else if ((missed || is_audio) && !self->warned_of_scale) {
    self->warned_of_scale = TRUE;
    gst_gpuvec_warn (GST_ELEMENT (self),
        "sink_0 is %s and sink_%u is %s, which have different scales and are "
        "not normalised; start op with unit, or put %s before each input; or "
        "start op with a cast to work on the raw values",
        format_in (first->caps), other->slot, format_in (other->caps),
        is_audio ? "audioconvert" : "videoconvert and a capsfilter");
  }
}

static GstBuffer *
convert (GstBuffer *source, GstCaps *from, GstCaps *to)
{
  GstAudioInfo in, out;
  GstMapInfo map;
  gpointer data = NULL;
  gsize size = 0;

  if (!gst_audio_info_from_caps (&in, from) ||
      !gst_audio_info_from_caps (&out, to) ||
      gst_buffer_get_size (source) % (gsize) in.bpf ||
      !gst_buffer_map (source, &map, GST_MAP_READ))
    return NULL;

  GstAudioConverter *converter = gst_audio_converter_new (0, &in, &out, NULL);
  if (converter) {
    gst_audio_converter_convert (
        converter, 0, map.data, map.size, &data, &size);
    gst_audio_converter_free (converter);
  }
  gst_buffer_unmap (source, &map);
  if (!data)
    return NULL;

  GstBuffer *result = gst_buffer_new_wrapped (data, size);
  gst_buffer_copy_into (result, source,
      GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
  return result;
}

GstBuffer *
gst_gpuvec_mix_convert_samples (
    GstGpuvecMix *self, GstBuffer *buffer, GstCaps *from, GstCaps *to)
{
  g_autoptr (GError) error = NULL;

  if (gst_buffer_get_size (buffer) == 0)
    return buffer;

  GstBuffer *result = convert (buffer, from, to);
  gst_buffer_unref (buffer);
  if (!result) {
    gv_fail (&error, GV_ERROR_STREAM,
        "a buffer of %s samples cannot be converted to sink_0's %s; put "
        "audioconvert and a capsfilter before each input",
        format_in (from), format_in (to));
    gst_gpuvec_reporter_fail (self->parts.reporter, error);
  }
  return result;
}
