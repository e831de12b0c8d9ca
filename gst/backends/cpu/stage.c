#include "backends/cpu/stage.h"

#include "backends/cpu/ops.h"
#include "backends/cpu/ports.h"

#include <string.h>

/* A large matrix meets vectors in batches. These stay in the second-level
 * cache, unless that leaves too few vectors to pay for reading the matrix. */
#define BATCH_FLOATS ((gsize) 32 * 1024)
#define MAX_BATCH_FLOATS ((gsize) 512 * 1024)
#define MIN_BATCH ((gsize) 120)

/* A large matrix, between two sweeps. Where a sweep would only copy f32, it is
 * NULL, as is its buffer. */
typedef struct {
  const GvProductLoops *loops;
  GvMatrix matrix;
  gsize batch;
  GvSweep *load;
  guint8 *in, *out;
} LargeProduct;

struct GvHostStage {
  const GvStage *stage;
  gsize units; /* in an item; with a large matrix, vectors */
  GvSweep *sweep;
  LargeProduct large;
  gsize row_size, row_padding;
};

static guint
video_components (const GvPort *port)
{
  return port->layout.media == GV_MEDIA_VIDEO ? gv_layout_length (&port->layout)
                                              : 0;
}

/* The elements that stay together in a stage without a matrix: a pixel, else
 * one of each plane, else those that share an entry of a table. */
static guint
unit_width (const GvStage *stage)
{
  guint pixel =
      MAX (video_components (&stage->input), video_components (&stage->output));
  guint sharing = 1;

  for (guint i = 0; i < stage->before->len; i++) {
    const GvSource *source = &g_array_index (stage->before, GvOp, i).operand;

    if (source->kind == GV_SOURCE_STREAM)
      pixel = MAX (pixel, video_components (&source->stream));
    else if (source->kind == GV_SOURCE_TABLE && source->repeat <= GV_MAX_PLANES)
      sharing = MAX (sharing, source->repeat);
  }
  if (pixel)
    return pixel;
  return gv_stage_transposes (stage) && stage->planes <= GV_MAX_PLANES
      ? stage->planes
      : sharing;
}

static void
multiply_planes (GvBuilder *builder, GvValue *value, const GvProduct *product)
{
  const gfloat *matrix = product->matrix->data;
  GvPass pass = {builder->loops->product->mix[product->columns], 1,
      2 + product->columns,
      .effect = {GV_STEP_SGEMV, GV_TYPE_F32, GV_TYPE_F32}};

  gv_value_convert (builder, value, GV_TYPE_F32);
  for (gsize column = 0; column < product->columns; column++)
    pass.places[2 + column] = value->planes[column];
  for (gsize row = 0; row < product->rows; row++) {
    value->planes[row] = pass.places[0] = gv_sweep_tile (builder->sweep);
    pass.places[1] =
        gv_sweep_fixed (builder->sweep, matrix + row * product->columns);
    gv_sweep_add (builder->sweep, &pass);
  }
  value->width = value->n_planes = product->rows;
}

static void
apply_after (GvBuilder *builder, GvValue *value, const GvStage *stage)
{
  gv_ops_scale_and_add (builder, value, stage->product);
  gv_ops_apply (builder, value, stage->after, stage->output.layout.type);
}

static void
build_single_sweep (GvHostStage *self, GvBuilder *builder)
{
  const GvStage *stage = self->stage;
  const GvProduct *product = stage->product;
  const guint width = product ? product->columns : unit_width (stage);

  self->units = gv_layout_elements (&stage->input.layout) / width;
  self->sweep = builder->sweep =
      gv_sweep_new (builder->arena, MAX (width, product ? product->rows : 1));

  const GvValue input = gv_port_load (builder, &stage->input, width);
  GvValue value = input;

  /* Splitting is cheapest now, before the elements widen. */
  if (product || (gv_stage_transposes (stage) && stage->planes == width))
    gv_value_arrange (builder, &value, width);
  gv_ops_apply (builder, &value, stage->before,
      product ? GV_TYPE_F32 : stage->output.layout.type);
  if (product) {
    multiply_planes (builder, &value, product);
    apply_after (builder, &value, stage);
  }
  gv_port_store (builder, &value, stage, &input);
  gv_sweep_finish (self->sweep, builder->loops);
}

static gboolean
pack_matrix (LargeProduct *large, GvArena *arena, GError **error)
{
  const gsize count = large->loops->packed_count (&large->matrix);

  if (count == 0)
    return TRUE;

  gfloat *packed = gv_arena_try_alloc (arena, count * sizeof (gfloat), error);
  if (!packed)
    return FALSE;
  large->loops->pack (&large->matrix, packed);
  large->matrix.values = packed;
  return TRUE;
}

