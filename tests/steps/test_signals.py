"""delay, fir, frame and rfft against NumPy and SciPy, in any buffers."""
import contextlib
import tempfile
import unittest

import numpy as np
import scipy.signal

import rig
from rig import Gst
from signals import (assert_equal, assert_near, audio_caps, delayed,
                     filter_bound, filtered, framed, noise, send)

MILLION = 1_000_000
# Each further chain would cost a driver a compile.
on_cpu_only = unittest.skipUnless(rig.ON_CPU, 'a matter for the host')


def sizes_and_streams(channels, short=700):
    """From one sample in each buffer to a million in the first."""
    yield from ((size, noise(short, channels)) for size in (1, 160, None))
    yield MILLION, noise(MILLION + 77, channels)


class DelayTest(unittest.TestCase):
    def test_any_buffer_size(self):
        for size, x in sizes_and_streams(3):
            with self.subTest(size):
                assert_equal(send('delay:0:1:333', x, size, audio_caps(x)),
                             delayed(x, (0, 1, 333)))

    @on_cpu_only
    def test_each_type_keeps_its_bits(self):
        for dtype in 'u1', 'i2', 'u4', 'i8', 'f2', 'f4', 'f8':
            x = noise(50, 16).view(np.uint32).astype(np.uint8).view(dtype)
            with self.subTest(dtype):
                assert_equal(send('delay:7', x, dtype='u1'),
                             delayed(x, 7).view('u1'))

    @on_cpu_only
    def test_none_and_longer_than_the_stream(self):
        x = noise(40, 2)
        for by in 0, 39, 40, 100000:
            assert_equal(send(f'delay:{by}', x), delayed(x, by))

    @on_cpu_only
    def test_an_integer_keeps_its_range_on_the_way(self):
        x = noise(60, 2, dtype=np.int16)
        assert_equal(send('mul:100000,delay:2:5,floordiv:100000', x,
                          dtype=x.dtype), delayed(x, (2, 5)))

    def test_video(self):
        x = noise(7, 5, 8, 3).astype(int).astype(np.uint8)
        caps = 'video/x-raw,format=RGB,width=8,height=5,framerate=25/1'
        assert_equal(send('delay:3:0:1', x, 1, caps, x.dtype),
                     delayed(x, (3, 0, 1)))

    @on_cpu_only
    def test_tensors(self):
        x = noise(9, 3, 4, 2)
        for delays in (2,), (1, 4):
            assert_equal(send(f"delay:{':'.join(map(str, delays))}", x, 1),
                         delayed(x, delays))


class FirTest(unittest.TestCase):
    def check(self, x, taps, size=None, caps=None):
        with self.subTest(taps=taps.shape, size=size):
            assert_near(send('fir:@h.npy', x, size, caps, h=taps),
                        filtered(x, taps), filter_bound(x, taps))

    def test_any_buffer_size(self):
        taps = noise(2, 2, 13)
        for size, x in sizes_and_streams(2):
            self.check(x, taps, size, audio_caps(x))

    @on_cpu_only
    def test_each_shape_of_file(self):
        for channels, shape in (
                (1, (1,)), (1, (255,)), (5, (32,)), (70, (3,)), (1, (1, 9)),
                (3, (3, 1)), (3, (3, 3)), (16, (16, 65)), (1, (6, 1, 20)),
                (4, (1, 4, 1)), (3, (5, 3, 17)), (16, (4, 16, 256))):
            self.check(noise(700, channels), noise(*shape))

    @on_cpu_only
    def test_whole_numbers_are_exact(self):
        """The bound alone would let a long filter lose a tap."""
        x, taps = (np.rint(noise(*shape) / 50)
                   for shape in ((1500, 3), (3, 600)))
        assert_equal(send('fir:@h.npy', x, h=taps), filtered(x, taps))

    @on_cpu_only
    def test_the_most_taps(self):
        x, taps = np.rint(noise(66000, 1)), np.zeros(65536, np.float32)
        taps[[0, 40000, -1]] = 1, 2, 4
        assert_equal(send('fir:@h.npy', x, h=taps),
                     x + 2 * delayed(x, 40000) + 4 * delayed(x, 65535))

    @on_cpu_only
    def test_a_nan_lasts_as_long_as_the_filter(self):
        x, taps = noise(300, 2), noise(2, 11)
        x[100, 1] = np.nan
        expected = np.zeros(x.shape, bool)
        expected[100:111, 1] = True
        assert_equal(np.isnan(send('fir:@h.npy', x, h=taps)), expected)

    @on_cpu_only
    def test_integer_audio_is_rounded_once(self):
        x = noise(500, 2, dtype=np.int16)
        taps = scipy.signal.firwin(31, 0.2)
        assert_near(
            send('fir:@h.npy,mul:8', x, None, audio_caps(x), x.dtype, h=taps),
            8 * filtered(x, taps), 0.5 + 8 * filter_bound(x, taps))

    @on_cpu_only
    def test_tensors(self):
        self.check(noise(9, 4, 3), noise(2, 3, 4), 1)


