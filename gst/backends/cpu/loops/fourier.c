/* Fourier transforms; plan/fourier.h has the method.
 *
 * Short vectors go side by side, one in each lane. A long one goes alone: its
 * subsequences are side by side until they are few, and from then on its bins.
 * Both ways round alike, as do all tiers. */
#include "backends/cpu/loops/butterflies.h"
#include "backends/cpu/loops/transpose.h"

/* More points than this, side by side, are far from the first-level cache. */
#define MAX_SHORT_POINTS 512

#ifdef __AVX512F__
extern const GvFourierLoops gv_fourier_loops_avx2;
#endif

typedef enum {
  UNTURNED,
  TURNED_BY_ROW,
  TURNED_BY_LANE,
} Turning;

/* A transform on its way from pass to pass. All distances count floats. */
typedef struct {
  const GvFourier *fourier;
  const F32 *twiddles;
  size_t n_twiddles;
  F32 *points, *spare;
  size_t to_imaginary; /* from a real part */
  size_t point_step, register_step;
  size_t span;
} Transform;

/* A pass's butterflies lie in rows. The points of one are @leg apart. */
typedef struct {
  size_t row, leg;
} Strides;

typedef struct {
  size_t n_rows, width;
  Strides in, out;
} Pass;

INLINE Floats
spread (float value)
{
  return value - (Floats){0};
}

INLINE Points
load_points (const F32 *from, size_t to_imaginary)
{
  return (Points){*(const LooseFloats *) from,
      *(const LooseFloats *) (from + to_imaginary)};
}

INLINE void
run_butterfly (const Transform *self, const Pass *pass, size_t row, size_t at,
    size_t radix, Turning turning)
{
  const F32 *in = self->points + row * pass->in.row + at;
  F32 *out = self->spare + row * pass->out.row + at;
  Points x[MAX_RADIX];

  EACH_UNROLLED (j, radix) {
    const F32 *turn = self->twiddles + j * self->span;

    x[j] = load_points (in + j * pass->in.leg, self->to_imaginary);
    if (j > 0 && turning == TURNED_BY_ROW)
      x[j] = times (x[j],
          (Points){spread (turn[row]), spread (turn[row + self->n_twiddles])});
    else if (j > 0 && turning == TURNED_BY_LANE)
      x[j] = times (x[j], load_points (turn + at, self->n_twiddles));
  }
  butterfly (x, radix);
  EACH_UNROLLED (j, radix) {
    *(LooseFloats *) (out + j * pass->out.leg) = x[j].re;
    *(LooseFloats *) (out + j * pass->out.leg + self->to_imaginary) = x[j].im;
  }
}

/* By value, so that no store can be taken to change them. The last register of
 * a row may overlap the one before. */
INLINE void
run_rows (Transform self, Pass pass, size_t radix, Turning turning)
{
  const size_t last = pass.width - self.register_step;

  for (size_t row = 0; row < pass.n_rows; row++) {
    for (size_t at = 0; at < pass.width; at += self.register_step)
      run_butterfly (&self, &pass, row, MIN (at, last), radix, turning);
  }
}

typedef void (*PassLoop) (const Transform *self, const Pass *pass);

/* clang-format off */
#define PASS(radix, turning) \
  static void pass_##radix##_##turning (const Transform *self, const Pass *pass) \
  { run_rows (*self, *pass, radix, turning); }
#define PASSES(radix) \
  PASS (radix, UNTURNED) PASS (radix, TURNED_BY_ROW) PASS (radix, TURNED_BY_LANE)
