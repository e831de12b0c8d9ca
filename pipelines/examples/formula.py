"""A vegetation index from two bands of a picture, cut to its lower half."""
import numpy as np

from job import Job


def run(job: Job) -> None:
    frames = job.integers(np.uint8, 4, 240, 320, 3)

    job.write('frames.u8', frames)
    job.launch("""
        filesrc location=frames.u8
        ! rawvideoparse format=rgb width=320 height=240
        ! gpuvecop
          op='slice:120::axis=-3,expr:(x[0]-x[2])/max(x[0]+x[2],1),cast:f32'
        ! queue ! filesink location=index.f32""")

    infrared, _, red = np.moveaxis(frames[:, 120:].astype(np.float32), -1, 0)
    job.check(np.fromfile('index.f32', np.float32),
              (infrared - red) / np.maximum(infrared + red, 1))
