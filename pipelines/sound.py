"""Filters and spectra by NumPy, for the examples on signals."""
import numpy as np

from job import Array


def low_pass(taps: int, cutoff: float, delay: float = 0) -> Array:
    """A windowed sinc. `cutoff` is in cycles a sample, and `delay` in samples
    from the middle."""
    time = np.arange(taps) - (taps - 1) / 2 - delay
    return np.asarray(2 * cutoff * np.sinc(2 * cutoff * time)
                      * np.hamming(taps), np.float32)


def fir(taps: Array, x: Array) -> tuple[Array, Array]:
    """One channel through one filter in f64, and its terms' magnitudes."""
    x = x.astype(float)
    return (np.convolve(x, taps)[:len(x)],
            np.convolve(abs(x), abs(taps))[:len(x)])


def mel_bands(count: int, frame: int, rate: int) -> Array:
    """Triangles of equal area on Slaney's scale, a row for each band."""
    per_neper = 27 / np.log(6.4)
    mels = np.linspace(0, 15 + per_neper * np.log(rate / 2000), count + 2)
    edges = 1000 * np.where(mels < 15, mels / 15,
                            np.exp((mels - 15) / per_neper))
    hertz = np.fft.rfftfreq(frame, 1 / rate)
    return np.array([
        np.interp(hertz, edges[i:i + 3], (0, 2 / (edges[i + 2] - edges[i]), 0))
        for i in range(count)], np.float32)
