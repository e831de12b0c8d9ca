#include "stream/import/importer.h"

#include "stream/debug.h"
#include "stream/frame.h"
#include "stream/import/port.h"
#include "stream/import/va.h"

struct GstGpuvecImporter {
  const GstGpuvecSupply *supply;
  GstGpuvecZeroCopy mode;
  GstBufferPool *pool;
  GstGpuvecPort ports[GV_N_STREAMS];
  /* Of VA surfaces that are copied, so that one untiling serves all planes. */
  GstMapInfo mappings[GV_MAX_INPUTS];
};

GstGpuvecImporter *
gst_gpuvec_importer_new (const GstGpuvecSupply *supply, GstGpuvecZeroCopy mode)
{
  GstGpuvecImporter *self = g_new0 (GstGpuvecImporter, 1);

  self->supply = supply;
  self->mode = mode;
  return self;
}

static void
drop_pool (GstGpuvecImporter *self)
{
  if (self->pool)
    gst_buffer_pool_set_active (self->pool, FALSE);
  gst_clear_object (&self->pool);
}

void
gst_gpuvec_importer_free (GstGpuvecImporter *self)
{
  for (guint stream = 0; stream < GV_N_STREAMS; stream++)
    gst_gpuvec_port_clear (&self->ports[stream]);
  drop_pool (self);
  g_free (self);
}

void
gst_gpuvec_importer_retry (GstGpuvecImporter *self)
{
  for (guint stream = 0; stream < GV_N_STREAMS; stream++)
    gst_gpuvec_port_retry (&self->ports[stream]);
}

static gboolean
has_va_surfaces (GstBufferPool *pool)
{
  g_autoptr (GstStructure) config = gst_buffer_pool_get_config (pool);
  GstAllocator *allocator = NULL;

  gst_buffer_pool_config_get_allocator (config, &allocator, NULL);
  return allocator && g_str_equal (allocator->mem_type, GST_GPUVEC_VA_MEMORY);
}

void
gst_gpuvec_importer_note_allocation (GstGpuvecImporter *self, GstQuery *query)
{
  drop_pool (self);
  if (gst_query_get_n_allocation_pools (query) > 0)
    gst_query_parse_nth_allocation_pool (
        query, 0, &self->pool, NULL, NULL, NULL);
  if (self->pool && !has_va_surfaces (self->pool))
    gst_clear_object (&self->pool);
  GST_CAT_DEBUG_OBJECT (gst_gpuvec_debug_memory, self->supply->element,
      "downstream proposes %s pool of VA surfaces", self->pool ? "a" : "no");
}

static GvDevice *
device_of (const GstGpuvecImporter *self)
{
  return gst_gpuvec_allocator_device (self->supply->allocator);
}

static gboolean
may_import (const GstGpuvecImporter *self, GError **reason)
{
  const GvDeviceInfo *info = gv_device_info (device_of (self));

  if (self->mode == GST_GPUVEC_ZERO_COPY_OFF)
    return gv_fail (reason, GV_ERROR_STREAM, "zero-copy is off");
  return !info->import_problem ||
      gv_fail (reason, GV_ERROR_STREAM, "%s takes no dma-bufs: %s", info->name,
          info->import_problem);
}

/* Whether the job goes on with a copy of @stream's frame. */
static gboolean
fall_back (const GstGpuvecImporter *self, guint stream, const GError *reason,
    GError **error)
{
  GstElement *element = self->supply->element;
  gchar name[16] = "the output";

  if (reason->code == GV_ERROR_INTERRUPTED || reason->code == GV_ERROR_FENCE)
    return gv_fail (error, reason->code, "%s", reason->message);
  if (!gv_device_check (device_of (self), error))
    return FALSE;

  if (stream != GV_SLOT_OUTPUT)
    g_snprintf (name, sizeof name, "input %u", stream);
  if (self->mode == GST_GPUVEC_ZERO_COPY_REQUIRE)
    return gv_fail (error, GV_ERROR_STREAM,
        "zero-copy=require, but a frame of %s needs a copy: %s", name,
        reason->message);
  if (reason->code == GV_ERROR_DOUBT)
    gst_gpuvec_warn (element,
        "the frames of %s are copied from now on, which is slower, since one "
        "failed its check: %s. Its result is made from the copy; set "
        "zero-copy=off to skip the check",
        name, reason->message);
  GST_CAT_DEBUG_OBJECT (gst_gpuvec_debug_memory, element, "copying %s: %s",
      name, reason->message);
  return TRUE;
}

/* Whether the device needs neither an import nor a copy. */
static gboolean
is_within_reach (const GstGpuvecImporter *self, GstBuffer *buffer)
{
  if (self->supply->is_host)
    return !gst_gpuvec_va_is_surface (buffer);
  for (guint i = 0; i < gst_buffer_n_memory (buffer); i++) {
    if (!gst_gpuvec_allocator_block_of (
            self->supply->allocator, gst_buffer_peek_memory (buffer, i)))
      return FALSE;
  }
  return TRUE;
}

static gboolean
open_input (GstGpuvecImporter *self, const GvPlan *plan, const GvJob *job,
    guint input, const GstGpuvecSlice *slice, GError **error)
{
  g_autoptr (GError) reason = NULL;
  GstMapInfo mapping;

  if (is_within_reach (self, slice->buffer) ||
      (may_import (self, &reason) &&
          gst_gpuvec_port_open (&self->ports[input], self->supply, plan, input,
              slice, job->interrupt, &reason)))
    return TRUE;
  if (!fall_back (self, input, reason, error))
    return FALSE;
  if (gst_gpuvec_va_is_surface (slice->buffer) &&
      gst_memory_map (
          gst_buffer_peek_memory (slice->buffer, 0), &mapping, GST_MAP_READ))
    self->mappings[input] = mapping;
  return TRUE;
}

