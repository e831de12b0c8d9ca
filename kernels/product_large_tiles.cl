/* As product_tiles, for a GPU with registers to spare and enough work. Each
 * work-item has 8 x 8 sums, and reads its next factors while it multiplies.
 *
 * Small changes here move NVIDIA's register allocation, and the speed by a
 * tenth. A group of 256 must stay within 128 registers, and one of 128 within
 * 168, or fewer of them run together. */
KERNEL (GROUP)
NAME (KERNEL_PARAMETERS, GRID_PARAMETERS)
{
  enum {
    ACROSS = TILE_ROWS / 8,
    DOWN = TILE_VECTORS / 8,
    ROW_TILES = DIVIDE_UP (ROWS, TILE_ROWS),
    /* A fetch has so many columns, and the group's fetches so many lines. */
    WIDTH = COLUMNS % 4 == 0 ? 4 : 1,
    LINES = GROUP / (DEPTH / WIDTH),
    ROW_FETCHES = TILE_ROWS / LINES,
    FETCHES = ROW_FETCHES + TILE_VECTORS / LINES,
    /* A column of both tiles, and a quad that spreads stores over the banks. */
    PITCH = TILE_ROWS + TILE_VECTORS + 4,
  };
  local float4 halves[2 * DEPTH * PITCH / 4];
  const uint id = get_local_id (0);
  /* Four neighbours form a square, so that each read serves two of them. */
  const uint across = id / 2 % 8 + id / (8 * DOWN) * 8;
  const uint down = id % 2 + id / 8 % DOWN / 2 * 2;
  const uint line = id / (DEPTH / WIDTH);
  const uint column = id % (DEPTH / WIDTH) * WIDTH;
  const uint row = GROUP_NUMBER % ROW_TILES * TILE_ROWS;
  const uint vector = GROUP_NUMBER / ROW_TILES * TILE_VECTORS;
  const uint start = SPAN_NUMBER * span;
  const uint end = min (start + span, (uint) COLUMNS);
  local float *to = (local float *) halves + column * PITCH + line;
  local float *a_from = (local float *) halves + across * 4;
  local float *x_from = (local float *) halves + TILE_ROWS + down * 4;
  int turn = sizeof halves / 2;
  float4 next[FETCHES], a[2][2], x[2][2];
  float sum[8][8];

#define PART(quad, i) \
  ((i) % 4 == 0 ? quad.x : (i) % 4 == 1 ? quad.y : (i) % 4 == 2 ? quad.z : quad.w)
#define FETCH_ONE(kind, from) \
  (WIDTH == 4 ? kind##4 (from) : (float4) kind##1 (from))
#define FETCH_COLUMNS(k) \
  UNROLL for (uint i = 0; i < FETCHES; i++) \
    next[i] = COLUMNS % DEPTH != 0 && k + column >= COLUMNS ? (float4) 0.0f \
        : i < ROW_FETCHES \
        ? FETCH_ONE (A, MATRIX_ROW (row + line + i * LINES) + (column + k)) \
        : FETCH_ONE (X, INPUT_VECTOR (vector + line + (i - ROW_FETCHES) * LINES) + \
              (column + k))
#define SHARE_COLUMNS() \
  UNROLL for (uint i = 0; i < FETCHES * WIDTH; i++) \
    to[i / WIDTH * LINES + i % WIDTH * PITCH] = PART (next[i / WIDTH], i % WIDTH); \
  barrier (CLK_LOCAL_MEM_FENCE)
#define TURN(p) p = (local float *) ((local uchar *) p + turn)
#define READ_FACTORS(d) \
  UNROLL for (uint i = 0; i < 2; i++) \
    a[(d) % 2][i] = *(local float4 *) (a_from + (d) * PITCH + i * 4 * ACROSS); \
  UNROLL for (uint i = 0; i < 2; i++) \
    x[(d) % 2][i] = *(local float4 *) (x_from + (d) * PITCH + i * 4 * DOWN)

  UNROLL for (uint v = 0; v < 8; v++) {
    UNROLL for (uint r = 0; r < 8; r++)
      sum[v][r] = 0.0f;
  }
  FETCH_COLUMNS (start);
  SHARE_COLUMNS ();
  READ_FACTORS (0);

#pragma unroll 1
  for (uint k = start; k < end; k += DEPTH) {
    /* At the end, fetching the same again is cheaper than a branch. */
    const uint ahead = k + DEPTH < end ? k + DEPTH : k;

    FETCH_COLUMNS (ahead);
    UNROLL for (uint d = 0; d < DEPTH; d++) {
      if (d == DEPTH - 1) {
        TURN (to), TURN (a_from), TURN (x_from), turn = -turn;
        SHARE_COLUMNS ();
      }
      READ_FACTORS ((d + 1) % DEPTH);
      /* To and fro, so that each step keeps one factor of the last. */
      UNROLL for (uint r = 0; r < 8; r++) {
        UNROLL for (uint i = 0; i < 8; i++) {
          const uint v = r % 2 ? 7 - i : i;

          sum[v][r] = fma (
              PART (a[d % 2][r / 4], r), PART (x[d % 2][v / 4], v), sum[v][r]);
        }
      }
    }
  }

  UNROLL for (uint v = 0; v < 8; v++) {
    UNROLL for (uint r = 0; r < 8; r += 4)
      put_quad (PRODUCT_ARGUMENTS, vector + (v / 4 * DOWN + down) * 4 + v % 4,
          row + r * ACROSS + across * 4,
          (float4) (sum[v][r], sum[v][r + 1], sum[v][r + 2], sum[v][r + 3]));
  }
}