#define ENTRY(radix) \
  [radix] = {pass_##radix##_UNTURNED, pass_##radix##_TURNED_BY_ROW, \
      pass_##radix##_TURNED_BY_LANE}
PASSES (2) PASSES (3) PASSES (4) PASSES (5) PASSES (8)

static const PassLoop pass_loops[][TURNED_BY_LANE + 1] = {
    ENTRY (2), ENTRY (3), ENTRY (4), ENTRY (5), ENTRY (8)};
/* clang-format on */

static void
swap_buffers (Transform *self)
{
  F32 *points = self->points;

  self->points = self->spare;
  self->spare = points;
}

/* The points are ordered by bin and then by subsequence; or if @bins_are_inner,
 * the other way round. */
static void
run_passes (Transform *self, guint first, guint end, gboolean bins_are_inner)
{
  for (guint i = first; i < end; i++) {
    const size_t radix = self->fourier->radices[i], span = self->span;
    const size_t part = self->fourier->n_points / radix * self->point_step;
    const size_t rest = part / span;

    if (bins_are_inner)
      pass_loops[radix][TURNED_BY_LANE](
          self, &(Pass){rest, span, {span, part}, {radix * span, span}});
    else
      pass_loops[radix][i > 0 ? TURNED_BY_ROW : UNTURNED](
          self, &(Pass){span, rest, {radix * rest, rest}, {rest, part}});
    self->span *= radix;
    swap_buffers (self);
  }
}

/* Scaled, since the squares may be out of range where the result is not. */
INLINE float
magnitude (float re, float im)
{
  const float size = fabsf (re) + fabsf (im);
  const float scale = size > 0x1p40F ? 0x1p-80F
      : size < 0x1p-40F              ? 0x1p100F
                                     : 1;
  const float back = size > 0x1p40F ? 0x1p80F : size < 0x1p-40F ? 0x1p-100F : 1;

  re *= scale;
  im *= scale;
  return sqrtf (re * re + im * im) * back;
}

/* The functions that finish take @lanes transforms side by side. They leave
 * complex bins in the order that the points have. */
INLINE size_t
point_step (size_t lanes)
{
  return lanes == 1 ? 1 : 2 * lanes;
}

INLINE void
put_bin (const Transform *self, F32 *out, size_t k, float re, float im,
    size_t lanes, GvSpectrum spectrum)
{
  if (spectrum == GV_SPECTRUM_COMPLEX) {
    out[k * point_step (lanes)] = re;
    out[k * point_step (lanes) + self->to_imaginary] = im;
  } else {
    out[k * lanes] =
        spectrum == GV_SPECTRUM_POWER ? re * re + im * im : magnitude (re, im);
  }
}

/* From @low, which is point @k, and @high, which is that far from the end. */
INLINE void
untangle (const Transform *self, F32 *out, const F32 *low, const F32 *high,
    size_t n_points, size_t k, size_t lanes, GvSpectrum spectrum)
{
  const size_t im = self->to_imaginary;
  const float turn_re = self->twiddles[n_points + k];
  const float turn_im = self->twiddles[self->n_twiddles + n_points + k];
  const float even_re = low[0] + high[0], even_im = low[im] - high[im];
  const float odd_re = low[im] + high[im], odd_im = high[0] - low[0];
  const float turned_re = odd_re * turn_re - odd_im * turn_im;
  const float turned_im = odd_re * turn_im + odd_im * turn_re;

  put_bin (self, out, k, (even_re + turned_re) * 0.5F,
      (even_im + turned_im) * 0.5F, lanes, spectrum);
  put_bin (self, out, n_points - k, (even_re - turned_re) * 0.5F,
      (turned_im - even_im) * 0.5F, lanes, spectrum);
}

/* Whichever loop is the long one is the inner one, which is vectorised. */
#define EACH_BIN(k, count, lane, lanes, call) \
  if ((lanes) == 1) { \
    const size_t lane = 0; \
    EACH (k, count) \
      (call); \
  } else { \
    for (size_t k = 0; (k) < (count); (k)++) { \
      EACH (lane, lanes) \
        (call); \
    } \
  }

INLINE void
finish_as (Transform self, F32 *out, size_t lanes, GvSpectrum spectrum)
{
  const size_t n_points = self.fourier->n_points, im = self.to_imaginary;
  const size_t n_pairs = gv_fourier_n_pairs (self.fourier);
  const size_t step = point_step (lanes);
  F32 *z = self.points;

  if (n_pairs == 0) {
    EACH_BIN (k, n_points / 2 + 1, lane, lanes,
        put_bin (&self, out + lane, k, z[k * step + lane],
            z[k * step + im + lane], lanes, spectrum))
    return;
  }

  memcpy (z + n_points * step, z, lanes * sizeof (float));
  memcpy (z + n_points * step + im, z + im, lanes * sizeof (float));
  EACH_BIN (k, n_pairs, lane, lanes,
      untangle (&self, out + lane, z + k * step + lane,
          z + (n_points - k) * step + lane, n_points, k, lanes, spectrum))
  if (n_points % 2 == 0) {
    EACH (lane, lanes)
      put_bin (&self, out + lane, n_pairs, z[n_pairs * step + lane],
          0 - z[n_pairs * step + im + lane], lanes, spectrum);
  }
}

INLINE void
finish (const Transform *self, F32 *out, size_t lanes)
{
  if (self->fourier->spectrum == GV_SPECTRUM_COMPLEX)
    finish_as (*self, out, lanes, GV_SPECTRUM_COMPLEX);
  else if (self->fourier->spectrum == GV_SPECTRUM_POWER)
    finish_as (*self, out, lanes, GV_SPECTRUM_POWER);
  else
    finish_as (*self, out, lanes, GV_SPECTRUM_MAGNITUDE);
}

/* Up to LANES vectors. Fewer go by way of the buffer that is free. */
static void
transform_together (Transform self, F32 *out, const F32 *in, size_t n)
{
  const size_t length = self.fourier->length;
  const size_t n_results = gv_fourier_n_results (self.fourier);

  self.to_imaginary = LANES;
  self.point_step = self.register_step = 2 * LANES;
  if (n < LANES) {
    memset (self.spare + n * length, 0, (LANES - n) * length * sizeof (float));
    in = memcpy (self.spare, in, n * length * sizeof (float));
  }
  if (length % 2)
    memset (self.points, 0, 2 * LANES * length * sizeof (float));
  rows_to_lanes (
      self.points, length % 2 ? 2 * LANES : LANES, in, length, length);
  run_passes (&self, 0, self.fourier->n_passes, FALSE);
  finish (&self, self.spare, LANES);
  lanes_to_rows (n < LANES ? self.points : out, self.spare, n_results);
  if (n < LANES)
    memcpy (out, self.points, n * n_results * sizeof (float));
}

/* After how many passes a lone transform makes its bins the inner axis, so that
 * every row fills a register; 0 if there is no such place. */
static guint
find_turning_point (const GvFourier *fourier)
{
  size_t span = 1;
  guint best = 0;

  for (guint i = 0; i < fourier->n_passes; i++) {
    span *= fourier->radices[i];
    if (span >= LANES && fourier->n_points / span >= LANES)
      best = i + 1;
  }
  return best;
}

/* Of a lone transform's real parts, with one to spare. An odd number of cache
 * lines keeps the planes in different sets. */
static size_t
plane_size (const GvFourier *fourier)
{
  return ((fourier->n_points / 16 + 1) | 1) * 16;
}

static void
transform_alone (Transform self, F32 *out, const F32 *in, guint turning_point)
{
  const size_t n_points = self.fourier->n_points;
  F32 *re = self.points, *im = re + plane_size (self.fourier);

  self.to_imaginary = plane_size (self.fourier);
  self.point_step = 1;
  self.register_step = LANES;
  if (self.fourier->length % 2) {
    memcpy (re, in, n_points * sizeof (float));
    memset (im, 0, n_points * sizeof (float));
  } else {
    EACH (i, n_points) {
      re[i] = in[2 * i];
      im[i] = in[2 * i + 1];
    }
  }
  run_passes (&self, 0, turning_point, FALSE);

  const size_t rest = n_points / self.span;
  for (size_t plane = 0; plane <= self.to_imaginary;
       plane += self.to_imaginary) {
    for (size_t next = 0; next < self.span; next += LANES) {
      const size_t k = MIN (next, self.span - LANES);

      rows_to_lanes (self.spare + plane + k, self.span,
          self.points + plane + k * rest, rest, rest);
    }
  }
  swap_buffers (&self);
  run_passes (&self, turning_point, self.fourier->n_passes, TRUE);

  const gboolean is_complex = self.fourier->spectrum == GV_SPECTRUM_COMPLEX;
  const size_t n_bins = self.fourier->length / 2 + 1;
  finish (&self, is_complex ? self.spare : out, 1);
  if (!is_complex)
    return;
  EACH (k, n_bins) {
    out[2 * k] = self.spare[k];
    out[2 * k + 1] = self.spare[k + self.to_imaginary];
  }
}

static gboolean
goes_together (const GvFourier *fourier)
{
  return fourier->n_points <= MAX_SHORT_POINTS || !find_turning_point (fourier);
}

static gsize
work_count (const GvFourier *fourier)
{
  return 4 * plane_size (fourier) * (goes_together (fourier) ? LANES : 1);
}

static void
transform (const GvFourier *fourier, const gfloat *twiddles, gfloat *work,
    void *out, const void *in, gsize n)
{
  const Transform start = {fourier, twiddles, gv_fourier_n_twiddles (fourier),
      work, work + work_count (fourier) / 2, .span = 1};
  const guint turning_point = find_turning_point (fourier);
  const size_t most = goes_together (fourier) ? LANES : 1;

  for (size_t done = 0, count; done < n; done += count) {
    F32 *to = (F32 *) out + done * gv_fourier_n_results (fourier);
    const F32 *from = (const F32 *) in + done * fourier->length;

    count = MIN (most, n - done);
    if (turning_point && count <= LANES / 2) {
      count = 1;
      transform_alone (start, to, from, turning_point);
#ifdef __AVX512F__
    } else if (count <= LANES / 2) {
      /* Half as many lanes are full, or let each vector go alone. */
      gv_fourier_loops_avx2.transform (
          fourier, twiddles, work, to, from, count);
#endif
    } else {
      transform_together (start, to, from, count);
    }
  }
}

const GvFourierLoops EXPORTED (gv_fourier_loops) = {work_count, transform};
