/* Not every compiler can unroll the main loop, and some would print that. */
#pragma clang diagnostic ignored "-Wpass-failed"

/* Few vectors or few rows, where memory is the limit. A team of LANES
 * work-items walks along ITEM_ROWS rows and ITEM_VECTORS vectors together, and
 * adds up its sums in local memory. */
KERNEL (GROUP)
NAME (KERNEL_PARAMETERS, GRID_PARAMETERS)
{
  enum {
    SUMS = ITEM_ROWS * ITEM_VECTORS,
    ROW_BLOCKS = DIVIDE_UP (ROWS, ITEM_ROWS),
    /* Two rounds of adding need fewer barriers than a tree. */
    GATHERERS = LANES > 64 ? 16 : LANES > 8 ? 4 : 1,
    /* In long rows that have no aligned quads, neighbours load neighbours. */
    APART = COLUMNS % 4 == 0 ? 1 : COLUMNS > 32 * LANES ? LANES : 1,
  };
  local float shared[SUMS][GROUP];
  const uint id = get_local_id (0);
  const uint lane = id % LANES;
  const uint team = GROUP_NUMBER * (GROUP / LANES) + id / LANES;
  const uint row = team % ROW_BLOCKS * ITEM_ROWS;
  const uint vector = team / ROW_BLOCKS * ITEM_VECTORS;
  const uint start = SPAN_NUMBER * span;
  const uint end = min (start + span, (uint) COLUMNS);
  float sum[SUMS] = {0.0f};

#pragma unroll DEPTH
  for (uint k = start + (APART > 1 ? lane : 4 * lane); k < end;
       k += 4 * LANES) {
    float4 x[ITEM_VECTORS];

    UNROLL for (uint v = 0; v < ITEM_VECTORS; v++)
      x[v] = QUAD (X, INPUT_VECTOR (vector + v), k, APART);
    UNROLL for (uint r = 0; r < ITEM_ROWS; r++) {
      const float4 a = QUAD (A, MATRIX_ROW (row + r), k, APART);

      UNROLL for (uint v = 0; v < ITEM_VECTORS; v++) {
        float *s = &sum[v * ITEM_ROWS + r];

        *s = multiply_add (a.x, x[v].x, *s);
        *s = multiply_add (a.y, x[v].y, *s);
        *s = multiply_add (a.z, x[v].z, *s);
        *s = multiply_add (a.w, x[v].w, *s);
      }
    }
  }

  UNROLL for (uint s = 0; s < SUMS; s++)
    shared[s][id] = sum[s];
  barrier (CLK_LOCAL_MEM_FENCE);

  for (uint task = lane; task < SUMS * GATHERERS; task += LANES) {
    local float *part = &shared[task / GATHERERS][id - lane + task % GATHERERS];
    float total = 0.0f;

    UNROLL for (uint i = 0; i < LANES; i += GATHERERS)
      total += part[i];
    *part = total;
  }
  barrier (CLK_LOCAL_MEM_FENCE);

  for (uint s = lane; s < SUMS; s += LANES) {
    float total = 0.0f;

    UNROLL for (uint i = 0; i < GATHERERS; i++)
      total += shared[s][id - lane + i];
    put_sum (
        PRODUCT_ARGUMENTS, vector + s / ITEM_ROWS, row + s % ITEM_ROWS, total);
  }
}
