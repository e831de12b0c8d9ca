"""Three inputs from one tee, by way of gpuvecop elements on one device."""
import numpy as np

from job import Job


def run(job: Job) -> None:
    x = job.noise(100_000)
    job.write('x.f32', x)
    job.launch("""
        gpuvecmix name=m op=mul:sink_1,add:sink_2
        ! queue ! filesink location=out.f32
        filesrc location=x.f32 blocksize=65536 ! tee name=t
        t. ! queue ! gpuvecop type=f32 op=inc ! m.sink_0
        t. ! queue ! gpuvecop type=f32 op=mul:3 ! m.sink_1
        t. ! queue ! gpuvecop type=f32 op=abs ! m.sink_2""")
    job.check(np.fromfile('out.f32', np.float32), (x + 1) * (x * 3) + abs(x))