class FrameTest(unittest.TestCase):
    def test_any_buffer_size(self):
        for size, x in sizes_and_streams(1, 1500):
            with self.subTest(size):
                assert_equal(
                    send('frame:400:hop=160:window=hann:pad=reflect', x, size,
                         audio_caps(x)), framed(x, 400, 160, 'hann', True))

    @on_cpu_only
    def test_lengths_and_hops(self):
        x = noise(203, 1)
        for length, hop in ((1, 1), (1, 5), (2, 1), (7, 7), (8, 3), (8, 9),
                            (5, 70), (16, 1000), (203, 1), (204, 1)):
            for size in 1, 11, None:
                for pad in '', ':pad=reflect':
                    op = f'frame:{length}:hop={hop}{pad}'
                    with self.subTest(op, size=size):
                        assert_equal(send(op, x, size),
                                     framed(x, length, hop, reflect=pad))

    @on_cpu_only
    def test_windows(self):
        for window in 'hann', 'hamming':
            for length in 1, 2, 5, 64, 401:
                x = noise(2 * length, 1)
                with self.subTest(window, length=length):
                    assert_equal(send(f'frame:{length}:window={window}', x),
                                 framed(x, length, window=window))

    @on_cpu_only
    def test_reflection_of_a_stream_shorter_than_the_pad(self):
        for count in 1, 2, 3, 7, 8, 9, 10:
            x = noise(count, 2)
            for length, size in (16, 1), (17, None):
                with self.subTest(count=count, length=length):
                    assert_equal(
                        send(f'frame:{length}:hop=2:pad=reflect', x, size),
                        framed(x, length, 2, reflect=True))

    @on_cpu_only
    def test_channels_give_a_tensor_for_each_frame(self):
        x = noise(100, 3, dtype=np.int16)
        samples = rig.samples_of('frame:10:hop=7', x, audio_caps(x))
        caps = samples[0].get_caps().get_structure(0)
        self.assertEqual((caps.get_name(), caps.get_string('types')),
                         ('other/tensors', 'float32'))
        self.assertRegex(caps.get_string('dimensions'), '^10:3(:1)*$')
        self.assertEqual(list(map(rig.bytes_of, samples)),
                         [frame.tobytes() for frame in framed(x, 10, 7)])

    @on_cpu_only
    def test_one_channel_gives_vectors_of_raw_values(self):
        x = noise(8, 1, dtype=np.int16)
        for op, scale in ('frame:4', 1), ('unit,frame:4', 2 ** -15):
            caps, data = rig.play(op, x, audio_caps(x))
            self.assertEqual(
                (caps.get_name(), *map(caps.get_value, ('type', 'length'))),
                ('application/x-vectors', 'f32', 4))
            assert_equal(np.frombuffer(data, np.float32), x * scale)


