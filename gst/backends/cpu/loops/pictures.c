/* The loops of motifs, which keep a whole formula's values in registers. */
#include "backends/cpu/loops/tier.h"

#ifdef GV_PICKS_BYTES
/* For floats and for registers of them. */
#define BLEND(a, b, first, second) ((a) * (first) + (b) * (second))

typedef uint32_t Pairs __attribute__ ((vector_size (GV_VECTOR_BYTES)));

static void
blend_each (const GvBilinear *self, F32 *out, size_t first, size_t end)
{
  const size_t size = self->picks->size;
  const uint32_t *offsets = self->picks->offsets + 2 * self->column;

  for (size_t i = first; i < end; i++) {
    float taps[2][2];

    EACH_UNROLLED (k, 4) {
      const U8 *sample = self->rows[k % 2] + offsets[2 * i + k / 2];

      taps[k / 2][k % 2] =
          (float) ((size == 1 ? *sample : *(const U16 *) sample) >>
              self->shift);
    }
    out[i] = BLEND (
        BLEND (taps[0][0], taps[0][1], self->down[0], self->down[1]),
        BLEND (taps[1][0], taps[1][1], self->down[0], self->down[1]),
        ((const F32 *) self->across[0])[i], ((const F32 *) self->across[1])[i]);
  }
}

INLINE Floats
take_tap (Bytes pairs, size_t tap, guint shift)
{
  const Pairs x = (Pairs) pairs;

  return __builtin_convertvector(
      (Ints) ((tap ? x >> 16 : x & UINT16_MAX) >> shift), Floats);
}

/* Both rows have the same windows, and a window serves both taps. */
INLINE void
blend_registers (GvBilinear self, F32 *out, size_t first, size_t end,
    size_t n_windows, guint shift, size_t n_rows)
{
  const size_t skipped = (self.column + first) * sizeof (float) * n_windows;
  const uint32_t *starts = self.picks->starts + skipped / GV_WINDOW;
  const LooseBytes *choices =
      (const LooseBytes *) (self.picks->choices + skipped);

  for (size_t i = first; i < end; i += LANES) {
    Bytes pairs[2] = {{0}};
    Floats taps[2];

    EACH_UNROLLED (row, 2)
      prefetch (self.rows[row] + *starts, self.ahead, 1);
    for (size_t w = 0; w < n_windows; w++, choices++) {
      EACH_UNROLLED (row, n_rows)
        pairs[row] |= pick (load_windows (self.rows[row], starts), *choices);
      starts += GV_VECTOR_BYTES / GV_WINDOW;
    }
    EACH_UNROLLED (k, 2) {
      taps[k] = BLEND (take_tap (pairs[0], k, shift),
          take_tap (pairs[n_rows - 1], k, shift), self.down[0], self.down[1]);
    }
    *(LooseFloats *) (out + i) = BLEND (taps[0], taps[1],
        *(const LooseFloats *) ((const F32 *) self.across[0] + i),
        *(const LooseFloats *) ((const F32 *) self.across[1] + i));
  }
}

/* Half the time, the two rows of subsampled chroma are one. */
INLINE void
blend_rows (const GvBilinear *self, F32 *out, size_t first, size_t end,
    size_t n_windows, guint shift)
{
  if (self->rows[0] == self->rows[1])
    blend_registers (*self, out, first, end, n_windows, shift, 1);
  else
    blend_registers (*self, out, first, end, n_windows, shift, 2);
}

static void
bilinear (const GvBilinear *self, void *out, gsize n)
{
  const size_t n_windows = self->picks->n_windows;
  const size_t first = n_windows ? MIN (-self->column % LANES, n) : n;
  const size_t end = n - (n - first) % LANES;

  blend_each (self, out, 0, first);
  if (first == n)
    return;
  if (n_windows == 1 && self->shift == 0)
    blend_rows (self, out, first, end, 1, 0);
  else if (n_windows == 2 && self->shift == 0)
    blend_rows (self, out, first, end, 2, 0);
  else
    blend_rows (self, out, first, end, n_windows, self->shift);
  blend_each (self, out, end, n);
}
#endif

/* For three floats or three registers, less their zeros. */
#define APPLY_MATRIX(matrix, yuv) \
  { \
    (yuv)[0] * (matrix).luma + (yuv)[2] * (matrix).red_v, \
        (yuv)[0] * (matrix).luma + (yuv)[1] * (matrix).green_u + \
        (yuv)[2] * (matrix).green_v, \
        (yuv)[0] * (matrix).luma + (yuv)[1] * (matrix).blue_u \
  }

typedef struct {
  GvYuvMatrix matrix;
  U8 *out[3];
  const U8 *in[3];
  size_t in_size, out_size;
} Conversion;

INLINE float
sample_at (const U8 *bytes, size_t size)
{
  if (size == 4)
    return *(const F32 *) bytes;
  return size == 1 ? (float) *bytes : (float) *(const U16 *) bytes;
}

/* A sum with 1.5 * 2^23 ends in the rounded value. */
INLINE uint8_t
round_to_byte (float x)
{
  x = x > 0 ? x : 0;
  return (uint8_t) bits_of ((x < UINT8_MAX ? x : UINT8_MAX) + 0x1.8p23F);
}

INLINE void
convert_pixel (const Conversion *self, size_t i)
{
  float yuv[3];

  EACH_UNROLLED (c, 3) {
    yuv[c] = sample_at (self->in[c] + i * self->in_size, self->in_size) -
        (float) self->matrix.zeros[c];
  }

  const float rgb[] = APPLY_MATRIX (self->matrix, yuv);
  EACH_UNROLLED (c, 3) {
    if (self->out_size == 1)
      self->out[c][i] = round_to_byte (rgb[c]);
    else
      ((F32 *) self->out[c])[i] = rgb[c];
  }
}

