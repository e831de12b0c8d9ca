"""Pipelines as users wrote them for 0.1.0: what they negotiate, and what they
compute from the data that reaches the element. Add cases, and change none."""
import contextlib
import pathlib
import unittest

import numpy as np

import rig
from rig import Gst

F32 = np.float32
SOUND = ('audiotestsrc wave=white-noise volume=0.4 num-buffers=3 ! '
         'audio/x-raw,rate=8000,{} ! audioconvert')
PICTURE = ('videotestsrc pattern={} num-buffers=3 ! '
           'video/x-raw,format=I420,width=18,height=10 ! videoconvert')
SMPTE = PICTURE.format('smpte')
COLOUR = ('video/x-raw,'
          'format={RGB,BGR,RGBx,BGRx,xRGB,xBGR,RGBA,BGRA,ARGB,ABGR}')


def saturate(values, dtype):
    limits = np.iinfo(dtype)
    return np.clip(np.rint(values), limits.min, limits.max)


class PipelineTest(unittest.TestCase):
    def setUp(self):
        stack = contextlib.ExitStack()
        stack.enter_context(rig.empty_folder())
        self.addCleanup(stack.close)
        self.random = np.random.default_rng(1)

    def file(self, name, dtype, *shape):
        """Small integers, whose sums are exact in any order."""
        values = self.random.integers(0, 50, shape).astype(dtype)
        if name.endswith('.npy'):
            np.save(name, values)
        else:
            values.tofile(name)
        return values

    def play(self, line, backend='cpu', **caps):
        for name in 'gpuvecop', 'gpuvecmix':
            line = line.replace(name, f'{name} name=op backend={backend}')
        self.taps = rig.play(Gst.parse_launch(line))
        for pad, text in caps.items():
            self.assertTrue(self.taps[pad].has_caps(text), self.taps[pad].caps)

    def input(self, dtype, pad='sink'):
        return self.taps[pad].values(dtype)

    def expect(self, dtype, values):
        self.assertGreater(len(np.unique(values)), 1)
        np.testing.assert_array_equal(self.taps['src'].values(dtype).ravel(),
                                      np.ravel(values))

    def test_default_chain_on_a_file(self):
        b = self.file('b.i32', np.int32, 3000)
        self.play('filesrc location=b.i32 ! gpuvecop operand=100 ! fakesink',
                  src='application/x-vectors,type=i32,length=1')
        self.expect(np.int32, b + 101)

    def test_integer_chain_means_i32_in_a_file_of_any_name(self):
        b = self.file('b.bin', np.int32, 5, 2)
        self.play('filesrc location=b.bin ! gpuvecop op=mul:2:3 ! fakesink',
                  src='application/x-vectors,type=i32,length=2')
        self.expect(np.int32, b * [2, 3])

    def test_type_property_wins_over_the_name(self):
        b = self.file('b.i32', np.uint8, 8)
        self.play('filesrc location=b.i32 ! gpuvecop type=uint8 op=mul:9 '
                  'overflow=wrap ! fakesink')
        self.expect(np.uint8, b * 9)

    def test_leading_sgemv_means_f32(self):
        x, a = self.file('x.raw', F32, 700, 9), self.file('A.npy', F32, 4, 9)
        self.play('filesrc location=x.raw ! gpuvecop op=sgemv:@A.npy ! '
                  'fakesink', src='application/x-vectors,type=f32,length=4')
        self.expect(F32, x @ a.T)

    def test_chain_with_alpha_beta_and_y(self):
        x, a = self.file('x.f32', F32, 100, 8), self.file('A.npy', F32, 4, 8)
        y = self.file('y.npy', F32, 4)
        self.play('filesrc location=x.f32 ! gpuvecop type=f32 op=add:1,inc,'
                  'sgemv:@A.npy:alpha=2:beta=0.5:y=@y.npy ! queue ! fakesink')
        self.expect(F32, 2 * (x + 2) @ a.T + 0.5 * y)

    def test_partial_vector(self):
        b = self.file('b.i16', np.int16, 7)
        for partial, kept in ('pad', [*b, 0, 0]), ('drop', b[:6]):
            self.play('filesrc location=b.i16 ! gpuvecop type=i16 length=3 '
                      f'partial={partial} op=inc ! fakesink')
            self.expect(np.int16, np.add(kept, 1))

    def test_text_matrices(self):
        x = self.file('x.f32', F32, 9, 2)
        for text in ('1,0.5\n2,-4\n', 'L;R\r\n1;0,5\r\n2;-4\r\n',
                     '# gains\n 1.0e+00 5e-1\n 2 -4', '"1"\t"0.5"\n2\t-4\n'):
            pathlib.Path('A.csv').write_bytes(text.encode())
            self.play('filesrc location=x.f32 ! gpuvecop op=sgemv:@A.csv ! '
                      'fakesink')
            self.expect(F32, x @ [[1, 2], [0.5, -4]])

    def test_downmix_keeps_the_sample_type(self):
        self.play(SOUND.format('format=S16LE,channels=2') + ' ! gpuvecop '
                  'op=sgemv matrix="<<0.5,0.5>>" ! wavenc ! fakesink',
                  src='audio/x-raw,format=S16LE,channels=1,rate=8000')
        self.expect(np.int16,
                    np.rint(self.input(np.int16).reshape(-1, 2).mean(1)))

    def test_upmix_is_unpositioned(self):
        self.play(SOUND.format('format=F32LE,channels=1') + ' ! gpuvecop '
                  'op=sgemv matrix="<<1>,<2>,<4>>" ! fakesink',
                  src='audio/x-raw,channels=3,channel-mask=(bitmask)0')
        self.expect(F32, self.input(F32)[:, None] * [1, 2, 4])

    def test_gain_and_integer_bounds_keep_integer_audio(self):
        self.play(SOUND.format('format=S16LE') + ' ! gpuvecop p0=1.5 '
                  'op=mul:p0,clamp:-9000:9000 ! audioconvert ! fakesink',
                  sink='audio/x-raw,format=S16LE')
        self.expect(np.int16,
                    np.rint(self.input(np.int16) * 1.5).clip(-9000, 9000))

    def test_float_offset_asks_for_float_audio(self):
        self.play(SOUND.format('format=S16LE') + ' ! gpuvecop op=add:0.1 ! '
                  'audioconvert ! fakesink', sink='audio/x-raw,format=F32LE')
        self.expect(F32, self.input(F32) + F32(0.1))

    def test_cast_never_scales(self):
        self.play(SOUND.format('format=S16LE') + ' ! gpuvecop op=cast:f32 ! '
                  'fakesink', sink='audio/x-raw,format=S16LE',
                  src='audio/x-raw,format=F32LE')
        self.expect(F32, self.input(np.int16))

    def test_24_bit_audio_behind_a_converter(self):
        self.play(SOUND.format('format=S24LE') + ' ! gpuvecop op=neg ! '
                  'fakesink', sink='audio/x-raw,format=S32LE')
        self.expect(np.int32, -self.input(np.int32))

    def test_yuv_is_converted_to_rgb(self):
        self.play(SMPTE + ' ! gpuvecop op=mul:1:0.5:2 ! videoconvert ! '
                  'video/x-raw,format=I420 ! fakesink',
                  sink=COLOUR, src=COLOUR)
        self.expect(np.uint8,
                    saturate(self.input(np.uint8) * [1, 0.5, 2], np.uint8))

    def test_dark_and_flat_field(self):
        dark = self.file('dark.npy', np.uint16, 10, 18)[..., None]
        flat = self.file('flat.npy', F32, 10, 18)[..., None]
        self.play(SMPTE + ' ! video/x-raw,format=GRAY16_LE ! gpuvecop '
                  'op=sub:@dark.npy,mul:@flat.npy ! fakesink',
                  src='video/x-raw,format=GRAY16_LE')
        self.expect(np.uint16, saturate(
            (self.input(np.uint16).astype(int) - dark) * flat, np.uint16))

    def test_tensor_sizes_the_frame(self):
        self.play(SMPTE + ' ! videoscale ! gpuvecop op=cast:f32,mul:1/255,'
                  'sub:.5:.25:0,planar ! other/tensors,'
                  'dimensions=(string)8:6:3:1 ! fakesink',
                  sink='video/x-raw,width=8,height=6',
                  src='other/tensors,types=float32,framerate=30/1')
        pixels = self.input(np.uint8) * F32(1 / 255) - F32([0.5, 0.25, 0])
        self.expect(F32, pixels.transpose(0, 3, 1, 2))

    def play_in_playbin(self, sink):
        self.play(SMPTE + ' ! gpuvecop op=add:0 ! pngenc snapshot=true ! '
                  'filesink location=in.png')
        player = Gst.ElementFactory.make('playbin')
        player.props.uri = pathlib.Path('in.png').resolve().as_uri()
        player.props.video_sink = Gst.parse_bin_from_description(sink, True)
        self.taps = rig.play(player, within=player.props.video_sink)

    def test_as_the_sink_of_playbin(self):
        self.play_in_playbin(
            'gpuvecop name=op backend=cpu op=mul:2 ! fakesink')
        self.expect(np.uint8, saturate(self.input(np.uint8) * 2.0, np.uint8))

    def test_mix_as_the_sink_of_playbin(self):
        self.play_in_playbin(
            'videoconvert ! op.sink_0  gpuvecmix name=op backend=cpu op=max ! '
            f'fakesink  {PICTURE.format("ball")} ! op.sink_1')
        self.expect(np.uint8, np.maximum(self.input(np.uint8, 'sink_0'),
                                         self.input(np.uint8, 'sink_1')[0]))

    def test_user_kernel(self):
        x = self.file('x.f32', F32, 64)
        pathlib.Path('k.cl').write_text(
            'kernel void k (global const float *in, float gain, '
            'global int *out) {\n'
            '  out[get_global_id (0)] = gain * in[get_global_id (0)] + LENGTH;'
            '}')
        self.play('filesrc location=x.f32 ! gpuvecop type=f32 length=4 p1=3 '
                  'op=kernel:@k.cl:k:p1:type=i32:local=2 ! fakesink', 'opencl')
        self.expect(np.int32, 3 * x + 4)

    def test_mix_files(self):
        a, b = (self.file(name, np.int32, 3000) for name in ('a.i32', 'b.i32'))
        self.play('gpuvecmix op=addinc ! fakesink  filesrc location=a.i32 ! '
                  'op.sink_0  filesrc location=b.i32 blocksize=7 ! op.sink_1')
        self.expect(np.int32, a + b + 1)

    def test_mix_sgemv_with_a_stream_as_y(self):
        x, a = self.file('x.f32', F32, 100, 8), self.file('A.npy', F32, 4, 8)
        y = self.file('y.f32', F32, 100, 4)
        self.play('gpuvecmix op=sgemv:@A.npy:alpha=2:beta=0.5:y=sink_1 ! '
                  'fakesink  filesrc location=x.f32 ! op.sink_0  '
                  'filesrc location=y.f32 ! op.sink_1')
        self.expect(F32, 2 * x @ a.T + 0.5 * y)

    def test_mix_audio_with_a_shorter_operand(self):
        sound = SOUND.format('format=S16LE,channels=1')
        self.play(f'gpuvecmix op=add ! fakesink  {sound} ! op.sink_0  '
                  f'{sound.replace("buffers=3", "buffers=2")} ! op.sink_1',
                  src='audio/x-raw,format=S16LE,rate=8000')
        a, b = self.input(np.int16, 'sink_0'), self.input(np.int16, 'sink_1')
        self.expect(np.int16, a + np.pad(b, (0, len(a) - len(b))))

    def test_mix_video_difference(self):
        self.play(f'gpuvecmix op=sub,abs ! fakesink  {SMPTE} ! op.sink_0  '
                  f'{PICTURE.format("ball")} ! op.sink_1', src=COLOUR)
        self.expect(np.uint8, abs(self.input(np.uint8, 'sink_0').astype(int)
                                  - self.input(np.uint8, 'sink_1')))


if __name__ == '__main__':
    unittest.main()
