#include "pipeline.h"

#include <gst/controller/controller.h>
#include <string.h>

/* More than the element keeps in flight, so that no input is waited for. */
#define RING 6
#define PAGE 4096
#define PATIENCE (60 * G_TIME_SPAN_SECOND)
/* Of a live input, so that no mixer gives up on it between two turns. */
#define LATENCY (3600 * GST_SECOND)

typedef struct {
  GstPad *pad;
  GstAllocator *allocator;
  GstAllocationParams params;
  GstBuffer *ring[RING];
} Feed;

typedef struct {
  GvContender contender;
  const GvWorkload *workload;
  gdouble slack;
  gboolean with_checksum;
  gsize (*check) (const GvWorkload *workload, gconstpointer output, gsize size,
      gdouble slack, GError **error);
  GstElement *pipeline;
  Feed feeds[GV_WORKLOAD_STREAMS];
  GstPad *sink;
  guint64 pushed;

  GMutex lock;
  GCond arrived;
  guint64 received, awaited;
  GstBuffer *last;
  guint32 first_digest;
  gboolean results_differ;
} Pipeline;

static guint32
read_pages (GstBuffer *buffer)
{
  guint32 digest = 0, word;
  GstMapInfo map;

  if (!gst_buffer_map (buffer, &map, GST_MAP_READ))
    return 0;
  for (gsize at = 0; at + sizeof word <= map.size; at += PAGE) {
    memcpy (&word, map.data + at, sizeof word);
    digest += word;
  }
  gst_buffer_unmap (buffer, &map);
  return digest;
}

static GstFlowReturn
receive (GstPad *pad, GstObject *parent, GstBuffer *buffer)
{
  Pipeline *self = gst_pad_get_element_private (pad);
  guint32 digest = read_pages (buffer);

  g_mutex_lock (&self->lock);
  if (self->received == 0)
    self->first_digest = digest;
  self->results_differ |= digest != self->first_digest;
  gst_clear_buffer (&self->last);
  self->last = buffer;
  if (++self->received == self->awaited)
    g_cond_signal (&self->arrived);
  g_mutex_unlock (&self->lock);
  return GST_FLOW_OK;
}

static gboolean
accept_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  gst_event_unref (event);
  return TRUE;
}

static gboolean
answer_as_live (GstPad *pad, GstObject *parent, GstQuery *query)
{
  if (GST_QUERY_TYPE (query) != GST_QUERY_LATENCY)
    return gst_pad_query_default (pad, parent, query);
  gst_query_set_latency (query, TRUE, LATENCY, GST_CLOCK_TIME_NONE);
  return TRUE;
}

/* Fails with the pipeline's error message, else with @fallback if there is one.
 */
static gboolean
check_bus (Pipeline *self, const gchar *fallback, GError **error)
{
  g_autoptr (GstBus) bus = gst_element_get_bus (self->pipeline);
  g_autoptr (GstMessage) message =
      gst_bus_pop_filtered (bus, GST_MESSAGE_ERROR);

  if (message) {
    gst_message_parse_error (message, error, NULL);
    return FALSE;
  }
  return !fallback || gv_fail (error, GV_ERROR_STREAM, "%s", fallback);
}

