"""A stereo WAV file to mono, with the matrix property."""
import numpy as np

from job import Job, read_wav


def run(job: Job) -> None:
    stereo = job.integers(np.int16, 48000 * 20, 2)
    job.write_wav('in.wav', stereo)
    job.launch("""
        filesrc location=in.wav ! wavparse
        ! gpuvecop op=sgemv matrix="<<0.5,0.5>>"
        ! queue ! wavenc ! filesink location=mono.wav""")
    job.check(read_wav('mono.wav'), np.rint(stereo.mean(axis=1)))