@on_cpu_only
class ChainTest(unittest.TestCase):
    def check(self, op, x, expected, **files):
        for size, then in (1, ''), (None, ''), (None, 'fuse=false'):
            with self.subTest(op, size=size, then=then):
                assert_equal(send(op, x, size, then=then, **files), expected)

    def test_two_frames(self):
        x = noise(300, 1)
        for pad in '', ':pad=reflect':
            first = framed(x, 8, 3, reflect=pad)[:, 0]
            self.check(f'frame:8:hop=3{pad},frame:5:hop=2{pad}', x,
                       framed(first, 5, 2, reflect=pad))
        peaks = framed(x, 4, 6).max(-1)
        self.check('frame:4:hop=6,amax,frame:3:hop=5', x, framed(peaks, 3, 5))

    def test_state_after_frame_counts_frames(self):
        for channels in 1, 2:
            x = np.rint(noise(90, channels))
            frames = framed(x, 6, 4)
            averages = frames.copy()
            for k in range(1, len(frames)):
                averages[k] = averages[k - 1] + np.float32(0.5) * (
                    frames[k] - averages[k - 1])
            taps = np.float32([3, -1, 2])
            for step, expected in (
                    ('ema:0.5', averages),
                    ('sub:prev', np.diff(frames, axis=0, prepend=frames[:1])),
                    ('delay:2', delayed(frames, 2)),
                    ('fir:@h.npy', filtered(frames, taps))):
                self.check(f'frame:6:hop=4,{step}', x, expected, h=taps)

    def test_state_before_frame_sees_the_items_that_it_skips(self):
        x, taps = np.rint(noise(200, 1)), np.float32([3, -1, 2])
        changes = np.diff(x, axis=0, prepend=x[:1])
        inner = filtered(delayed(changes, 9), taps)
        for pad in '', ':pad=reflect':
            self.check(f'sub:prev,delay:9,fir:@h.npy,frame:4:hop=30{pad}', x,
                       framed(inner, 4, 30, reflect=pad), h=taps)

    def test_in_the_mixer(self):
        a, b = np.rint(noise(2, 500, 1))
        taps = np.float32([3, -1, 2])
        inner = filtered(delayed(a, 3) + b, taps)
        with tempfile.TemporaryDirectory() as name, contextlib.chdir(name):
            a.tofile('a.f32')
            b.tofile('b.f32')
            np.save('h', taps)
            for pad in '', ':pad=reflect':
                samples = rig.drain(Gst.parse_launch(
                    f'gpuvecmix name=m {rig.PROPERTIES} length=1 '
                    f'op=delay:3,add:sink_1,fir:@h.npy,frame:50:hop=20{pad} '
                    '! appsink name=out sync=false wait-on-eos=false '
                    'filesrc location=a.f32 blocksize=52 ! m.sink_0 '
                    'filesrc location=b.f32 blocksize=333 ! m.sink_1'))
                assert_equal(
                    np.frombuffer(b''.join(map(rig.bytes_of, samples)), 'f4'),
                    framed(inner, 50, 20, reflect=pad))

    def test_times_in_the_mixer(self):
        source = ('audiotestsrc num-buffers=5 samplesperbuffer=100 '
                  '! audio/x-raw,format=F32LE,rate=1000,channels=2')
        samples = rig.drain(Gst.parse_launch(
            f'{source} ! m.sink_0 {source} ! m.sink_1 gpuvecmix name=m '
            f'{rig.PROPERTIES} op=add:sink_1,frame:200:hop=70:pad=reflect '
            '! appsink name=out sync=false wait-on-eos=false'))
        hop = 70 * Gst.MSECOND
        self.assertEqual([(buffer.pts, buffer.duration)
                          for buffer in map(Gst.Sample.get_buffer, samples)],
                         [(k * hop, hop) for k in range(8)])


