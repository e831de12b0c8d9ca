/* The inner loops. This folder is compiled once for each tier, and calls
 * nothing but the C library. Data may have any alignment. */
#pragma once

#include "engine/plan/stage.h"

/* Runs over @n elements. Unless a table below says otherwise, @at[0] is the
 * result, @at[1] the value and @at[2] the operand. The result may be the value
 * itself if their elements have one size; nothing else overlaps. */
typedef void (*GvLoop) (void *const *at, gsize n);

#define GV_MAX_ADDRESSES 14
#define GV_PREFETCH_DISTANCE 4096
#define GV_N_SIZES 4 /* elements of 1, 2, 4 and 8 bytes */

/* A value is kept from @low to @high, and then @addend is added, which wraps.
 */
typedef struct {
  gint64 low, high, addend;
} GvShift;

/* By [from][to]. f16 converts only to f32, and from f32 and f64. */
typedef struct {
  GvLoop saturate[GV_N_TYPES][GV_N_TYPES];
  GvLoop wrap[GV_N_TYPES][GV_N_TYPES]; /* between integers */
  /* u16 over a power of 2, with ties to even. The operand is an i16, the power.
   * Half the divisor can be added without overflow. */
  GvLoop round_shift;
  /* By the type, for integers of up to 32 bits. The first takes a GvShift as
   * its operand, and the others saturate. */
  GvLoop shift[GV_N_TYPES], add[GV_N_TYPES], subtract[GV_N_TYPES];
} GvConvertLoops;

/* By [primitive][type], for i16, i32 and i64, which wrap, and for f32 and f64.
 * The arguments follow the result, and have its type. */
typedef struct {
  GvLoop with_array[GV_N_MATHS][GV_N_TYPES];
  GvLoop with_number[GV_N_MATHS][GV_N_TYPES]; /* as the second, or with none */
} GvMathLoops;

static inline guint
gv_size_index (GvType type)
{
  return (guint) g_bit_nth_lsf (gv_types[type].size, -1);
}

typedef struct {
  const guint8 *table; /* the entry for a key of 0 */
  gssize scale;
} GvLookup;

/* A register's byte shuffle sees this many at once. */
#define GV_WINDOW 16
#define GV_MAX_WINDOWS 8

/* Where each element of a line is, in bytes from the least of them. */
typedef struct {
  gsize count, size;
  const guint32 *offsets;

  /* The same for whole registers, unless @n_windows is 0. Each GV_WINDOW bytes
   * of the line come from that many windows. Both arrays go by register, then
   * by window, and then along the register. */
  gsize n_windows;
  const guint32 *starts;
  /* A byte of the window, or with its top bit set none. */
  const guint8 *choices;
} GvPicks;

/* Loops that only move elements, by gv_size_index (). */
typedef struct {
  /* And by planes, from 2. @n counts vectors, @at[0] has them interleaved, and
   * the planes follow. */
  GvLoop split[GV_N_SIZES][GV_MAX_LANES + 1];
  GvLoop merge[GV_N_SIZES][GV_MAX_LANES + 1];
  GvLoop fill[GV_N_SIZES]; /* with the one element at @at[1] */
  /* First by the type of the keys: i32, or a narrower one. @at[2] is a
   * GvLookup. From u8 to bytes with a scale of 1, it reads all 256 entries. */
  GvLoop look_up[GV_N_TYPES][GV_N_SIZES];
  /* @n elements from the line's @first on. It may write a register more. The
   * next line is likely to lie @ahead of this one. */
  void (*pick) (const GvPicks *picks, guint8 *to, const guint8 *from,
      gsize ahead, gsize first, gsize n);
  gsize register_bytes;
} GvShuffleLoops;

/* What the fused loop does to a value in a lane of 32 bits, which is an i32 or
 * an f32, or in one of 16. Each code with an operand, a load or a store takes
 * the next address. A store saturates, and ends the code. */
#define GV_FOR_NARROW_TYPES(code) \
  code##_I8, code##_U8, code##_I16, code##_U16, code##_I32
