"""Beams from a row of microphones: delay-and-sum, and filter-and-sum."""
import numpy as np

from job import Job, read_wav
from sound import fir, low_pass

MICROPHONES, SAMPLES, TAPS = 8, 24000, 63
# For each beam: how many samples later its sound meets the next microphone.
LAGS = (-2, -0.5, 1.25, 3)


def run(job: Job) -> None:
    voice = np.rint(3000 * job.noise(SAMPLES)).astype(np.int16)
    heard = np.stack([np.pad(voice, (3 * index, 0))[:SAMPLES]
                      for index in range(MICROPHONES)], 1)
    job.write_wav('array.wav', heard)

    # Each microphone waits for the last, so the voice comes back whole.
    job.launch("""
        filesrc location=array.wav ! wavparse
        ! gpuvecop op=delay:21:18:15:12:9:6:3:0,mean
        ! queue ! wavenc ! filesink location=beam.wav""")
    job.check(read_wav('beam.wav'), heard[:, -1])

    # Filters delay by fractions of a sample too. The shape is (OUT, IN, T).
    places = np.arange(MICROPHONES) - (MICROPHONES - 1) / 2
    filters = np.array([[low_pass(TAPS, 0.4, -lag * place) / MICROPHONES
                         for place in places] for lag in LAGS])
    np.save('filters.npy', filters)
    job.launch("""
        filesrc location=array.wav ! wavparse
        ! gpuvecop op=fir:@filters.npy
        ! queue ! wavenc ! filesink location=beams.wav""")
    beams, sizes = np.array([list(map(fir, beam, heard.T))
                             for beam in filters]).sum(1).transpose(1, 2, 0)
    job.check(read_wav('beams.wav'), beams,
              0.5 + (MICROPHONES * TAPS + 4) * 2.0**-23 * sizes)
