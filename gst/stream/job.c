#include "stream/job.h"

#include <string.h>

#include "stream/debug.h"

/* What holds one slot's memory while a job is submitted. */
typedef struct {
  GstBuffer *staged;
  GstBuffer *mapped;
  GstMapInfo map;
  GvBlock *claimed;
} Binding;

typedef struct {
  const GstGpuvecSupply *supply;
  const GvPlan *plan;
  GvJob *job;
  guint bound; /* a bit for each binding in use */
  Binding bindings[GV_N_STREAMS];
} Run;

GstBuffer *
gst_gpuvec_job_new_buffer (
    const GstGpuvecSupply *supply, gsize size, GError **error)
{
  GstMemory *memory = gst_gpuvec_allocator_alloc (
      supply->allocator, size, supply->author, error);

  if (!memory)
    return NULL;

  GstBuffer *buffer = gst_buffer_new ();
  gst_buffer_append_memory (buffer, memory);
  GST_BUFFER_FLAG_UNSET (buffer, GST_BUFFER_FLAG_TAG_MEMORY);
  return buffer;
}

static gboolean
fail_to_map (GError **error)
{
  return gv_fail (error, GV_ERROR_STREAM,
      "a buffer cannot be mapped; give the element buffers in system memory");
}

static gboolean
is_video (const Run *run, guint slot)
{
  return run->plan->inputs[slot].media == GV_MEDIA_VIDEO;
}

/* Of the job's items of input @slot, at the default stride. */
static gsize
tight_size (const Run *run, guint slot)
{
  return run->job->items * run->plan->item_size[slot];
}

static Binding *
binding_of (Run *run, guint slot)
{
  if (!(run->bound & (1u << slot))) {
    run->bindings[slot].staged = run->bindings[slot].mapped = NULL;
    run->bindings[slot].claimed = NULL;
    run->bound |= 1u << slot;
  }
  return &run->bindings[slot];
}

/* The index of the one memory that holds all of the slice, or -1. */
static gint
find_memory (
    const Run *run, guint slot, const GstGpuvecSlice *slice, gsize *skip)
{
  const GvLayout *layout = &run->plan->inputs[slot];
  gsize span = tight_size (run, slot);
  guint index, count;

  if (is_video (run, slot)) {
    if (slice->stride < 0)
      return -1;
    span = slice->stride * (layout->shape[0] - 1) + gv_layout_row_size (layout);
    if (span / gv_types[layout->type].size > 2 * GV_MAX_JOB_ELEMENTS - 1)
      return -1;
  }
  return gst_buffer_find_memory (
             slice->buffer, slice->offset, span, &index, &count, skip) &&
          count == 1
      ? (gint) index
      : -1;
}

static gboolean
copy_rows (const GvLayout *layout, const GstGpuvecSlice *slice, guint8 *to)
{
  const gsize row_size = gv_layout_row_size (layout);
  const gsize stride = gv_layout_default_stride (layout);
  GstMapInfo map;

  if (!gst_buffer_map (slice->buffer, &map, GST_MAP_READ))
    return FALSE;
  for (gsize y = 0; y < layout->shape[0]; y++)
    memcpy (to + y * stride,
        map.data + slice->offset + (gssize) y * slice->stride, row_size);
  gst_buffer_unmap (slice->buffer, &map);
  return TRUE;
}

/* Points @slice at a copy that any back end can bind. */
static gboolean
stage (Run *run, guint slot, GstGpuvecSlice *slice, GError **error)
{
  const GvLayout *layout = &run->plan->inputs[slot];
  const gsize size = tight_size (run, slot);
  GstBuffer *copy = gst_gpuvec_job_new_buffer (run->supply, size, error);
  GstMapInfo map;

  if (!copy)
    return FALSE;
  binding_of (run, slot)->staged = copy;
  if (!gst_buffer_map (copy, &map, GST_MAP_WRITE))
    return fail_to_map (error);

  const gboolean copied = is_video (run, slot)
      ? copy_rows (layout, slice, map.data)
      : gst_buffer_extract (slice->buffer, slice->offset, map.data, size) ==
          size;
  gst_buffer_unmap (copy, &map);

  gv_counters_add (run->supply->counters, GV_COUNT_STAGED, size);
  GST_CAT_DEBUG_OBJECT (gst_gpuvec_debug_memory, run->supply->element,
      "staged %zu bytes of input %u", size, slot);
  *slice = (GstGpuvecSlice){copy, 0,
      is_video (run, slot) ? (gssize) gv_layout_default_stride (layout) : 0};
  return copied || fail_to_map (error);
}

static gboolean
map_slot (Run *run, guint slot, GstBuffer *buffer, guint index, gsize skip,
    GstMapFlags flags, GError **error)
{
  Binding *binding = binding_of (run, slot);

  if (!gst_buffer_map_range (buffer, index, 1, &binding->map, flags))
    return fail_to_map (error);
  binding->mapped = buffer;
  run->job->views[slot].data = binding->map.data + skip;
  return TRUE;
}

static gboolean
bind_on_host (Run *run, guint slot, GstGpuvecSlice slice, GstMapFlags flags,
    GError **error)
{
  gsize skip = 0;
  gint index = find_memory (run, slot, &slice, &skip);

  if (index < 0) {
    if (!stage (run, slot, &slice, error))
      return FALSE;
    index = 0;
    skip = 0;
  }
  run->job->views[slot].stride = (gsize) slice.stride;
  return map_slot (run, slot, slice.buffer, (guint) index, skip, flags, error);
}

