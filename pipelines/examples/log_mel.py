"""A speech model's input from a WAV file: 80 log-mel bands, and 13 MFCCs."""
import numpy as np

from job import Job
from sound import mel_bands

RATE = 16000
LOG_MEL = ('unit,frame:400:hop=160:window=hann,rfft:out=power,'
           'sgemv:@mel.npy,max:1e-10,log10')


def run(job: Job) -> None:
    time = np.arange(2 * RATE) / RATE
    sweep = np.sin(2 * np.pi * 1500 * time ** 2)
    samples = np.rint(8000 * sweep + 2000 * job.noise(len(time)))
    samples[:RATE // 10] = 0
    job.write_wav('speech.wav', samples.astype(np.int16)[:, None], RATE)

    bands = mel_bands(80, 400, RATE)
    # The orthonormal DCT-II.
    dct = np.cos(np.pi / 80 * np.outer(range(13), np.arange(80) + 0.5))
    dct /= np.linalg.norm(dct, axis=1, keepdims=True)
    np.save('mel.npy', bands)
    np.save('dct.npy', dct)
    for op, name in (LOG_MEL, 'mel'), (f'{LOG_MEL},sgemv:@dct.npy', 'mfcc'):
        job.launch(f"""
            filesrc location=speech.wav ! wavparse ! gpuvecop op={op}
            ! queue ! filesink location={name}.f32""")

    frames = np.lib.stride_tricks.sliding_window_view(samples / 32768, 400)
    powers = abs(np.fft.rfft(frames[::160] * np.hanning(401)[:-1])) ** 2
    log_mel = np.log10(np.maximum(powers @ bands.T, 1e-10))
    job.check(np.fromfile('mel.f32', np.float32), log_mel, 2e-4)
    job.check(np.fromfile('mfcc.f32', np.float32), log_mel @ dct.T, 2e-4)
