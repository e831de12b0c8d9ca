"""`prev` and ema against NumPy and SciPy, however the stream is cut."""
import unittest

import numpy as np
import scipy.signal

import rig
from rig import Gst

DICE = np.random.default_rng(7)


class Stream:
    """An element between an appsrc and an appsink, fed by hand."""

    def __init__(self, op, properties='', element='gpuvecop'):
        self.pipeline = Gst.parse_launch(
            f'appsrc name=in max-bytes=0 ! {element} name=op {rig.PROPERTIES} '
            f'{properties} ! appsink name=out sync=false async=false')
        self.source, self.element, self.sink = map(
            self.pipeline.get_by_name, ('in', 'op', 'out'))
        self.element.props.op = op

    def __enter__(self):
        self.pipeline.set_state(Gst.State.PLAYING)
        return self

    def __exit__(self, *_):
        self.pipeline.set_state(Gst.State.NULL)

    def push(self, items, flags=0):
        self.source.props.caps = Gst.Caps.from_string(rig.caps_of(items[0]))
        buffer = Gst.Buffer.new_wrapped(items.tobytes())
        buffer.set_flags(Gst.BufferFlags(flags))
        self.source.emit('push-buffer', buffer)

    def pull(self, like):
        data = b''
        while len(data) < like.nbytes:
            sample = self.sink.emit('try-pull-sample', 300 * Gst.SECOND)
            assert sample, 'no output comes'
            data += rig.bytes_of(sample)
        return np.frombuffer(data, like.dtype).reshape(like.shape)

    def send(self, items, flags=0):
        self.push(items, flags)
        return self.pull(items)


def in_pieces(op, items, properties=''):
    """All is pushed before any result is read, so many jobs are in flight."""
    cuts = np.unique(DICE.integers(1, len(items), 40))
    with Stream(op, f'max-in-flight=32 {properties}') as stream:
        for piece in np.split(items, cuts):
            stream.push(piece)
        return stream.pull(items)


def earlier(items):
    return np.concatenate([items[:1], items[:-1]])


def averages(items, weight):
    """Each s, by the formula and in the items' type."""
    result, average = np.empty_like(items), items[0]
    for index, item in enumerate(items):
        average = average + items.dtype.type(weight) * (item - average)
        result[index] = average
    return result


def noise(*shape, dtype=np.float32):
    return DICE.normal(0, 100, shape).astype(dtype)


SHAPES = (2000, 1), (700, 3), (50, 6, 11)


class ValuesTest(unittest.TestCase):
    def test_prev(self):
        for shape in SHAPES:
            x = noise(*shape, dtype=np.int64) + 2 ** 60
            with self.subTest(shape):
                np.testing.assert_array_equal(
                    in_pieces('sub:prev', x), x - earlier(x))

    def test_each_step_has_its_own_prev(self):
        x = noise(300, 2, dtype=np.float16)
        real = x.astype(np.float32)
        speed = real - earlier(real)
        expected = speed[:, ::-1] - earlier(speed)
        for fuse in 'true', 'false':
            np.testing.assert_array_equal(
                in_pieces('sub:prev,expr:x[1]-prev[0];x[0]-prev[1]', x,
                          f'fuse={fuse}'), expected.astype(np.float16))

    def test_ema(self):
        for shape in SHAPES:
            x = noise(*shape)
            expected = averages(x, 0.05)
            with self.subTest(shape):
                np.testing.assert_array_equal(
                    in_pieces('ema:0.05', x), expected)
                np.testing.assert_array_equal(
                    in_pieces('ema:p0:out=diff', x, 'p0=0.05'),
                    x - earlier(expected))

    def test_ema_is_a_filter_of_one_pole(self):
        x = noise(500, 2, dtype=np.float64)
        expected, _ = scipy.signal.lfilter(
            [0.25], [1, -0.75], x, 0, 0.75 * x[:1])
        np.testing.assert_allclose(
            in_pieces('ema:1/4', x), expected, atol=1e-11)

    def test_a_buffer_of_more_items_than_one_pass_takes(self):
        x = noise(300000, 1)
        expected = averages(abs(x - earlier(x)), 0.5)
        np.testing.assert_array_equal(
            rig.compute('sub:prev,abs,ema:0.5', x), expected)

    def test_refusals_name_the_step(self):
        x = noise(2, 3, dtype=np.int32)
        for op, words in (('inc,ema:2', r'step 2 .*from 0 to 1'),
                          ('ema:0.5', r'step 1 .*cast:f32'),
                          ('expr:prev;prev', r'step 1 .*prev\[0\]'),
                          ('expr:x:prev=1', r'step 1 .*has a meaning')):
            with self.subTest(op), self.assertRaisesRegex(rig.Refused, words):
                rig.compute(op, x)

    def test_the_limit_of_state(self):
        caps = 'application/x-vectors,type=f32,length=134217728'
        with self.assertRaisesRegex(rig.Refused, r'step 3 .*1 GiB'):
            rig.play('ema:1,ema:1,ema:1', noise(1), caps)


