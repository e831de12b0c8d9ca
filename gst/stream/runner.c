#include "stream/runner.h"

#include <string.h>

struct GstGpuvecRunner {
  GstGpuvecReporter *reporter;
  GstGpuvecSupply supply; /* owns all but the element */
  gint flushing, flushes, restarts, form; /* atomic */

  GstGpuvecTimeline *timeline;
  GstGpuvecImporter *importer;
  gboolean has_video;
  GvProgram *program, *own; /* the first is borrowed unless it is the other */
  gboolean for_same_buffer;
  const GvPlan *plan;
  gsize max_items;
  guint max_in_flight;

  GvJob next; /* its settings carry over from job to job */
  GvBlock *curves; /* borrowed */
  guint64 jobs;
  GvTicket tickets[GST_GPUVEC_MAX_IN_FLIGHT];
};

GstGpuvecRunner *
gst_gpuvec_runner_new (GstElement *element, GstGpuvecReporter *reporter)
{
  GstGpuvecRunner *self = g_new0 (GstGpuvecRunner, 1);

  self->reporter = reporter;
  self->supply.element = element;
  self->supply.author = gst_gpuvec_author_new (element);
  self->timeline = gst_gpuvec_timeline_new (element);
  self->next.interrupt = &self->flushing;
  return self;
}

void
gst_gpuvec_runner_free (GstGpuvecRunner *self)
{
  gst_gpuvec_timeline_free (self->timeline);
  gst_gpuvec_author_unref (self->supply.author);
  g_free (self);
}

void
gst_gpuvec_runner_start (GstGpuvecRunner *self, GvCounters *counters)
{
  g_clear_pointer (&self->supply.counters, gv_counters_unref);
  self->supply.counters = gv_counters_ref (counters);
  self->jobs = 0;
  gst_gpuvec_runner_set_form (self, GST_GPUVEC_FORM_PLAIN);
  self->next.read_back = TRUE;
  gst_gpuvec_runner_set_flushing (self, FALSE);
}

void
gst_gpuvec_runner_stop (GstGpuvecRunner *self)
{
  self->plan = NULL;
  gst_gpuvec_runner_set_curves (self, NULL);
  g_clear_pointer (&self->importer, gst_gpuvec_importer_free);
  self->program = NULL;
  g_clear_pointer (&self->own, gv_program_free);
  g_clear_pointer (&self->supply.counters, gv_counters_unref);
  gst_clear_object (&self->supply.allocator);
}

static gboolean
has_video (const GvPlan *plan)
{
  gboolean found = plan->output.media == GV_MEDIA_VIDEO;

  for (guint input = 0; input < GV_MAX_INPUTS; input++)
    found |= plan->inputs[input].media == GV_MEDIA_VIDEO;
  return found;
}

void
gst_gpuvec_runner_turn_to (
    GstGpuvecRunner *self, GvProgram *program, gboolean for_same_buffer)
{
  self->program = program;
  self->plan = gv_program_plan (program);
  self->max_items = gv_program_max_items (program);
  self->for_same_buffer = for_same_buffer;
}

void
gst_gpuvec_runner_borrow (GstGpuvecRunner *self, GvProgram *program,
    GstGpuvecAllocator *allocator, guint max_in_flight,
    GstGpuvecZeroCopy zero_copy)
{
  g_clear_pointer (&self->own, gv_program_free);
  gst_gpuvec_runner_turn_to (self, program, FALSE);
  self->max_in_flight = max_in_flight;
  g_set_object (&self->supply.allocator, allocator);
  self->supply.is_host =
      gv_device_is_host (gst_gpuvec_allocator_device (allocator));
  self->has_video = has_video (self->plan);
  if (!self->importer)
    self->importer = gst_gpuvec_importer_new (&self->supply, zero_copy);
  gst_gpuvec_importer_retry (self->importer);
  gst_gpuvec_timeline_set_pace (self->timeline, self->plan->pace);
}

gboolean
gst_gpuvec_runner_load (GstGpuvecRunner *self, GvPlan *plan,
    GstGpuvecAllocator *allocator, guint max_in_flight,
    GstGpuvecZeroCopy zero_copy, GError **error)
{
  GvProgram *program = gv_program_new (gst_gpuvec_allocator_device (allocator),
      plan, self->supply.counters, error);

  if (!program)
    return FALSE;
  if (self->own)
    gv_program_take_over (program, self->own);
  gst_gpuvec_runner_borrow (self, program, allocator, max_in_flight, zero_copy);
  self->own = program;
  return TRUE;
}

void
gst_gpuvec_runner_set_form (GstGpuvecRunner *self, GstGpuvecForm form)
{
  g_atomic_int_set (&self->form, form);
  self->supply.headroom =
      form == GST_GPUVEC_FORM_FLEXIBLE ? GST_GPUVEC_HEADER_SIZE : 0;
}

GstGpuvecForm
gst_gpuvec_runner_form (const GstGpuvecRunner *self)
{
  return g_atomic_int_get (&self->form);
}

const GvPlan *
gst_gpuvec_runner_plan (const GstGpuvecRunner *self)
{
  return self->plan;
}

void
gst_gpuvec_runner_restart (GstGpuvecRunner *self)
{
  g_atomic_int_set (&self->restarts, TRUE);
}

static void
heed_restart (GstGpuvecRunner *self)
{
  if (G_UNLIKELY (g_atomic_int_get (&self->restarts))) {
    g_atomic_int_set (&self->restarts, FALSE);
    gv_program_restart (self->program);
  }
}

/* NULL unless the chain has a frame step. */
static GvHistory *
history_of_frames (GstGpuvecRunner *self)
{
  if (!self->plan || self->plan->last_section == 0)
    return NULL;
  heed_restart (self);
  return gv_program_history (self->program);
}