static gboolean
view_block (Run *run, guint slot, const GstGpuvecSlice *slice)
{
  const gsize element_size = gv_types[run->plan->inputs[slot].type].size;
  GvView *view = &run->job->views[slot];
  gsize skip;
  const gint index = find_memory (run, slot, slice, &skip);

  if (index < 0)
    return FALSE;

  GstMemory *memory = gst_buffer_peek_memory (slice->buffer, (guint) index);
  view->block = gst_gpuvec_allocator_block_of (run->supply->allocator, memory);
  view->offset = memory->offset + skip;
  view->stride = (gsize) slice->stride;
  return view->block && view->offset % element_size == 0 &&
      view->stride % element_size == 0 && view->offset <= G_MAXINT32;
}

static void
unclaim_all (Run *run)
{
  for (guint slot = 0; slot < GV_MAX_INPUTS; slot++) {
    if (run->bound & (1u << slot))
      g_clear_pointer (&run->bindings[slot].claimed, gv_block_unclaim);
  }
}

static gboolean
stage_block (Run *run, guint slot, GstGpuvecSlice slice, GError **error)
{
  return stage (run, slot, &slice, error) && view_block (run, slot, &slice);
}

/* Staging maps a block, which waits for claims on it: two inputs may share one.
 * So no claim is held while anything is staged. */
static gboolean
bind_on_device (Run *run, const GstGpuvecSlice *inputs, GError **error)
{
  for (guint slot = 0; slot < GV_MAX_INPUTS; slot++) {
    if (run->plan->item_size[slot] && !view_block (run, slot, &inputs[slot]) &&
        !stage_block (run, slot, inputs[slot], error))
      return FALSE;
  }

  for (guint slot = 0; slot < GV_MAX_INPUTS;) {
    GvBlock *block = run->job->views[slot].block;

    if (!block || gv_block_claim (block)) {
      binding_of (run, slot++)->claimed = block;
      continue;
    }
    unclaim_all (run);
    if (!stage_block (run, slot, inputs[slot], error))
      return FALSE;
    slot = 0;
  }
  return TRUE;
}

static void
unbind (Run *run)
{
  for (guint slot = 0; run->bound >> slot; slot++) {
    Binding *binding = &run->bindings[slot];

    if (!(run->bound & (1u << slot)))
      continue;
    if (binding->claimed)
      gv_block_unclaim (binding->claimed);
    if (binding->mapped)
      gst_buffer_unmap (binding->mapped, &binding->map);
    if (binding->staged)
      gst_buffer_unref (binding->staged);
  }
}

/* A pool's buffer must go back soon, or a small pool starves. */
static gboolean
can_overwrite (const Run *run, const GstGpuvecSlice *input)
{
  GstBuffer *buffer = input->buffer;

  if (!run->plan->allows_in_place || buffer->pool ||
      !gst_buffer_is_writable (buffer) || gst_buffer_n_memory (buffer) != 1)
    return FALSE;

  GstMemory *memory = gst_buffer_peek_memory (buffer, 0);
  return memory->size == tight_size (run, 0) &&
      gst_memory_is_writable (memory) && !GST_MEMORY_IS_READONLY (memory);
}

static GstBuffer *
new_output (Run *run, GError **error)
{
  const GvLayout *layout = &run->plan->output;

  if (layout->media == GV_MEDIA_VIDEO)
    run->job->views[GV_SLOT_OUTPUT].stride = gv_layout_default_stride (layout);
  return gst_gpuvec_job_new_buffer (
      run->supply, run->job->items * gv_layout_item_size (layout), error);
}

static gboolean
bind_all_on_host (Run *run, GstGpuvecSlice *inputs, gboolean may_overwrite,
    GstBuffer **output, GError **error)
{
  const gboolean in_place = may_overwrite && can_overwrite (run, &inputs[0]);

  for (guint slot = 0; slot < GV_MAX_INPUTS; slot++) {
    if (run->plan->item_size[slot] &&
        !bind_on_host (run, slot, inputs[slot],
            slot == 0 && in_place ? GST_MAP_READWRITE : GST_MAP_READ, error))
      return FALSE;
  }
  if (in_place) {
    run->job->views[GV_SLOT_OUTPUT] = run->job->views[0];
    *output = g_steal_pointer (&inputs[0].buffer);
    return TRUE;
  }
  return (*output = new_output (run, error)) &&
      map_slot (run, GV_SLOT_OUTPUT, *output, 0, 0, GST_MAP_WRITE, error);
}

static gboolean
bind_all_on_device (
    Run *run, const GstGpuvecSlice *inputs, GstBuffer **output, GError **error)
{
  if (!(*output = new_output (run, error)))
    return FALSE;
  run->job->views[GV_SLOT_OUTPUT].block = gst_gpuvec_allocator_block_of (
      run->supply->allocator, gst_buffer_peek_memory (*output, 0));
  return bind_on_device (run, inputs, error);
}

gboolean
gst_gpuvec_job_submit (const GstGpuvecSupply *supply, GvProgram *program,
    GvJob *job, GstGpuvecSlice inputs[GV_MAX_INPUTS], gboolean may_overwrite,
    GstBuffer **output, GvTicket *ticket, GError **error)
{
  Run run;

  run.supply = supply;
  run.plan = gv_program_plan (program);
  run.job = job;
  run.bound = 0;
  memset (job->views, 0, sizeof job->views);

  *output = NULL;
  gboolean done = supply->is_host
      ? bind_all_on_host (&run, inputs, may_overwrite, output, error)
      : bind_all_on_device (&run, inputs, output, error);
  done = done && gv_program_submit (program, job, ticket, error);
  unbind (&run);
  return done;
}