class RestartTest(unittest.TestCase):
    """`sub:prev` gives zeros for the first item, and for no other."""

    def assert_restarts(self, restarts, stream, items, flags=0):
        result = stream.send(items, flags)
        self.assertEqual(not result[0].any(), restarts)
        self.assertTrue(result[1:].all())

    def test_discont(self):
        for shape, restarts in ((4, 3), True), ((1, 2, 3), False):
            with Stream('sub:prev') as stream:
                self.assert_restarts(True, stream, noise(*shape))
                self.assert_restarts(False, stream, noise(*shape))
                self.assert_restarts(restarts, stream, noise(*shape),
                                     Gst.BufferFlags.DISCONT)
                self.assert_restarts(False, stream, noise(*shape))

    def test_discont_on_an_empty_buffer(self):
        with Stream('sub:prev') as stream:
            stream.send(noise(4, 3))
            empty = Gst.Buffer.new()
            empty.set_flags(Gst.BufferFlags.DISCONT)
            stream.source.emit('push-buffer', empty)
            self.assert_restarts(True, stream, noise(4, 3))

    def test_discont_in_the_mixer(self):
        with Stream('mul:2,sub:prev', element='gpuvecmix') as stream:
            self.assert_restarts(True, stream, noise(4, 3))
            self.assert_restarts(False, stream, noise(4, 3))
            self.assert_restarts(True, stream, noise(4, 3),
                                 Gst.BufferFlags.DISCONT)

    def test_a_new_shape(self):
        with Stream('sub:prev') as stream:
            for shape, restarts in (((2, 3), True), ((2, 3), False),
                                    ((3, 2), True), ((3, 2), False)):
                self.assert_restarts(restarts, stream, noise(1, *shape))

    def test_a_new_stream(self):
        with Stream('sub:prev') as stream:
            stream.send(noise(1, 2, 3))
            stream.element.get_static_pad('sink').send_event(
                Gst.Event.new_stream_start('another'))
            self.assert_restarts(True, stream, noise(1, 2, 3))
            self.assert_restarts(False, stream, noise(1, 2, 3))

    def test_a_live_change_of_values_keeps_the_state(self):
        for shape in (5, 3), (1, 2, 3):
            first, second = noise(*shape), noise(*shape)
            with Stream('mul:2,ema:0.5') as stream:
                last = stream.send(first)[-1:]
                stream.element.props.op = 'mul:3,ema:0.25'
                expected = averages(np.concatenate([last, 3 * second]), 0.25)
                np.testing.assert_array_equal(
                    stream.send(second), expected[1:])

                stream.element.props.op = 'sub:prev'
                self.assert_restarts(True, stream, first)

    def test_a_seek(self):
        source = ('videotestsrc pattern=ball num-buffers=-1 '
                  '! video/x-raw,format=GRAY8,width=64,height=48')
        for line in (f'{source} ! gpuvecop op=sub:prev,abs',
                     f'{source} ! m.sink_1 {source} ! gpuvecmix name=m '
                     'op=max:sink_1,sub:prev,abs'):
            pipeline = Gst.parse_launch(
                f'{line} {rig.PROPERTIES} '
                '! appsink name=out sync=false max-buffers=1')
            self.addCleanup(pipeline.set_state, Gst.State.NULL)
            pipeline.set_state(Gst.State.PLAYING)
            for position in 2, 1:
                moves = [any(rig.bytes_of(pipeline.get_by_name('out').emit(
                    'try-pull-sample', 300 * Gst.SECOND))) for _ in range(3)]
                self.assertEqual(moves, [False, True, True])
                self.assertTrue(pipeline.seek_simple(
                    Gst.Format.TIME, Gst.SeekFlags.FLUSH,
                    position * Gst.SECOND))
