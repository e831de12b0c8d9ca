/* Prints a digest of each portable loop's results on seeded input. It needs
 * only the C library, so that builds for two processors can be compared. */
#include "backends/cpu/loops/loops.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT ((gsize) 1031)
#define ROOM (COUNT * GV_MAX_LANES)
/* In this order, since a file that needs GLib has the engine's table. */
static const gsize sizes[GV_N_TYPES] = {0, 1, 1, 2, 2, 4, 4, 8, 2, 4, 8};

GV_DECLARE_LOOPS (portable);
static const GvLoops loops = GV_LOOPS (portable);

static guint64 arrays[GV_MAX_ADDRESSES][ROOM];
static void *at[GV_MAX_ADDRESSES];

static guint64
draw (void)
{
  static guint64 state = 1;

  state ^= state << 13;
  state ^= state >> 7;
  state ^= state << 17;
  return state;
}

/* Any bits, or for floats also halves of integers of any size. */
static void
fill (guint8 *array, GvType type)
{
  for (gsize i = 0; i < COUNT; i++) {
    const guint64 bits = draw ();
    const gdouble tie = (gdouble) ((gint64) bits >> draw () % 64) / 2;
    const gfloat single = (gfloat) tie;
    const void *from = &bits;

    if (type >= GV_TYPE_F32 && i % 3)
      from = type == GV_TYPE_F32 ? (const void *) &single : &tie;
    memcpy (array + i * sizes[type], from, sizes[type]);
  }
}

/* Sums of these are exact in any order. */
static void
fill_small (gfloat *array, gsize count)
{
  for (gsize i = 0; i < count; i++)
    array[i] = (gfloat) (draw () % 15 + 1);
}

static void
print (const gchar *name, guint first, guint second, const guint8 *array,
    GvType type, gsize count)
{
  guint64 digest = 0;

  for (gsize i = 0; i < count; i++, array += sizes[type]) {
    union {
      guint64 bits;
      gfloat single;
      gdouble real;
    } value = {0};

    memcpy (&value, array, sizes[type]);
    /* Processors differ in the NaN that they make, and in min (0, -0). */
    if (type >= GV_TYPE_F32) {
      const gdouble real = type == GV_TYPE_F32 ? value.single : value.real;

      value.real = isnan (real) ? NAN : real + 0;
    }
    digest = (digest ^ digest >> 32 ^ value.bits) * 0x9e3779b97f4a7c15;
  }
  printf ("%s %u %u %llx\n", name, first, second, (unsigned long long) digest);
}

static void
run (const gchar *name, GvLoop loop, guint number, GvType from, GvType to)
{
  if (!loop)
    return;
  fill (at[1], from);
  fill (at[2], from);
  loop (at, COUNT);
  print (name, from, number, at[0], to, COUNT);
}

static void
run_picture (const gchar *name, GvLoop loop, GvType from, GvType to)
{
  static const GvYuvMatrix matrix = {
      {16, 128, 128}, 1.1F, 1.7F, -0.2F, -0.5F, 2.1F};

  if (!loop)
    return;
  for (guint i = 3; i < 12; i++)
    fill (at[i], from);
  memcpy (at[6], &matrix, sizeof matrix);
  for (gsize i = 0; i < COUNT; i++)
    ((gint16 *) at[12])[i] = (gint16) (i % 2);
  loop (at, COUNT);
  for (guint c = 0; c < 3; c++)
    print (name, from * GV_N_TYPES + to, c, at[c], to, COUNT);
}

/* Then the last bit may differ. */
static gboolean
is_the_c_librarys (GvMath math, GvType type)
{
  if (math == GV_MATH_EXP || math == GV_MATH_LOG || math == GV_MATH_LOG2 ||
      math == GV_MATH_LOG10 || math == GV_MATH_TANH ||
      math == GV_MATH_SIGMOID || math == GV_MATH_POW)
    return type == GV_TYPE_F64;
  return math == GV_MATH_SIN || math == GV_MATH_COS || math == GV_MATH_ATAN2;
}

