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


def play(op, data, caps, **files):
    """The caps and bytes that one buffer gives. `@a.npy` is files['a']."""
    pipeline = Gst.parse_launch(
        f'appsrc name=in ! gpuvecop name=op {PROPERTIES} '
        '! appsink name=out sync=false wait-on-eos=false')
    source, element, sink = map(pipeline.get_by_name, ('in', 'op', 'out'))
    source.props.caps = Gst.Caps.from_string(caps)
    element.props.op = op
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name, array in files.items():
            np.save(name, array)
        try:
            pipeline.set_state(Gst.State.PLAYING)
            source.emit('push-buffer', Gst.Buffer.new_wrapped(data.tobytes()))
            source.emit('end-of-stream')
            end = pipeline.get_bus().timed_pop_filtered(
                300 * Gst.SECOND, Gst.MessageType.EOS | Gst.MessageType.ERROR)
            assert end, f'{op} does not end'
            assert end.type == Gst.MessageType.EOS, (op, end.parse_error())
            result = b''
            while sample := sink.emit('try-pull-sample', 0):
                buffer = sample.get_buffer()
                result += buffer.extract_dup(0, buffer.get_size())
            output = sink.get_static_pad('sink').get_current_caps()
            return output.get_structure(0).copy(), result
        finally:
            pipeline.set_state(Gst.State.NULL)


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
