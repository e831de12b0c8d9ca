"""A colour matrix on BGRA video. It is written for R, G, B in any format."""
import numpy as np

from job import Job, sgemv, write_text


def run(job: Job) -> None:
    bgra = job.integers(np.uint8, 3, 241, 321, 4)
    job.write('in.bgra', bgra)
    write_text('ccm.csv', '1.6,-0.4,-0.2\n-0.3,1.5,-0.2\n0.1,-0.6,1.5\n')
    job.launch("""
        filesrc location=in.bgra
        ! rawvideoparse format=bgra width=321 height=241
        ! gpuvecop op=sgemv:@ccm.csv
        ! queue ! filesink location=out.bgra""")

    out = np.fromfile('out.bgra', np.uint8).reshape(-1, 4)
    matrix = np.loadtxt('ccm.csv', np.float32, delimiter=',')
    rgb, tolerance = sgemv(matrix, bgra[..., 2::-1])
    job.check(out[:, 2::-1], np.clip(rgb, 0, 255), tolerance + 0.5)
    job.check(out[:, 3], bgra[..., 3])
