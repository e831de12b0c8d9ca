/* Folds, ranks and running averages. */
#include "trial.h"

#include <string.h>

typedef struct {
  GvType type;
  GvCombine combine;
  gboolean has_columns; /* many, rather than a few that are repeated */
} Fold;

static GvTotals
totals_new (gsize count)
{
  GvTotals totals = {ARRAY (GV_TYPE_I64, count, ROLE_WORK, .alignment = 8)};

  totals.places = ARRAY (GV_TYPE_I32, count, ROLE_WORK, .alignment = 4);
  return totals;
}

static gboolean
gives_places (const Fold *fold)
{
  return gv_fold_ranks (&(GvFold){fold->combine});
}

static GvType
result_type (const Fold *fold)
{
  return gives_places (fold) || gv_types[fold->type].size < 4 ? GV_TYPE_I32
                                                              : fold->type;
}

static void
clear (const GvCombineLoops *loops, const GvTotals *totals, gsize width)
{
  loops->clear (totals, width);
  memset (totals->places, 0, width * sizeof (gint32));
}

/* Whole rows, and then one in two parts. */
static void
try_fold (const Trial *trial)
{
  const Fold *fold = trial->details;
  const GvCombineLoops *loops =
      &trial->loops->fold->fold[fold->combine][fold->type];
  const gsize few = trial->is_timed ? 1 : 1 + draw_below (4);
  const gsize inner = fold->has_columns ? (trial->n + 7) / 8 : few;
  const gsize width = fold->has_columns
      ? inner
      : inner << (trial->is_timed || draw_below (2) ? 5 : draw_below (5));
  const gsize n_rows = trial->n / width + !trial->is_timed;
  const gsize cut = trial->is_timed ? 0 : draw_below (width);
  const gsize size = gv_types[fold->type].size;
  const guint8 *terms = ARRAY (fold->type, (n_rows + (cut > 0)) * width);
  const guint8 *rest = terms + n_rows * width * size;
  void *results = ARRAY (result_type (fold), inner, ROLE_RESULT);
  const GvTotals totals = totals_new (width);

  CALL ({
    clear (loops, &totals, width);
    loops->take (&totals, terms, 0, width, 0, n_rows);
    if (cut > 0) {
      loops->take (&totals, rest, 0, cut, (gint32) n_rows, 1);
      loops->take (
          &totals, rest + cut * size, cut, width - cut, (gint32) n_rows, 1);
    }
    loops->finish (&totals, width, inner, results);
  });
}

/* As for a row that lies in two tiles. */
static void
fold_by_totals (const Fold *fold, const GvCombineLoops *loops,
    const GvTotals *totals, const guint8 *row, gsize length, gsize width,
    void *result)
{
  const gsize n_rows = length / width;

  clear (loops, totals, width);
  loops->take (totals, row, 0, width, 0, n_rows);
  loops->take (totals, row + n_rows * width * gv_types[fold->type].size, 0,
      length % width, (gint32) n_rows, 1);
  for (gsize i = 0; i < width; i++)
    totals->places[i] = (gint32) (totals->places[i] * width + i);
  loops->finish (totals, width, 1, result);
}

/* Plain C's results then make way for those of its totals, so that the two ways
 * to fold a row must agree. */
static void
try_rows (const Trial *trial)
{
  const Fold *fold = trial->details;
  const GvCombineLoops *loops =
      &trial->loops->fold->fold[fold->combine][fold->type];
  const gsize width = GV_FOLD_LEAST_WIDTH
      << (trial->is_timed ? 1 : draw_below (4));
  const gsize length = trial->is_timed ? 21 : width + draw_below (3 * width);
  const gsize n_rows = trial->n / length + !trial->is_timed;
  const gsize row_size = length * gv_types[fold->type].size;
  guint8 *terms = ARRAY (fold->type, n_rows * length);
  guint8 *results = ARRAY (result_type (fold), n_rows, ROLE_RESULT);
  const GvTotals totals = totals_new (width);

  /* A row of one value, which may be NaN or an infinity. */
  for (gsize i = gv_types[fold->type].size; n_rows > 1 && i < row_size; i++)
    terms[i] = terms[i - gv_types[fold->type].size];
  CALL (loops->rows (results, terms, length, width, n_rows));
  for (gsize i = 0; trial->is_plain && i < n_rows; i++) {
    fold_by_totals (fold, loops, &totals, terms + i * row_size, length, width,
        results + i * gv_types[result_type (fold)].size);
  }
}

static void
try_rank (const Trial *trial)
{
  const GvType type = GPOINTER_TO_UINT (trial->details);
  const GvRankLoop loop = trial->loops->fold->rank[type];
  const gsize n = trial->n, cut = draw_below (n);
  const gsize n_ranks = trial->is_timed ? 5 : 1 + draw_below (MIN (n, 40));
  const guint8 *terms = ARRAY (type, n);
  GvTotals totals = {ARRAY (type, n_ranks, ROLE_WORK, .alignment = 8)};

  totals.places = ARRAY (GV_TYPE_I32, n_ranks, ROLE_RESULT, .alignment = 4);
  CALL ({
    loop (&totals, terms, n_ranks, 0, cut);
    loop (&totals, terms + cut * gv_types[type].size, n_ranks, cut, n - cut);
  });
}

static void
try_smooth (const Trial *trial)
{
  const GvType type = GPOINTER_TO_UINT (trial->details);
  const gsize n = trial->is_timed ? 8 : 1 + draw_below (MIN (trial->n, 8));
  const gsize count = trial->n / n;
  guint8 *averages = ARRAY (type, (1 + n) * count, ROLE_STATE);
  const void *items = ARRAY (type, n * count);
  const void *weight = ARRAY (type, 1, .alignment = 8);

  CALL (trial->loops->fold->smooth[type](
      averages + count * gv_types[type].size, items, weight, count, n));
}

void
try_folds (const GvLoops *plain)
{
  static const gchar *const names[GV_N_COMBINES] = {
      "sum", "min", "max", "argmin", "argmax"};

  for (GvType type = GV_TYPE_I8; type < GV_N_TYPES; type++) {
    const gchar *type_name = gv_types[type].name;

    for (GvCombine combine = 0; combine < GV_N_COMBINES; combine++) {
      const GvCombineLoops *loops = &plain->fold->fold[combine][type];

      try_entry (&loops->take, try_fold, &(Fold){type, combine},
          "fold %s %s row", names[combine], type_name);
      try_entry (&loops->take, try_fold, &(Fold){type, combine, TRUE},
          "fold %s %s columns", names[combine], type_name);
      try_entry (&loops->rows, try_rows, &(Fold){type, combine},
          "fold %s %s short rows", names[combine], type_name);
      cover_entries (&loops->clear, sizeof (GvLoop));
      cover_entries (&loops->finish, sizeof (GvLoop));
    }
    try_entry (&plain->fold->rank[type], try_rank, GUINT_TO_POINTER (type),
        "rank %s", type_name);
    try_entry (&plain->fold->smooth[type], try_smooth, GUINT_TO_POINTER (type),
        "smooth %s", type_name);
  }
}