/* Starts a sweep, with a cursor that goes round a buffer of @count floats. */
static gboolean
start_buffered_sweep (
    GvBuilder *builder, gsize count, GvCursor *cursor, GError **error)
{
  *cursor = (GvCursor){
      gv_arena_try_alloc (builder->arena, count * sizeof (gfloat), error),
      .step = sizeof (gfloat), .span = count};
  if (cursor->start)
    builder->sweep = gv_sweep_new (builder->arena, 1);
  return cursor->start != NULL;
}

static gboolean
build_large_product (GvHostStage *self, GvBuilder *builder, GError **error)
{
  const GvStage *stage = self->stage;
  const GvProduct *product = stage->product;
  const gsize longest = MAX (product->rows, product->columns);
  LargeProduct *large = &self->large;
  GvCursor buffer;

  self->units = gv_layout_elements (&stage->input.layout) / product->columns;
  large->loops = builder->loops->product;
  large->matrix =
      (GvMatrix){product->rows, product->columns, product->matrix->data};
  large->batch = MAX (
      BATCH_FLOATS / longest, CLAMP (MAX_BATCH_FLOATS / longest, 1, MIN_BATCH));
  if (!pack_matrix (large, builder->arena, error))
    return FALSE;

  if (stage->input.layout.type != GV_TYPE_F32) {
    if (!start_buffered_sweep (
            builder, large->batch * product->columns, &buffer, error))
      return FALSE;
    large->load = builder->sweep;
    large->in = buffer.start;

    GvValue value = gv_port_load (builder, &stage->input, 1);
    gv_value_convert (builder, &value, GV_TYPE_F32);
    gv_cursor_store (builder, &value, &buffer);
    gv_sweep_finish (large->load, builder->loops);
  }

  if (stage->output.layout.type != GV_TYPE_F32 || stage->after->len > 0 ||
      gv_ops_follow_product (product)) {
    if (!start_buffered_sweep (
            builder, large->batch * product->rows, &buffer, error))
      return FALSE;
    self->sweep = builder->sweep;
    large->out = buffer.start;

    GvValue value =
        gv_value_at (gv_sweep_cursor (self->sweep, &buffer), GV_TYPE_F32, 1);
    apply_after (builder, &value, stage);
    gv_port_store (builder, &value, stage, NULL);
    gv_sweep_finish (self->sweep, builder->loops);
  }
  if (!large->load && !self->sweep)
    large->batch = GV_MAX_JOB_ELEMENTS;
  return TRUE;
}

GvHostStage *
gv_host_stage_new (const GvStage *stage, GvBuilder *builder, GError **error)
{
  const GvLayout *output = &stage->output.layout;
  GvHostStage *self = g_new0 (GvHostStage, 1);

  self->stage = stage;
  if (output->media == GV_MEDIA_VIDEO) {
    self->row_size = gv_layout_row_size (output);
    self->row_padding = gv_layout_default_stride (output) - self->row_size;
  }
  if (!stage->product || gv_product_is_small (stage->product))
    build_single_sweep (self, builder);
  else if (!build_large_product (self, builder, error))
    g_clear_pointer (&self, gv_host_stage_free);
  return self;
}

void
gv_host_stage_free (GvHostStage *self)
{
  g_clear_pointer (&self->sweep, gv_sweep_free);
  g_clear_pointer (&self->large.load, gv_sweep_free);
  g_free (self);
}

static void
run_large_product (GvHostStage *self, const GvSlots *slots, gsize vectors)
{
  const LargeProduct *large = &self->large;
  const gsize rows = large->matrix.rows;
  const gsize columns = large->matrix.columns;
  const guint8 *in = slots->data[self->stage->input.slot];
  guint8 *out = slots->data[self->stage->output.slot];

  for (gsize first = 0; first < vectors; first += large->batch) {
    const gsize end = MIN (first + large->batch, vectors);

    if (large->load)
      gv_sweep_run (large->load, slots, first * columns, end * columns);
    large->loops->multiply (&large->matrix,
        large->out ? large->out : out + first * rows * sizeof (gfloat),
        large->in ? large->in : in + first * columns * sizeof (gfloat),
        end - first);
    if (self->sweep)
      gv_sweep_run (self->sweep, slots, first * rows, end * rows);
  }
}

static void
clear_row_padding (const GvHostStage *self, const GvSlots *slots, gsize items)
{
  const GvPort *output = &self->stage->output;
  guint8 *row = slots->data[output->slot];

  for (gsize y = 0; y < items * output->layout.shape[0]; y++) {
    memset (row + self->row_size, 0, self->row_padding);
    row += self->row_size + self->row_padding;
  }
}

void
gv_host_stage_run (GvHostStage *self, const GvSlots *slots, gsize items)
{
  if (self->large.loops)
    run_large_product (self, slots, items * self->units);
  else
    gv_sweep_run (self->sweep, slots, 0, items * self->units);
  if (self->row_padding)
    clear_row_padding (self, slots, items);
}
