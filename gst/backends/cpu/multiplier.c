#include "backends/cpu/multiplier.h"

#include "backends/cpu/access.h"
#include "backends/cpu/idioms.h"
#include "backends/cpu/lower.h"

/* A batch stays in the second-level cache, unless that leaves too few vectors
 * to pay for reading the matrix. */
#define BATCH_FLOATS ((gsize) 32 * 1024)
#define MAX_BATCH_FLOATS ((gsize) 512 * 1024)
#define MIN_BATCH ((gsize) 120)
/* The loops take so many vectors at once. */
#define BATCH_MULTIPLE ((gsize) 12)
/* The least weights in a block of rows. */
#define BLOCK_FLOATS ((gsize) 32 * 1024)

struct GvMultiplier {
  const GvProductLoops *loops;
  GvMatrix matrix;
  gsize vectors; /* in an item */
  gsize batch, block_rows, n_blocks;
  const GvView *input, *output;
  gsize input_size, start; /* of an element; in those */
  GvLoop convert;
  /* A batch as f32, before and after; NULL where the slot itself will do. */
  guint8 *in, *out;
  GvSweep *sweep;
};

static gboolean
pack_matrix (GvMultiplier *self, GvLowering *lowering, GError **error)
{
  const gsize count = self->loops->packed_count (&self->matrix);

  if (count == 0)
    return TRUE;

  gfloat *packed = gv_arena_try_floats (lowering->arena, count, error);
  if (!packed)
    return FALSE;
  self->loops->pack (&self->matrix, packed);
  self->matrix.values = packed;
  return TRUE;
}

static void
choose_cuts (GvMultiplier *self)
{
  const GvMatrix *matrix = &self->matrix;
  const gsize longest = MAX (matrix->rows, matrix->columns);
  const gsize grain = self->loops->row_grain (matrix);

  self->batch = MAX (
      BATCH_FLOATS / longest, CLAMP (MAX_BATCH_FLOATS / longest, 1, MIN_BATCH));
  if (self->batch > BATCH_MULTIPLE)
    self->batch -= self->batch % BATCH_MULTIPLE;
  self->block_rows =
      gv_count_pieces (gv_count_pieces (BLOCK_FLOATS, matrix->columns), grain) *
      grain;
  self->n_blocks = gv_count_pieces (matrix->rows, self->block_rows);
}

GvMultiplier *
gv_multiplier_new (GvLowering *lowering, const GvMultiplier *model,
    GvSweep **sweep, GError **error)
{
  const GvPlan *plan = lowering->plan;
  const GvStage *stage = lowering->stage;
  const guint input = gv_stage_source (stage, 0);
  const GvType type = gv_plan_slot (plan, input)->type;
  GvMultiplier self = {lowering->loops->product,
      {stage->rows, stage->columns,
          gv_plan_slot (plan, gv_stage_source (stage, 1))->values->data,
          stage->stride},
      gv_grid_points (&stage->grid) / stage->rows,
      .input = &lowering->views[input],
      .output = &lowering->views[gv_stage_written_slot (stage)],
      .input_size = gv_types[type].size, .start = stage->start,
      .convert = lowering->loops->convert->saturate[type][GV_TYPE_F32]};

  choose_cuts (&self);
  if (model)
    self.matrix = model->matrix;
  else if (!pack_matrix (&self, lowering, error))
    return NULL;
  if (type != GV_TYPE_F32 &&
      !(self.in = gv_arena_try_floats (
            lowering->arena, self.batch * stage->columns, error)))
    return NULL;

  if (!gv_idiom_is_idle (plan, stage)) {
    if (!(self.out = gv_arena_try_floats (
              lowering->arena, self.batch * stage->rows, error)))
      return NULL;

    const GvCursor results = gv_access_ring (
        lowering, self.out, GV_TYPE_F32, self.batch * stage->rows);
    *sweep = self.sweep = gv_lower_stage (lowering, &results);
  }
  return gv_arena_copy (lowering->arena, &self, sizeof self);
}

gsize
gv_multiplier_count_pieces (const GvMultiplier *self, gsize items)
{
  return gv_count_pieces (items * self->vectors, self->batch) * self->n_blocks;
}

/* The rows from @first_row up to @end_row, on @count vectors from @first on. */
static void
run_batch (const GvMultiplier *self, gsize first, gsize count, gsize first_row,
    gsize end_row)
{
  GvMatrix matrix = self->matrix;
  const gsize rows = matrix.rows;
  guint8 *in = self->input->data +
      (self->start + first * matrix.stride) * self->input_size;

  matrix.rows_before = first_row;
  matrix.rows_after = rows - end_row;
  if (self->in)
    self->convert ((void *[]){self->in, in}, count * matrix.columns);
  self->loops->multiply (&matrix,
      self->out ? self->out
                : self->output->data + first * rows * sizeof (gfloat),
      self->in ? self->in : in, count);
  if (!self->sweep)
    return;
  if (end_row - first_row == rows) {
    gv_sweep_run (self->sweep, first * rows, (first + count) * rows);
    return;
  }
  for (gsize i = first; i < first + count; i++)
    gv_sweep_run (self->sweep, i * rows + first_row, i * rows + end_row);
}

void
gv_multiplier_run (
    const GvMultiplier *self, gsize items, gsize first, gsize end)
{
  while (first < end) {
    const gsize vector = first / self->n_blocks * self->batch;
    const gsize block = first % self->n_blocks;
    const gsize n_blocks = MIN (self->n_blocks - block, end - first);

    run_batch (self, vector, MIN (self->batch, items * self->vectors - vector),
        block * self->block_rows,
        MIN ((block + n_blocks) * self->block_rows, self->matrix.rows));
    first += n_blocks;
  }
}
