"""Each frame, as one long vector, projected onto ten features."""
import numpy as np

from job import Job, sgemv


def run(job: Job) -> None:
    frames, w = job.integers(np.uint8, 30, 28 * 28), job.noise(10, 28 * 28)
    job.write('in.u8', frames)
    np.save('W.npy', w)
    job.launch("""
        filesrc location=in.u8 ! rawvideoparse format=gray8 width=28 height=28
        ! gpuvecop op=flatten,sgemv:@W.npy
        ! queue ! filesink location=features.f32""")
    job.check(np.fromfile('features.f32', np.float32), *sgemv(w, frames))
