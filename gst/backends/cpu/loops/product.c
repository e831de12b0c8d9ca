/* Matrix times vectors. Only here may a * b + c round once. */
#ifdef __clang__
#pragma clang fp contract(fast)
#else
#pragma GCC optimize("fp-contract=fast")
#endif

#include "backends/cpu/loops/tier.h"

/* A packed matrix is a row of panels. A panel has up to PANEL_WIDTH registers'
 * worth of rows, column by column, and meets up to GROUP vectors at a time, so
 * that the sums fill most of the registers. */
#if GV_VECTOR_BYTES == 16 && GV_REGISTERS == 16
#define PANEL_WIDTH \
  ((size_t) 3) /* without FMA, products need registers too \
                */
#define GROUP 4
#else
#define PANEL_WIDTH ((size_t) GV_REGISTERS / 8)
#define GROUP 6
#endif
#define PANEL_ROWS (PANEL_WIDTH * LANES)
/* The columns and vectors that are worked on while they are in the cache. */
#define BLOCK_COLUMNS 1024
#define BLOCK_FLOATS ((size_t) 64 * 1024)

INLINE void
mix (void *const *at, size_t n, size_t columns)
{
  F32 *out = at[0];
  const F32 *plane[GV_MAX_LANES];
  float weight[GV_MAX_LANES];

  EACH_UNROLLED (c, columns) {
    weight[c] = ((const float *) at[1])[c];
    plane[c] = at[2 + c];
  }
  EACH (i, n) {
    float sum = weight[0] * plane[0][i];

    EACH_UNROLLED (c, columns - 1)
      sum += weight[c + 1] * plane[c + 1][i];
    out[i] = sum;
  }
}

static size_t
round_to_lanes (size_t count)
{
  return (count + LANES - 1) / LANES * LANES;
}

/* With few long rows, most of a panel would be padding. The costs are counted
 * in multiplications of registers; summing one up takes about 16. */
static gboolean
prefers_dots (const GvMatrix *matrix)
{
  const size_t row_cost =
      matrix->columns / LANES + matrix->columns % LANES * 2 + 16;

  return matrix->rows * row_cost < matrix->columns;
}

/* A filter's few rows are read so often that it pays to align them. */
static gsize
packed_count (const GvMatrix *matrix)
{
  if (!prefers_dots (matrix))
    return round_to_lanes (matrix->rows) * matrix->columns;
  return matrix->stride < matrix->columns ? matrix->rows * matrix->columns : 0;
}

static void
pack (const GvMatrix *matrix, gfloat *packed)
{
  if (prefers_dots (matrix)) {
    memcpy (packed, matrix->values, packed_count (matrix) * sizeof *packed);
    return;
  }
  for (size_t first = 0; first < matrix->rows; first += PANEL_ROWS) {
    const size_t rows = MIN (PANEL_ROWS, matrix->rows - first);
    const float *values = matrix->values + first * matrix->columns;

    for (size_t column = 0; column < matrix->columns; column++) {
      for (size_t row = 0; row < round_to_lanes (rows); row++)
        *packed++ = row < rows ? values[row * matrix->columns + column] : 0;
    }
  }
}

/* Some columns of one panel, and the vectors that meet them. */
typedef struct {
  const Floats *panel;
  size_t rows, columns;
  const F32 *in;
  F32 *out;
  const F32 *out_end;
  size_t in_stride, out_stride;
  gboolean adds; /* @out holds the sums of earlier columns */
} Block;

static void __attribute__ ((noinline))
store_part (F32 *out, const LooseFloats *sum, size_t count, gboolean adds)
{
  const F32 *lanes = (const F32 *) sum;

  for (size_t i = 0; i < count; i++)
    out[i] = adds ? out[i] + lanes[i] : lanes[i];
}

INLINE void
add_column (Floats sum[][PANEL_WIDTH], const Block *block, const F32 *in,
    size_t column, size_t width, size_t group)
{
  EACH_UNROLLED (v, group) {
    const float x = in[v * block->in_stride + column];

    EACH_UNROLLED (w, width)
      sum[v][w] += block->panel[column * width + w] * x;
  }
}

