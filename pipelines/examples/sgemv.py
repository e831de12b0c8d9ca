"""Add, increment, then 2 A x + 0.5 y for every vector of a file."""
import numpy as np

from job import Job, sgemv


def run(job: Job) -> None:
    x, a, y = job.noise(20_000, 200), job.noise(50, 200), job.noise(50)
    job.write('x.f32', x)
    np.save('A.npy', a)
    np.save('y.npy', y)
    job.launch("""
        filesrc location=x.f32 blocksize=1048576
        ! gpuvecop type=f32
            op=add:1,inc,sgemv:@A.npy:alpha=2:beta=0.5:y=@y.npy
        ! queue ! filesink location=y.f32""")
    job.check(np.fromfile('y.f32', np.float32),
              *sgemv(a, x + 1 + 1, 2, 0.5 * y))
