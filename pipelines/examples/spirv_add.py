"""c = a + b, a barrier, and c + 1: two kernels from one SPIR-V file."""
import numpy as np

from job import Job, compile_spirv

KERNELS = """
kernel void add (global const int *a, global const int *b, global int *c)
{
  const size_t i = get_global_id (0);

  c[i] = a[i] + b[i];
}

kernel void increment (global const int *in, global int *out)
{
  const size_t i = get_global_id (0);

  out[i] = in[i] + 1;
}
"""


def run(job: Job) -> None:
    compile_spirv('vectors', KERNELS)
    for count in 1, 1000, 1_000_000:
        a, b = job.integers(np.int32, 2, count) // 4
        job.write('a.i32', a)
        job.write('b.i32', b)
        job.launch(f"""
            gpuvecmix name=m type=i32
              op=kernel:@vectors.spv:add:sink_1,kernel:@vectors.spv:increment
            ! queue ! filesink location=c.i32
            filesrc location=a.i32 blocksize={a.nbytes} ! m.sink_0
            filesrc location=b.i32 blocksize={b.nbytes} ! m.sink_1""")
        job.check(np.fromfile('c.i32', np.int32), a + b + 1)
