#include "stream/job.h"

#include <gst/video/video.h>
#include <string.h>

#include "stream/debug.h"

/* One stream slot's bytes, and what holds them while a job is submitted. */
typedef struct {
  guint input;
  GvView *view;
  GstBuffer *buffer;
  gsize offset;
  gssize stride;
  GvPlane tight; /* how a copy would lie; all but video are one row */

  GstBuffer *staged;
  GvBlock *claimed;
  GstMapInfo map; /* if its memory is not NULL */
} Binding;

typedef struct {
  const GstGpuvecSupply *supply;
  const GvPlan *plan;
  GvJob *job;
  gsize output_items;
  guint count;
  Binding bindings[GV_N_PLANE_SLOTS];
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

/* The rest is left as it is, since small jobs would pay for clearing it. */
static Binding *
add_binding (Run *run, guint slot, GstBuffer *buffer)
{
  Binding *binding = &run->bindings[run->count++];

  binding->view = &run->job->views[slot];
  binding->buffer = buffer;
  binding->staged = NULL;
  binding->claimed = NULL;
  binding->map.memory = NULL;
  return binding;
}

static void
add_rows (Run *run, guint input, guint plane, const GstGpuvecSlice *slice,
    GstGpuvecRows rows, GvPlane tight)
{
  Binding *binding =
      add_binding (run, gv_plane_slot (input, plane), slice->buffer);

  binding->input = input;
  binding->offset = slice->offset + rows.offset;
  binding->stride = rows.stride;
  binding->tight = tight;
}

static void
add_input (Run *run, guint input, const GstGpuvecSlice *slice)
{
  const GvPlan *plan = run->plan;
  const GvLayout *layout = &plan->inputs[input];

  if (layout->media != GV_MEDIA_VIDEO) {
    add_rows (run, input, 0, slice, (GstGpuvecRows){0},
        (GvPlane){
            .row_size = run->job->items * plan->item_size[input], .n_rows = 1});
    return;
  }

  run->job->params[GV_PARAM_HAS_FIELDS (input)] =
      GST_BUFFER_FLAG_IS_SET (slice->buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED);
  if (run->job->surfaces.of[input])
    return;
  for (guint plane = 0; plane < gv_layout_n_planes (layout); plane++) {
    const guint slot = gv_plane_slot (input, plane);

    if (slot < plan->n_stream_slots &&
        gv_plan_slot (plan, slot)->type != GV_TYPE_NONE)
      add_rows (run, input, plane, slice, slice->planes[plane],
          gv_layout_plane (layout, plane));
  }
}

static gsize
element_size (const Run *run, const Binding *binding)
{
  const guint slot = (guint) (binding->view - run->job->views);

  return gv_types[gv_plan_slot (run->plan, slot)->type].size;
}

/* From the first row's start to the last one's. */
static gssize
last_row (const Binding *binding)
{
  return binding->stride * (gssize) (binding->tight.n_rows - 1);
}

/* The index of the one memory that holds all rows in rising order, or -1. */
static gint
find_memory (const Run *run, const Binding *binding, gsize *skip)
{
  const gsize span = (gsize) last_row (binding) + binding->tight.row_size;
  guint index, count;

  if (binding->stride < 0 ||
      (binding->stride &&
          span / element_size (run, binding) > 2 * GV_MAX_JOB_ELEMENTS - 1))
    return -1;
  return gst_buffer_find_memory (
             binding->buffer, binding->offset, span, &index, &count, skip) &&
          count == 1
      ? (gint) index
      : -1;
}

static gboolean
copy_rows (const Binding *binding, guint8 *to)
{
  const GvPlane *tight = &binding->tight;
  const gsize before = (gsize) MAX (-last_row (binding), 0);
  /* A buffer with one owner would swap its memories for their merged copy,
   * while other planes are bound to them. */
  g_autoptr (GstBuffer) buffer = gst_buffer_ref (binding->buffer);
  guint index, count;
  GstMapInfo map;
  gsize skip;

  if (!gst_buffer_find_memory (buffer, binding->offset - before,
          (gsize) ABS (last_row (binding)) + tight->row_size, &index, &count,
          &skip) ||
      !gst_buffer_map_range (buffer, index, (gint) count, &map, GST_MAP_READ))
    return FALSE;
  for (gsize y = 0; y < tight->n_rows; y++)
    memcpy (to + y * tight->stride,
        map.data + skip + before + (gssize) y * binding->stride,
        tight->row_size);
  gst_buffer_unmap (buffer, &map);
  return TRUE;
}

/* Points @binding at a copy that any back end can bind. */
static gboolean
stage (Run *run, Binding *binding, GError **error)
{
  const GvPlane *tight = &binding->tight;
  const gsize size = MAX (tight->stride, tight->row_size) * tight->n_rows;
  GstBuffer *copy = gst_gpuvec_job_new_buffer (run->supply, size, error);
  GstMapInfo map;

  if (!copy)
    return FALSE;
  binding->staged = copy;
  if (!gst_buffer_map (copy, &map, GST_MAP_WRITE))
    return fail_to_map (error);

  const gboolean copied = binding->stride
      ? copy_rows (binding, map.data)
      : gst_buffer_extract (binding->buffer, binding->offset, map.data, size) ==
          size;
  gst_buffer_unmap (copy, &map);

  gv_counters_add (run->supply->counters, GV_COUNT_STAGED, size);
  GST_CAT_DEBUG_OBJECT (gst_gpuvec_debug_memory, run->supply->element,
      "staged %zu bytes of input %u", size, binding->input);
  binding->buffer = copy;
  binding->offset = 0;
  binding->stride = (gssize) tight->stride;
  return copied || fail_to_map (error);
}

static gboolean
map_memory (Binding *binding, guint index, gsize skip, GstMapFlags flags,
    GError **error)
{
  if (!gst_buffer_map_range (binding->buffer, index, 1, &binding->map, flags)) {
    binding->map.memory = NULL;
    return fail_to_map (error);
  }
  binding->view->data = binding->map.data + skip;
  return TRUE;
}

static gboolean
bind_on_host (Run *run, Binding *binding, GstMapFlags flags, GError **error)
{
  gsize skip = 0;
  gint index = find_memory (run, binding, &skip);

  if (index < 0) {
    if (!stage (run, binding, error))
      return FALSE;
    index = 0;
    skip = 0;
  }
  binding->view->stride = (gsize) binding->stride;
  return map_memory (binding, (guint) index, skip, flags, error);
}

static gboolean
view_block (Run *run, Binding *binding)
{
  const gsize size = element_size (run, binding);
  GvView *view = binding->view;
  gsize skip;
  const gint index = find_memory (run, binding, &skip);

  if (index < 0)
    return FALSE;

  GstMemory *memory = gst_buffer_peek_memory (binding->buffer, (guint) index);
  view->block = gst_gpuvec_allocator_block_of (run->supply->allocator, memory);
  view->offset = memory->offset + skip;
  view->stride = (gsize) binding->stride;
  return view->block && view->offset % size == 0 && view->stride % size == 0 &&
      view->offset <= G_MAXINT32;
}

static void
unclaim_all (Run *run)
{
  for (guint i = 0; i < run->count; i++)
    g_clear_pointer (&run->bindings[i].claimed, gv_block_unclaim);
}

static gboolean
stage_block (Run *run, Binding *binding, GError **error)
{
  return stage (run, binding, error) && view_block (run, binding);
}

/* Staging maps a block, which waits for claims on it: two slots may share one.
 * So no claim is held while anything is staged. */
static gboolean
bind_on_device (Run *run, GError **error)
{
  for (guint i = 0; i < run->count; i++) {
    if (!view_block (run, &run->bindings[i]) &&
        !stage_block (run, &run->bindings[i], error))
      return FALSE;
  }

  for (guint i = 0; i < run->count;) {
    Binding *binding = &run->bindings[i];

    if (gv_block_claim (binding->view->block)) {
      binding->claimed = binding->view->block;
      i++;
      continue;
    }
    unclaim_all (run);
    if (!stage_block (run, binding, error))
      return FALSE;
    i = 0;
  }
  return TRUE;
}

static void
unbind (Run *run)
{
  for (guint i = 0; i < run->count; i++) {
    Binding *binding = &run->bindings[i];

    if (binding->claimed)
      gv_block_unclaim (binding->claimed);
    if (binding->map.memory)
      gst_buffer_unmap (binding->buffer, &binding->map);
    if (binding->staged)
      gst_buffer_unref (binding->staged);
  }
}

/* A pool's buffer must go back soon, or a small pool starves. */
static gboolean
can_overwrite (const Run *run, const GstGpuvecSlice *input)
{
  GstBuffer *buffer = input->buffer;

  if (!run->plan->allows_in_place || run->supply->headroom || buffer->pool ||
      !gst_buffer_is_writable (buffer) || gst_buffer_n_memory (buffer) != 1)
    return FALSE;

  GstMemory *memory = gst_buffer_peek_memory (buffer, 0);
  /* A frame in other memory may be a camera's, or one that an application has
   * wrapped and pushes again. */
  if (run->plan->inputs[0].media == GV_MEDIA_VIDEO &&
      !gst_gpuvec_allocator_block_of (run->supply->allocator, memory))
    return FALSE;
  return memory->size == run->job->items * run->plan->item_size[0] &&
      gst_memory_is_writable (memory) && !GST_MEMORY_IS_READONLY (memory);
}

static GstBuffer *
new_output (Run *run, GError **error)
{
  const GvLayout *layout = &run->plan->output;

  if (layout->media == GV_MEDIA_VIDEO)
    run->job->views[GV_SLOT_OUTPUT].stride = gv_layout_default_stride (layout);

  const gsize size = run->output_items * gv_layout_item_size (layout);
  const gsize room = run->supply->is_host ? run->supply->headroom : 0;
  GstBuffer *output =
      gst_gpuvec_job_new_buffer (run->supply, room + size, error);

  if (output && room)
    gst_buffer_resize (output, (gssize) room, (gssize) size);
  return output;
}

static gboolean
bind_all_on_host (Run *run, GstGpuvecSlice *inputs, gboolean may_overwrite,
    GstBuffer **output, GError **error)
{
  const gboolean in_place = may_overwrite && can_overwrite (run, &inputs[0]);

  for (guint i = 0; i < run->count; i++) {
    if (!bind_on_host (run, &run->bindings[i],
            i == 0 && in_place ? GST_MAP_READWRITE : GST_MAP_READ, error))
      return FALSE;
  }
  if (in_place) {
    run->job->views[GV_SLOT_OUTPUT] = run->job->views[0];
    *output = g_steal_pointer (&inputs[0].buffer);
    return TRUE;
  }
  return run->output_items == 0 ||
      ((*output = new_output (run, error)) &&
          map_memory (add_binding (run, GV_SLOT_OUTPUT, *output), 0, 0,
              GST_MAP_WRITE, error));
}

static gboolean
bind_all_on_device (Run *run, GstBuffer **output, GError **error)
{
  if (!*output && run->output_items > 0) {
    if (!(*output = new_output (run, error)))
      return FALSE;
    run->job->views[GV_SLOT_OUTPUT].block = gst_gpuvec_allocator_block_of (
        run->supply->allocator, gst_buffer_peek_memory (*output, 0));
  }
  return bind_on_device (run, error);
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
  run.output_items = gv_program_count_output (program, job->items);
  run.count = 0;
  for (guint input = 0; job->items > 0 && input < GV_MAX_INPUTS; input++) {
    if (run.plan->item_size[input])
      add_input (&run, input, &inputs[input]);
  }

  gboolean done = supply->is_host
      ? bind_all_on_host (&run, inputs, may_overwrite, output, error)
      : bind_all_on_device (&run, output, error);
  done = done && gv_program_submit (program, job, ticket, error);
  unbind (&run);
  return done;
}
