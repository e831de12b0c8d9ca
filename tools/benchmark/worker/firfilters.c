/* Filter-and-sum beams from stock elements: deinterleave, a tee for each
 * channel, and an audiofirfilter for each filter. By default those convolve by
 * FFT, which is their fastest setting. A C loop adds their results, since
 * audiomixer would cost more, and on other threads. */
#include "measure/pipeline.h"
#include "measure/signals.h"
#include "peers.h"

/* An audiofirfilter's FFT has at most this many points for each tap. */
#define POINTS_PER_TAP 8

typedef struct {
  GstPad *pad;
  gfloat *sums; /* the first value of its beam */
  gsize length, done;
  gboolean adds; /* the first channel's filter overwrites */
} Branch;

typedef struct {
  GvContender contender;
  const GvWorkload *workload;
  GstElement *pipeline;
  GstPad *feed;
  guint64 pushed;

  Branch *branches; /* for each channel, for each beam */
  guint n_branches;
  /* The filters give blocks of their own size. They go round in here, which is
   * whole buffers long, and longer than what one push can give. */
  gfloat *ring;
  gsize ring_length;
} Filters;

static GstFlowReturn
receive (GstPad *pad, GstObject *parent, GstBuffer *buffer)
{
  Branch *branch = gst_pad_get_element_private (pad);
  GstMapInfo map;

  gst_buffer_map (buffer, &map, GST_MAP_READ);

  const gfloat *samples = (const gfloat *) map.data;

  for (gsize left = map.size / sizeof (gfloat); left > 0;) {
    const gsize at = branch->done % branch->length;
    const gsize count = MIN (left, branch->length - at);
    gfloat *sum = branch->sums + at * GV_BEAMS;

    for (gsize i = 0; i < count; i++, sum += GV_BEAMS)
      *sum = *samples++ + (branch->adds ? *sum : 0);
    branch->done += count;
    left -= count;
  }
  gst_buffer_unmap (buffer, &map);
  gst_buffer_unref (buffer);
  return GST_FLOW_OK;
}

static gboolean
run (GvContender *contender, guint count, GError **error)
{
  Filters *self = (Filters *) contender;
  const GvWorkload *workload = self->workload;
  const gsize size = gv_workload_input_size (workload);
  GstBuffer *buffer = gst_buffer_new_wrapped_full (GST_MEMORY_FLAG_READONLY,
      workload->inputs[0]->data, size, 0, size, NULL, NULL);

  GST_BUFFER_PTS (buffer) = gst_util_uint64_scale_round (
      self->pushed++ * workload->items, GST_SECOND, workload->rate);

  const GstFlowReturn flow = gst_pad_push (self->feed, buffer);

  return flow == GST_FLOW_OK ||
      gv_fail (error, GV_ERROR_STREAM, "%s", gst_flow_get_name (flow));
}

static gsize
check (GvContender *contender, GError **error)
{
  Filters *self = (Filters *) contender;
  const GvWorkload *workload = self->workload;

  /* The first round began in silence. */
  while (self->pushed * workload->items < 3 * self->ring_length) {
    if (!run (contender, 1, error))
      return 0;
  }
  return gv_workload_check (
      workload, self->ring, gv_workload_output_size (workload), 0, error);
}

static void
clear (GvContender *contender)
{
  Filters *self = (Filters *) contender;

  gst_element_set_state (self->pipeline, GST_STATE_NULL);
  gst_object_unref (self->pipeline);
  gst_clear_object (&self->feed);
  for (guint i = 0; i < self->n_branches; i++)
    gst_clear_object (&self->branches[i].pad);
  g_free (self->branches);
  g_free (self->ring);
}

/* NULL if an element is not installed. */
static GstElement *
parse_graph (guint channels)
{
  g_autoptr (GString) text = g_string_new ("deinterleave name=in");

  for (guint channel = 0; channel < channels; channel++) {
    g_string_append_printf (
        text, " in.src_%u ! tee name=t%u", channel, channel);
    for (guint beam = 0; beam < GV_BEAMS; beam++)
      g_string_append_printf (text, " t%u. ! audiofirfilter name=f%u", channel,
          channel * GV_BEAMS + beam);
  }
  return gst_parse_launch_full (
      text->str, NULL, GST_PARSE_FLAG_FATAL_ERRORS, NULL);
}