void
gst_gpuvec_runner_end (GstGpuvecRunner *self)
{
  GvHistory *history = history_of_frames (self);

  if (history)
    gv_history_end (history);
}

gboolean
gst_gpuvec_runner_has_backlog (GstGpuvecRunner *self)
{
  const GvHistory *history = history_of_frames (self);

  return history && gv_history_has_backlog (history);
}

GvProgress
gst_gpuvec_runner_progress (const GstGpuvecRunner *self)
{
  return gv_history_progress (gv_program_history (self->program));
}

GstGpuvecTimeline *
gst_gpuvec_runner_timeline (const GstGpuvecRunner *self)
{
  return self->timeline;
}

void
gst_gpuvec_runner_set_flushing (GstGpuvecRunner *self, gboolean flushing)
{
  if (!flushing) {
    gst_gpuvec_runner_restart (self);
    g_atomic_int_inc (&self->flushes);
  }
  g_atomic_int_set (&self->flushing, flushing);
}

gboolean
gst_gpuvec_runner_is_flushing (const GstGpuvecRunner *self)
{
  return g_atomic_int_get (&self->flushing);
}

guint
gst_gpuvec_runner_count_flushes (const GstGpuvecRunner *self)
{
  return (guint) g_atomic_int_get (&self->flushes);
}

GstGpuvecSupply
gst_gpuvec_runner_supply (const GstGpuvecRunner *self)
{
  return self->supply;
}

gsize
gst_gpuvec_runner_max_items (const GstGpuvecRunner *self)
{
  return self->max_items;
}

void
gst_gpuvec_runner_note_discont (GstGpuvecRunner *self)
{
  if (!gv_layout_is_framed (&self->plan->inputs[0]))
    gst_gpuvec_runner_restart (self);
}

void
gst_gpuvec_runner_set_params (
    GstGpuvecRunner *self, const gdouble params[GV_N_PARAMS])
{
  memcpy (self->next.params, params, GV_N_PARAMS * sizeof *params);
}

const gdouble *
gst_gpuvec_runner_params (const GstGpuvecRunner *self)
{
  return self->next.params;
}

void
gst_gpuvec_runner_set_n_threads (GstGpuvecRunner *self, guint n_threads)
{
  self->next.n_threads = n_threads;
}

void
gst_gpuvec_runner_set_curves (GstGpuvecRunner *self, GvBlock *block)
{
  self->curves = block;
}

gboolean
gst_gpuvec_runner_note_allocation (GstGpuvecRunner *self, GstQuery *query)
{
  self->next.read_back =
      gst_gpuvec_runner_form (self) == GST_GPUVEC_FORM_FLEXIBLE ||
      !gst_gpuvec_allocator_is_proposed (self->supply.allocator, query);
  gst_gpuvec_importer_note_allocation (self->importer, query);
  return !gst_gpuvec_runner_is_flushing (self);
}

static GvDevice *
device_of (const GstGpuvecRunner *self)
{
  return gst_gpuvec_allocator_device (self->supply.allocator);
}

static gboolean
wait_for_job (GstGpuvecRunner *self, guint jobs_ago, GError **error)
{
  if (self->jobs < jobs_ago)
    return TRUE;
  return gv_device_wait (device_of (self),
      self->tickets[(self->jobs - jobs_ago) % GST_GPUVEC_MAX_IN_FLIGHT],
      &self->flushing, error);
}

GstFlowReturn
gst_gpuvec_runner_run (GstGpuvecRunner *self,
    GstGpuvecSlice inputs[GV_MAX_INPUTS], gsize items, gboolean may_overwrite,
    GstBuffer **output)
{
  g_autoptr (GError) error = NULL;
  GvTicket ticket = 0;

  heed_restart (self);
  self->next.items = items;
  memset (self->next.views, 0, self->plan->n_stream_slots * sizeof (GvView));
  if (self->curves)
    self->next.views[GV_SLOT_CURVES] =
        (GvView){self->curves, .data = gv_block_storage (self->curves)->host};
  *output = NULL;

  const gboolean imports =
      self->has_video && gv_program_count_output (self->program, items) > 0;
  gboolean done = !imports ||
      gst_gpuvec_importer_begin (
          self->importer, self->program, &self->next, inputs, output, &error);
  done = done &&
      gst_gpuvec_job_submit (&self->supply, self->program, &self->next, inputs,
          may_overwrite, output, &ticket, &error);
  if (imports)
    done &=
        gst_gpuvec_importer_end (self->importer, &self->next, ticket, &error);
  gst_gpuvec_runner_set_curves (self, NULL);

  if (ticket) {
    self->jobs += !self->for_same_buffer;
    self->tickets[(self->jobs - 1) % GST_GPUVEC_MAX_IN_FLIGHT] = ticket;
    done = done && wait_for_job (self, self->max_in_flight, &error);
  }
  if (G_UNLIKELY (!done)) {
    gst_clear_buffer (output);
    return gst_gpuvec_reporter_fail (self->reporter, error);
  }
  gv_counters_add (self->supply.counters, GV_COUNT_BUFFERS,
      *output && !self->for_same_buffer);
  return GST_FLOW_OK;
}

GstFlowReturn
gst_gpuvec_runner_drain (GstGpuvecRunner *self)
{
  g_autoptr (GError) error = NULL;

  if (gst_gpuvec_reporter_has_failed (self->reporter))
    return GST_FLOW_ERROR;
  if (!self->program ||
      (wait_for_job (self, 1, &error) &&
          gv_device_check (device_of (self), &error)))
    return GST_FLOW_OK;
  return gst_gpuvec_reporter_fail (self->reporter, error);
}
