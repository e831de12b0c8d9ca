#include "mix/push.h"

#include "element/refusal.h"
#include "stream/bytes.h"

GstFlowReturn
gst_gpuvec_mix_push (
    GstGpuvecMix *self, GstGpuvecMixPad *first, GstBuffer *output)
{
  GstFlowReturn flow = gst_gpuvec_parts_post_result (
      &self->parts, &first->parent.segment, first->framer.rate, &output);

  if (!output)
    return flow;
  if (first->parent.segment.format == GST_FORMAT_BYTES)
    gst_gpuvec_count_bytes (output, &self->sent.position);
  flow = gst_aggregator_finish_buffer (&self->parent, output);
  if (G_UNLIKELY (flow == GST_FLOW_NOT_NEGOTIATED))
    gst_gpuvec_explain_output (&self->parts);
  return flow;
}

GstFlowReturn
gst_gpuvec_mix_push_backlog (GstGpuvecMix *self, GstGpuvecMixPad *first)
{
  GstFlowReturn flow = GST_FLOW_OK;

  while (flow == GST_FLOW_OK &&
      gst_gpuvec_runner_has_backlog (self->parts.runner)) {
    GstGpuvecSlice slices[GV_MAX_INPUTS] = {{NULL}};
    GstBuffer *output;

    flow = gst_gpuvec_parts_make_output (
        &self->parts, &first->framer, slices, 0, &output);
    if (flow == GST_FLOW_OK)
      flow = gst_gpuvec_mix_push (self, first, output);
  }
  return flow;
}

GstFlowReturn
gst_gpuvec_mix_finish_frames (GstGpuvecMix *self, GstGpuvecMixPad *first)
{
  gst_gpuvec_runner_end (self->parts.runner);
  return gst_gpuvec_mix_push_backlog (self, first);
}
