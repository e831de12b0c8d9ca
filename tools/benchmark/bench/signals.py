"""The log-mel and the beams in Python, with the sizes of measure/signals.h."""

from pathlib import Path
from typing import Any, Callable, Optional

from .jobs import Job
from .outcomes import Outcome, optional_module, read_arrays, time_calls

FRAME, HOP, FLOOR = 400, 160, 1e-10


def with_past(samples: Any, count: int) -> Any:
    """The stream repeats the buffer, so its own end comes before it."""
    np = optional_module("numpy")
    return np.pad(samples, ((count, 0), (0, 0)), "wrap")


def read_speech(folder: Path) -> tuple[Any, Any]:
    """The samples from the first frame's start, and the mel bands."""
    samples, bands = read_arrays(folder)
    return with_past(samples, (FRAME - 1) // HOP * HOP)[:, 0], bands


def numpy_logmel(job: Job, folder: Path) -> Optional[Outcome]:
    """Before NumPy 2, its FFT is always in f64."""
    np = optional_module("numpy")
    samples, bands = read_speech(folder)
    window = np.hanning(FRAME + 1)[:-1].astype(np.float32)

    def logmel() -> Any:
        frames = np.lib.stride_tricks.sliding_window_view(samples, FRAME)
        spectra = np.fft.rfft(frames[::HOP] * window)
        powers = (spectra.real ** 2 + spectra.imag ** 2).astype(np.float32)
        return np.log10(np.maximum(powers @ bands.T, FLOOR))

    return Outcome(time_calls(logmel, job.seconds), logmel(),
                   f"NumPy {np.__version__}")


def torch_logmel(torch: Any, bands: Any, tuned: bool) -> Callable[[Any], Any]:
    window = torch.hann_window(FRAME, device=bands.device)

    def logmel(samples: Any) -> Any:
        if tuned:
            pairs = torch.view_as_real(
                torch.fft.rfft(samples.unfold(0, FRAME, HOP) * window))
            powers = pairs[..., 0] ** 2 + pairs[..., 1] ** 2
        else:
            powers = torch.stft(samples, FRAME, HOP, window=window,
                                center=False, return_complex=True).T.abs() ** 2
        return (powers @ bands.T).clamp(min=FLOOR).log10()

    return logmel


def scipy_beams(job: Job, folder: Path) -> Optional[Outcome]:
    """lfilter in f32, for each channel of each beam."""
    np, signal = optional_module("numpy"), optional_module("scipy.signal")
    if not signal:
        return None
    samples, filters = read_arrays(folder)
    past = filters.shape[2] - 1
    samples = with_past(samples, past)
    one = np.ones(1, np.float32)

    def beams() -> Any:
        channels = np.ascontiguousarray(samples.T)
        return np.stack([sum(signal.lfilter(taps, one, channel)[past:]
                             for taps, channel in zip(beam, channels))
                         for beam in filters], 1)

    return Outcome(time_calls(beams, job.seconds), beams(),
                   f"SciPy {optional_module('scipy').__version__}")
