"""Audio formats and layouts, against NumPy."""
import contextlib
import ctypes
import itertools
import tempfile
import unittest

import gi
import numpy as np

import rig
from rig import Gst

gi.require_version('GstAudio', '1.0')
from gi.repository import GstAudio  # noqa: E402

F32 = np.float32
TOP = 1 << 23
PLAIN = {'U8': 'u1', 'S8': 'i1', 'S16LE': 'i2', 'S32LE': 'i4', 'F32LE': 'f4',
         'F64LE': 'f8', 'S24_32LE': 'i4'}
RANDOM = np.random.default_rng(1)
cpu_only = unittest.skipUnless(rig.ON_CPU, 'no kernel of its own')


def audio(name, channels=1, layout='interleaved'):
    mask = ',channel-mask=(bitmask)0' if channels > 2 else ''
    return (f'audio/x-raw,format={name},layout={layout},rate=8000,'
            f'channels={channels}{mask}')


def noise(*shape):
    """Of 24 bits, with the extremes."""
    samples = RANDOM.integers(-TOP, TOP, shape)
    samples.flat[:5] = [-TOP, TOP - 1, -1, 0, 1]
    return samples


def encode(samples, name):
    if name != 'S24LE':
        return np.ascontiguousarray(samples, PLAIN[name]).tobytes()
    words = np.ascontiguousarray(samples, 'i4').view('u1')
    return words.reshape(-1, 4)[:, :3].tobytes()


def decode(data, name):
    if name != 'S24LE':
        return np.frombuffer(data, PLAIN[name])
    triples = np.frombuffer(data, 'u1').reshape(-1, 3)
    return np.pad(triples, ((0, 0), (1, 0))).view('i4').ravel() >> 8


def to_24_bits(values):
    return np.nan_to_num(np.rint(values / 256)).clip(-TOP, TOP - 1)


def cut(data, *sizes):
    sizes = itertools.cycle(sizes)
    while data:
        size = next(sizes)
        yield Gst.Buffer.new_wrapped(data[:size])
        data = data[size:]


def with_planes(data, caps, samples, offsets):
    """The bindings cannot pass the offsets."""
    buffer = Gst.Buffer.new_wrapped(data)
    info = GstAudio.AudioInfo.new_from_caps(Gst.Caps.from_string(caps))
    ctypes.CDLL('libgstaudio-1.0.so.0').gst_buffer_add_audio_meta(
        ctypes.c_void_p(hash(buffer)), ctypes.c_void_p(hash(info)),
        ctypes.c_size_t(samples), (ctypes.c_size_t * len(offsets))(*offsets))
    return buffer


