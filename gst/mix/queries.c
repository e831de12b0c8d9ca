#include "mix/queries.h"

#include "element/answers.h"
#include "element/context.h"
#include "element/queries.h"
#include "mix/arrival.h"
#include "mix/preferences.h"
#include "stream/bytes.h"

static gboolean
sink_query (GstAggregator *base, GstAggregatorPad *pad, GstQuery *query)
{
  GstGpuvecMix *self = GST_GPUVEC_MIX (base);

  switch (GST_QUERY_TYPE (query)) {
    case GST_QUERY_CAPS:
      gst_gpuvec_mix_answer_caps (self, GST_GPUVEC_MIX_PAD (pad), query);
      return TRUE;
    case GST_QUERY_ACCEPT_CAPS:
      gst_gpuvec_query_accept_caps (&self->parts, GST_PAD (pad), query);
      gst_gpuvec_mix_note_accept_caps (self, GST_GPUVEC_MIX_PAD (pad), query);
      return TRUE;
    case GST_QUERY_CONTEXT:
      if (gst_gpuvec_context_answer (GST_ELEMENT (base), query))
        return TRUE;
      break;
    case GST_QUERY_DRAIN:
      if (gst_gpuvec_runner_drain (self->parts.runner) != GST_FLOW_OK)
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
    return gst_gpuvec_setup_propose_allocation (
        GST_GPUVEC_MIX (base)->parts.setup, query);
  return GST_GPUVEC_MIX_PARENT->sink_query_pre_queue (base, pad, query);
}

static gboolean
answer_output_caps (GstGpuvecMix *self, GstGpuvecMixPad *first, GstQuery *query)
{
  g_autoptr (GstCaps) current = gst_pad_get_current_caps (GST_PAD (first));
  g_autoptr (GstCaps) input = current
      ? gst_caps_ref (current)
      : gst_pad_peer_query_caps (GST_PAD (first), NULL);
  g_autoptr (GstCaps) output =
      gst_gpuvec_setup_transform_caps (self->parts.setup, GST_PAD_SINK, input);
  GstCaps *filter;

  gst_query_parse_caps (query, &filter);
  g_autoptr (GstCaps) result = gst_gpuvec_query_offer_output (output, filter);
  gst_query_set_caps_result (query, result);
  return TRUE;
}

static gboolean
src_query (GstAggregator *base, GstQuery *query)
{
  GstGpuvecMix *self = GST_GPUVEC_MIX (base);
  g_auto (GstGpuvecMixPads) pads = gst_gpuvec_mix_pads (self);

  if (gst_gpuvec_query_output (&self->parts, query))
    return TRUE;
  if (pads.pad[0] && GST_QUERY_TYPE (query) == GST_QUERY_CAPS)
    return answer_output_caps (self, pads.pad[0], query);
  if (pads.pad[0] && gst_gpuvec_scale_handles (query))
    return gst_gpuvec_scale_query (
        gst_gpuvec_setup_scale (self->parts.setup, 0), GST_PAD (pads.pad[0]),
        query);
  return GST_GPUVEC_MIX_PARENT->src_query (base, query) &&
      gst_gpuvec_parts_amend_answer (&self->parts, query);
}

void
gst_gpuvec_mix_install_queries (GstAggregatorClass *klass)
{
  klass->sink_query = sink_query;
  klass->sink_query_pre_queue = sink_query_pre_queue;
  klass->src_query = src_query;
}
