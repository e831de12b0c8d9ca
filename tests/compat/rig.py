"""Runs pipelines as an application would, and finds the releases' records."""
import contextlib
import pathlib
import tempfile

import gi
import numpy as np

gi.require_version('Gst', '1.0')
gi.require_version('GstVideo', '1.0')
from gi.repository import Gst, GstVideo  # noqa: E402

Gst.init([])


def records(name):
    found = sorted(pathlib.Path(__file__).resolve().parent.glob(f'*/{name}'))
    assert found, name
    return found


@contextlib.contextmanager
def empty_folder():
    with tempfile.TemporaryDirectory() as name, contextlib.chdir(name):
        yield


class Tap:
    """What passes a pad."""

    def __init__(self, pad):
        self.caps = None
        self.buffers = []
        pad.add_probe(Gst.PadProbeType.BUFFER, self.take)

    def take(self, pad, info):
        buffer = info.get_buffer()
        self.caps = pad.get_current_caps()
        self.buffers.append(buffer.extract_dup(0, buffer.get_size()))
        return Gst.PadProbeReturn.OK

    def has_caps(self, text):
        return self.caps.is_subset(Gst.Caps.from_string(text))

    def values(self, dtype):
        """Pixels come in R, G, B order, without alpha or padding."""
        if not self.has_caps('video/x-raw'):
            return np.frombuffer(b''.join(self.buffers), dtype)
        return np.stack([pixels_in(frame, self.caps, dtype)[1]
                         for frame in self.buffers])


def pixels_in(frame, caps, dtype):
    """Where a frame's components lie in it, as elements, and their values."""
    info = GstVideo.VideoInfo.new_from_caps(caps)
    components = min(info.finfo.n_components, 3)
    y, x, c = np.indices((info.height, info.width, components))
    places = (y * info.stride[0] + x * info.finfo.pixel_stride[0]
              + np.array(info.finfo.poffset)[c]) // np.dtype(dtype).itemsize
    return places, np.frombuffer(frame, dtype)[places]


def frame_of(pixels, caps):
    size = GstVideo.VideoInfo.new_from_caps(caps).size
    frame = np.zeros(size, np.uint8).view(pixels.dtype)
    frame[pixels_in(frame, caps, pixels.dtype)[0]] = pixels
    return frame


def play(pipeline, feed=lambda: None, within=None):
    """Until EOS. Returns a tap for each pad of the element called `op`."""
    element = (within or pipeline).get_by_name('op')
    taps = {pad.name: Tap(pad) for pad in element.pads}
    pipeline.set_state(Gst.State.PLAYING)
    feed()
    end = pipeline.get_bus().timed_pop_filtered(
        300 * Gst.SECOND, Gst.MessageType.EOS | Gst.MessageType.ERROR)
    pipeline.set_state(Gst.State.NULL)
    assert end, 'the pipeline does not end'
    assert end.type == Gst.MessageType.EOS, end.parse_error()
    return taps
