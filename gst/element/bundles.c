#include "element/bundles.h"

#include "caps/forms.h"
#include "element/messages.h"
#include "stream/output.h"

void
gst_gpuvec_bundles_end (GstGpuvecBundles *self)
{
  gst_clear_caps (&self->caps);
  g_clear_pointer (&self->planned, g_array_unref);
  g_clear_pointer (&self->tensors, g_array_unref);
}

void
gst_gpuvec_bundles_reset (GstGpuvecBundles *self)
{
  gst_gpuvec_bundles_end (self);
  g_queue_clear_full (&self->held, (GDestroyNotify) gst_event_unref);
}

static gboolean
is_flexible (const GstGpuvecBundles *self)
{
  return gst_gpuvec_caps_form (self->caps) == GST_GPUVEC_FORM_FLEXIBLE;
}

static gboolean
configure (GstGpuvecBundles *self, GstCaps *listed)
{
  return gst_gpuvec_changes_configure (
      self->parts->changes, &(GstGpuvecInputCaps){1, {listed}});
}

/* These caps need no plan, so gaps and segments need not wait for a buffer. */
static void
announce_flexible_output (GstGpuvecBundles *self)
{
  GstPad *srcpad = self->base->srcpad;
  g_autoptr (GstCaps) flexible = gst_gpuvec_forms_flexible (self->caps);
  /* A filter would make gpuvecmix warn of what it need not take. */
  g_autoptr (GstCaps) wanted = gst_pad_peer_query_caps (srcpad, NULL);

  if (!gst_pad_has_current_caps (srcpad) &&
      gst_caps_can_intersect (flexible, wanted))
    gst_pad_push_event (srcpad, gst_event_new_caps (flexible));
}

gboolean
gst_gpuvec_bundles_take_caps (GstGpuvecBundles *self, GstCaps *caps)
{
  if (self->caps && gst_caps_is_equal (caps, self->caps))
    return TRUE;
  gst_gpuvec_bundles_end (self);
  if (gst_gpuvec_caps_form (caps) != GST_GPUVEC_FORM_FLEXIBLE &&
      !configure (self, caps))
    return FALSE;

  self->caps = gst_caps_ref (caps);
  if (is_flexible (self)) {
    self->tensors = gst_gpuvec_tensors_new ();
    announce_flexible_output (self);
  } else {
    self->tensors = gst_gpuvec_caps_to_tensors (caps, NULL);
  }
  return TRUE;
}

gboolean
gst_gpuvec_bundles_pass_event (GstGpuvecBundles *self, GstEvent *event)
{
  const GstEventType type = GST_EVENT_TYPE (event);
  const gboolean waits = GST_EVENT_IS_SERIALIZED (event) &&
      (self->held.length > 0 ||
          (is_flexible (self) &&
              !gst_pad_has_current_caps (self->base->srcpad)));

  if (type == GST_EVENT_STREAM_START || type == GST_EVENT_FLUSH_STOP)
    gst_gpuvec_lanes_restart (gst_gpuvec_setup_lanes (self->parts->setup));
  if (type == GST_EVENT_CAPS ? is_flexible (self)
                             : type == GST_EVENT_GAP && waits)
    gst_event_unref (event);
  else if (waits && GST_EVENT_IS_STICKY (event) && type != GST_EVENT_CAPS &&
      type != GST_EVENT_STREAM_START && type != GST_EVENT_EOS)
    g_queue_push_tail (&self->held, event);
  else
    return self->base_class->sink_event (self->base, event);
  return TRUE;
}

static void
release_events (GstGpuvecBundles *self)
{
  gst_base_transform_reconfigure (self->base);
  while (self->held.length && gst_pad_has_current_caps (self->base->srcpad))
    self->base_class->sink_event (self->base, g_queue_pop_head (&self->held));
}

static void
doubt_choice (GstGpuvecBundles *self)
{
  const GstGpuvecChoice choice =
      gst_gpuvec_setup_options (self->parts->setup).apply;

  if (choice.least_count > self->tensors->len)
    gst_gpuvec_reporter_warn_once (self->parts->reporter, GV_ERROR_DOUBT,
        "the `apply` property names tensor %u, which a buffer lacks; they "
        "count from 0",
        choice.least_count - 1);
}

/* While the output stays flexible, other headers change no caps. */
static gboolean
recall_plan (GstGpuvecBundles *self)
{
  return self->planned &&
      gst_gpuvec_runner_form (self->parts->runner) ==
      GST_GPUVEC_FORM_FLEXIBLE &&
      !gst_pad_needs_reconfigure (self->base->srcpad) &&
      gst_gpuvec_setup_recall (self->parts->setup, self->tensors);
}