static void
set_taps (GstElement *filter, const gfloat *taps, gsize count)
{
  g_auto (GValue) list = G_VALUE_INIT, tap = G_VALUE_INIT;

  g_value_init (&list, GST_TYPE_ARRAY);
  g_value_init (&tap, G_TYPE_DOUBLE);
  for (gsize i = 0; i < count; i++) {
    g_value_set_double (&tap, taps[i]);
    gst_value_array_append_value (&list, &tap);
  }
  g_object_set_property (G_OBJECT (filter), "kernel", &list);
}

static gboolean
connect_branch (Filters *self, guint index)
{
  const GvArray *filters = self->workload->matrix;
  const gsize channel = index / GV_BEAMS, beam = index % GV_BEAMS;
  g_autofree gchar *name = g_strdup_printf ("f%u", index);
  g_autoptr (GstElement) filter =
      gst_bin_get_by_name (GST_BIN (self->pipeline), name);
  g_autoptr (GstPad) output = gst_element_get_static_pad (filter, "src");
  Branch *branch = &self->branches[index];

  set_taps (filter,
      (const gfloat *) filters->data +
          (beam * filters->shape[1] + channel) * filters->shape[2],
      filters->shape[2]);
  *branch = (Branch){gv_pipeline_new_pad (GST_PAD_SINK, "ANY"),
      self->ring + beam, self->ring_length, .adds = channel > 0};
  gst_pad_set_element_private (branch->pad, branch);
  gst_pad_set_chain_function (branch->pad, receive);
  return gst_pad_link (output, branch->pad) == GST_PAD_LINK_OK &&
      gst_pad_set_active (branch->pad, TRUE);
}

static gboolean
start (Filters *self)
{
  g_autoptr (GstElement) first =
      gst_bin_get_by_name (GST_BIN (self->pipeline), "in");
  g_autoptr (GstPad) input = gst_element_get_static_pad (first, "sink");
  g_autoptr (GstCaps) caps = gst_caps_from_string (self->workload->caps);

  for (guint i = 0; i < self->n_branches; i++) {
    if (!connect_branch (self, i))
      return FALSE;
  }
  self->feed = gv_pipeline_new_pad (GST_PAD_SRC, self->workload->caps);
  if (gst_pad_link (self->feed, input) != GST_PAD_LINK_OK ||
      !gst_pad_set_active (self->feed, TRUE) ||
      gst_element_set_state (self->pipeline, GST_STATE_PLAYING) ==
          GST_STATE_CHANGE_FAILURE)
    return FALSE;
  gv_pipeline_start_stream (self->feed, caps);
  return TRUE;
}

GvContender *
gv_audiofirfilter_new (
    const GvTrack *track, const GvWorkload *workload, GError **error)
{
  const guint channels = (guint) workload->matrix->shape[1];
  const gsize block = POINTS_PER_TAP * workload->matrix->shape[2];
  GstElement *pipeline = parse_graph (channels);

  if (!pipeline) {
    gv_fail (error, GV_ERROR_NO_DEVICE, "the elements are not installed");
    return NULL;
  }

  Filters *self = g_new0 (Filters, 1);
  g_autoptr (GvContender) contender = &self->contender;

  *contender = (GvContender){.version = gst_version_string (),
      .run = run,
      .check = check,
      .clear = clear};
  self->workload = workload;
  self->pipeline = gst_object_ref_sink (pipeline);
  self->n_branches = channels * GV_BEAMS;
  self->branches = g_new0 (Branch, self->n_branches);
  self->ring_length = (block / workload->items + 2) * workload->items;
  self->ring = g_new0 (gfloat, self->ring_length * GV_BEAMS);
  if (start (self))
    return g_steal_pointer (&contender);
  gv_fail (error, GV_ERROR_STREAM, "the pipeline does not start");
  return NULL;
}
