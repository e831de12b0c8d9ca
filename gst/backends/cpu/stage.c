#include "backends/cpu/stage.h"

#include "backends/cpu/folder.h"
#include "backends/cpu/lower.h"
#include "backends/cpu/multiplier.h"

#include <string.h>

/* The points in a piece of a filter or transform. A filter's are whole blocks
 * of its loop, and short transforms go side by side in any tier's registers. */
#define PIECE_POINTS ((gsize) 2048)
#define FILTER_MULTIPLE ((gsize) 128)
#define SIDE_BY_SIDE ((gsize) 16)

typedef struct {
  GvSmoothLoop loop;
  const GvView *input;
  const GvView *weights; /* one for each item; or if NULL, @weight for all */
  gsize lead, item; /* in bytes */
  gdouble weight; /* or an f32 */
  gfloat has_past;
} Scan;

typedef struct {
  const GvFourierLoops *loops;
  const GvFourier *fourier;
  const GvView *input, *twiddles;
  gfloat *work;
} Transform;

typedef struct {
  const GvFirLoops *loops;
  GvFir fir;
  const GvView *input;
  gsize start; /* in bytes */
} Filter;

struct GvHostStage {
  GvPlane padded[GV_MAX_PLANES];
  guint n_padded;
  GvRows *rows; /* if it runs only for them */
  const GvView *output;
  gsize points, piece_points; /* in an item, and in a piece */
  GvSweep *sweep;
  GvFolder *folder;
  GvMultiplier *multiplier;
  Scan scan;
  Filter filter;
  Transform transform;
};

static void
prepare_scan (Scan *scan, GvLowering *lowering)
{
  const GvStage *stage = lowering->stage;
  const GvSlot *state = gv_plan_slot (lowering->plan, stage->result);

  *scan = (Scan){lowering->loops->fold->smooth[state->type],
      &lowering->views[gv_stage_source (stage, 0)], NULL,
      state->lead * gv_types[state->type].size, gv_slot_room (state)};
  if (gv_plan_slot (lowering->plan, gv_stage_source (stage, 1))->kind ==
      GV_SLOT_CONSTANT) {
    gv_tile_write_number (lowering, &scan->weight, state->type,
        gv_plan_source_number (lowering->plan, stage, 1));
  } else {
    scan->weights = &lowering->views[gv_stage_source (stage, 1)];
  }
  gv_tile_write_number (lowering, &scan->has_past, GV_TYPE_F32,
      gv_plan_source_number (lowering->plan, stage, 2));
}

static gboolean
prepare_transform (Transform *transform, GvLowering *lowering, GError **error)
{
  const GvStage *stage = lowering->stage;
  const GvFourierLoops *loops = lowering->loops->fourier;

  *transform = (Transform){loops, &stage->fourier,
      &lowering->views[gv_stage_source (stage, 0)],
      &lowering->views[gv_stage_source (stage, 1)],
      gv_arena_try_floats (
          lowering->arena, loops->work_count (&stage->fourier), error)};
  return transform->work != NULL;
}

static gboolean
prepare_filter (Filter *filter, GvLowering *lowering, GError **error)
{
  const GvStage *stage = lowering->stage;
  const gfloat *given =
      gv_plan_slot (lowering->plan, gv_stage_source (stage, 1))->values->data;
  const gsize row = stage->columns + GV_FIR_OVERHANG;
  gfloat *taps =
      gv_arena_try_floats (lowering->arena, stage->rows * row, error);

  for (gsize i = 0; taps && i < stage->rows * row; i++)
    taps[i] = given[i / row * stage->columns + i % row % stage->columns];
  *filter = (Filter){lowering->loops->fir,
      {taps, stage->rows, stage->columns, gv_grid_points (&stage->grid)},
      &lowering->views[gv_stage_source (stage, 0)],
      stage->start * sizeof (gfloat)};
  return taps != NULL;
}

static void
prepare_loop (GvHostStage *self, GvLowering *lowering)
{
  const GvStage *stage = lowering->stage;

  self->sweep = gv_lower_stage (lowering, NULL);
  self->piece_points = gv_sweep_piece_points (self->sweep);
  if (gv_plan_makes_rows (lowering->plan, stage)) {
    const guint slot = gv_stage_written_slot (stage);

    self->rows = lowering->rows[slot] =
        gv_rows_new (gv_plan_slot (lowering->plan, slot),
            &lowering->views[slot], self->sweep, self->points);
  }
}

