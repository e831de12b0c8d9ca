"""c = a + b by the textbook OpenCL kernel, which has no bounds check."""
import numpy as np

from job import Job, write_text

KERNEL = """
kernel void add (global const float *a, global const float *b, global float *c)
{
  const size_t i = get_global_id (0);

  c[i] = a[i] + b[i];
}
"""


def run(job: Job) -> None:
    a, b = job.noise(2, 10_007)
    job.write('a.f32', a)
    job.write('b.f32', b)
    write_text('add.cl', KERNEL)
    job.launch("""
        gpuvecmix name=m type=f32 op=kernel:@add.cl:add:sink_1
        ! queue ! filesink location=c.f32
        filesrc location=a.f32 blocksize=65536 ! m.sink_0
        filesrc location=b.f32 blocksize=65536 ! m.sink_1""")
    job.check(np.fromfile('c.f32', np.float32), a + b)
