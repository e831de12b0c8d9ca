"""d = a + b + 1 on two int32 files that are read in different block sizes."""
import numpy as np

from job import Job, saturate


def run(job: Job) -> None:
    a, b = job.integers(np.int32, 2, 100_003)
    job.write('a.i32', a)
    job.write('b.i32', b)
    job.launch("""
        gpuvecmix name=m op=addinc ! queue ! filesink location=d.i32
        filesrc location=a.i32 blocksize=65536 ! m.sink_0
        filesrc location=b.i32 blocksize=10001 ! m.sink_1""")
    job.check(np.fromfile('d.i32', np.int32), saturate(1.0 + a + b, np.int32))