static gboolean
await_results (Pipeline *self, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker =
      g_mutex_locker_new (&self->lock);
  gint64 waited = 0, slice = G_TIME_SPAN_SECOND / 10;

  while (self->received < self->pushed) {
    self->awaited = self->pushed;
    if (g_cond_wait_until (
            &self->arrived, &self->lock, g_get_monotonic_time () + slice))
      continue;
    waited += slice;
    if (!check_bus (self, waited > PATIENCE ? "no result came" : NULL, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
fill (Pipeline *self, guint input, guint place, GError **error)
{
  Feed *feed = &self->feeds[input];
  gsize size = gv_workload_input_size (self->workload);
  GstBuffer *buffer =
      gst_buffer_new_allocate (feed->allocator, size, &feed->params);

  if (!buffer)
    return gv_fail (error, GV_ERROR_MEMORY, "no memory for %zu bytes", size);
  gst_buffer_fill (buffer, 0, self->workload->inputs[input]->data, size);
  feed->ring[place] = buffer;
  return TRUE;
}

static void
stamp (const Pipeline *self, GstBuffer *buffer)
{
  const GvWorkload *workload = self->workload;
  guint64 first = workload->fades ? 0 : self->pushed * workload->items;

  if (workload->rate == 0)
    return;
  GST_BUFFER_PTS (buffer) =
      gst_util_uint64_scale_round (first, GST_SECOND, workload->rate);
  GST_BUFFER_DURATION (buffer) =
      gst_util_uint64_scale_round (workload->items, GST_SECOND, workload->rate);
}

static gboolean
push (Pipeline *self, guint input, GstBuffer *buffer, GError **error)
{
  GstFlowReturn flow = gst_pad_push (self->feeds[input].pad, buffer);

  return flow == GST_FLOW_OK ||
      check_bus (self, gst_flow_get_name (flow), error);
}

static gboolean
prepare_call (GvContender *contender, GError **error)
{
  Pipeline *self = (Pipeline *) contender;

  gst_clear_buffer (&self->last);
  for (guint i = 0; i < self->workload->n_inputs; i++) {
    if (!fill (self, i, 0, error))
      return FALSE;
    stamp (self, self->feeds[i].ring[0]);
  }
  return TRUE;
}

static gboolean
run_call (GvContender *contender, guint count, GError **error)
{
  Pipeline *self = (Pipeline *) contender;

  for (guint i = 0; i < self->workload->n_inputs; i++) {
    if (!push (self, i, g_steal_pointer (&self->feeds[i].ring[0]), error))
      return FALSE;
  }
  self->pushed++;
  return await_results (self, error);
}

/* Maps the buffer as a source that fills it does, so that the element must take
 * its bytes for new ones. The ring's reference keeps them from being changed.
 */
static GstBuffer *
renew (Pipeline *self, guint input)
{
  GstBuffer **place = &self->feeds[input].ring[self->pushed % RING];
  GstMapInfo map;

  *place = gst_buffer_make_writable (*place);
  if (gst_buffer_map (*place, &map, GST_MAP_READWRITE))
    gst_buffer_unmap (*place, &map);
  stamp (self, *place);
  return gst_buffer_ref (*place);
}

static gboolean
run_stream (GvContender *contender, guint count, GError **error)
{
  Pipeline *self = (Pipeline *) contender;
  const GvWorkload *workload = self->workload;

  for (guint n = 0; n < count; n++, self->pushed++) {
    if (workload->live)
      g_usleep (workload->items * G_USEC_PER_SEC / workload->rate);
    for (guint i = 0; i < workload->n_inputs; i++) {
      if (!push (self, i, renew (self, i), error))
        return FALSE;
    }
  }
  return await_results (self, error);
}

static gsize
check (GvContender *contender, GError **error)
{
  Pipeline *self = (Pipeline *) contender;
  GstMapInfo map;

  if (!check_bus (self, NULL, error))
    return 0;
  if (gst_buffer_get_size (self->last) <
      gv_workload_output_size (self->workload))
    return gv_fail (error, GV_ERROR_MEMORY,
        "the result came in pieces: the buffer is too large for one job");
  /* A matrix product may sum in another order each time, and a filter starts
   * in silence. */
  if (self->results_differ && !self->workload->matrix)
    return gv_fail (error, GV_ERROR_DEVICE,
        "wrong result: equal buffers gave different results");
  if (!gst_buffer_map (self->last, &map, GST_MAP_READ))
    return gv_fail (error, GV_ERROR_DEVICE, "the result cannot be mapped");

  gsize checked =
      self->check (self->workload, map.data, map.size, self->slack, error);

  if (self->with_checksum) {
    g_free (contender->checksum);
    contender->checksum =
        g_compute_checksum_for_data (G_CHECKSUM_MD5, map.data, map.size);
  }
  gst_buffer_unmap (self->last, &map);
  return checked;
}

static void
clear (GvContender *contender)
{
  Pipeline *self = (Pipeline *) contender;

  gst_element_set_state (self->pipeline, GST_STATE_NULL);
  gst_object_unref (self->pipeline);
  for (guint i = 0; i < GV_WORKLOAD_STREAMS; i++) {
    for (guint place = 0; place < RING; place++)
      gst_clear_buffer (&self->feeds[i].ring[place]);
    gst_clear_object (&self->feeds[i].allocator);
    gst_clear_object (&self->feeds[i].pad);
  }
  gst_clear_object (&self->sink);
  gst_clear_buffer (&self->last);
  g_mutex_clear (&self->lock);
  g_cond_clear (&self->arrived);
}

GstPad *
gv_pipeline_new_pad (GstPadDirection direction, const gchar *caps_text)
{
  g_autoptr (GstCaps) caps = gst_caps_from_string (caps_text);
  g_autoptr (GstPadTemplate) template = gst_object_ref_sink (
      gst_pad_template_new ("end", direction, GST_PAD_ALWAYS, caps));
  GstPad *pad =
      gst_object_ref_sink (gst_pad_new_from_template (template, NULL));

  gst_pad_set_event_function (pad, accept_event);
  return pad;
}

static gboolean
link_pads (Pipeline *self, GstElement *first, GstElement *last,
    const gchar *output_caps)
{
  g_autoptr (GstPad) output = gst_element_get_static_pad (last, "src");

  for (guint i = 0; i < self->workload->n_inputs; i++) {
    g_autoptr (GstPad) input = self->workload->n_inputs == 1
        ? gst_element_get_static_pad (first, "sink")
        : gst_element_request_pad_simple (first, "sink_%u");
    GstPad *pad = gv_pipeline_new_pad (GST_PAD_SRC, self->workload->caps);

    self->feeds[i].pad = pad;
    if (self->workload->live)
      gst_pad_set_query_function (pad, answer_as_live);
    if (!input || gst_pad_link (pad, input) != GST_PAD_LINK_OK ||
        !gst_pad_set_active (pad, TRUE))
      return FALSE;
  }
  self->sink =
      gv_pipeline_new_pad (GST_PAD_SINK, output_caps ? output_caps : "ANY");
  gst_pad_set_element_private (self->sink, self);
  gst_pad_set_chain_function (self->sink, receive);
  return gst_pad_link (output, self->sink) == GST_PAD_LINK_OK &&
      gst_pad_set_active (self->sink, TRUE);
}

void
gv_pipeline_start_stream (GstPad *pad, GstCaps *caps)
{
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  gst_pad_push_event (pad, gst_event_new_stream_start ("measure"));
  gst_pad_push_event (pad, gst_event_new_caps (caps));
  gst_pad_push_event (pad, gst_event_new_segment (&segment));
}

static void
start_feed (Feed *feed, GstCaps *caps)
{
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, FALSE);

  gv_pipeline_start_stream (feed->pad, caps);
  gst_allocation_params_init (&feed->params);
  if (gst_pad_peer_query (feed->pad, query) &&
      gst_query_get_n_allocation_params (query) > 0)
    gst_query_parse_nth_allocation_param (
        query, 0, &feed->allocator, &feed->params);
}

static void
bind_fade (const GvWorkload *workload, GstObject *element, const gchar *gain)
{
  g_autoptr (GstControlSource) source = gst_interpolation_control_source_new ();
  GstTimedValueControlSource *points = GST_TIMED_VALUE_CONTROL_SOURCE (source);

  g_object_set (source, "mode", GST_INTERPOLATION_MODE_LINEAR, NULL);
  gst_timed_value_control_source_set (points, 0, 0);
  gst_timed_value_control_source_set (points,
      gst_util_uint64_scale_round (workload->items, GST_SECOND, workload->rate),
      1);
  gst_object_add_control_binding (
      element, gst_direct_control_binding_new_absolute (element, gain, source));
}

static gboolean
start (Pipeline *self, const GvPipelineParams *params, GError **error)
{
  g_autoptr (GstCaps) caps = gst_caps_from_string (self->workload->caps);
  GstElement *last = params->element;

  gst_bin_add (GST_BIN (self->pipeline), params->element);
  if (self->workload->fades)
    bind_fade (self->workload, GST_OBJECT (params->element), params->gain);
  if (params->with_queue) {
    last = gst_element_factory_make ("queue", NULL);
    if (!last || !gst_bin_add (GST_BIN (self->pipeline), last) ||
        !gst_element_link (params->element, last))
      return check_bus (self, "GStreamer's queue element is missing", error);
  }
  if (!link_pads (self, params->element, last, params->output_caps) ||
      gst_element_set_state (self->pipeline, GST_STATE_PLAYING) ==
          GST_STATE_CHANGE_FAILURE)
    return check_bus (self, "the pipeline does not start", error);

  for (guint i = 0; i < self->workload->n_inputs; i++) {
    start_feed (&self->feeds[i], caps);
    for (guint place = 0; params->overlaps && place < RING; place++) {
      if (!fill (self, i, place, error))
        return FALSE;
    }
  }
  return check_bus (self, NULL, error);
}

GvContender *
gv_pipeline_new (
    const GvWorkload *workload, const GvPipelineParams *params, GError **error)
{
  if (!params->element) {
    gv_fail (error, GV_ERROR_NO_DEVICE, "the element is not installed");
    return NULL;
  }

  Pipeline *self = g_new0 (Pipeline, 1);
  g_autoptr (GvContender) contender = &self->contender;

  *contender = (GvContender){
      .overlaps = params->overlaps,
      .prepare = params->overlaps ? NULL : prepare_call,
      .run = params->overlaps ? run_stream : run_call,
      .check = check,
      .clear = clear,
  };
  self->workload = workload;
  self->slack = params->slack;
  self->with_checksum = params->with_checksum;
  self->check = params->check ? params->check : gv_workload_check;
  self->pipeline = gst_object_ref_sink (gst_pipeline_new (NULL));
  g_mutex_init (&self->lock);
  g_cond_init (&self->arrived);
  return start (self, params, error) ? g_steal_pointer (&contender) : NULL;
}
