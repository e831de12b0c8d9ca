"""2 A x + 0.5 y, where x and y are both streams."""
import numpy as np

from job import Job, sgemv


def run(job: Job) -> None:
    x, a, y = job.noise(500, 37), job.noise(11, 37), job.noise(500, 11)
    job.write('x.f32', x)
    job.write('y.f32', y)
    np.save('A.npy', a)
    job.launch("""
        gpuvecmix name=m op=sgemv:@A.npy:alpha=2:beta=0.5:y=sink_1
        ! queue ! filesink location=out.f32
        filesrc location=x.f32 ! m.sink_0
        filesrc location=y.f32 ! m.sink_1""")
    job.check(np.fromfile('out.f32', np.float32), *sgemv(a, x, 2, 0.5 * y))
