/* Filters along time. As in a product, a * b + c may round once. */
#ifdef __clang__
#pragma clang fp contract(fast)
#else
#pragma GCC optimize("fp-contract=fast")
#endif

#include "backends/cpu/loops/tier.h"

/* Registers of sums, so that no addition waits for another. */
#define WIDTH ((size_t) 8)

G_STATIC_ASSERT (LANES <= GV_FIR_OVERHANG);

/* The results from @first on that fill @width registers. */
INLINE void
filter_block (const GvFir *fir, F32 *out, const F32 *in, size_t first,
    size_t width, gboolean shares_taps)
{
  const size_t row = fir->period + GV_FIR_OVERHANG, stride = fir->stride;
  const float *taps = fir->taps, *end = taps + fir->n_taps * row;
  size_t phase[WIDTH];
  Floats sum[WIDTH];

  EACH_UNROLLED (w, width) {
    phase[w] = shares_taps ? 0 : (first + w * LANES) % fir->period;
    sum[w] = (Floats){0};
  }
  for (in += first; taps < end; taps += row, in += stride) {
    EACH_UNROLLED (w, width) {
      sum[w] += *(const LooseFloats *) (in + w * LANES) *
          *(const LooseFloats *) (taps + phase[w]);
    }
  }
  EACH_UNROLLED (w, width)
    *(LooseFloats *) (out + first + w * LANES) = sum[w];
}

static float
filter_one (const GvFir *fir, const F32 *in, size_t index)
{
  const float *taps = fir->taps + index % fir->period;
  float sum = 0;

  for (size_t tap = 0; tap < fir->n_taps; tap++) {
    sum += in[index + tap * fir->stride] *
        taps[tap * (fir->period + GV_FIR_OVERHANG)];
  }
  return sum;
}

static void
filter (const GvFir *fir, void *out, const void *in, gsize n)
{
  size_t done = 0;

  for (; done + WIDTH * LANES <= n; done += WIDTH * LANES) {
    if (LANES % fir->period == 0)
      filter_block (fir, out, in, done, WIDTH, TRUE);
    else
      filter_block (fir, out, in, done, WIDTH, FALSE);
  }
  for (; done + LANES <= n; done += LANES)
    filter_block (fir, out, in, done, 1, FALSE);
  for (; done < n; done++)
    ((F32 *) out)[done] = filter_one (fir, in, done);
}

const GvFirLoops EXPORTED (gv_fir_loops) = {filter};