static gboolean
negotiate_plan (GstGpuvecBundles *self)
{
  g_autoptr (GstCaps) listed =
      gst_gpuvec_caps_for_tensors (self->tensors, self->caps);

  if (!configure (self, listed))
    return FALSE;

  g_autoptr (GstCaps) output = gst_pad_get_current_caps (self->base->srcpad);
  if (!self->planned || !output ||
      !gst_caps_can_intersect (
          output, gst_gpuvec_setup_offer (self->parts->setup)))
    gst_base_transform_reconfigure_src (self->base);
  return TRUE;
}

static gboolean
plan_for_headers (GstGpuvecBundles *self)
{
  const gboolean is_planned = recall_plan (self) || negotiate_plan (self);

  g_clear_pointer (&self->planned, g_array_unref);
  if (is_planned) {
    self->planned = g_array_copy (self->tensors);
    doubt_choice (self);
  }
  return is_planned;
}

static GstFlowReturn
read_tensors (GstGpuvecBundles *self, GstBuffer *buffer)
{
  g_autoptr (GError) error = NULL;

  if (!gst_gpuvec_buffer_read_tensors (
          buffer, gst_gpuvec_caps_form (self->caps), self->tensors, &error))
    return gst_gpuvec_reporter_fail (self->parts->reporter, error);
  if (is_flexible (self) &&
      !(self->planned &&
          gst_gpuvec_tensors_equal (self->planned, self->tensors)) &&
      !plan_for_headers (self))
    return gst_gpuvec_runner_is_flushing (self->parts->runner)
        ? GST_FLOW_FLUSHING
        : GST_FLOW_ERROR;
  return GST_FLOW_OK;
}

GstFlowReturn
gst_gpuvec_bundles_admit (GstGpuvecBundles *self, GstBuffer *buffer)
{
  GstFlowReturn flow = GST_FLOW_OK;

  if (self->caps)
    flow = gst_buffer_get_size (buffer) ? read_tensors (self, buffer)
                                        : GST_BASE_TRANSFORM_FLOW_DROPPED;
  if (G_UNLIKELY (self->held.length) && flow == GST_FLOW_OK)
    release_events (self);
  return flow;
}

/* One buffer on its way. */
typedef struct {
  GstGpuvecLanes *lanes;
  GstGpuvecForm form; /* of the output */
  gboolean keeps_form;
  GPtrArray *parts; /* a buffer for each tensor: the input, then the result */
  guint first; /* that the chain runs on; it carries the times and metas */
} Passage;

static void
release_part (gpointer buffer)
{
  if (buffer)
    gst_buffer_unref (buffer);
}

/* If so, the memory that holds many tensors counts as one. */
static gboolean
last_memory_passes (const Passage *passage, GstBuffer *input, guint count)
{
  gboolean passes = passage->keeps_form && count > GST_GPUVEC_MAX_MEMORIES &&
      gst_buffer_n_memory (input) == GST_GPUVEC_MAX_MEMORIES &&
      gst_buffer_peek_memory (input, GST_GPUVEC_LAST_MEMORY)->size >
          sizeof (GstGpuvecTensorTable);

  for (guint i = GST_GPUVEC_LAST_MEMORY; passes && i < count; i++)
    passes = !gst_gpuvec_lanes_program (passage->lanes, i);
  return passes;
}

static gboolean
take_apart (const GstGpuvecBundles *self, Passage *passage, GstBuffer *input)
{
  const gboolean keeps_last =
      last_memory_passes (passage, input, self->tensors->len);
  const guint count = keeps_last ? GST_GPUVEC_LAST_MEMORY : self->tensors->len;

  for (guint i = 0; i < count; i++) {
    GstBuffer *part = gst_gpuvec_buffer_cut_tensor (input,
        gst_gpuvec_tensor_at (self->tensors, i),
        is_flexible (self) && passage->keeps_form &&
            !gst_gpuvec_lanes_program (passage->lanes, i));

    if (!part)
      return FALSE;
    g_ptr_array_add (passage->parts, part);
  }
  if (keeps_last) {
    g_ptr_array_add (passage->parts, gst_buffer_new ());
    gst_buffer_append_memory (passage->parts->pdata[count],
        gst_buffer_get_memory (input, GST_GPUVEC_LAST_MEMORY));
  }
  while (!gst_gpuvec_lanes_program (passage->lanes, passage->first))
    passage->first++;
  return gst_buffer_copy_into (passage->parts->pdata[passage->first], input,
      GST_BUFFER_COPY_METADATA, 0, -1);
}