static gboolean
acquire_surface (GstGpuvecImporter *self, const GvProgram *program,
    GstGpuvecSlice *slice, GError **reason)
{
  GstBufferPoolAcquireParams params = {
      .flags = GST_BUFFER_POOL_ACQUIRE_FLAG_DONTWAIT};

  if (!gv_program_writes_surfaces (program))
    return gv_fail (reason, GV_ERROR_STREAM,
        "a user's kernel or a large matrix writes it, which knows no surfaces");
  if (!gst_buffer_pool_set_active (self->pool, TRUE) ||
      gst_buffer_pool_acquire_buffer (self->pool, &slice->buffer, &params) !=
          GST_FLOW_OK)
    return gv_fail (
        reason, GV_ERROR_STREAM, "downstream's pool gives no VA surface");
  return gst_gpuvec_frame_locate (&gv_program_plan (program)->output,
      "downstream's pool", gst_buffer_get_size (slice->buffer), slice, reason);
}

static gboolean
open_output (GstGpuvecImporter *self, const GvProgram *program,
    const GvJob *job, GstBuffer **output, GError **error)
{
  g_autoptr (GError) reason = NULL;
  GstGpuvecSlice slice = {NULL};

  if (may_import (self, &reason) &&
      acquire_surface (self, program, &slice, &reason) &&
      gst_gpuvec_port_open (&self->ports[GV_SLOT_OUTPUT], self->supply,
          gv_program_plan (program), GV_SLOT_OUTPUT, &slice, job->interrupt,
          &reason)) {
    *output = slice.buffer;
    return TRUE;
  }
  gst_clear_buffer (&slice.buffer);
  return fall_back (self, GV_SLOT_OUTPUT, reason, error);
}

/* If the kernels for the open surfaces cannot be built, all are copied. */
static gboolean
adapt (GstGpuvecImporter *self, GvProgram *program, GvJob *job,
    GstBuffer **output, GError **error)
{
  g_autoptr (GError) reason = NULL;

  for (guint stream = 0; stream < GV_N_STREAMS; stream++)
    job->surfaces.of[stream] = self->ports[stream].frame.kind;
  if (gv_program_adapt (program, &job->surfaces, &reason))
    return TRUE;

  for (guint stream = 0; stream < GV_N_STREAMS; stream++) {
    if (!job->surfaces.of[stream])
      continue;
    job->surfaces.of[stream] = GV_NO_SURFACE;
    gst_gpuvec_port_close (&self->ports[stream]);
    gst_gpuvec_port_refuse (&self->ports[stream], reason);
    if (!fall_back (self, stream, reason, error))
      return FALSE;
  }
  gst_clear_buffer (output);
  return gv_program_adapt (program, &job->surfaces, error);
}

static void
set_views (const GstGpuvecImporter *self, GvJob *job)
{
  for (guint stream = 0; stream < GV_N_STREAMS; stream++) {
    const GvView *planes = self->ports[stream].frame.planes;

    for (guint i = 0; i < GV_MAX_PLANES && planes[i].block; i++) {
      if (stream == GV_SLOT_OUTPUT)
        job->output_planes[i] = planes[i];
      else
        job->views[gv_plane_slot (stream, i)] = planes[i];
    }
  }
}

gboolean
gst_gpuvec_importer_begin (GstGpuvecImporter *self, GvProgram *program,
    GvJob *job, const GstGpuvecSlice inputs[GV_MAX_INPUTS], GstBuffer **output,
    GError **error)
{
  const GvPlan *plan = gv_program_plan (program);

  for (guint input = 0; input < GV_MAX_INPUTS; input++) {
    if (plan->item_size[input] && plan->inputs[input].media == GV_MEDIA_VIDEO &&
        !open_input (self, plan, job, input, &inputs[input], error))
      return FALSE;
  }
  if ((self->pool && plan->output.media == GV_MEDIA_VIDEO &&
          !open_output (self, program, job, output, error)) ||
      !adapt (self, program, job, output, error))
    return FALSE;
  set_views (self, job);
  return TRUE;
}

gboolean
gst_gpuvec_importer_end (
    GstGpuvecImporter *self, GvJob *job, GvTicket ticket, GError **error)
{
  gboolean done = TRUE;

  for (guint stream = 0; stream < GV_N_STREAMS; stream++) {
    if (ticket && done && job->surfaces.of[stream]) {
      done = gv_device_wait (device_of (self), ticket, job->interrupt, error);
      gv_counters_add (self->supply->counters,
          stream == GV_SLOT_OUTPUT ? GV_COUNT_EXPORTED : GV_COUNT_IMPORTED,
          done);
    }
    job->surfaces.of[stream] = GV_NO_SURFACE;
    gst_gpuvec_port_close (&self->ports[stream]);
  }
  for (guint input = 0; input < GV_MAX_INPUTS; input++) {
    GstMapInfo *mapping = &self->mappings[input];

    if (mapping->memory)
      gst_memory_unmap (mapping->memory, mapping);
    mapping->memory = NULL;
  }
  return done;
}
