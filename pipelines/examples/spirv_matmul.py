"""A tiled matrix product in SPIR-V, on a 2-D range with local memory."""
import numpy as np

from job import Job, compile_spirv, sgemv

ROWS, DEPTH, COLUMNS, TILE = 48, 96, 32, 8

KERNEL = """
kernel void matmul (global const float *a, global const float *b,
    global float *c)
{
  local float of_a[TILE][TILE], of_b[TILE][TILE];
  const size_t column = get_global_id (0), row = get_global_id (1);
  const size_t x = get_local_id (0), y = get_local_id (1);
  const size_t columns = get_global_size (0);
  float sum = 0.0f;

  for (size_t first = 0; first < DEPTH; first += TILE) {
    of_a[y][x] = a[row * DEPTH + first + x];
    of_b[y][x] = b[(first + y) * columns + column];
    barrier (CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; k++)
      sum += of_a[y][k] * of_b[k][x];
    barrier (CLK_LOCAL_MEM_FENCE);
  }
  c[row * columns + column] = sum;
}
"""


def run(job: Job) -> None:
    a, b = job.noise(5, ROWS, DEPTH), job.noise(DEPTH, COLUMNS)
    np.save('a.npy', a)
    np.save('b.npy', b)
    job.bytes_in += a.nbytes
    compile_spirv('matmul', KERNEL, f'-DDEPTH={DEPTH} -DTILE={TILE}')
    keys = f'length={COLUMNS}:grid={COLUMNS}x{ROWS}:local={TILE}x{TILE}'
    job.launch(f"""
        filesrc location=a.npy ! npyparse
        ! gpuvecop op=kernel:@matmul.spv:matmul:@b.npy:{keys}
        ! npyenc ! filesink location=c.npy""")
    job.check(np.load('c.npy'), *sgemv(b.T, a))