static GstFlowReturn
run_tensor (const GstGpuvecBundles *self, const Passage *passage, guint index)
{
  const GstGpuvecParts *parts = self->parts;
  GvProgram *program = gst_gpuvec_lanes_program (passage->lanes, index);
  GstBuffer **part = (GstBuffer **) &passage->parts->pdata[index];
  GstGpuvecFramer framer = {.whole = {g_steal_pointer (part)}, .items = 1};
  GstGpuvecSlice slices[GV_MAX_INPUTS];

  gst_gpuvec_runner_turn_to (parts->runner, program, index != passage->first);
  return gst_gpuvec_output_make (parts->runner, &framer, slices, 1, part);
}

static GstFlowReturn
post_result (const GstGpuvecBundles *self, const Passage *passage, guint index)
{
  const GstGpuvecParts *parts = self->parts;
  GstBuffer *result = passage->parts->pdata[index];

  GST_BUFFER_PTS (result) =
      GST_BUFFER_PTS (passage->parts->pdata[passage->first]);
  gst_gpuvec_runner_turn_to (
      parts->runner, gst_gpuvec_lanes_program (passage->lanes, index), FALSE);
  return gst_gpuvec_messages_post (parts->runner, parts->reporter,
      &self->base->segment, 0, (gint) index, result);
}

/* A header keeps the trailing 1s that the input's had. */
static GstGpuvecTensor
describe_result (
    const GstGpuvecBundles *self, const Passage *passage, guint index)
{
  const GstGpuvecTensor *input = gst_gpuvec_tensor_at (self->tensors, index);
  const GvProgram *program = gst_gpuvec_lanes_program (passage->lanes, index);

  if (!program)
    return *input;

  const GvPlan *plan = gv_program_plan (program);
  GstGpuvecTensor result = gst_gpuvec_tensor_of (&plan->output);
  gst_gpuvec_tensor_extend (&result,
      gst_gpuvec_tensor_rank (&result) + gst_gpuvec_tensor_rank (input) -
          plan->inputs[0].rank);
  return result;
}

static GstBuffer *
put_together (
    const GstGpuvecBundles *self, const Passage *passage, GError **error)
{
  g_autoptr (GArray) results = gst_gpuvec_tensors_new ();
  g_autoptr (GstBuffer) output = NULL;
  GPtrArray *parts = passage->parts;

  for (guint i = 0; i < parts->len; i++) {
    const GstGpuvecTensor result = describe_result (self, passage, i);

    if (passage->form == GST_GPUVEC_FORM_FLEXIBLE &&
        (!passage->keeps_form ||
            gst_gpuvec_lanes_program (passage->lanes, i)) &&
        !gst_gpuvec_buffer_add_header (parts->pdata[i], &result, error))
      return NULL;
    g_array_append_val (results, result);
  }
  if (parts->len == 1)
    return g_ptr_array_steal_index (parts, 0);

  output = gst_buffer_new ();
  gst_buffer_copy_into (
      output, parts->pdata[passage->first], GST_BUFFER_COPY_METADATA, 0, -1);
  return gst_gpuvec_buffer_join_tensors (
             output, parts, results, passage->form, error)
      ? g_steal_pointer (&output)
      : NULL;
}

GstFlowReturn
gst_gpuvec_bundles_run (
    GstGpuvecBundles *self, GstBuffer *buffer, GstBuffer **output)
{
  const GstGpuvecParts *parts = self->parts;
  const gboolean posts = gst_gpuvec_changes_wants_messages (parts->changes);
  const GstGpuvecForm form = gst_gpuvec_runner_form (parts->runner);
  g_autoptr (GPtrArray) cut = g_ptr_array_new_with_free_func (release_part);
  Passage passage = {gst_gpuvec_setup_lanes (parts->setup), form,
      form == gst_gpuvec_caps_form (self->caps), cut};
  g_autoptr (GError) error = NULL;
  GstFlowReturn flow = GST_FLOW_OK;

  *output = NULL;
  /* Without the buffer, the CPU may overwrite its tensors. */
  if (!take_apart (self, &passage, buffer))
    gst_gpuvec_buffer_fail_to_map (&error);
  gst_buffer_unref (buffer);
  if (error)
    return gst_gpuvec_reporter_fail (parts->reporter, error);

  /* All are started before a message or a header waits for one. */
  for (guint i = 0; i < cut->len && flow == GST_FLOW_OK; i++) {
    if (gst_gpuvec_lanes_program (passage.lanes, i))
      flow = run_tensor (self, &passage, i);
  }
  for (guint i = 0; posts && i < cut->len && flow == GST_FLOW_OK; i++) {
    if (gst_gpuvec_lanes_program (passage.lanes, i))
      flow = post_result (self, &passage, i);
  }
  gst_gpuvec_runner_turn_to (
      parts->runner, gst_gpuvec_lanes_largest (passage.lanes), FALSE);
  if (flow == GST_FLOW_OK && !(*output = put_together (self, &passage, &error)))
    return gst_gpuvec_reporter_fail (parts->reporter, error);
  return flow;
}