class SpectrumTest(unittest.TestCase):
    def check(self, got, vectors):
        exact = np.fft.rfft(vectors.astype(float))
        error = got.view(np.complex64).reshape(exact.shape) - exact
        np.testing.assert_array_less(np.linalg.norm(error, axis=-1),
                                     2 ** -19 * np.linalg.norm(exact, axis=-1))

    def test_a_spectrogram_has_the_same_bits_in_any_buffers(self):
        x = noise(1500, 2)
        op = 'frame:400:hop=160:window=hann,rfft'
        whole = send(op, x, len(x), audio_caps(x))
        self.check(whole, framed(x, 400, 160, 'hann'))
        for size in 1, None:
            assert_equal(send(op, x, size, audio_caps(x)), whole)

    @on_cpu_only
    def test_lengths(self):
        for length in 1, 2, 3, 5, 6, 15, 64, 375, 480, 4096, 59049, 65536:
            x = noise(3, length)
            with self.subTest(length):
                self.check(send('rfft', x), x)

    @on_cpu_only
    def test_power_and_magnitude(self):
        x = noise(20, 90)
        sizes = abs(np.fft.rfft(x.astype(float)))
        error = 2 ** -19 * np.linalg.norm(sizes, axis=-1, keepdims=True)
        assert_near(send('rfft:out=magnitude', x), sizes, error)
        assert_near(send('rfft:out=power', x), sizes ** 2,
                    error * (2 * sizes + error))


@on_cpu_only
class RefusalTest(unittest.TestCase):
    def check(self, op, x, words, **files):
        with self.subTest(op), self.assertRaisesRegex(rig.Refused, words):
            send(op, x, len(x), **files)

    def test_filters(self):
        for shape, words in (((65537,), 'step 1 .*65536'),
                             ((2, 3, 65537), 'step 1 .*65536'),
                             ((2, 9), r'step 1 .*\b3\b'),
                             ((4, 2, 9), r'step 1 .*\b3\b'),
                             ((2, 2, 3, 9), r'step 1 .*\(OUT, IN, T\)')):
            self.check('fir:@h.npy', noise(4, 3), words, h=noise(*shape))

    def test_lengths_of_rfft(self):
        self.check('rfft', noise(1, 401), r'step 1 .*\b5\b.*\b400\b')
        self.check('frame:14,rfft', noise(30, 1), r'step 2 .*\b5\b')
        self.check('rfft', noise(1, 131072), 'step 1 .*65536')

    def test_arguments(self):
        for op, words in (('frame:4:hop=0', r'hop.*\b1\b'),
                          ('frame:0', r'\b1\b'), ('frame:2.5', 'whole'),
                          ('frame:4:window=blackman', 'hann.*hamming'),
                          ('frame:4:pad=zero', 'reflect'),
                          ('rfft:out=phase', 'complex.*power.*magnitude'),
                          ('delay:-1', r'\b0\b'), ('delay:1.5', 'whole'),
                          ('delay:p0', 'whole'),
                          ('delay:1:2', r'\b3\b')):
            self.check(op, noise(4, 3), rf'step 1 .*\): .*({words})')

    def test_a_filter_would_lose_digits_of_wide_integers(self):
        self.check('fir:@h.npy', noise(4, 3, dtype=np.int32),
                   'step 1 .*cast:f32', h=noise(2))

    def test_a_delay_does_not_guess_the_size_of_an_item(self):
        with self.assertRaisesRegex(rig.Refused, '`type` property'):
            send('delay:1', noise(4, 1), 4, 'application/octet-stream')

    def test_a_framerate_that_is_not_the_frames(self):
        x = noise(9, 2)

        def rate_before(caps):
            samples = rig.samples_of('frame:4:hop=3', x, audio_caps(x),
                                     f'! other/tensors{caps}')
            fields = samples[0].get_caps().get_structure(0)
            return tuple(fields.get_fraction('framerate')[1:])

        self.assertEqual(rate_before(''), (16000, 3))
        self.assertEqual(rate_before(',framerate=0/1'), (0, 1))
        with self.assertRaisesRegex(rig.Refused, '(?s)does not take.*16000/3'):
            rate_before(',framerate=100/1')

    def test_frames_of_tensors(self):
        self.check('frame:2', noise(1, 2, 3), 'step 1 .*audio or vectors')

    def test_the_limit_of_state(self):
        for op in ('delay:300000', 'delay:150000,delay:150000',
                   'frame:300000', 'frame:20,delay:20000'):
            self.check(op, noise(1, 1000), '1 GiB')
        self.check('fir:@h.npy', noise(1, 5000), '1 GiB', h=noise(65536))
