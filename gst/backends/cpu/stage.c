#include "backends/cpu/stage.h"

#include "backends/cpu/access.h"
#include "backends/cpu/folder.h"
#include "backends/cpu/idioms.h"
#include "backends/cpu/lower.h"

#include <string.h>

/* A large matrix meets vectors in batches. These stay in the second-level
 * cache, unless that leaves too few vectors to pay for reading the matrix. */
#define BATCH_FLOATS ((gsize) 32 * 1024)
#define MAX_BATCH_FLOATS ((gsize) 512 * 1024)
#define MIN_BATCH ((gsize) 120)

typedef struct {
  const GvProductLoops *loops;
  GvMatrix matrix;
  gsize batch;
  const GvView *input;
  gsize input_size, start; /* of an element; in those */
  GvLoop convert;
  /* A batch as f32, before and after; NULL where the slot itself will do. */
  guint8 *in, *out;
} Product;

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
  gsize points; /* in an item */
  GvSweep *sweep;
  GvFolder *folder;
  Product product;
  Scan scan;
  Filter filter;
  Transform transform;
};

static gpointer
alloc_floats (GvLowering *lowering, gsize count, GError **error)
{
  return gv_arena_try_alloc (lowering->arena, count * sizeof (gfloat), error);
}

static gboolean
pack_matrix (Product *product, GvLowering *lowering, GError **error)
{
  const gsize count = product->loops->packed_count (&product->matrix);

  if (count == 0)
    return TRUE;

  gfloat *packed = alloc_floats (lowering, count, error);
  if (!packed)
    return FALSE;
  product->loops->pack (&product->matrix, packed);
  product->matrix.values = packed;
  return TRUE;
}

static gboolean
prepare_product (GvHostStage *self, GvLowering *lowering, GError **error)
{
  const GvStage *stage = lowering->stage;
  const GvType type =
      gv_plan_slot (lowering->plan, gv_stage_source (stage, 0))->type;
  const gsize longest = MAX (stage->rows, stage->columns);
  const gsize batch = MAX (
      BATCH_FLOATS / longest, CLAMP (MAX_BATCH_FLOATS / longest, 1, MIN_BATCH));
  Product *product = &self->product;

  *product = (Product){lowering->loops->product,
      {stage->rows, stage->columns,
          gv_plan_slot (lowering->plan, gv_stage_source (stage, 1))
              ->values->data,
          stage->stride},
      batch, &lowering->views[gv_stage_source (stage, 0)], gv_types[type].size,
      stage->start, lowering->loops->convert->saturate[type][GV_TYPE_F32]};
  if (!pack_matrix (product, lowering, error) ||
      (type != GV_TYPE_F32 &&
          !(product->in =
                  alloc_floats (lowering, batch * stage->columns, error))))
    return FALSE;

  if (gv_idiom_is_idle (lowering->plan, stage)) {
    product->batch = product->in ? batch : GV_MAX_JOB_ELEMENTS;
    return TRUE;
  }
  if (!(product->out = alloc_floats (lowering, batch * stage->rows, error)))
    return FALSE;

  const GvCursor results =
      gv_access_ring (lowering, product->out, GV_TYPE_F32, batch * stage->rows);
  self->sweep = gv_lower_stage (lowering, &results);
  return TRUE;
}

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
      alloc_floats (lowering, loops->work_count (&stage->fourier), error)};
  return transform->work != NULL;
}

static gboolean
prepare_filter (Filter *filter, GvLowering *lowering, GError **error)
{
  const GvStage *stage = lowering->stage;
  const gfloat *given =
      gv_plan_slot (lowering->plan, gv_stage_source (stage, 1))->values->data;
  const gsize row = stage->columns + GV_FIR_OVERHANG;
  gfloat *taps = alloc_floats (lowering, stage->rows * row, error);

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
  if (gv_plan_makes_rows (lowering->plan, stage)) {
    const guint slot = gv_stage_written_slot (stage);

    self->rows = lowering->rows[slot] =
        gv_rows_new (gv_plan_slot (lowering->plan, slot),
            &lowering->views[slot], self->sweep, self->points);
  }
}

static gboolean
prepare (GvHostStage *self, GvLowering *lowering, GError **error)
{
  switch (lowering->stage->kind) {
    case GV_STAGE_PRODUCT:
      return prepare_product (self, lowering, error);
    case GV_STAGE_FIR:
      return prepare_filter (&self->filter, lowering, error);
    case GV_STAGE_FOURIER:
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
gv_host_stage_new (GvLowering *lowering, GError **error)
{
  const GvStage *stage = lowering->stage;
  GvHostStage *self = g_new0 (GvHostStage, 1);

  self->output = &lowering->views[gv_stage_written_slot (stage)];
  self->points = gv_grid_points (&stage->grid);
  self->n_padded = gv_plan_padded_planes (lowering->plan, stage, self->padded);
  self->folder = lowering->folder =
      stage->kind == GV_STAGE_FOLD ? gv_folder_new (lowering) : NULL;
  if (!prepare (self, lowering, error))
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
run_product (GvHostStage *self, gsize vectors)
{
  const Product *product = &self->product;
  const gsize rows = product->matrix.rows;
  const gsize columns = product->matrix.columns;

  for (gsize first = 0; first < vectors; first += product->batch) {
    const gsize count = MIN (product->batch, vectors - first);
    guint8 *in = product->input->data +
        (product->start + first * product->matrix.stride) * product->input_size;

    if (product->in)
      product->convert ((void *[]){product->in, in}, count * columns);
    product->loops->multiply (&product->matrix,
        product->out ? product->out
                     : self->output->data + first * rows * sizeof (gfloat),
        product->in ? product->in : in, count);
    if (self->sweep)
      gv_sweep_run (self->sweep, first * rows, (first + count) * rows);
  }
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
run_transform (GvHostStage *self, gsize vectors)
{
  const Transform *transform = &self->transform;

  transform->loops->transform (transform->fourier,
      (const gfloat *) transform->twiddles->data, transform->work,
      self->output->data, transform->input->data, vectors);
}

static void
clear_row_padding (const GvPlane *plane, guint8 *frame)
{
  guint8 *gap = frame + plane->offset + plane->row_size;

  for (gsize y = 0; y < plane->n_rows; y++, gap += plane->stride)
    memset (gap, 0, plane->stride - plane->row_size);
}

void
gv_host_stage_run (GvHostStage *self, gsize items)
{
  if (self->product.loops)
    run_product (self, items * self->points / self->product.matrix.rows);
  else if (self->folder)
    gv_folder_run (self->folder, self->sweep, items);
  else if (self->scan.loop)
    run_scan (self, items);
  else if (self->transform.loops)
    run_transform (
        self, items * self->points / self->transform.fourier->length);
  else if (self->filter.loops)
    self->filter.loops->filter (&self->filter.fir, self->output->data,
        self->filter.input->data + self->filter.start, items * self->points);
  else if (self->rows)
    gv_rows_forget (self->rows);
  else
    gv_sweep_run (self->sweep, 0, items * self->points);
  for (guint i = 0; i < self->n_padded; i++)
    clear_row_padding (&self->padded[i], self->output->data);
}
