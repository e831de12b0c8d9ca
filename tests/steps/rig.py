"""Sends NumPy arrays through a chain, and compares what comes back."""
import contextlib
import os
import tempfile

import gi
import numpy as np

gi.require_version('Gst', '1.0')
from gi.repository import Gst  # noqa: E402

Gst.init([])
np.seterr(all='ignore')

PROPERTIES = os.environ.get('GPUVEC_TEST_PROPS', 'backend=cpu')
# Where a chain costs no compile, more types are tried.
ON_CPU = 'backend=cpu' in PROPERTIES


def caps_of(item):
    if item.ndim == 1:
        return f'application/x-vectors,type={item.dtype},length={len(item)}'
    sides = ':'.join(str(side) for side in reversed(item.shape))
    return ('other/tensors,format=static,num_tensors=1,framerate=0/1,'
            f'types={item.dtype},dimensions=(string){sides}')


class Refused(Exception):
    """The pipeline posted an error."""


def samples_of(op, data, caps, then='', **files):
    """What one buffer gives, or a list of them. `@a.npy` is files['a'], and
    `then` is what follows the element: properties, or `! ELEMENT`."""
    pipeline = Gst.parse_launch(
        f'appsrc name=in ! gpuvecop name=op {PROPERTIES} {then} '
        '! appsink name=out sync=false wait-on-eos=false')
    pipeline.get_by_name('op').props.op = op
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name, array in files.items():
            np.save(name, array)
        return feed(pipeline, data, caps)


def feed(pipeline, data, caps):
    """From the appsrc called `in` to the appsink called `out`."""
    source = pipeline.get_by_name('in')
    source.props.caps = Gst.Caps.from_string(caps)
    pipeline.set_state(Gst.State.PAUSED)
    for piece in data if isinstance(data, list) else [data]:
        source.emit('push-buffer', Gst.Buffer.new_wrapped(piece.tobytes())
                    if piece.size else Gst.Buffer.new())
    source.emit('end-of-stream')
    return drain(pipeline)


def drain(pipeline):
    """Plays it, and returns all that reached the appsink called `out`."""
    sink = pipeline.get_by_name('out')
    try:
        pipeline.set_state(Gst.State.PLAYING)
        end = pipeline.get_bus().timed_pop_filtered(
            300 * Gst.SECOND, Gst.MessageType.EOS | Gst.MessageType.ERROR)
        assert end, 'the pipeline does not end'
        if end.type == Gst.MessageType.ERROR:
            raise Refused(end.parse_error()[0].message)
        return list(iter(lambda: sink.emit('try-pull-sample', 0), None))
    finally:
        pipeline.set_state(Gst.State.NULL)


def bytes_of(sample):
    buffer = sample.get_buffer()
    return buffer.extract_dup(0, buffer.get_size())


def play(op, data, caps, **files):
    """The caps and bytes that one buffer gives."""
    samples = samples_of(op, data, caps, **files)
    output = samples[-1].get_caps()
    return output.get_structure(0).copy(), b''.join(map(bytes_of, samples))


def compute(op, vectors, **files):
    """A row of results, in the input's type, for each row of `vectors`."""
    _, result = play(op, vectors, caps_of(vectors[0]), **files)
    return np.frombuffer(result, vectors.dtype).reshape(len(vectors), -1)


def assert_none(wrong, got, expected, inputs):
    assert not wrong.any(), '; '.join(
        f'{inputs[place]} gives {got[place]!r}, not {expected[place]!r}'
        for place in np.flatnonzero(wrong)[:5])


def assert_same(got, expected, inputs):
    """Bit for bit, but for the sign and payload of NaN."""
    expected = expected.astype(got.dtype)
    same = (got == expected) & (np.signbit(got) == np.signbit(expected))
    assert_none(~(same | np.isnan(got) & np.isnan(expected)),
                got, expected, inputs)


def assert_within(ulps, got, exact, inputs):
    """`exact` has more digits than `got`."""
    ulp = np.spacing(abs(exact).astype(got.dtype))
    right = (got == exact) | (abs(got - exact) <= ulps * ulp)
    assert_none(~(right | np.isnan(got) & np.isnan(exact)), got, exact, inputs)
