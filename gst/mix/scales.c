#include "mix/scales.h"

#include <gst/audio/audio.h>

#include "caps/audio.h"
#include "caps/caps.h"
#include "engine/forecast.h"
#include "stream/debug.h"
#include "stream/samples.h"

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
  return slot > 0 && step->info->flags & GV_STEP_STACKS;
}

guint
gst_gpuvec_mix_steps_before (const GvChain *chain, guint slot)
{
  guint count = 0;

  while (chain && count < chain->steps->len &&
      !reads_input (gv_chain_step (chain, count), slot))
    count++;
  return count;
}

GvStepFlags
gst_gpuvec_mix_shared_steps (GstGpuvecMix *self, const GstGpuvecMixPad *pad)
{
  g_autoptr (GvChain) chain = gst_gpuvec_setup_chain (self->parts.setup);
  GvStepFlags flags = 0;

  for (guint i = gst_gpuvec_mix_steps_before (chain, pad->slot); i-- > 0;)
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

/* Of the pixels of @video, after the colour steps that come before @slot is
 * read. */
static guint
bits_at_meeting (const GvChain *chain, guint slot, const GvLayout *video)
{
  const guint count = gst_gpuvec_mix_steps_before (chain, slot);
  GvForecast forecast = {*video};

  for (guint i = 0; i < count; i++) {
    const GvStep *step = gv_chain_step (chain, i);
    GvForecast next = forecast;

    if ((step->info->flags & GV_STEP_CONVERTS_COLOUR) &&
        step->info->shape (step, &next, NULL))
      forecast = next;
  }
  return gv_layout_bits (&forecast.layout);
}

static void
warn_of_scales (GstGpuvecMix *self, const GstGpuvecMixPad *first,
    const GstGpuvecMixPad *other, const gchar *advice)
{
  if (self->warned_of_scale)
    return;
  self->warned_of_scale = TRUE;
  gst_gpuvec_warn (GST_ELEMENT (self),
      "sink_0 is %s and sink_%u is %s, which have different scales and are "
      "not normalised; put unit before they meet, or %s; or "
      "start op with a cast to work on the raw values",
      format_in (first->caps), other->slot, format_in (other->caps), advice);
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
  g_autoptr (GvChain) chain = gst_gpuvec_setup_chain (self->parts.setup);
  GvLayout wanted, layout;

  gst_clear_caps (&other->converted_caps);
  if (!chain || !gst_gpuvec_caps_to_layout (first->caps, &wanted, NULL) ||
      !gst_gpuvec_caps_to_layout (other->caps, &layout, NULL) ||
      gv_chain_first_cast (chain) != GV_TYPE_NONE ||
      (gst_gpuvec_mix_shared_steps (self, other) & GV_STEP_NORMALISES))
    return;

  if (wanted.media == GV_MEDIA_VIDEO && layout.media == GV_MEDIA_VIDEO &&
      gv_chain_has (chain, 0, GV_STEP_CONVERTS_COLOUR)) {
    if (!gst_gpuvec_mix_is_gain (self, other) &&
        bits_at_meeting (chain, other->slot, &wanted) !=
            bits_at_meeting (chain, other->slot, &layout))
      warn_of_scales (self, first, other, "give both the same depth");
    return;
  }
  if (!scales_differ (&wanted, &layout))
    return;

  g_autoptr (GstCaps) alike = gst_caps_copy (other->caps);
  wanted.samples = GV_SAMPLES_PLAIN;
  gst_caps_set_simple (alike, "format", G_TYPE_STRING,
      wanted.media == GV_MEDIA_AUDIO
          ? gst_gpuvec_format_of (&wanted, NULL)->name
          : format_in (first->caps),
      NULL);

  /* A converter that could have, but was not asked in time. */
  const gboolean missed = upstream_can_make (other, alike);
  const gboolean is_audio = layout.media == GV_MEDIA_AUDIO;

  if (missed && is_audio) {
    gst_caps_set_simple (alike, "layout", G_TYPE_STRING, "interleaved", NULL);
    if (gv_type_is_integer (layout.type) ||
        !gst_gpuvec_mix_is_gain (self, other))
      other->converted_caps = g_steal_pointer (&alike);
  } else if (missed || is_audio) {
    warn_of_scales (self, first, other,
        is_audio ? "audioconvert before each input"
                 : "videoconvert and a capsfilter before each input");
  }
}

void
gst_gpuvec_mix_check_batch (GstGpuvecMix *self)
{
  /* A new shape that the other inputs lack is an error anyway. */
  const GvStepFlags harmless = GV_STEP_ON_ALL_INPUTS | GV_STEP_CASTS |
      GV_STEP_ONLY_MOVES | GV_STEP_STACKS;
  g_autoptr (GvChain) chain = gst_gpuvec_setup_chain (self->parts.setup);

  for (guint i = 0; gv_chain_has (chain, i + 1, GV_STEP_STACKS); i++) {
    const GvStep *step = gv_chain_step (chain, i);

    if (!(step->info->flags & harmless)) {
      gst_gpuvec_reporter_warn_once (self->parts.reporter, GV_ERROR_DOUBT,
          "`%s` comes before stack, so it acts on sink_0 only, and the rest of "
          "the batch does not get it; put it after stack, or in a gpuvecop "
          "before each input that it is meant for",
          step->text);
      return;
    }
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

  in.layout = out.layout = GST_AUDIO_LAYOUT_INTERLEAVED;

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
gst_gpuvec_mix_convert_input (
    GstGpuvecMix *self, const GstGpuvecMixPad *pad, GstBuffer *buffer)
{
  GvLayout layout;

  if (gst_gpuvec_audio_is_planar (pad->caps) &&
      gst_gpuvec_caps_to_layout (pad->caps, &layout, NULL)) {
    g_autoptr (GstBuffer) planes = buffer;
    g_autoptr (GError) error = NULL;

    buffer = gst_gpuvec_samples_interleave (
        &pad->framer.spec.supply, &layout, planes, &error);
    if (!buffer) {
      gst_gpuvec_reporter_fail (self->parts.reporter, error);
      return NULL;
    }
  }
  return gst_gpuvec_mix_convert_samples (
      self, buffer, pad->caps, pad->converted_caps);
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
