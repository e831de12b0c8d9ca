"""d = b + 100 + 1 on a file of int32 values."""
import numpy as np

from job import Job, saturate


def run(job: Job) -> None:
    b = job.integers(np.int32, 8_000_003)
    job.write('b.i32', b)
    job.launch("""
        filesrc location=b.i32 blocksize=1048576
        ! gpuvecop op=addinc operand=100
        ! queue ! filesink location=d.i32""")
    job.check(np.fromfile('d.i32', np.int32), saturate(b + 101.0, np.int32))
