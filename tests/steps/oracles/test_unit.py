"""`unit` on each kind of stream, against NumPy and audioconvert."""
import unittest

import numpy as np

import pictures
import rig
from pictures import assert_close, caps_of, noise, on_frame

AUDIO = {'S8': np.int8, 'S16LE': np.int16, 'S32LE': np.int32}


def whole_range(dtype):
    limits = np.iinfo(dtype)
    return np.linspace(limits.min, limits.max, 256).astype(dtype)


def full_scale(dtype):
    limits = np.iinfo(dtype)
    return np.float32(-limits.min or limits.max)


def audio_caps(name):
    return (f'audio/x-raw,format={name},rate=48000,channels=1,'
            'layout=interleaved')


class AudioTest(unittest.TestCase):
    def test_floats_are_audioconverts(self):
        for name, dtype in AUDIO.items():
            samples = whole_range(dtype)
            [converted] = rig.feed(rig.Gst.parse_launch(
                'appsrc name=in ! audioconvert ! audio/x-raw,format=F32LE '
                '! appsink name=out sync=false wait-on-eos=false'),
                samples, audio_caps(name))
            with self.subTest(name):
                caps, result = rig.play('unit,cast:f32', samples,
                                        audio_caps(name))
                self.assertEqual(caps.get_value('format'), 'F32LE')
                assert_close(np.frombuffer(result, 'f4'),
                             np.frombuffer(rig.bytes_of(converted), 'f4'), 0)

    def test_samples_are_scaled_back(self):
        for name, dtype in AUDIO.items():
            samples = whole_range(dtype)
            with self.subTest(name):
                caps, result = rig.play('unit,clamp:-0.25:0.5', samples,
                                        audio_caps(name))
                self.assertEqual(caps.get_value('format'), name)
                assert_close(np.frombuffer(result, dtype), samples.astype(
                    'f4').clip(*full_scale(dtype) * np.array([-.25, .5])), 0)

    def test_floats_are_unchanged(self):
        samples = noise(64)
        _, result = rig.play('unit', samples, audio_caps('F32LE'))
        self.assertEqual(result, samples.tobytes())


class ArrayTest(unittest.TestCase):
    def test_vectors_and_tensors_become_f32(self):
        for dtype in 'u1', 'i1', 'u2', 'i2', 'u4', 'i4':
            values = whole_range(dtype)
            for item in values, values.reshape(4, 8, 8):
                with self.subTest(dtype, shape=item.shape):
                    _, result = rig.play('unit', item, rig.caps_of(item))
                    assert_close(np.frombuffer(result, 'f4'),
                                 values.astype('f4') / full_scale(dtype), 0)

    def test_the_last_cast_gives_the_bits(self):
        values = whole_range('u1')
        for cast, scale in ('u16', 65535), ('i16', 32768), ('f32', 1):
            _, result = rig.play(f'cast:{cast},unit', values,
                                 rig.caps_of(values))
            assert_close(np.frombuffer(result, 'f4'),
                         values / np.float32(scale), 0)


class VideoTest(unittest.TestCase):
    def test_video_is_scaled_back_and_tensors_are_not(self):
        for name, top in ('RGB', 255), ('GRAY8', 255), ('GRAY16_LE', 65535):
            caps = caps_of(name, 37, 21)
            frame = pictures.noisy_frame(caps)
            unit = np.dstack(pictures.components_of(frame, caps)) / top
            with self.subTest(name):
                assert_close(on_frame('unit,sqrt', frame, caps),
                             top * np.sqrt(unit), .51)
                assert_close(on_frame('unit,tensor', frame, caps), unit, 1e-7)
                assert_close(on_frame('unit,cast:f32', frame, caps),
                             unit, 1e-7)

    def test_a_colour_step_gives_8_bits(self):
        for name in 'P010_10LE', 'GRAY16_LE':
            caps = caps_of(name, 38, 22)
            frame = pictures.noisy_frame(caps)
            with self.subTest(name):
                assert_close(on_frame('rgb,unit,tensor', frame, caps),
                             on_frame('rgb,cast:f32', frame, caps) / 255, 1e-7)

    def test_bayer_has_the_sensors_bits(self):
        mosaic = np.full((4, 8), 819, np.uint16)
        caps = 'video/x-bayer,format=rggb12le,width=8,height=4,framerate=1/1'
        assert_close(on_frame('demosaic,unit,tensor', mosaic, caps),
                     np.full((4, 8, 3), .2), 1e-7)
        assert_close(on_frame('demosaic,unit', mosaic, caps),
                     np.full((4, 8, 3), 51), 0)
