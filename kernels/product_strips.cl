/* Many vectors on an Intel GPU, whose local memory is too slow to feed tiles.
 * A work-group is one thread of an EU. It computes a strip of TILE_ROWS rows
 * for 16 vectors, 8 columns at a time, and each work-item two of those rows.
 *
 * All work-items read the same inputs, which the compiler therefore loads as
 * blocks and holds once. STRIPS has the matrix strip by strip, each transposed,
 * so that neighbours read neighbouring weights. */
KERNEL (GROUP)
NAME (KERNEL_PARAMETERS, GRID_PARAMETERS)
{
  /* So many groups in a row share a strip, and the next ones their inputs, so
   * that those that run together find both in the cache. */
  enum { BAND = 16, N_STRIPS = DIVIDE_UP (ROWS, TILE_ROWS) };
  const uint band = GROUP_NUMBER / (BAND * N_STRIPS) * BAND;
  const uint within = GROUP_NUMBER % (BAND * N_STRIPS);
  const uint width = min (DIVIDE_UP (vectors, 16) - band, (uint) BAND);
  const uint strip = within / width;
  const uint vector = (band + within - strip * width) * 16;
  const uint id = get_local_id (0);
  const uint row = strip * TILE_ROWS + 2 * id;
  const uint end = min ((SPAN_NUMBER + 1) * span, (uint) COLUMNS);
  uint k = SPAN_NUMBER * span;
  float2 sum[16];

#define WEIGHTS(k) \
  ((global const float2 *) STRIPS)[(strip * COLUMNS + (k)) * GROUP + id]
#define ADD_COLUMN(first, d) \
  UNROLL for (uint v = 0; v < 4; v++) \
    sum[first + v] = fma (a[d], (float2) x[v].s##d, sum[first + v])
/* Four loads are under way together. The compiler would not unroll a loop over
 * this, and would then keep the sums in memory. */
#define ADD_FOUR_VECTORS(first) \
  UNROLL for (uint v = 0; v < 4; v++) \
    x[v] = X8 (INPUT_VECTOR (vector + first + v) + k); \
  ADD_COLUMN (first, 0); ADD_COLUMN (first, 1); ADD_COLUMN (first, 2); \
  ADD_COLUMN (first, 3); ADD_COLUMN (first, 4); ADD_COLUMN (first, 5); \
  ADD_COLUMN (first, 6); ADD_COLUMN (first, 7)

  UNROLL for (uint v = 0; v < 16; v++)
    sum[v] = 0.0f;
#pragma unroll 1
  for (; k + 8 <= end; k += 8) {
    float2 a[8];
    float8 x[4];

    UNROLL for (uint d = 0; d < 8; d++)
      a[d] = WEIGHTS (k + d);
    ADD_FOUR_VECTORS (0);
    ADD_FOUR_VECTORS (4);
    ADD_FOUR_VECTORS (8);
    ADD_FOUR_VECTORS (12);
  }
#pragma unroll 1
  for (; COLUMNS % 8 != 0 && k < end; k++) {
    const float2 a = WEIGHTS (k);

    UNROLL for (uint v = 0; v < 16; v++)
      sum[v] = fma (a, (float2) X1 (INPUT_VECTOR (vector + v) + k), sum[v]);
  }

  if (row >= ROWS)
    return;
  UNROLL for (uint v = 0; v < 16; v++)
    put_pair (PRODUCT_ARGUMENTS, vector + v, row, sum[v]);
}
