"""An AM station's envelope, from a radio's file of I/Q pairs in i16."""
import numpy as np

from job import Job
from sound import fir, low_pass

TAPS = 101


def run(job: Job) -> None:
    time = np.arange(100000)
    station = (6000 + 3000 * np.sin(time / 200)) * np.exp(0.01j * time)
    signal = station + 9000 * np.exp(1.5j * time)
    pairs = np.rint(np.stack([signal.real, signal.imag], 1)).astype(np.int16)
    job.write('radio.i16', pairs)
    taps = low_pass(TAPS, 0.05)
    np.savetxt('lowpass.csv', taps)
    job.launch("""
        filesrc location=radio.i16 blocksize=65536
        ! gpuvecop length=2 op=fir:@lowpass.csv,norm
        ! queue ! filesink location=envelope.f32""")

    (i, i_size), (q, q_size) = (fir(taps, part) for part in pairs.T)
    job.check(np.fromfile('envelope.f32', np.float32), np.hypot(i, q),
              (TAPS + 8) * 2.0**-23 * np.hypot(i_size, q_size))
