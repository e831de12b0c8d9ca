#include "backends/cpu/folder.h"

#include <string.h>

/* Their totals and places stay in the first-level cache. */
#define BLOCK_COLUMNS 1680
/* Below this length, nothing saves as much as taking rows whole. */
#define LONG_ROW 512

typedef struct {
  GvCombineLoops loops;
  GvTotals totals;
} Combiner;

struct GvFolder {
  GvFold fold; /* with one column, if it has mirrors */
  /* The second finds the greatest term, in the place of the least mirror. */
  Combiner combiners[2];
  guint n_combiners;
  GvLoop subtract;
  gdouble mirror_of_zero; /* in the type of the results */
  GvRankLoop rank; /* instead, for more than one */
  GvType term_type;
  gsize result_size, lanes;
  const GvView *view;
  gsize repeats; /* of short rows, side by side in the totals */
  gboolean takes_rows; /* a block is one row, which a tile may hold whole */

  /* The block. */
  gsize span, column, columns;
  gsize taken, n_terms;
  guint next_total;
  gint32 row; /* how often the terms have gone through all totals */
  guint8 *results; /* the next ones */
};

gboolean
gv_folder_wants (const GvFolder *self, const GvOp *store)
{
  return store->lane % self->n_combiners == 0;
}

GvOp
gv_folder_adapt (const GvFolder *self, const GvOp *store)
{
  GvOp adapted = *store;

  adapted.type = self->term_type;
  adapted.lane /= self->n_combiners;
  adapted.n_lanes /= self->n_combiners;
  return adapted;
}

/* Pixels and samples need not be widened first. */
static GvType
narrow_terms (const GvFolder *self, const GvLowering *lowering)
{
  static const GvType types[] = {GV_TYPE_U8, GV_TYPE_I16, GV_TYPE_U16};
  const GvStage *stage = lowering->stage;
  GvBounds bounds = {0, 0};

  for (guint i = 0; i < stage->ops->len; i++) {
    const GvOp *op = gv_stage_op (stage, i);

    if (op->code == GV_OP_STORE && gv_folder_wants (self, op))
      bounds = gv_bounds_join (bounds, op->bounds);
  }
  for (guint i = 0; i < G_N_ELEMENTS (types); i++) {
    if (gv_bounds_fit (bounds, types[i]) &&
        lowering->loops->fold->fold[self->fold.combine][types[i]].take)
      return types[i];
  }
  return GV_TYPE_I32;
}

static Combiner
combiner_new (const GvFolder *self, GvLowering *lowering, GvCombine combine)
{
  const gsize room = MAX (BLOCK_COLUMNS, self->fold.n_ranks);

  return (Combiner){lowering->loops->fold->fold[combine][self->term_type],
      {gv_arena_alloc (lowering->arena, room * sizeof (gdouble)),
          gv_arena_alloc (lowering->arena, room * sizeof (gint32))}};
}

static void
prepare_mirror (GvFolder *self, GvLowering *lowering, GvType type)
{
  self->combiners[1] = combiner_new (self, lowering, GV_FOLD_MAX);
  self->subtract = lowering->loops->math->with_array[GV_MATH_SUB][type];
  gv_tile_write_number (lowering, &self->mirror_of_zero, type,
      (GvNumber){GV_NUMBER_REAL, .integer = -1, .real = -0.0});
}

GvFolder *
gv_folder_new (GvLowering *lowering)
{
  const GvStage *stage = lowering->stage;
  const GvType type = gv_plan_slot (lowering->plan, stage->result)->type;
  const gboolean is_long = stage->fold.length >= LONG_ROW;
  GvFolder *self = gv_arena_alloc (lowering->arena, sizeof *self);
  GvFold *fold = &self->fold;

  *self = (GvFolder){stage->fold,
      .n_combiners = stage->fold.has_mirrors && is_long ? 2 : 1,
      .term_type = gv_stage_last_store (stage)->type,
      .result_size = gv_types[type].size,
      .view = &lowering->views[stage->result], .repeats = 1};
  self->lanes = gv_stage_n_stores (stage) / self->n_combiners;
  fold->inner /= self->n_combiners;
  if (self->term_type == GV_TYPE_I32 && (is_long || fold->inner > 1))
    self->term_type = narrow_terms (self, lowering);
  self->combiners[0] = combiner_new (self, lowering, fold->combine);
  if (self->n_combiners > 1)
    prepare_mirror (self, lowering, type);
  if (fold->n_ranks > 1)
    self->rank = lowering->loops->fold->rank[self->term_type];

  while (!self->rank && self->repeats * fold->inner < GV_FOLD_STRETCH &&
      2 * self->repeats <= fold->span / 2)
    self->repeats *= 2;
  self->takes_rows = stage->fold.inner * fold->n_spans == 1 &&
      self->repeats >= GV_FOLD_LEAST_WIDTH && self->combiners[0].loops.rows;
  return self;
}

static gsize
count_rows (const GvFold *fold, gsize span)
{
  return span + 1 < fold->n_spans ? fold->span : gv_fold_longest_span (fold);
}

static void
begin_block (GvFolder *self)
{
  self->columns = MIN (BLOCK_COLUMNS, self->fold.inner - self->column);
  self->n_terms = count_rows (&self->fold, self->span) * self->columns;
  self->taken = self->next_total = 0;
  self->row = 0;
  for (guint i = 0; i < self->n_combiners; i++) {
    self->combiners[i].loops.clear (
        &self->combiners[i].totals, self->repeats * self->columns);
  }
  if (gv_fold_ranks (&self->fold))
    memset (self->combiners[0].totals.places, 0,
        self->repeats * self->columns * sizeof (gint32));
}

