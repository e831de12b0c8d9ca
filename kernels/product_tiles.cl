/* Many vectors, where arithmetic is the limit. A work-group computes TILE_ROWS
 * x TILE_VECTORS results, and a work-item ITEM_ROWS x ITEM_VECTORS of them, in
 * quads that lie apart so that neighbours read neighbouring local memory.
 *
 * DEPTH columns at a time pass through local memory, transposed. The next ones
 * are fetched while these are used, into the other half. */
KERNEL (GROUP)
NAME (KERNEL_PARAMETERS, GRID_PARAMETERS)
{
  enum {
    ACROSS = TILE_ROWS / ITEM_ROWS,
    DOWN = TILE_VECTORS / ITEM_VECTORS,
    ROW_TILES = DIVIDE_UP (ROWS, TILE_ROWS),
    QUADS = DEPTH / 4,
    LINES_AT_ONCE = GROUP / QUADS,
    ROW_FETCHES = DIVIDE_UP (TILE_ROWS, LINES_AT_ONCE),
    VECTOR_FETCHES = DIVIDE_UP (TILE_VECTORS, LINES_AT_ONCE),
    /* 32 neighbours form a patch of 8 x 4, which reads the fewest quads. */
    PATCH = ACROSS > 8 ? 8 : ACROSS,
  };
  /* A spare quad spreads the transposing stores over the banks. */
  local float4 a_tile[2][DEPTH][TILE_ROWS / 4 + 1];
  local float4 x_tile[2][DEPTH][TILE_VECTORS / 4 + 1];
  const uint id = get_local_id (0);
  const uint across = id % PATCH + id / (PATCH * DOWN) * PATCH;
  const uint down = id / PATCH % DOWN;
  const uint line = id / QUADS;
  const uint column = id % QUADS * 4;
  const uint row = GROUP_NUMBER % ROW_TILES * TILE_ROWS;
  const uint vector = GROUP_NUMBER / ROW_TILES * TILE_VECTORS;
  const uint start = SPAN_NUMBER * span;
  const uint end = min (start + span, (uint) COLUMNS);
  float4 a_next[ROW_FETCHES], x_next[VECTOR_FETCHES];
  float4 sum[ITEM_VECTORS][ITEM_ROWS / 4];
  uint side = 0;

#define IN_TILE(i, lines) \
  (lines % LINES_AT_ONCE == 0 || line + i * LINES_AT_ONCE < lines)
#define FETCH(next, count, lines, kind, address, first, k) \
  UNROLL for (uint i = 0; i < count; i++) \
    next[i] = IN_TILE (i, lines) && (COLUMNS % DEPTH == 0 || k < COLUMNS) \
        ? QUAD (kind, address (first + line + i * LINES_AT_ONCE), k, 1) \
        : (float4) 0.0f
#define FETCH_BOTH(k) \
  FETCH (a_next, ROW_FETCHES, TILE_ROWS, A, MATRIX_ROW, row, (k)); \
  FETCH (x_next, VECTOR_FETCHES, TILE_VECTORS, X, INPUT_VECTOR, vector, (k))
#define TRANSPOSE(next, count, lines, tile) \
  UNROLL for (uint i = 0; i < count; i++) { \
    local float *to = (local float *) tile[side][column] + line; \
    if (IN_TILE (i, lines)) { \
      to[i * LINES_AT_ONCE] = next[i].x; \
      to[i * LINES_AT_ONCE + (lines + 4)] = next[i].y; \
      to[i * LINES_AT_ONCE + (lines + 4) * 2] = next[i].z; \
      to[i * LINES_AT_ONCE + (lines + 4) * 3] = next[i].w; \
    } \
  }

  UNROLL for (uint v = 0; v < ITEM_VECTORS; v++) {
    UNROLL for (uint r = 0; r < ITEM_ROWS / 4; r++)
      sum[v][r] = 0.0f;
  }
  FETCH_BOTH (start + column);

#pragma unroll 1
  for (uint k = start; k < end; k += DEPTH, side ^= 1) {
    TRANSPOSE (a_next, ROW_FETCHES, TILE_ROWS, a_tile)
    TRANSPOSE (x_next, VECTOR_FETCHES, TILE_VECTORS, x_tile)
    barrier (CLK_LOCAL_MEM_FENCE);
    if (k + DEPTH < end) {
      FETCH_BOTH (k + DEPTH + column);
    }

#pragma unroll UNROLLED_DEPTH
    for (uint d = 0; d < DEPTH; d++) {
      float4 a[ITEM_ROWS / 4];

      UNROLL for (uint r = 0; r < ITEM_ROWS / 4; r++)
        a[r] = a_tile[side][d][r * ACROSS + across];
      UNROLL for (uint v = 0; v < ITEM_VECTORS; v += 4) {
        const float4 x = x_tile[side][d][v / 4 * DOWN + down];

        UNROLL for (uint r = 0; r < ITEM_ROWS / 4; r++) {
          sum[v][r] = fma (a[r], (float4) x.x, sum[v][r]);
          sum[v + 1][r] = fma (a[r], (float4) x.y, sum[v + 1][r]);
          sum[v + 2][r] = fma (a[r], (float4) x.z, sum[v + 2][r]);
          sum[v + 3][r] = fma (a[r], (float4) x.w, sum[v + 3][r]);
        }
      }
    }
  }

  UNROLL for (uint v = 0; v < ITEM_VECTORS; v++) {
    UNROLL for (uint r = 0; r < ITEM_ROWS / 4; r++)
      put_quad (PRODUCT_ARGUMENTS, vector + (v / 4 * DOWN + down) * 4 + v % 4,
          row + (r * ACROSS + across) * 4, sum[v][r]);
  }
}
