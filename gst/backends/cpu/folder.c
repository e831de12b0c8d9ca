#include "backends/cpu/folder.h"

#include <string.h>

/* Their totals and places stay in the first-level cache. */
#define BLOCK_COLUMNS 1680

struct GvFolder {
  const GvFold *fold;
  GvCombineLoops loops;
  GvRankLoop rank; /* instead, for more than one */
  gsize term_size, result_size, lanes;
  const GvView *view;
  GvTotals totals;
  gsize repeats; /* of short rows, side by side in the totals */
  gboolean takes_rows; /* a block is one row, which a tile may hold whole */

  /* The block. */
  gsize span, column, columns;
  gsize taken, n_terms;
  guint next_total;
  gint32 row; /* how often the terms have gone through all totals */
  guint8 *results; /* the next ones */
};

GvFolder *
gv_folder_new (GvLowering *lowering)
{
  const GvStage *stage = lowering->stage;
  const GvFold *fold = &stage->fold;
  const GvType type = gv_stage_last_store (stage)->type;
  const gsize room = MAX (BLOCK_COLUMNS, fold->n_ranks);
  GvFolder self = {fold, lowering->loops->fold->fold[fold->combine][type],
      fold->n_ranks > 1 ? lowering->loops->fold->rank[type] : NULL,
      gv_types[type].size,
      gv_types[gv_plan_slot (lowering->plan, stage->result)->type].size,
      gv_stage_n_stores (stage), &lowering->views[stage->result],
      {gv_arena_alloc (lowering->arena, room * sizeof (gdouble)),
          gv_arena_alloc (lowering->arena, room * sizeof (gint32))},
      1};

  while (!self.rank && self.repeats * fold->inner < GV_FOLD_STRETCH &&
      2 * self.repeats <= fold->span / 2)
    self.repeats *= 2;
  self.takes_rows =
      fold->inner * fold->n_spans == 1 && self.repeats >= GV_FOLD_LEAST_WIDTH;
  return gv_arena_copy (lowering->arena, &self, sizeof self);
}

static gsize
count_rows (const GvFold *fold, gsize span)
{
  return span + 1 < fold->n_spans ? fold->span : gv_fold_longest_span (fold);
}

static void
begin_block (GvFolder *self)
{
  self->columns = MIN (BLOCK_COLUMNS, self->fold->inner - self->column);
  self->n_terms = count_rows (self->fold, self->span) * self->columns;
  self->taken = self->next_total = 0;
  self->row = 0;
  self->loops.clear (&self->totals, self->repeats * self->columns);
  if (gv_fold_ranks (self->fold))
    memset (self->totals.places, 0,
        self->repeats * self->columns * sizeof (gint32));
}

/* From rows of the totals to places on the axis. */
static void
find_places (GvFolder *self, gsize count)
{
  const gint32 first = (gint32) (self->span * self->fold->span);
  const gint32 repeats = (gint32) self->repeats;
  gint32 *places = self->totals.places;

  if (first == 0 && repeats == 1)
    return;
  for (gint32 repeat = 0; repeat < repeats; repeat++) {
    for (gsize i = 0; i < count; i++, places++)
      *places = first + *places * repeats + repeat;
  }
}

static void
end_block (GvFolder *self)
{
  const GvFold *fold = self->fold;
  const gsize count = self->columns * fold->n_ranks;

  if (gv_fold_ranks (fold))
    find_places (self, count);
  if (self->rank)
    memcpy (self->results, self->totals.places, count * sizeof (gint32));
  else
    self->loops.finish (
        &self->totals, self->repeats * count, count, self->results);
  self->results += count * self->result_size;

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
    self->rank (&self->totals, terms, self->fold->n_ranks, self->taken, n);
    return n;
  }
  self->loops.take (
      &self->totals, terms, self->next_total, count, self->row, n_rows);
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

  self->loops.rows (self->results, terms, self->n_terms, self->repeats, n_rows);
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

    terms += count * self->term_size;
    n -= count;
  }
}

void
gv_folder_add_pass (GvFolder *self, GvSweep *sweep, GvPlace place)
{
  gv_sweep_add (
      sweep, &(GvPass){take_terms, 2, {gv_sweep_fixed (sweep, self), place}});
}

static gsize
count_blocks_in_span (const GvFold *fold)
{
  return gv_count_pieces (fold->inner, BLOCK_COLUMNS);
}

gsize
gv_folder_count_blocks (const GvFolder *self, gsize items)
{
  const GvFold *fold = self->fold;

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

  for (gsize left = count_rows (self->fold, self->span); left > 0;
       left--, first += self->fold->inner)
    gv_sweep_run (sweep, first / self->lanes, (first + columns) / self->lanes);
}

void
gv_folder_run (GvFolder *self, GvSweep *sweep, gsize first, gsize end)
{
  const GvFold *fold = self->fold;
  const gsize in_span = count_blocks_in_span (fold);

  self->span = first / in_span % fold->n_spans;
  self->column = first % in_span * BLOCK_COLUMNS;
  self->results = self->view->data +
      (first / in_span * fold->inner + self->column) * fold->n_ranks *
          self->result_size;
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