typedef enum {
  GV_FUSED_NOTHING,
  GV_FOR_NARROW_TYPES (GV_FUSED_LOAD),
  GV_FOR_NARROW_TYPES (GV_FUSED_STORE),
  GV_FOR_NARROW_TYPES (GV_FUSED_ADD),
  GV_FOR_NARROW_TYPES (GV_FUSED_SUB),
  GV_FUSED_ADD_INTEGER,
  GV_FUSED_SUB_INTEGER,
  GV_FUSED_MUL_INTEGER,
  GV_FUSED_MIN_INTEGER,
  GV_FUSED_MAX_INTEGER,

  GV_FUSED_TO_FLOAT,
  GV_FUSED_LOAD_U8_AS_FLOAT,
  /* Instead of a load: a mix of f32 planes, whose count is the next byte. */
  GV_FUSED_MIX,
  GV_FUSED_ADD_F32,
  GV_FUSED_SUB_F32,
  GV_FUSED_MUL_F32,
  GV_FUSED_DIV_F32,
  GV_FUSED_ADD_NUMBER,
  GV_FUSED_SUB_NUMBER,
  GV_FUSED_MUL_NUMBER,
  GV_FUSED_DIV_NUMBER,
  GV_FUSED_MIN_NUMBER,
  GV_FUSED_MAX_NUMBER,
  /* These add an array times a number, or times an array of f32. */
  GV_FUSED_WEIGH_U8,
  GV_FUSED_WEIGH_F32,
  GV_FUSED_WEIGH_EACH_U8,
  GV_FUSED_WEIGH_EACH_F32,
  GV_FUSED_ROUND, /* a cast to i32 */
  GV_FUSED_ROUND_TO_U8, /* and a store */
  GV_FUSED_ROUND_TO_U16,

  GV_FUSED_SHORT_LOAD_U8,
  GV_FUSED_SHORT_LOAD,
  GV_FUSED_SHORT_STORE_U8,
  GV_FUSED_SHORT_STORE,
  GV_FUSED_SHORT_ADD_U8,
  GV_FUSED_SHORT_ADD,
  GV_FUSED_SHORT_SUB_U8,
  GV_FUSED_SHORT_SUB,
  GV_FUSED_SHORT_WEIGH_U8,
  GV_FUSED_SHORT_WEIGH,
  GV_FUSED_SHORT_ADD_NUMBER,
  GV_FUSED_SHORT_SUB_NUMBER,
  GV_FUSED_SHORT_MUL_NUMBER,
  GV_FUSED_SHORT_MIN_NUMBER,
  GV_FUSED_SHORT_MAX_NUMBER,
  GV_FUSED_SHORT_ROUND_SHIFT,
  /* Where the first array is 0, the second. */
  GV_FUSED_SHORT_SELECT,
  GV_N_FUSED_CODES,
} GvFusedCode;

typedef struct {
  guint8 code[3 * GV_MAX_ADDRESSES];
  guint8 sizes[GV_MAX_ADDRESSES]; /* of an element; 0 for numbers */
  guint8 prefetches[GV_MAX_ADDRESSES]; /* whether it is outside the cache */
  guint n_addresses;
  guint lane_size;
} GvFusion;

typedef struct {
  /* @at[0] is a GvFusion, and its addresses follow. NULL in plain C. */
  GvLoop run;
} GvFusedLoops;

typedef struct {
  gsize rows, columns;
  const gfloat *values; /* row by row, or packed */
  gsize stride; /* from one vector that it meets to the next */
  /* Rows at either end whose results a product leaves as they are. The others
   * start and end at multiples of the row grain, or with the matrix. */
  gsize rows_before, rows_after;
} GvMatrix;

typedef struct {
  /* By columns: one row of a small matrix, @at[1], times the planes after it.
   */
  GvLoop mix[GV_MAX_LANES + 1];

  /* The floats that packing needs; 0 if the matrix is best left as it is. */
  gsize (*packed_count) (const GvMatrix *matrix);
  void (*pack) (const GvMatrix *matrix, gfloat *packed);
  /* Cuts between so many rows change no bit. */
  gsize (*row_grain) (const GvMatrix *matrix);
  /* @n f32 vectors. The matrix is packed if that is needed. */
  void (*multiply) (const GvMatrix *matrix, void *out, const void *in, gsize n);
} GvProductLoops;

#define GV_MAX_MIXER_ROWS 4

typedef struct {
  gfloat weights[GV_MAX_MIXER_ROWS][GV_MAX_LANES], addends[GV_MAX_MIXER_ROWS];
} GvMixer;

typedef struct {
  /* By [type][rows][columns], for some of those in some tiers. @n counts
   * vectors, which are interleaved, and the operand is a GvMixer. It sums in
   * f32, and then casts. */
  GvLoop mix[GV_N_TYPES][GV_MAX_MIXER_ROWS + 1][GV_MAX_LANES + 1];
} GvMixerLoops;

/* Totals for a few registers, so that none waits for itself. */
#define GV_FOLD_STRETCH 32
#define GV_FOLD_LEAST_WIDTH 4

/* A fold's running results, in up to 8 bytes each, and where those came from.
 */
typedef struct {
  void *values;
  gint32 *places;
} GvTotals;

typedef struct {
  void (*clear) (const GvTotals *totals, gsize width);
  /* @n_rows of @width terms, into the totals from @column on. The first is row
   * number @row, which is the place of a term that wins. */
  void (*take) (const GvTotals *totals, const void *terms, gsize column,
      gsize width, gint32 row, gsize n_rows);
  /* Joins halves until @inner are left of @width, and stores those. */
  void (*finish) (
      const GvTotals *totals, gsize width, gsize inner, void *results);
  /* All three, with the same bits, for each of @n_rows of @length terms. @width
   * is a power of 2, from the least to a stretch. A place counts terms. */
  void (*rows) (void *results, const void *terms, gsize length, gsize width,
      gsize n_rows);
} GvCombineLoops;

/* Sorts @n terms, from place @first on, into the greatest @n_ranks so far. */
typedef void (*GvRankLoop) (const GvTotals *totals, const void *terms,
    gsize n_ranks, gsize first, gsize n);