/* From rows of the totals to places on the axis. */
static void
find_places (GvFolder *self, gsize count)
{
  const gint32 first = (gint32) (self->span * self->fold.span);
  const gint32 repeats = (gint32) self->repeats;
  gint32 *places = self->combiners[0].totals.places;

  if (first == 0 && repeats == 1)
    return;
  for (gint32 repeat = 0; repeat < repeats; repeat++) {
    for (gsize i = 0; i < count; i++, places++)
      *places = first + *places * repeats + repeat;
  }
}

static void
mirror_result (GvFolder *self)
{
  gdouble greatest;

  memcpy (&greatest, self->results, self->result_size);
  self->subtract (
      (void *[]){self->results, &self->mirror_of_zero, &greatest}, 1);
}

static void
end_block (GvFolder *self)
{
  const GvFold *fold = &self->fold;
  const gsize count = self->columns * fold->n_ranks;

  if (gv_fold_ranks (fold))
    find_places (self, count);
  for (guint i = 0; i < self->n_combiners; i++) {
    const Combiner *own = &self->combiners[i];

    if (self->rank)
      memcpy (self->results, own->totals.places, count * sizeof (gint32));
    else
      own->loops.finish (
          &own->totals, self->repeats * count, count, self->results);
    if (i > 0)
      mirror_result (self);
    self->results += count * self->result_size;
  }

  self->column += self->columns;
  if (self->column == fold->inner) {
    self->column = 0;
    self->span = self->span + 1 < fold->n_spans ? self->span + 1 : 0;
  }
  begin_block (self);
}

/* Up to @n terms, which the block has room for. Returns how many. */
static gsize
take_some (GvFolder *self, const guint8 *terms, gsize n)
{
  const guint width = (guint) (self->repeats * self->columns);
  const guint count = MIN ((guint) n, width - self->next_total);
  const guint n_rows = count == width ? (guint) n / width : 1;

  if (self->rank) {
    self->rank (
        &self->combiners[0].totals, terms, self->fold.n_ranks, self->taken, n);
    return n;
  }
  for (guint i = 0; i < self->n_combiners; i++) {
    self->combiners[i].loops.take (&self->combiners[i].totals, terms,
        self->next_total, count, self->row, n_rows);
  }
  self->next_total += count;
  if (self->next_total == width) {
    self->next_total = 0;
    self->row += (gint32) n_rows;
  }
  return (gsize) count * n_rows;
}

/* As many whole blocks as @n terms make, without the totals. */
static gsize
take_rows (GvFolder *self, const guint8 *terms, gsize n)
{
  const gsize n_rows = n / self->n_terms;

  self->combiners[0].loops.rows (
      self->results, terms, self->n_terms, self->repeats, n_rows);
  self->results += n_rows * self->result_size;
  return n_rows * self->n_terms;
}

static gsize
take_in_block (GvFolder *self, const guint8 *terms, gsize n)
{
  const gsize count =
      take_some (self, terms, MIN (n, self->n_terms - self->taken));

  self->taken += count;
  if (self->taken == self->n_terms)
    end_block (self);
  return count;
}

static void
take_terms (void *const *at, gsize n)
{
  GvFolder *self = at[0];
  const guint8 *terms = at[1];

  for (n *= self->lanes; n > 0;) {
    const gsize count =
        self->takes_rows && self->taken == 0 && n >= self->n_terms
        ? take_rows (self, terms, n)
        : take_in_block (self, terms, n);

    terms += count * gv_types[self->term_type].size;
    n -= count;
  }
}

void
gv_folder_add_pass (GvFolder *self, GvSweep *sweep, GvPlace place)
{
  gv_sweep_add (sweep,
      &(GvPass){take_terms, 2, {gv_sweep_fixed (sweep, self), place},
          .kind = GV_PASS_COMPOUND});
}

static gsize
count_blocks_in_span (const GvFold *fold)
{
  return gv_count_pieces (fold->inner, BLOCK_COLUMNS);
}

gsize
gv_folder_count_blocks (const GvFolder *self, gsize items)
{
  const GvFold *fold = &self->fold;

  return items * fold->outer * fold->n_spans * count_blocks_in_span (fold);
}

/* Of a span, counted through all items. */
static gsize
find_first_term (const GvFold *fold, gsize span)
{
  return (span / fold->n_spans * fold->length +
             span % fold->n_spans * fold->span) *
      fold->inner;
}

/* The block that has been begun, whose first term is @first. */
static void
run_rows (GvFolder *self, GvSweep *sweep, gsize first)
{
  const gsize columns = self->columns;

  for (gsize left = count_rows (&self->fold, self->span); left > 0;
       left--, first += self->fold.inner)
    gv_sweep_run (sweep, first / self->lanes, (first + columns) / self->lanes);
}

void
gv_folder_run (GvFolder *self, GvSweep *sweep, gsize first, gsize end)
{
  const GvFold *fold = &self->fold;
  const gsize in_span = count_blocks_in_span (fold);

  self->span = first / in_span % fold->n_spans;
  self->column = first % in_span * BLOCK_COLUMNS;
  self->results = self->view->data +
      (first / in_span * fold->inner + self->column) * fold->n_ranks *
          self->n_combiners * self->result_size;
  begin_block (self);
  if (in_span == 1) {
    gv_sweep_run (sweep, find_first_term (fold, first) / self->lanes,
        find_first_term (fold, end) / self->lanes);
    return;
  }
  for (gsize block = first; block < end; block++)
    run_rows (
        self, sweep, find_first_term (fold, block / in_span) + self->column);
}
