/* Matrices, filters and transforms. A product may round once and add in any
 * order, so its numbers are whole and small, and its sums exact. */
#include "trial.h"

#include <math.h>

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

typedef struct {
  GvType type;
  gsize rows, columns;
} MixerShape;

/* Plain C has no such loop. Eighths are exact too, and make ties. */
static void
try_mixer (const Trial *trial)
{
  const MixerShape *shape = trial->details;
  const GvConvertLoops *casts = trial->loops->convert;
  const GvType type = shape->type;
  const gsize size = gv_types[type].size;
  const gfloat edges[] = {NAN, INFINITY, -INFINITY, 0x1p40F};
  guint8 *in = ARRAY (
      type, trial->n * shape->columns, .high = type == GV_TYPE_F32 ? 999 : 0);
  guint8 *out = ARRAY (type, trial->n * shape->rows, ROLE_RESULT);
  GvMixer mixer;

  for (gsize row = 0; row < shape->rows; row++) {
    mixer.addends[row] =
        trial->is_timed || type == GV_TYPE_F32 || draw_below (4)
        ? (gfloat) draw_below (99)
        : edges[draw_below (G_N_ELEMENTS (edges))];
    for (gsize c = 0; c < shape->columns; c++)
      mixer.weights[row][c] = ((gfloat) draw_below (17) - 8) / 8;
  }
  CALL (if (trial->loop) trial->loop ((void *[]){out, in, &mixer}, trial->n));
  for (gsize i = 0; !trial->loop && i < trial->n * shape->rows; i++) {
    gfloat x[GV_MAX_LANES], sum = mixer.addends[i % shape->rows];

    casts->saturate[type][GV_TYPE_F32](
        (void *[]){x, in + i / shape->rows * shape->columns * size},
        shape->columns);
    for (gsize c = 0; c < shape->columns; c++)
      sum += x[c] * mixer.weights[i % shape->rows][c];
    casts->saturate[GV_TYPE_F32][type]((void *[]){out + i * size, &sum}, 1);
  }
}

static void
try_mixers (const GvMixerLoops *plain)
{
  for (GvType type = GV_TYPE_I8; type < GV_N_TYPES; type++) {
    for (gsize rows = 1; rows <= GV_MAX_MIXER_ROWS; rows++) {
      for (gsize columns = 1; columns <= GV_MAX_LANES; columns++)
        try_entry (&plain->mix[type][rows][columns], try_mixer,
            &(MixerShape){type, rows, columns}, "mixer %s %zu x %zu",
            gv_types[type].name, rows, columns);
    }
  }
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
  try_mixers (plain->mixer);
}
