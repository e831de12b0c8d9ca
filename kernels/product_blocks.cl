/* For CPU devices, where a work-group is a thread's task and local memory is
 * only a copy. One work-item computes TILE_ROWS x TILE_VECTORS results, as
 * blocks of ITEM_ROWS x ITEM_VECTORS dot products in vector registers. */
KERNEL (1)
NAME (KERNEL_PARAMETERS, GRID_PARAMETERS)
{
#pragma OPENCL FP_CONTRACT ON
  enum {
    SUMS = ITEM_ROWS * ITEM_VECTORS,
    ROW_TILES = DIVIDE_UP (ROWS, TILE_ROWS),
  };
  const uint first_row = GROUP_NUMBER % ROW_TILES * TILE_ROWS;
  const uint first_vector = GROUP_NUMBER / ROW_TILES * TILE_VECTORS;
  const uint end_row = min (first_row + TILE_ROWS, (uint) ROWS);
  const uint end_vector = min (first_vector + TILE_VECTORS, vectors);
  const uint start = SPAN_NUMBER * span;
  const uint end = min (start + span, (uint) COLUMNS);

  for (uint row = first_row; row < end_row; row += ITEM_ROWS) {
    for (uint vector = first_vector; vector < end_vector;
         vector += ITEM_VECTORS) {
      float8 sum[SUMS];
      float total[SUMS];
      uint k = start;

      UNROLL for (uint s = 0; s < SUMS; s++)
        sum[s] = 0.0f;
#pragma unroll 1
      for (; k + 8 <= end; k += 8) {
        UNROLL for (uint s = 0; s < SUMS; s++)
          sum[s] += vload8 (0, MATRIX_ROW (row + s % ITEM_ROWS) + k) *
              X8 (INPUT_VECTOR (vector + s / ITEM_ROWS) + k);
      }
      UNROLL for (uint s = 0; s < SUMS; s++) {
        const float4 quad = sum[s].lo + sum[s].hi;

        total[s] = (quad.x + quad.z) + (quad.y + quad.w);
      }
#pragma unroll 1
      for (uint s = 0; s < SUMS; s++) {
        const uint r = row + s % ITEM_ROWS, v = vector + s / ITEM_ROWS;
        float all = total[s];

#pragma unroll 1
        for (uint rest = k; COLUMNS % 8 != 0 && rest < end; rest++)
          all += MATRIX_ROW (r)[rest] * X1 (INPUT_VECTOR (v) + rest);
        put_sum (PRODUCT_ARGUMENTS, v, r, all);
      }
    }
  }
}
