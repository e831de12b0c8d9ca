"""delay, fir, frame and rfft by NumPy and SciPy, and streams to send them."""
import numpy as np
import scipy.signal

import rig

DICE = np.random.default_rng(15)
AUDIO_FORMATS = {'int16': 'S16LE', 'int32': 'S32LE', 'float32': 'F32LE'}


def noise(*shape, dtype=np.float32):
    return DICE.normal(0, 100, shape).astype(dtype)


def audio_caps(samples):
    channels = samples.shape[1]
    return (f'audio/x-raw,format={AUDIO_FORMATS[samples.dtype.name]},'
            f'layout=interleaved,rate=16000,channels={channels}'
            + ',channel-mask=(bitmask)0' * (channels > 2))


def in_buffers(items, size):
    """Of that many items; or of random sizes, some of them 0, for None."""
    return np.split(items, range(size, len(items), size) if size else
                    np.sort(DICE.integers(0, len(items), 12)))


def send(op, items, size=None, caps=None, dtype=np.float32, then='', **files):
    """All values that come back, in a row."""
    samples = rig.samples_of(op, in_buffers(items, size),
                             caps or rig.caps_of(items[0]), then, **files)
    return np.frombuffer(b''.join(map(rig.bytes_of, samples)), dtype)


def delayed(items, delays):
    """`delays` is one number, or one for each element of the vector."""
    result = np.zeros_like(items)
    for element, by in enumerate(np.broadcast_to(delays, items.shape[-1])):
        result[by:, ..., element] = items[:max(len(items) - by, 0), ...,
                                          element]
    return result


def filtered(items, taps):
    """In f64, for each shape of `taps`."""
    if taps.ndim == 3:
        return np.stack([filtered(items, beam).sum(-1) for beam in taps], -1)
    rows = np.broadcast_to(taps, (items.shape[-1], taps.shape[-1]))
    return np.stack([scipy.signal.lfilter(row.astype(float), 1,
                                          items[..., channel].astype(float), 0)
                     for channel, row in enumerate(rows)], -1)


def filter_bound(items, taps):
    """That of sgemv."""
    terms = taps[0].size if taps.ndim == 3 else taps.shape[-1]
    return (terms + 4) * 2.0**-23 * filtered(abs(items.astype(float)),
                                             abs(taps))


def framed(items, length, hop=None, window='boxcar', reflect=False):
    """(frames, channels, length), in f32."""
    if reflect:
        items = np.pad(items, ((length // 2,) * 2, (0, 0)), 'reflect')
    starts = np.arange(0, len(items) - length + 1, hop or length)
    frames = items[starts[:, None] + np.arange(length)].transpose(0, 2, 1)
    return (frames.astype(np.float32)
            * scipy.signal.get_window(window, length).astype(np.float32))


def assert_equal(got, expected):
    np.testing.assert_array_equal(got, expected.ravel())


def assert_near(got, expected, bound):
    assert got.size == expected.size, f'{got.size} values, not {expected.size}'
    wrong = ~(abs(got.reshape(expected.shape) - expected) <= bound)
    rig.assert_none(wrong.ravel(), got, expected.ravel(), range(got.size))
