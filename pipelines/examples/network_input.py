"""RGB frames to the normalised planar tensors that image networks take."""
import numpy as np

from job import Job


def run(job: Job) -> None:
    frames = job.integers(np.uint8, 4, 224, 224, 3)
    job.write('in.rgb', frames)
    job.launch("""
        filesrc location=in.rgb
        ! rawvideoparse format=rgb width=224 height=224
        ! gpuvecop
          op=cast:f32,mul:1/255,sub:.485:.456:.406,div:.229:.224:.225,planar
        ! queue ! filesink location=tensors.f32""")

    mean = np.array([.485, .456, .406], np.float32)
    deviation = np.array([.229, .224, .225], np.float32)
    pixels = (frames.astype(np.float32) * np.float32(1 / 255) - mean)
    expected = (pixels / deviation).transpose(0, 3, 1, 2)
    # OpenCL lets a device be 2.5 units in the last place off in a division.
    job.check(np.fromfile('tensors.f32', np.float32), expected,
              3 * np.spacing(np.abs(expected)))
