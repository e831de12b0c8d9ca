/* Matrices, filters and transforms. A product may round once and add in any
 * order, so its numbers are whole and small, and its sums exact. */
#include "trial.h"

#define SMALL(count, ...) \
  ARRAY (GV_TYPE_F32, count, .low = 1, .high = 15, __VA_ARGS__)
#define UNALIGNED .alignment = 1
#define ALIGNED .alignment = sizeof (gfloat)

static void
try_mix (const Trial *trial)
{
  const guint columns = GPOINTER_TO_UINT (trial->details);
  void *at[2 + GV_MAX_LANES] = {ARRAY (GV_TYPE_F32, trial->n, ROLE_RESULT)};

  at[1] = SMALL (columns, ALIGNED);
  for (guint i = 0; i < columns; i++)
    at[2 + i] = SMALL (trial->n, UNALIGNED);
  CALL (trial->loop (at, trial->n));
}

/* The columns are the trial's length; the rows are up to so many. */
static void
try_multiply (const Trial *trial)
{
  const GvProductLoops *loops = trial->loops->product;
  const gsize most = GPOINTER_TO_UINT (trial->details), columns = trial->n;
  const gsize rows = trial->is_timed ? most : 1 + draw_below (most);
  const gsize vectors = trial->is_timed ? 12 : 1 + draw_below (15);
  const gsize stride =
      trial->is_timed || draw_below (2) ? columns : 1 + draw_below (columns);
  GvMatrix matrix = {rows, columns, SMALL (rows * columns, ALIGNED), stride};
  const void *in = SMALL ((vectors - 1) * stride + columns, UNALIGNED);
  void *out = ARRAY (GV_TYPE_F32, vectors * rows, ROLE_RESULT);
  const gsize count = loops->packed_count (&matrix);

  if (count > 0) {
    gfloat *packed = ARRAY (GV_TYPE_F32, count, ROLE_WORK, .alignment = 64);

    loops->pack (&matrix, packed);
    matrix.values = packed;
  }
  /* In two parts, of which the first may be empty. */
  const gsize cut = trial->is_timed ? 0 : draw_below (rows);
  matrix.rows_before = cut - cut % loops->row_grain (&matrix);
  CALL (loops->multiply (&matrix, out, in, vectors));
  matrix.rows_after = rows - matrix.rows_before;
  matrix.rows_before = 0;
  if (matrix.rows_after < rows)
    loops->multiply (&matrix, out, in, vectors);
}

static void
try_filter (const Trial *trial)
{
  const gsize period = GPOINTER_TO_UINT (trial->details);
  const gsize row = period + GV_FIR_OVERHANG;
  const gsize n_taps = trial->is_timed ? 16 : 1 + draw_below (20);
  const gsize stride = period * (1 + draw_below (3));
  gfloat *taps = SMALL (n_taps * row, ALIGNED);
  const void *in = SMALL (trial->n + (n_taps - 1) * stride, UNALIGNED);
  void *out = ARRAY (GV_TYPE_F32, trial->n, ROLE_RESULT);
  const GvFir fir = {taps, n_taps, period, stride};

  for (gsize i = 0; i < n_taps * row; i++)
    taps[i] = taps[i / row * row + i % row % period];
  CALL (trial->loops->fir->filter (&fir, out, in, trial->n));
}

/* Any numbers do as twiddles. transforms.c has many more lengths. */
static void
try_transform (const Trial *trial)
{
  const GvFourierLoops *loops = trial->loops->fourier;
  const gsize most = GPOINTER_TO_UINT (trial->details);
  const gsize vectors = trial->is_timed ? most : 1 + draw_below (most);
  gsize length = trial->n;

  while (!gv_fourier_takes (length))
    length++;

  const GvFourier fourier =
      gv_fourier_plan (length, draw_below (GV_SPECTRUM_MAGNITUDE + 1));
  const gfloat *twiddles =
      SMALL (2 * gv_fourier_n_twiddles (&fourier), ALIGNED);
  const void *in = SMALL (vectors * length, UNALIGNED);
  void *out = ARRAY (
      GV_TYPE_F32, vectors * gv_fourier_n_results (&fourier), ROLE_RESULT);
  gfloat *work =
      ARRAY (GV_TYPE_F32, loops->work_count (&fourier), ROLE_WORK, ALIGNED);
  CALL (loops->transform (&fourier, twiddles, work, out, in, vectors));
}

void
try_products (const GvLoops *plain)
{
  static const guint rows[] = {4, 80}, periods[] = {1, 2, 3, 6, 17};
  static const guint vectors[] = {1, 32};

  for (guint columns = 0; columns <= GV_MAX_LANES; columns++) {
    try_entry (&plain->product->mix[columns], try_mix,
        GUINT_TO_POINTER (columns), "mix %u", columns);
  }
  for (guint i = 0; i < G_N_ELEMENTS (rows); i++) {
    try_entry (&plain->product->multiply, try_multiply,
        GUINT_TO_POINTER (rows[i]), "multiply %u rows", rows[i]);
  }
  cover_entries (&plain->product->packed_count, sizeof (GvLoop));
  cover_entries (&plain->product->pack, sizeof (GvLoop));
  cover_entries (&plain->product->row_grain, sizeof (GvLoop));
  for (guint i = 0; i < G_N_ELEMENTS (periods); i++) {
    try_entry (&plain->fir->filter, try_filter, GUINT_TO_POINTER (periods[i]),
        "filter %u channels", periods[i]);
  }
  for (guint i = 0; i < G_N_ELEMENTS (vectors); i++) {
    try_entry (&plain->fourier->transform, try_transform,
        GUINT_TO_POINTER (vectors[i]), "transform %u at once", vectors[i]);
  }
  cover_entries (&plain->fourier->work_count, sizeof (GvLoop));
}