static void
run_element_wise (GvType type)
{
  for (GvType to = GV_TYPE_I8; to < GV_N_TYPES; to++) {
    run ("saturate", loops.convert->saturate[type][to], to, type, to);
    run ("wrap", loops.convert->wrap[type][to], to, type, to);
    run_picture ("from_yuv", loops.picture->from_yuv[type][to], type, to);
    run_picture ("demosaic", loops.picture->demosaic[type][to], type, to);
  }
  for (GvMath math = 0; math < GV_N_MATHS; math++) {
    if (is_the_c_librarys (math, type))
      continue;
    fill (at[3], type);
    run ("array", loops.math->with_array[math][type], math, type, type);
    run ("number", loops.math->with_number[math][type], math, type, type);
  }
}

static void
run_shuffles (guint size, guint planes)
{
  for (gsize i = 0; i < ROOM; i++)
    arrays[0][i] = draw ();
  loops.shuffle->split[size][planes](at, COUNT);
  for (guint plane = 1; plane <= planes; plane++)
    print ("split", size, planes, at[plane], GV_TYPE_U8, COUNT << size);
  memset (at[0], 0, sizeof arrays[0]);
  loops.shuffle->merge[size][planes](at, COUNT);
  print ("merge", size, planes, at[0], GV_TYPE_U8, COUNT * planes << size);
}

static void
run_product (gsize rows, gsize columns, gsize vectors)
{
  GvMatrix matrix = {rows, columns, at[1]};
  const gsize count = loops.product->packed_count (&matrix);
  gfloat *packed = aligned_alloc (64, (count / 16 + 1) * 64);

  fill_small (at[1], rows * columns);
  fill_small (at[2], columns * vectors);
  if (count > 0) {
    loops.product->pack (&matrix, packed);
    matrix.values = packed;
  }
  loops.product->multiply (&matrix, at[0], at[2], vectors);
  print ("multiply", rows, columns, at[0], GV_TYPE_F32, rows * vectors);
  free (packed);
}

/* Any numbers do as twiddles. Some of the vectors go side by side, and some
 * alone. */
static void
run_fourier (GvFourier fourier)
{
  const gsize vectors = 5;
  gfloat *work = calloc (loops.fourier->work_count (&fourier), sizeof (gfloat));

  fill_small (at[1], 2 * gv_fourier_n_twiddles (&fourier));
  fill_small (at[2], vectors * fourier.length);
  loops.fourier->transform (&fourier, at[1], work, at[0], at[2], vectors);
  print ("transform", fourier.length, fourier.spectrum, at[0], GV_TYPE_F32,
      vectors * gv_fourier_n_results (&fourier));
  free (work);
}

int
main (void)
{
  for (guint i = 0; i < GV_MAX_ADDRESSES; i++)
    at[i] = arrays[i];
  for (GvType type = GV_TYPE_I8; type < GV_N_TYPES; type++)
    run_element_wise (type);
  arrays[2][0] = 3;
  loops.convert->round_shift (at, COUNT);
  print ("round_shift", 0, 0, at[0], GV_TYPE_U16, COUNT);
  for (guint planes = 1; planes <= GV_MAX_LANES; planes++) {
    for (guint size = 0; planes > 1 && size < GV_N_SIZES; size++)
      run_shuffles (size, planes);
    for (guint i = 1; i < planes + 2; i++)
      fill_small (at[i], COUNT);
    loops.product->mix[planes](at, COUNT);
    print ("mix", planes, 0, at[0], GV_TYPE_F32, COUNT);
  }
  for (gsize rows = 1; rows < 40; rows++)
    run_product (rows, rows < 14 ? 1100 : 2 * rows + 1, 9);
  for (GvSpectrum spectrum = 0; spectrum <= GV_SPECTRUM_MAGNITUDE; spectrum++) {
    run_fourier ((GvFourier){spectrum, 1920, 960, 5, {5, 3, 8, 4, 2}});
    run_fourier ((GvFourier){spectrum, 400, 200, 3, {5, 5, 8}});
    run_fourier ((GvFourier){spectrum, 225, 225, 4, {5, 5, 3, 3}});
  }
  return 0;
}
