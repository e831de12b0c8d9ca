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

static void
take_terms (void *const *at, gsize n)
{
  GvFolder *self = at[0];
  const guint8 *terms = at[1];

  for (n *= self->lanes; n > 0;) {
    const gsize count =
        take_some (self, terms, MIN (n, self->n_terms - self->taken));

    terms += count * self->term_size;
    n -= count;
    self->taken += count;
    if (self->taken == self->n_terms)
      end_block (self);
  }
}

void
gv_folder_add_pass (GvFolder *self, GvSweep *sweep, GvPlace place)
{
  gv_sweep_add (
      sweep, &(GvPass){take_terms, 2, {gv_sweep_fixed (sweep, self), place}});
}

/* One span, whose terms start at @first. */
static void
run_in_blocks (GvFolder *self, GvSweep *sweep, gsize first, gsize n_rows)
{
  const gsize inner = self->fold->inner;

  for (gsize column = 0; column < inner; column += BLOCK_COLUMNS) {
    for (gsize row = 0; row < n_rows; row++) {
      const gsize start = first + row * inner + column;

      gv_sweep_run (sweep, start / self->lanes,
          (start + MIN (BLOCK_COLUMNS, inner - column)) / self->lanes);
    }
  }
}

void
gv_folder_run (GvFolder *self, GvSweep *sweep, gsize items)
{
  const GvFold *fold = self->fold;
  const gsize end = items * fold->outer * fold->length * fold->inner;

  self->results = self->view->data;
  begin_block (self);
  if (fold->inner <= BLOCK_COLUMNS) {
    gv_sweep_run (sweep, 0, end / self->lanes);
    return;
  }
  for (gsize first = 0; first < end;) {
    const gsize n_rows = count_rows (fold, self->span);

    run_in_blocks (self, sweep, first, n_rows);
    first += n_rows * fold->inner;
  }
}
