"""Arrays to video frames and back, laid out as libgstvideo says."""
import gi
import numpy as np

import rig

gi.require_version('GstVideo', '1.0')
from gi.repository import Gst, GstVideo  # noqa: E402


def noise(*shape, top=255, dtype=np.float32):
    values = np.random.default_rng(shape).uniform(0, top + 1, shape)
    return values.clip(0, top).astype(dtype)


def caps_of(name, width, height, *fields):
    return ','.join(['video/x-raw', f'format={name}', f'width={width}',
                     f'height={height}', 'framerate=30/1', *fields])


def info_of(caps):
    return GstVideo.VideoInfo.new_from_caps(Gst.Caps.from_string(caps))


def components_of(frame, caps):
    """Views of the frame's bytes: R, G, B and alpha, or Y, U and V."""
    info = info_of(caps)
    form = info.finfo
    size = 2 if form.bits > 8 else 1
    # GStreamer 1.22 says that P010's V is 1 byte after its U, and means 2.
    starts = [start + start % size for start in form.poffset]
    return [np.ndarray(
        (-(-info.height >> form.h_sub[c]), -(-info.width >> form.w_sub[c])),
        f'u{size}', frame, info.offset[form.plane[c]] + starts[c],
        (info.stride[form.plane[c]], form.pixel_stride[c]))
        for c in range(form.n_components)]


def frame_of(components, caps):
    info = info_of(caps)
    frame = np.zeros(info.size, np.uint8)
    for view, values in zip(components_of(frame, caps), components):
        view[:] = np.asarray(values, int) << info.finfo.shift[0]
    return frame


def noisy_frame(caps):
    info = info_of(caps)
    views = components_of(bytes(info.size), caps)
    top = 2 ** info.finfo.depth[0] - 1
    return frame_of([noise(*view.shape, c + 1, top=top)[..., c]
                     for c, view in enumerate(views)], caps)


def array_of(sample):
    """Video as (H, W, C), or a tensor without its leading 1s."""
    caps = sample.get_caps()
    fields = caps.get_structure(0)
    data = rig.bytes_of(sample)
    if fields.has_name('video/x-raw'):
        return np.dstack(components_of(data, caps.to_string()))
    shape = [int(n) for n in fields.get_string('dimensions').split(':')[::-1]]
    while len(shape) > 3 and shape[0] == 1:
        shape.pop(0)
    return np.frombuffer(data, fields.get_string('types')).reshape(shape)


def on_frame(op, frame, caps, then='', **files):
    [sample] = rig.samples_of(op, frame, caps, then, **files)
    return array_of(sample)


def on_tensor(op, tensor, **files):
    return on_frame(op, tensor, rig.caps_of(tensor), **files)


def assert_close(got, expected, tolerance):
    assert got.shape == expected.shape, (got.shape, expected.shape)
    np.testing.assert_allclose(got.astype(float), expected, 0, tolerance)
