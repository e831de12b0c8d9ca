/* What the kernels for a matrix of ROWS x COLUMNS share.
 *
 * The second dimension of a grid splits the columns into spans. If @to_sums is
 * set, each span's sums go to @sums, and product_finish adds them up. */

#define GRID_PARAMETERS \
  global float *sums, uint vectors, uint span, uint to_sums, uint first_group, \
      uint first_span
#define PRODUCT_ARGUMENTS \
  ARGUMENTS, sums, vectors, span, to_sums, first_group, first_span

/* A launch may be a part of the grid. */
#define GROUP_NUMBER (first_group + (uint) get_group_id (0))
#define SPAN_NUMBER (first_span + (uint) get_group_id (1))

#define JOIN_TOKENS(a, b) a##b
#define JOIN(a, b) JOIN_TOKENS (a, b)
#define DIVIDE_UP(a, b) (((a) + (b) - 1) / (b))

/* Blocks that hang over an edge read the last line again, and store nothing. */
#define MATRIX_ROW(row) \
  ((global const float *) MATRIX + (size_t) min (row, ROWS - 1u) * COLUMNS)
#define INPUT_VECTOR(vector) \
  ((global const INPUT_TYPE *) (INPUT) + START + \
      min (vector, vectors - 1) * STRIDE)

/* So many elements of the input X or the matrix A, as floats. */
#if INPUT_IS_HALF
#define X1(p) vload_half (0, p)
#define X4(p) vloada_half4 (0, p)
#define X8(p) vload_half8 (0, p)
#else
#define X1(p) ((float) *(p))
#if INPUT_SLIDES
#define X4(p) vload4 (0, p)
#else
#define X4(p) convert_float4 (*(global const JOIN (INPUT_TYPE, 4) *) (p))
#endif
#define X8(p) convert_float8 (vload8 (0, p))
#endif
#define A1(p) (*(p))
#define A4(p) (*(global const float4 *) (p))

/* Four columns of a line from @k on, @apart from each other; that is 1 if they
 * can be one load. @k is inside the line. The others may not be, and are 0. */
#if COLUMNS % 4 == 0
#define QUAD(kind, line, k, apart) kind##4 (line + k)
#else
#define QUAD(kind, line, k, apart) \
  (float4) (kind##1 (line + k), \
      k + apart < COLUMNS ? kind##1 (line + k + apart) : 0.0f, \
      k + 2 * apart < COLUMNS ? kind##1 (line + k + 2 * apart) : 0.0f, \
      k + 3 * apart < COLUMNS ? kind##1 (line + k + 3 * apart) : 0.0f)
#endif

#define SPAN_SUM(element) (sums + (SPAN_NUMBER * vectors * ROWS + element))

INLINE void
store_result (PARAMETERS, uint element, float sum)
{
  STORE (OUTPUT, element, finish (ARGUMENTS, element, sum));
}

INLINE void
put_sum (PARAMETERS, GRID_PARAMETERS, uint vector, uint row, float sum)
{
  const uint element = vector * ROWS + row;

  if (vector >= vectors || row >= ROWS)
    return;
  if (!FUSED || to_sums)
    *SPAN_SUM (element) = sum;
  else
    store_result (ARGUMENTS, element, sum);
}

/* Rows @row to @row + @n - 1, where @row is a multiple of @n. */
#define DEFINE_PUT(name, n, each) \
  INLINE void name ( \
      PARAMETERS, GRID_PARAMETERS, uint vector, uint row, float##n sum) \
  { \
    typedef JOIN (RESULT_TYPE, n) Results; \
    const uint element = vector * ROWS + row; \
\
    if (ROWS % n != 0 || OUTPUT_IS_HALF) \
      (each (PUT_ONE)); \
    else if (vector >= vectors || row >= ROWS) \
      return; \
    else if (!FUSED || to_sums) \
      *(global float##n *) SPAN_SUM (element) = sum; \
    else \
      ((global Results *) OUTPUT)[element / n] = (Results) (each (FINISH_ONE)); \
  }
#define PUT_ONE(i) put_sum (PRODUCT_ARGUMENTS, vector, row + i, sum.s##i)
#define FINISH_ONE(i) finish (ARGUMENTS, element + i, sum.s##i)
#define TWO(f) f (0), f (1)
#define FOUR(f) TWO (f), f (2), f (3)

DEFINE_PUT (put_pair, 2, TWO)
DEFINE_PUT (put_quad, 4, FOUR)