/* A scan over @n items of @count. The average before the first lies before
 * @averages. */
typedef void (*GvSmoothLoop) (void *averages, const void *items,
    const void *weight, gsize count, gsize n);

/* By the type of the terms. Some folds also take u8, i16 and u16 as if they
 * were i32, though not in whole rows. */
typedef struct {
  GvCombineLoops fold[GV_N_COMBINES][GV_N_TYPES];
  GvRankLoop rank[GV_N_TYPES];
  GvSmoothLoop smooth[GV_N_TYPES];
} GvFoldLoops;

typedef struct {
  /* The floats that @transform needs to work in. */
  gsize (*work_count) (const GvFourier *fourier);
  /* @n tight f32 vectors. */
  void (*transform) (const GvFourier *fourier, const gfloat *twiddles,
      gfloat *work, void *out, const void *in, gsize n);
} GvFourierLoops;

/* A register of any tier. */
#define GV_FIR_OVERHANG 16

/* A row of @taps has @period of them, which then repeat for the overhang. Each
 * row meets the elements that are @stride after those of the row before. */
typedef struct {
  const gfloat *taps;
  gsize n_taps, period, stride;
} GvFir;

typedef struct {
  /* @n f32 results. */
  void (*filter) (const GvFir *fir, void *out, const void *in, gsize n);
} GvFirLoops;

/* A stretch of a line that has two taps along each axis. The results are the
 * sums of (upper * down[0] + lower * down[1]) * across[k][i], for both k. */
typedef struct {
  /* Of u8 or u16, with two elements for each point. Its windows widen them to
   * 16 bits. */
  const GvPicks *picks;
  gsize column; /* of the first point */
  const guint8 *rows[2];
  gsize ahead; /* where the next line's are likely to be */
  guint shift; /* to the right, of each element */
  gfloat down[2];
  const void *across[2]; /* f32 */
} GvBilinear;

#define GV_MAX_YUV_NUMBER 1024

/* The zeros are subtracted from Y, U and V. Each colour is then Y times @luma,
 * plus U and then V times their weights. No number's size passes the limit. */
typedef struct {
  gint32 zeros[3];
  gfloat luma, red_v, green_u, green_v, blue_u;
} GvYuvMatrix;

/* For motifs/, with the bits of the ops that they stand for. The tables go by
 * [from][to], and round to integers as a cast does. Their addresses start with
 * R, G and B, which overlap nothing. */
typedef struct {
  /* To f32. NULL in a tier that has no byte shuffles. */
  void (*bilinear) (const GvBilinear *stretch, void *out, gsize n);
  /* Then Y, U and V, and a GvYuvMatrix. */
  GvLoop from_yuv[GV_N_TYPES][GV_N_TYPES];
  /* Then the 3 x 3 pixels round each, row by row; an i16 for each; and one i16,
   * which is 0 in a row with red. A pixel is green where those two differ. */
  GvLoop demosaic[GV_N_TYPES][GV_N_TYPES];
} GvPictureLoops;

typedef struct {
  const GvConvertLoops *convert;
  const GvMathLoops *math;
  const GvShuffleLoops *shuffle;
  const GvFusedLoops *fused;
  const GvProductLoops *product;
  const GvMixerLoops *mixer;
  const GvFirLoops *fir;
  const GvFourierLoops *fourier;
  const GvFoldLoops *fold;
  const GvPictureLoops *picture;
} GvLoops;

#define GV_PASTE_(a, b) a##_##b
#define GV_PASTE(a, b) GV_PASTE_ (a, b)

#define GV_DECLARE_LOOPS(tier) \
  extern const GvConvertLoops GV_PASTE (gv_convert_loops, tier); \
  extern const GvMathLoops GV_PASTE (gv_math_loops, tier); \
  extern const GvShuffleLoops GV_PASTE (gv_shuffle_loops, tier); \
  extern const GvFusedLoops GV_PASTE (gv_fused_loops, tier); \
  extern const GvProductLoops GV_PASTE (gv_product_loops, tier); \
  extern const GvMixerLoops GV_PASTE (gv_mixer_loops, tier); \
  extern const GvFirLoops GV_PASTE (gv_fir_loops, tier); \
  extern const GvFourierLoops GV_PASTE (gv_fourier_loops, tier); \
  extern const GvFoldLoops GV_PASTE (gv_fold_loops, tier); \
  extern const GvPictureLoops GV_PASTE (gv_picture_loops, tier)

#define GV_LOOPS(tier) \
  { \
    &GV_PASTE (gv_convert_loops, tier), &GV_PASTE (gv_math_loops, tier), \
        &GV_PASTE (gv_shuffle_loops, tier), &GV_PASTE (gv_fused_loops, tier), \
        &GV_PASTE (gv_product_loops, tier), &GV_PASTE (gv_mixer_loops, tier), \
        &GV_PASTE (gv_fir_loops, tier), &GV_PASTE (gv_fourier_loops, tier), \
        &GV_PASTE (gv_fold_loops, tier), &GV_PASTE (gv_picture_loops, tier) \
  }