static gboolean
prepare (GvHostStage *self, GvLowering *lowering, const GvHostStage *model,
    GError **error)
{
  const GvStage *stage = lowering->stage;

  switch (stage->kind) {
    case GV_STAGE_PRODUCT:
      self->multiplier = gv_multiplier_new (
          lowering, model ? model->multiplier : NULL, &self->sweep, error);
      return self->multiplier != NULL;
    case GV_STAGE_FIR:
      self->piece_points = stage->columns * FILTER_MULTIPLE *
          gv_count_pieces (PIECE_POINTS / FILTER_MULTIPLE, stage->columns);
      return prepare_filter (&self->filter, lowering, error);
    case GV_STAGE_FOURIER:
      self->piece_points = stage->fourier.length *
          (stage->fourier.length > PIECE_POINTS ? 1 : SIDE_BY_SIDE);
      return prepare_transform (&self->transform, lowering, error);
    case GV_STAGE_SCAN:
      prepare_scan (&self->scan, lowering);
      return TRUE;
    default:
      prepare_loop (self, lowering);
      return TRUE;
  }
}

GvHostStage *
gv_host_stage_new (
    GvLowering *lowering, const GvHostStage *model, GError **error)
{
  const GvStage *stage = lowering->stage;
  GvHostStage *self = g_new0 (GvHostStage, 1);

  self->output = &lowering->views[gv_stage_written_slot (stage)];
  self->points = gv_grid_points (&stage->grid);
  self->n_padded = gv_plan_padded_planes (lowering->plan, stage, self->padded);
  self->folder = lowering->folder =
      stage->kind == GV_STAGE_FOLD ? gv_folder_new (lowering) : NULL;
  if (!prepare (self, lowering, model, error))
    g_clear_pointer (&self, gv_host_stage_free);
  return self;
}

void
gv_host_stage_free (GvHostStage *self)
{
  g_clear_pointer (&self->sweep, gv_sweep_free);
  g_clear_pointer (&self->rows, gv_rows_free);
  g_free (self);
}

static void
run_scan (GvHostStage *self, gsize items)
{
  const Scan *scan = &self->scan;
  guint8 *averages = self->output->data + scan->lead;

  if (scan->has_past == 0)
    memcpy (averages - scan->item, scan->input->data, scan->item);
  if (!scan->weights) {
    scan->loop (
        averages, scan->input->data, &scan->weight, self->points, items);
    return;
  }
  for (gsize i = 0, size = scan->item / self->points; i < items; i++) {
    scan->loop (averages + i * scan->item, scan->input->data + i * scan->item,
        scan->weights->data + i * size, self->points, 1);
  }
}

static void
run_transform (GvHostStage *self, gsize first, gsize end)
{
  const Transform *transform = &self->transform;
  const GvFourier *fourier = transform->fourier;

  transform->loops->transform (fourier,
      (const gfloat *) transform->twiddles->data, transform->work,
      self->output->data +
          first / fourier->length * gv_fourier_n_results (fourier) *
              sizeof (gfloat),
      transform->input->data + first * sizeof (gfloat),
      (end - first) / fourier->length);
}

static void
run_filter (GvHostStage *self, gsize first, gsize end)
{
  const Filter *filter = &self->filter;
  const gsize offset = first * sizeof (gfloat);

  filter->loops->filter (&filter->fir, self->output->data + offset,
      filter->input->data + filter->start + offset, end - first);
}

gsize
gv_host_stage_count_pieces (const GvHostStage *self, gsize items)
{
  if (self->multiplier)
    return gv_multiplier_count_pieces (self->multiplier, items);
  if (self->folder)
    return gv_folder_count_blocks (self->folder, items);
  if (self->scan.loop)
    return 1;
  return self->rows
      ? 0
      : gv_count_pieces (items * self->points, self->piece_points);
}

void
gv_host_stage_run (GvHostStage *self, gsize items, gsize first, gsize end)
{
  const gsize first_point = first * self->piece_points;
  const gsize end_point = MIN (end * self->piece_points, items * self->points);

  if (self->multiplier)
    gv_multiplier_run (self->multiplier, items, first, end);
  else if (self->folder)
    gv_folder_run (self->folder, self->sweep, first, end);
  else if (self->scan.loop)
    run_scan (self, items);
  else if (self->transform.loops)
    run_transform (self, first_point, end_point);
  else if (self->filter.loops)
    run_filter (self, first_point, end_point);
  else
    gv_sweep_run (self->sweep, first_point, end_point);
}

void
gv_host_stage_clear_padding (const GvHostStage *self)
{
  for (guint i = 0; i < self->n_padded; i++) {
    const GvPlane *plane = &self->padded[i];
    guint8 *gap = self->output->data + plane->offset + plane->row_size;

    for (gsize y = 0; y < plane->n_rows; y++, gap += plane->stride)
      memset (gap, 0, plane->stride - plane->row_size);
  }
}
