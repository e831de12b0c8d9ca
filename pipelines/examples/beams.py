"""Four beams from a 24-bit recording of 16 microphones, with no converter."""
import wave

import numpy as np

from job import Array, Job, read_wav, sgemv

LINE = """
    filesrc location=array.wav ! wavparse
    ! gpuvecop op=sgemv:@beams.csv
    ! queue ! wavenc ! filesink location=beams.wav"""


def form_beams(job: Job, weights: Array) -> Array:
    np.savetxt('beams.csv', weights, delimiter=',')
    job.launch(LINE)
    return read_wav('beams.wav', np.int32)


def run(job: Job) -> None:
    samples = job.integers(np.int32, 48000 * 2, 16) & ~0xff
    upper_bytes = samples.view(np.uint8).reshape(-1, 4)[:, 1:]
    with wave.open('array.wav', 'wb') as file:
        file.setparams((16, 3, 48000, 0, 'NONE', ''))
        file.writeframes(upper_bytes.tobytes())
    job.bytes_in += upper_bytes.size

    weights = job.random.uniform(-1 / 16, 1 / 16, (4, 16)).astype(np.float32)
    exact, bound = sgemv(weights, samples)
    job.check(form_beams(job, weights), exact, bound + 0.5)

    # f32 has room for 24 bits, so a microphone that is picked keeps them all.
    picked = [15, 0, 7, 8]
    job.check(form_beams(job, np.eye(16)[picked]), samples[:, picked])