#ifdef GV_PRIMITIVES
/* More of a processor's units can subtract integers than floats. */
INLINE Floats
load_less_zero (const Conversion *self, size_t c, size_t first)
{
  const U8 *from = self->in[c] + first * self->in_size;

  if (self->in_size == 4)
    return *(const LooseFloats *) from - (float) self->matrix.zeros[c];
  return __builtin_convertvector(
      widen (from, self->in_size, FALSE) - self->matrix.zeros[c], Floats);
}

/* As many pixels as a register has bytes. */
INLINE void
convert_block (const Conversion *self, size_t first)
{
  Ints whole[3][4];

  EACH_UNROLLED (r, 4) {
    const size_t i = first + r * LANES;
    const Floats yuv[] = {load_less_zero (self, 0, i),
        load_less_zero (self, 1, i), load_less_zero (self, 2, i)};
    const Floats rgb[] = APPLY_MATRIX (self->matrix, yuv);

    /* From integers no result is too large for 32 bits. */
    EACH_UNROLLED (c, 3) {
      if (self->out_size == 4)
        *(LooseFloats *) ((F32 *) self->out[c] + i) = rgb[c];
      else if (self->in_size == 4)
        whole[c][r] = nearest (lesser ((Floats){0} + UINT8_MAX, rgb[c]));
      else
        whole[c][r] = nearest (rgb[c]);
    }
  }
  if (self->out_size == 1) {
    EACH_UNROLLED (c, 3)
      *(LooseInts *) (self->out[c] + first) = narrow_twice (whole[c], FALSE);
  }
}
#endif

INLINE void
convert (void *const *at, size_t n, size_t in_size, size_t out_size)
{
  const Conversion self = {*(const GvYuvMatrix *) at[6], {at[0], at[1], at[2]},
      {at[3], at[4], at[5]}, in_size, out_size};

#ifdef GV_PRIMITIVES
  /* The last block may overlap the one before. */
  for (size_t i = 0; n >= GV_VECTOR_BYTES && i < n; i += GV_VECTOR_BYTES)
    convert_block (&self, MIN (i, n - GV_VECTOR_BYTES));
  if (n >= GV_VECTOR_BYTES)
    return;
#endif
  EACH (i, n)
    convert_pixel (&self, i);
}

#define FROM_YUV(In, Out) \
  static void from_yuv_##In##_##Out (void *const *at, gsize n) \
  { \
    convert (at, n, sizeof (In), sizeof (Out)); \
  }

#define QUARTER(Sum, sum) ((float) (sum) *0.25F)
#define ROUNDED_QUARTER(Sum, sum) ((Sum) ((sum) + 1 + ((sum) >> 2 & 1)) >> 2)

/* A row's own colour is red or blue. Sums of integers are exact either way. */
/* NOLINTBEGIN(bugprone-macro-parentheses): types */
#define DEMOSAIC(In, Sum, Out, quarter) \
  static void demosaic_##In##_##Out (void *const *at, gsize n) \
  { \
    const int16_t is_blue_row = *(const I16 *) at[13]; \
    const I16 *parities = at[12]; \
    Out *owns = at[is_blue_row ? 2 : 0], *greens = at[1]; \
    Out *others = at[is_blue_row ? 0 : 2]; \
    const In *x[9]; \
\
    EACH_UNROLLED (k, 9) \
      x[k] = at[3 + k]; \
    EACH (i, n) { \
      const Sum centre = x[4][i] * 4; \
      const Sum across = x[3][i] + x[5][i], upright = x[1][i] + x[7][i]; \
      const Sum corners = (x[0][i] + x[2][i]) + (x[6][i] + x[8][i]); \
      const gboolean is_green = parities[i] != is_blue_row; \
      const Sum own = is_green ? (Sum) (across * 2) : centre; \
      const Sum green = is_green ? centre : (Sum) (across + upright); \
      const Sum other = is_green ? (Sum) (upright * 2) : corners; \
\
      owns[i] = (Out) quarter (Sum, own); \
      greens[i] = (Out) quarter (Sum, green); \
      others[i] = (Out) quarter (Sum, other); \
    } \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
FROM_YUV (U8, U8) FROM_YUV (U16, U8) FROM_YUV (F32, U8)
FROM_YUV (U8, F32) FROM_YUV (U16, F32) FROM_YUV (F32, F32)
DEMOSAIC (U8, uint16_t, U8, ROUNDED_QUARTER)
DEMOSAIC (U16, int32_t, U16, ROUNDED_QUARTER)
DEMOSAIC (U8, uint16_t, F32, QUARTER)
DEMOSAIC (U16, int32_t, F32, QUARTER)
DEMOSAIC (F32, float, F32, QUARTER)

#define ROW(name, In, Out) \
  .name[GV_TYPE_##In][GV_TYPE_##Out] = name##_##In##_##Out,
#define TO_FLOATS(name) \
  ROW (name, U8, F32) ROW (name, U16, F32) ROW (name, F32, F32)

const GvPictureLoops EXPORTED (gv_picture_loops) = {
    TO_FLOATS (from_yuv)
    ROW (from_yuv, U8, U8) ROW (from_yuv, U16, U8) ROW (from_yuv, F32, U8)
    TO_FLOATS (demosaic)
    ROW (demosaic, U8, U8) ROW (demosaic, U16, U16)
#ifdef GV_PICKS_BYTES
    .bilinear = bilinear,
#endif
};
/* clang-format on */