INLINE void
multiply_group (const Block *block, size_t first, size_t width, size_t group)
{
  /* Few vectors get several sums each, so that no addition waits for another.
   */
  const size_t ways = group == GROUP ? 1 : 4 / group;
  const F32 *in = block->in + first * block->in_stride;
  Floats sum[GROUP][PANEL_WIDTH];
  size_t column = 0;

  EACH_UNROLLED (v, group * ways) {
    EACH_UNROLLED (w, width)
      sum[v][w] = (Floats){0};
  }
  for (; column + ways <= block->columns; column += ways) {
    EACH_UNROLLED (way, ways)
      add_column (sum + way * group, block, in, column + way, width, group);
  }
  for (; ways > 1 && column < block->columns; column++)
    add_column (sum, block, in, column, width, group);
  EACH_UNROLLED (v, group * (ways - 1)) {
    EACH_UNROLLED (w, width)
      sum[v % group][w] += sum[group + v][w];
  }

  const gboolean adds = block->adds;
  const size_t last_lanes = block->rows - (width - 1) * LANES;
  const size_t out_stride = block->out_stride;
  const F32 *out_end = block->out_end;
  F32 *out = block->out + first * out_stride;

  EACH_UNROLLED (v, group) {
    EACH_UNROLLED (w, width) {
      LooseFloats *to = (LooseFloats *) (out + v * out_stride + w * LANES);
      const Floats result = sum[v][w];

      /* Spare lanes may spill onto results that are yet to be written. */
      if (w + 1 == width && last_lanes < LANES &&
          (adds || out_end - (F32 *) to < (ptrdiff_t) LANES)) {
        const Floats part = result;

        store_part ((F32 *) to, &part, last_lanes, adds);
      } else if (adds) {
        *to += result;
      } else {
        *to = result;
      }
    }
  }
}

INLINE void
multiply_panel (const Block *block, size_t n, size_t width)
{
  size_t done = 0;

  for (; done + GROUP <= n; done += GROUP)
    multiply_group (block, done, width, GROUP);
  for (; done + 2 <= n; done += 2)
    multiply_group (block, done, width, 2);
  if (done < n)
    multiply_group (block, done, width, 1);
}

static void
multiply_block (const Block *block, size_t n)
{
  EACH_UNROLLED (w, PANEL_WIDTH) {
    if (round_to_lanes (block->rows) == (w + 1) * LANES)
      multiply_panel (block, n, w + 1);
  }
}

static void
multiply_packed (const GvMatrix *matrix, F32 *out, const F32 *in, size_t n)
{
  const size_t first = matrix->rows_before;
  const size_t rows = matrix->rows - first - matrix->rows_after;
  const size_t panels = (rows + PANEL_ROWS - 1) / PANEL_ROWS;
  /* Nothing may spill onto rows that are left out. */
  Block block = {.in_stride = matrix->stride,
      .out_stride = matrix->rows,
      .out_end = first > 0 ? out : out + n * matrix->rows};

  for (size_t column = 0; column < matrix->columns; column += BLOCK_COLUMNS) {
    block.columns = MIN (BLOCK_COLUMNS, matrix->columns - column);
    block.adds = column > 0;
    block.in = in + column;
    /* The last panel goes first, since it may spill. */
    for (size_t panel = 0; panel < panels; panel++) {
      const size_t row =
          first + (panel > 0 ? panel - 1 : panels - 1) * PANEL_ROWS;

      block.rows = MIN (PANEL_ROWS, matrix->rows - row);
      block.panel = (const Floats *) (matrix->values + row * matrix->columns +
          column * round_to_lanes (block.rows));
      block.out = out + row;
      multiply_block (&block, n);
    }
  }
}

