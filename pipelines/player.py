"""Runs a pipeline inside the example, for what gst-launch-1.0 cannot show."""
import contextlib
from typing import Iterator

import gi
import numpy as np
from numpy.typing import DTypeLike

from job import Array, Job, JobError

gi.require_version('Gst', '1.0')
from gi.repository import GLib, Gst  # noqa: E402

Gst.init([])


@contextlib.contextmanager
def pipeline_of(job: Job, line: str) -> Iterator[Gst.Pipeline]:
    try:
        pipeline = Gst.parse_launch(job.on_device(line))
    except GLib.Error as error:
        raise JobError(error.message) from error
    try:
        yield pipeline
    finally:
        pipeline.set_state(Gst.State.NULL)


def play(pipeline: Gst.Pipeline) -> list[Gst.Structure]:
    """Until the end of the stream. Returns what `post-messages` posted."""
    posted: list[Gst.Structure] = []
    pipeline.set_state(Gst.State.PLAYING)
    while message := pipeline.get_bus().timed_pop_filtered(
            300 * Gst.SECOND, Gst.MessageType.EOS | Gst.MessageType.ERROR
            | Gst.MessageType.WARNING | Gst.MessageType.ELEMENT):
        if message.type == Gst.MessageType.EOS:
            return posted
        if message.type == Gst.MessageType.ERROR:
            raise JobError(message.parse_error()[0].message)
        if message.type == Gst.MessageType.ELEMENT:
            if message.has_name('gpuvec'):
                posted.append(message.get_structure().copy())
        elif message.src.__gtype__.name.startswith('GstGpuvec'):
            raise JobError(message.parse_warning()[0].message)
    raise JobError('the pipeline did not end')


def buffers_of(pipeline: Gst.Pipeline) -> list[Gst.Buffer]:
    """Plays it, and returns all that reached the appsink called `out`."""
    sink = pipeline.get_by_name('out')
    sink.set_properties(sync=False, wait_on_eos=False)
    play(pipeline)
    buffers = []
    while sample := sink.emit('try-pull-sample', 0):
        buffers.append(sample.get_buffer())
    return buffers


def values_in(buffer: Gst.Buffer, dtype: DTypeLike) -> Array:
    return np.frombuffer(buffer.extract_dup(0, buffer.get_size()), dtype)


def values_of(message: Gst.Structure) -> Array:
    _, values = message.get_array('values')
    return np.array([values.get_nth(i) for i in range(values.n_values)])


def to_source(buffer: Gst.Buffer, points: Array) -> Array:
    """Where points (x, y) of the output lie in the source frame."""
    meta = buffer.get_custom_meta('GstGpuvecGeometryMeta')
    if not meta:
        raise JobError('a buffer has no geometry meta')
    xx, xy, x0, yx, yy, y0 = map(meta.get_structure().get_value,
                                 ('xx', 'xy', 'x0', 'yx', 'yy', 'y0'))
    return np.asarray(points @ np.array([[xx, yx], [xy, yy]]) + (x0, y0))


def count(element: Gst.Element, field: str) -> int:
    return int(element.get_property('stats').get_value(field))
