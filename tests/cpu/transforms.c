/* The Fourier loops give the same bits in every tier, however many vectors come
 * at once. tests/steps/test_transforms.py holds those against NumPy. */
#include "backends/cpu/tiers.h"

#include <string.h>

/* Whole registers of any tier, and some that are left over. */
#define MANY_VECTORS 29
#define MAX_SHORT_LENGTH 2600

GV_DECLARE_LOOPS (wide);

static const GvFourierLoops *
loops_of (const gchar *tier)
{
  if (g_str_equal (tier, "wide"))
    return &gv_fourier_loops_wide;
  g_setenv ("GPUVECOP_CPU", tier, TRUE);
  return gv_tier_choose (NULL)->loops.fourier;
}

/* Each array has just its size, so that a sanitizer sees any step outside. */
static gfloat *
transform (const gchar *tier, const GvFourier *fourier, const GvArray *twiddles,
    const gfloat *in, gsize vectors, gsize at_once)
{
  const GvFourierLoops *loops = loops_of (tier);
  const gsize n_results = gv_fourier_n_results (fourier);
  const gsize work_size = loops->work_count (fourier) * sizeof (gfloat);
  g_autofree gfloat *work = memset (g_malloc (work_size), 0xff, work_size);
  gfloat *out = g_new0 (gfloat, vectors * n_results);

  for (gsize i = 0; i < vectors; i += at_once) {
    loops->transform (fourier, twiddles->data, work, out + i * n_results,
        in + i * fourier->length, at_once);
  }
  return out;
}

static void
check_length (gsize length, GvSpectrum spectrum, gsize vectors)
{
  static const gchar *const tiers[] = {
      "portable", "sse2", "avx2", "avx512", "wide"};
  const GvFourier fourier = gv_fourier_plan (length, spectrum);
  const gsize size =
      vectors * gv_fourier_n_results (&fourier) * sizeof (gfloat);
  g_autoptr (GvArray) twiddles = gv_fourier_twiddles (&fourier, NULL);
  g_autofree gfloat *in = g_new (gfloat, vectors * length);

  for (gsize i = 0; i < vectors * length; i++)
    in[i] = (gfloat) (gint32) ((guint32) (i * i + length) * 0x9e3779b9U);

  g_autofree gfloat *alone =
      transform ("portable", &fourier, twiddles, in, vectors, 1);
  for (guint i = 0; i < G_N_ELEMENTS (tiers); i++) {
    g_autofree gfloat *together =
        transform (tiers[i], &fourier, twiddles, in, vectors, vectors);

    if (memcmp (alone, together, size) != 0)
      g_test_fail_printf ("%s differs at length %zu", tiers[i], length);
  }
}

static void
test_short_lengths (void)
{
  for (gsize length = 1, count = 0; length <= MAX_SHORT_LENGTH; length++) {
    if (gv_fourier_takes (length))
      check_length (length, count++ % 3, MANY_VECTORS - length % 7);
  }
}

static void
test_long_lengths (void)
{
  static const gsize lengths[] = {15625, 31250, 48000, 59049, 65536};

  for (guint i = 0; i < G_N_ELEMENTS (lengths); i++)
    check_length (lengths[i], i % 3, 2);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/short-lengths", test_short_lengths);
  g_test_add_func ("/long-lengths", test_long_lengths);
  return g_test_run ();
}