INLINE float
sum_lanes (const LooseFloats *sum)
{
  typedef float Four __attribute__ ((vector_size (16))) UNALIGNED;
  const Four *parts = (const Four *) sum;
  Four total = parts[0];

  EACH_UNROLLED (part, LANES / 4 - 1)
    total += parts[part + 1];
  return (total[0] + total[2]) + (total[1] + total[3]);
}

/* Their sums, the vectors and one row fill the registers. */
#define DOT_ROWS 4
#define DOT_VECTORS ((size_t) (GV_VECTOR_BYTES > 16 ? GV_REGISTERS / 5 : 2))

INLINE void
dots (const GvMatrix *matrix, F32 *out, const F32 *values, const F32 *in,
    size_t rows, size_t vectors)
{
  const size_t columns = matrix->columns, stride = matrix->stride;
  Floats sum[DOT_VECTORS][DOT_ROWS];
  size_t done = 0;

  EACH_UNROLLED (v, vectors) {
    EACH_UNROLLED (r, rows)
      sum[v][r] = (Floats){0};
  }
  for (; done + LANES <= columns; done += LANES) {
    Floats x[DOT_VECTORS];

    EACH_UNROLLED (v, vectors)
      x[v] = *(const LooseFloats *) (in + v * stride + done);
    EACH_UNROLLED (r, rows) {
      const Floats weights =
          *(const LooseFloats *) (values + r * columns + done);

      EACH_UNROLLED (v, vectors)
        sum[v][r] += weights * x[v];
    }
  }
  EACH_UNROLLED (v, vectors) {
    EACH_UNROLLED (r, rows) {
      const Floats lanes = sum[v][r];
      float total = sum_lanes (&lanes);

      for (size_t column = done; column < columns; column++)
        total += values[r * columns + column] * in[v * stride + column];
      out[v * matrix->rows + r] = total;
    }
  }
}

INLINE void
dot_all_rows (const GvMatrix *matrix, F32 *out, const F32 *in, size_t vectors)
{
  for (size_t row = matrix->rows_before;
       row < matrix->rows - matrix->rows_after; row += DOT_ROWS) {
    EACH_UNROLLED (r, DOT_ROWS) {
      if (MIN (DOT_ROWS, matrix->rows - row) == r + 1)
        dots (matrix, out + row, matrix->values + row * matrix->columns, in,
            r + 1, vectors);
    }
  }
}

static void
multiply_dots (const GvMatrix *matrix, F32 *out, const F32 *in, size_t n)
{
  size_t v = 0;

  for (; v + DOT_VECTORS <= n; v += DOT_VECTORS)
    dot_all_rows (
        matrix, out + v * matrix->rows, in + v * matrix->stride, DOT_VECTORS);
  for (; v < n; v++)
    dot_all_rows (matrix, out + v * matrix->rows, in + v * matrix->stride, 1);
}

static gsize
row_grain (const GvMatrix *matrix)
{
  return prefers_dots (matrix) ? DOT_ROWS : PANEL_ROWS;
}

static void
multiply (const GvMatrix *matrix, void *out, const void *in, gsize n)
{
  if (prefers_dots (matrix)) {
    multiply_dots (matrix, out, in, n);
    return;
  }

  const size_t most =
      BLOCK_FLOATS / MIN (BLOCK_COLUMNS, matrix->columns) / GROUP * GROUP;
  for (size_t done = 0; done < n; done += most) {
    multiply_packed (matrix, (F32 *) out + done * matrix->rows,
        (const F32 *) in + done * matrix->stride, MIN (most, n - done));
  }
}

/* clang-format off */
#define MIX(columns) \
  static void mix_##columns (void *const *at, gsize n) { mix (at, n, columns); }
MIX (1) MIX (2) MIX (3) MIX (4) MIX (5) MIX (6) MIX (7) MIX (8)

const GvProductLoops EXPORTED (gv_product_loops) = {
    .mix = {NULL, mix_1, mix_2, mix_3, mix_4, mix_5, mix_6, mix_7, mix_8},
    .packed_count = packed_count,
    .pack = pack,
    .row_grain = row_grain,
    .multiply = multiply,
};
/* clang-format on */
