/* Queries of gpuvecmix, in both directions. */
#include "mix/mix.h"

#include "gstgpuvecbytes.h"
#include "gstgpuveccontext.h"
#include "gstgpuvecformats.h"
#include "gstgpuvecqueries.h"

static GstCaps *
expected_caps (GstGpuvecMixPad *pad, GstCaps *filter)
{
  GstCaps *caps = gst_pad_get_current_caps (GST_PAD (pad));

  return caps ? caps : gst_pad_peer_query_caps (GST_PAD (pad), filter);
}

/* Narrows the answer to @preferred, unless nothing would be left. Without a
 * filter the asker may have no choice, so the rest stays on offer behind it. */
static void
prefer (GstQuery *query, GstCaps *preferred)
{
  GstCaps *filter, *possible;

  gst_query_parse_caps (query, &filter);
  gst_query_parse_caps_result (query, &possible);

  g_autoptr (GstCaps) best =
      gst_caps_intersect_full (possible, preferred, GST_CAPS_INTERSECT_FIRST);
  if (gst_caps_is_empty (best))
    return;
  if (!filter)
    best = gst_caps_merge (best, gst_caps_ref (possible));
  gst_query_set_caps_result (query, best);
}

/* Samples are never normalised, so float operands are meant for float audio. */
static void
answer_first_input (
    GstGpuvecMix *self, const GstGpuvecMixPads *pads, GstQuery *query)
{
  g_autoptr (GstCaps) floats =
      gst_caps_from_string ("audio/x-raw, format={F32LE, F64LE}");

  gst_gpuvec_query_input_caps (&self->runner, query);
  for (guint slot = 1; slot < GV_MAX_INPUTS; slot++) {
    g_autoptr (GstCaps) other =
        pads->pad[slot] ? expected_caps (pads->pad[slot], NULL) : NULL;

    if (other && gst_caps_is_subset (other, floats))
      prefer (query, floats);
  }
}

/* Converters should make another input like sink_0. */
static void
answer_other_input (GstGpuvecMix *self, const GstGpuvecMixPads *pads,
    GstPad *pad, GstQuery *query)
{
  g_autoptr (GstCaps) template = gst_pad_get_pad_template_caps (pad);
  GstCaps *filter;

  gst_query_parse_caps (query, &filter);
  g_autoptr (GstCaps) possible = filter
      ? gst_caps_intersect_full (filter, template, GST_CAPS_INTERSECT_FIRST)
      : gst_caps_ref (template);
  gst_query_set_caps_result (query, possible);
  if (!pads->pad[0])
    return;

  g_autoptr (GstCaps) suitable =
      gst_pad_query_caps (GST_PAD (pads->pad[0]), NULL);
  g_autoptr (GstCaps) alike =
      gst_caps_make_writable (expected_caps (pads->pad[0], suitable));
  const gboolean same_length = gst_gpuvec_keeps_length (&self->runner);

  for (guint i = 0; i < gst_caps_get_size (alike); i++) {
    GstStructure *structure = gst_caps_get_structure (alike, i);

    gst_structure_remove_fields (structure, "framerate", "channel-mask",
        "dimensions", "num_tensors", NULL);
    if (!same_length)
      gst_structure_remove_fields (structure, "channels", "length",
          gst_structure_has_name (structure, "video/x-raw") ? "format" : NULL,
          NULL);
  }
  prefer (query, alike);
}

static void
answer_caps (GstGpuvecMix *self, GstGpuvecMixPad *pad, GstQuery *query)
{
  g_auto (GstGpuvecMixPads) pads = gst_gpuvec_mix_pads (self);

  if (pad->slot == 0)
    answer_first_input (self, &pads, query);
  else
    answer_other_input (self, &pads, GST_PAD (pad), query);
}

static gboolean
sink_query (GstAggregator *base, GstAggregatorPad *pad, GstQuery *query)
{
  GstGpuvecMix *self = GST_GPUVEC_MIX (base);

  switch (GST_QUERY_TYPE (query)) {
    case GST_QUERY_CAPS:
      answer_caps (self, GST_GPUVEC_MIX_PAD (pad), query);
      return TRUE;
    case GST_QUERY_ACCEPT_CAPS:
      gst_gpuvec_query_accept_caps (GST_PAD (pad), query);
      return TRUE;
    case GST_QUERY_CONTEXT:
      if (gst_gpuvec_context_answer (GST_ELEMENT (base), query))
        return TRUE;
      break;
    case GST_QUERY_DRAIN:
      if (gst_gpuvec_job_drain (&self->runner) != GST_FLOW_OK)
        return FALSE;
      break;
    default:
      break;
  }
  return GST_GPUVEC_MIX_PARENT->sink_query (base, pad, query);
}

/* The answer does not depend on the output, so it need not wait its turn. */
static gboolean
sink_query_pre_queue (
    GstAggregator *base, GstAggregatorPad *pad, GstQuery *query)
{
  if (GST_QUERY_TYPE (query) == GST_QUERY_ALLOCATION)
    return gst_gpuvec_query_allocation (&GST_GPUVEC_MIX (base)->runner, query);
  return GST_GPUVEC_MIX_PARENT->sink_query_pre_queue (base, pad, query);
}

static gboolean
answer_output_caps (GstGpuvecMix *self, GstGpuvecMixPad *first, GstQuery *query)
{
  g_autoptr (GstCaps) input = expected_caps (first, NULL);
  g_autoptr (GstCaps) output =
      gst_gpuvec_transform_caps (&self->runner, GST_PAD_SINK, input);
  GstCaps *filter;

  gst_query_parse_caps (query, &filter);
  g_autoptr (GstCaps) result = filter
      ? gst_caps_intersect_full (filter, output, GST_CAPS_INTERSECT_FIRST)
      : gst_caps_ref (output);
  gst_query_set_caps_result (query, result);
  return TRUE;
}

static gboolean
src_query (GstAggregator *base, GstQuery *query)
{
  GstGpuvecMix *self = GST_GPUVEC_MIX (base);
  g_auto (GstGpuvecMixPads) pads = gst_gpuvec_mix_pads (self);

  if (gst_gpuvec_query_output (&self->runner, query))
    return TRUE;
  if (pads.pad[0] && GST_QUERY_TYPE (query) == GST_QUERY_CAPS)
    return answer_output_caps (self, pads.pad[0], query);
  if (pads.pad[0] && gst_gpuvec_scale_handles (query))
    return gst_gpuvec_scale_query (
        gst_gpuvec_scale_of (&self->runner, 0), GST_PAD (pads.pad[0]), query);
  return GST_GPUVEC_MIX_PARENT->src_query (base, query);
}

void
gst_gpuvec_mix_install_queries (GstAggregatorClass *klass)
{
  klass->sink_query = sink_query;
  klass->sink_query_pre_queue = sink_query_pre_queue;
  klass->src_query = src_query;
}