class AudioTest(unittest.TestCase):
    def setUp(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        self.enterContext(contextlib.chdir(folder))

    def launch(self, line, **feeds):
        """Each appsrc gets its caps and buffers."""
        for name in 'gpuvecop', 'gpuvecmix':
            line = line.replace(name, f'{name} {rig.PROPERTIES}')
        self.pipeline = Gst.parse_launch(
            f'{line} ! appsink name=out sync=false wait-on-eos=false')
        self.addCleanup(self.pipeline.set_state, Gst.State.NULL)
        self.pipeline.set_state(Gst.State.READY)
        for name, (caps, _) in feeds.items():
            self.pipeline.get_by_name(name).props.caps = (
                Gst.Caps.from_string(caps))
        self.pipeline.set_state(Gst.State.PAUSED)
        for name, (_, buffers) in feeds.items():
            source = self.pipeline.get_by_name(name)
            for buffer in cut(buffers, 1 << 30) if isinstance(
                    buffers, bytes) else buffers:
                source.emit('push-buffer', buffer)
            source.emit('end-of-stream')

    def result(self, name):
        samples = rig.drain(self.pipeline)
        fields = samples[-1].get_caps().get_structure(0).copy()
        self.assertEqual((fields['format'], fields['layout']),
                         (name, 'interleaved'))
        self.fields = fields
        return decode(b''.join(map(rig.bytes_of, samples)), name)

    def expect(self, name, values):
        np.testing.assert_array_equal(self.result(name), np.ravel(values))

    def run_chain(self, op, caps, data, then='identity'):
        self.launch(f'appsrc name=a ! gpuvecop name=op op={op} ! {then}',
                    a=(caps, data))


class FormatTest(AudioTest):
    def test_24_bits_are_read_as_32_wherever_buffers_end(self):
        x = noise(700, 3)
        self.run_chain('add:1', audio('S24LE', 3),
                       cut(encode(x, 'S24LE'), 1, 2, 9, 1000, 7, 27))
        self.expect('S32LE', x * 256 + 1)

    def test_the_fourth_byte_is_not_read(self):
        x = noise(700, 2)
        dirty = x & 0xffffff | RANDOM.integers(-128, 128, x.shape) << 24
        self.run_chain('add:1', audio('S24_32LE', 2),
                       cut(encode(dirty, 'S24_32LE'), 3, 1001))
        self.expect('S32LE', x * 256 + 1)

    def test_integers_round_to_even_and_saturate(self):
        x = np.concatenate([np.arange(-700, 700), 2**31 - np.arange(1, 400),
                            np.arange(400) - 2**31, noise(99) * 255])
        for name in 'S24LE', 'S24_32LE':
            self.run_chain('add:3', audio('S32LE'), encode(x, 'S32LE'),
                           audio(name))
            self.expect(name, to_24_bits(x + 3))

    def test_floats_round_once(self):
        x = noise(3000, 2) >> RANDOM.integers(0, 23, (3000, 2))
        x[:3] = noise(3, 2)
        for name in 'S24LE', 'S24_32LE':
            self.run_chain('mul:1.7:0.4999', audio(name, 2), encode(x, name),
                           audio(name, 2))
            self.expect(name, to_24_bits(F32(x * 256) * F32([1.7, 0.4999])))

    @cpu_only
    def test_what_is_not_a_number_is_silence(self):
        self.run_chain('div:0', audio('S24LE'), encode([0, 5, -5], 'S24LE'),
                       audio('S24LE'))
        self.expect('S24LE', [0, TOP - 1, -TOP])

    @cpu_only
    def test_a_selection_loses_no_bit(self):
        for channels, name, fuse in itertools.product(
                (2, 5, 8, 16, 70), ('S24LE', 'S24_32LE'), ('true', 'false')):
            x, order = noise(300, channels), RANDOM.permutation(channels)
            np.save('m', np.eye(channels)[order])
            self.run_chain(f'sgemv:@m.npy fuse={fuse}', audio(name, channels),
                           encode(x, name), audio(name, channels))
            self.expect(name, x[:, order])

    @cpu_only
    def test_32_bits_leave_wherever_they_can(self):
        x = noise(50)
        self.run_chain('add:1', audio('S24LE'), encode(x, 'S24LE'),
                       f'capsfilter caps="{audio("S24LE")};{audio("S32LE")}"')
        self.expect('S32LE', x * 256 + 1)

    @cpu_only
    def test_downstream_may_change_its_mind(self):
        x = noise(40)
        self.run_chain('neg', audio('S24LE'),
                       cut(encode(x, 'S24LE'), 60), 'capsfilter name=then')
        sink = self.pipeline.get_by_name('out')
        sink.emit('pull-preroll')
        self.pipeline.get_by_name('then').props.caps = Gst.Caps.from_string(
            audio('S24LE'))
        first, second = map(rig.bytes_of, rig.drain(self.pipeline))
        self.assertEqual(second, encode(to_24_bits(-256 * x[20:]), 'S24LE'))
        self.assertEqual(len(first), 80)

    def test_unsigned_samples_go_through_unit(self):
        x = np.arange(256)
        louder = np.rint((x - 128) * 1.5).clip(-128, 127)
        self.run_chain('unit,mul:1.5', audio('U8'), encode(x, 'U8'))
        self.expect('U8', louder + 128)
        self.run_chain('unit,mul:1.5', audio('U8'), encode(x, 'U8'),
                       audio('S8'))
        self.expect('S8', louder)

    @cpu_only
    def test_unit_gives_one_scale(self):
        x = np.arange(-128, 128)
        for name, stored in [
                ('U8', x + 128), ('S8', x), ('S16LE', x << 8),
                ('S24LE', x << 16), ('S24_32LE', x << 16), ('S32LE', x << 24),
                ('F32LE', x / 128), ('F64LE', x / 128)]:
            self.run_chain('unit,cast:f32,mul:-6dB,min:-12dB', audio(name),
                           encode(stored, name))
            self.expect('F32LE', np.minimum(F32(x / 128) * F32(10**-0.3),
                                            F32(10**-0.6)))

    @cpu_only
    def test_a_cast_to_u8_gives_vectors(self):
        fields, data = rig.play('unit,gt:0,cast:u8', np.uint8([0, 128, 129]),
                                audio('U8'))
        self.assertEqual(fields.get_name(), 'application/x-vectors')
        self.assertEqual(list(data), [0, 0, 1])

    @cpu_only
    def test_unsigned_padding_is_silence(self):
        self.run_chain('unit partial=pad', audio('U8', 2), bytes([1, 2, 3]))
        self.expect('U8', [1, 2, 3, 128])

    @cpu_only
    def test_messages_have_the_chains_numbers(self):
        for op, name, stored, values in [
                ('neg', 'S24LE', [9, 9, 5, -TOP + 1], [-1280, 2**31 - 256]),
                ('neg', 'S24_32LE', [5, -7], [-1280, 1792]),
                ('unit', 'U8', [0, 129], [-128, 1])]:
            self.run_chain(f'{op} post-messages=true', audio(name, 2),
                           encode(stored, name), audio(name, 2))
            message = self.pipeline.get_bus().timed_pop_filtered(
                60 * Gst.SECOND, Gst.MessageType.ELEMENT)
            _, posted = message.get_structure().get_array('values')
            self.assertEqual([posted.get_nth(i) for i in range(2)], values)

    @cpu_only
    def test_seek_in_bytes(self):
        x = noise(2000, 2)
        with open('x.raw', 'wb') as file:
            file.write(encode(x, 'S24LE'))
        for name, size in ('S32LE', 8), ('S24LE', 6):
            self.launch(f'filesrc location=x.raw ! {audio("S24LE", 2)} ! '
                        f'gpuvecop op=add:0 ! {audio(name, 2)}')
            self.pipeline.get_state(Gst.CLOCK_TIME_NONE)
            self.assertEqual(self.pipeline.query_duration(Gst.Format.BYTES),
                             (True, 2000 * size))
            self.assertTrue(self.pipeline.seek_simple(
                Gst.Format.BYTES, Gst.SeekFlags.FLUSH, 123 * size + 5))
            self.expect(name, x[123:] * (256 if size == 8 else 1))

    @cpu_only
    def test_a_matrix_takes_the_mask_that_is_asked_for(self):
        x = noise(20, 3)
        np.save('m', np.eye(3))
        self.run_chain('sgemv:@m.npy', audio('S24LE', 3), encode(x, 'S24LE'),
                       'audio/x-raw,format=S24LE,channel-mask=(bitmask)0xb')
        self.expect('S24LE', x)
        self.assertIn('0x000000000000000b', self.fields.to_string())


class PlaneTest(AudioTest):
    def test_planes_lie_where_the_meta_says(self):
        for name, channels in [('S24LE', 3)] + rig.ON_CPU * [
                ('S24LE', 1), ('S24_32LE', 2), ('S24LE', 70)]:
            caps = audio(name, channels, 'non-interleaved')
            x = noise(2000, channels)
            order = RANDOM.permutation(channels)
            buffers = []
            for part in np.split(x, [1, 1500]):
                planes = [b'?' * 5 + encode(part[:, c], name) for c in order]
                offsets = np.argsort(order) * len(planes[0]) + 5
                buffers.append(with_planes(b''.join(planes), caps, len(part),
                                           offsets.tolist()))
            self.run_chain('add:1', caps, buffers)
            self.expect('S32LE', x * 256 + 1)

    @cpu_only
    def test_without_a_meta_planes_fill_the_buffer(self):
        x = RANDOM.integers(1, 100, (9000, 3))
        for name in 'U8', 'S8', 'S16LE', 'F32LE', 'F64LE':
            self.run_chain('unit', audio(name, 3, 'non-interleaved'),
                           encode(x.T, name))
            self.expect(name, x)

    @cpu_only
    def test_a_raw_file_does_not_say_where_planes_end(self):
        np.int16([1, 2, 3, 4]).tofile('x.raw')
        caps = audio('S16LE', 2, 'non-interleaved')
        self.launch(f'filesrc location=x.raw ! {caps} ! gpuvecop op=inc')
        warning = self.pipeline.get_bus().timed_pop_filtered(
            60 * Gst.SECOND, Gst.MessageType.WARNING)
        self.assertIn('blocksize', warning.parse_warning()[0].message)
        self.expect('S16LE', [2, 4, 3, 5])

    @cpu_only
    def test_planes_that_do_not_fit(self):
        caps = audio('S16LE', 2, 'non-interleaved')
        short = with_planes(bytes(40), caps, 5, [0, 30])
        short.set_size(36)
        other = with_planes(bytes(40), audio('S16LE', 1, 'non-interleaved'),
                            5, [0])
        for data, words in [(bytes(10), '2 whole planes'),
                            ([*cut(bytes(4), 4), short], 'audio meta'),
                            ([other], 'audio meta')]:
            self.run_chain('inc', caps, data)
            self.assertRaisesRegex(rig.Refused, words, self.result, 'S16LE')


@cpu_only
class MixTest(AudioTest):
    def mix(self, op, a, b, before_a='identity', before_b='identity'):
        self.launch(f'appsrc name=a ! {before_a} ! m.sink_0  appsrc name=b ! '
                    f'{before_b} ! m.sink_1  gpuvecmix name=m op={op}',
                    a=a, b=b)

    def test_packed_meets_planar(self):
        x, y = noise(500, 2) >> 1, noise(500, 2) >> 1
        self.mix(f'add ! {audio("S24LE", 2)}',
                 (audio('S24LE', 2), cut(encode(x, 'S24LE'), 100)),
                 (audio('S24_32LE', 2, 'non-interleaved'),
                  encode(y.T, 'S24_32LE')))
        self.expect('S24LE', x + y)

    def test_a_converter_gives_the_other_inputs_scale(self):
        x, y = noise(500) >> 1, noise(500) >> 9
        deep = audio('S24LE'), encode(x, 'S24LE')
        shallow = audio('S16LE'), encode(y, 'S16LE')
        self.mix('add', deep, shallow, before_b='audioconvert')
        self.expect('S32LE', x * 256 + y * 65536)
        self.mix('add', shallow, deep, before_a='audioconvert')
        self.expect('S32LE', x * 256 + y * 65536)

    def test_planes_follow_a_new_scale(self):
        x, y = noise(2, 300, 2) >> 9, noise(600, 2) >> 9
        self.launch('appsrc name=a ! m.sink_0  appsrc name=b ! audioconvert ! '
                    'audio/x-raw,layout=non-interleaved ! m.sink_1  '
                    'gpuvecmix name=m op=add',
                    b=(audio('S16LE', 2), cut(encode(y, 'S16LE'), 1600)))
        source = self.pipeline.get_by_name('a')
        for name, part in ('S16LE', x[0]), ('S24LE', x[1] << 8):
            source.props.caps = Gst.Caps.from_string(audio(name, 2))
            source.emit('push-buffer', *cut(encode(part, name), 1 << 30))
        source.emit('end-of-stream')
        self.assertEqual(b''.join(map(rig.bytes_of, rig.drain(self.pipeline))),
                         encode(x[0] + y[:300], 'S16LE')
                         + encode(x[1] + y[300:] << 16, 'S32LE'))

    def test_an_unsigned_input_that_ends_is_silent(self):
        self.launch(f'audiotestsrc wave=silence num-buffers=1 ! '
                    f'{audio("S16LE")} ! m.sink_0  appsrc name=b format=time '
                    '! m.sink_1  gpuvecmix name=m op=unit,add',
                    b=(audio('U8'), bytes([129, 0])))
        self.expect('S16LE', [256, -32768] + [0] * 1022)


@cpu_only
class ConverterTest(AudioTest):
    DEPTHS = {
        'S8': 8, 'U8': 8, 'S16LE': 16, 'S16BE': 16, 'U16LE': 16, 'S18LE': 18,
        'U18BE': 18, 'S20LE': 20, 'S20BE': 20, 'S24LE': 24, 'S24BE': 24,
        'U24LE': 24, 'S24_32LE': 24, 'S24_32BE': 24, 'S32LE': 32, 'S32BE': 32,
        'U32LE': 32, 'F32LE': 24, 'F32BE': 24, 'F64LE': 24, 'F64BE': 24}

    # The widest that flacenc takes, as flacdec gives it.
    FLAC = 'S32LE' if Gst.ElementFactory.find('flacenc').can_sink_any_caps(
        Gst.Caps.from_string(audio('S32LE'))) else 'S24_32LE'

    def formats(self, source, op, then):
        """On both sides of the element."""
        self.launch(f'audiotestsrc num-buffers=1 ! {audio(source)} ! '
                    f'audioconvert ! gpuvecop name=op op={op} ! {then}')
        self.pipeline.get_state(Gst.CLOCK_TIME_NONE)
        element = self.pipeline.get_by_name('op')
        caps = [element.get_static_pad(pad).get_current_caps()
                for pad in ('sink', 'src')]
        names = [each.get_structure(0)['format'] for each in caps]
        self.pipeline.set_state(Gst.State.NULL)
        return names

    def test_no_source_loses_bits(self):
        for source, then in itertools.product(
                self.DEPTHS, ('flacenc', audio('S16LE'), audio('S8'))):
            for name in self.formats(source, 'mul:9',
                                     f'audioconvert ! {then}'):
                self.assertGreaterEqual(self.DEPTHS[name], self.DEPTHS[source],
                                        f'{source} as {name} for {then}')

    def test_an_encoder_gets_all_the_bits_that_it_takes(self):
        for source in 'S20LE', 'S24LE', 'S32LE', 'F32LE':
            _, name = self.formats(source, 'mul:9', 'flacenc')
            self.assertEqual(self.DEPTHS[name], self.DEPTHS[self.FLAC], source)

    def test_released_choices_stay(self):
        for source, wanted, chosen in [
                ('U8', 'S16LE', 'S16LE'), ('S16BE', 'S24LE', 'S16LE'),
                ('S16BE', 'F32LE', 'F32LE'), ('S24LE', 'F32LE', 'F32LE'),
                ('S24LE', 'S24LE', 'S32LE'), ('U8', 'U8', 'S8')]:
            self.assertEqual(self.formats(
                source, 'add:100', f'audioconvert ! {audio(wanted)}'),
                [chosen] * 2, f'{source} for {wanted}')

    def test_quiet_tone_keeps_its_noise_floor(self):
        tone = 1e-3 * TOP * np.sin(np.arange(8000) * 0.783)
        self.launch('appsrc name=a format=time ! audioconvert ! gpuvecop '
                    'op=mul:100 ! audioconvert ! flacenc ! flacparse ! '
                    'flacdec',
                    a=(audio('S24LE'), encode(np.rint(tone), 'S24LE')))
        scale = 1 << self.DEPTHS[self.FLAC] - 24
        error = self.result(self.FLAC) / scale - 100 * tone
        self.assertGreater(20 * np.log10(100 * tone.std() / error.std()), 86)
