"""Frames as real decoders lay them out, against plain copies of them."""
import unittest

import numpy as np

import pictures
import rig
from pictures import assert_close
from rig import Gst

OP = 'rgb:chroma=linear,resize:97x61,cast:f32'
X264 = ' ! x264enc speed-preset=ultrafast'


def frames(name, width, height, *fields):
    return ('videotestsrc num-buffers=2 horizontal-speed=5 ! '
            + pictures.caps_of(name, width, height, *fields))


def play(line, packets=()):
    """The samples, and the sizes of the buffers that the decoder gave."""
    pipeline = Gst.parse_launch(
        f'{line} ! appsink name=out sync=false wait-on-eos=false')
    sizes = []

    def measure(_, probe):
        sizes.append(probe.get_buffer().get_size())
        return Gst.PadProbeReturn.OK

    if packets:
        pipeline.get_by_name('decoder').get_static_pad('src').add_probe(
            Gst.PadProbeType.BUFFER, measure)
        pipeline.set_state(Gst.State.PAUSED)
        source = pipeline.get_by_name('in')
        for packet in packets:
            source.props.caps = packet.get_caps()
            source.emit('push-buffer', packet.get_buffer())
        source.emit('end-of-stream')
    return rig.drain(pipeline), sizes


class DecoderTest(unittest.TestCase):
    def check(self, decoder, *clips):
        """Returns the caps of the frames, and whether all were padded."""
        packets = [packet for clip in clips for packet in play(clip)[0]]
        line = f'appsrc name=in format=time ! {decoder} name=decoder'
        copies, _ = play(line, packets)
        results, sizes = play(
            f'{line} ! gpuvecop {rig.PROPERTIES} op={OP}', packets)
        self.assertEqual([len(copies), len(results)], [2 * len(clips)] * 2)
        caps = [copy.get_caps().to_string() for copy in copies]
        for copy, text, result in zip(copies, caps, results):
            frame = np.frombuffer(rig.bytes_of(copy), np.uint8)
            assert_close(pictures.array_of(result),
                         pictures.on_frame(OP, frame, text), 0)
        return caps, all(size > pictures.info_of(text).size
                         for size, text in zip(sizes, caps))

    def test_h264_that_does_not_fill_its_blocks(self):
        for name in 'I420', 'Y42B', 'Y444', 'I420_10LE':
            with self.subTest(name):
                caps, padded = self.check('avdec_h264',
                                          frames(name, 202, 118) + X264)
                self.assertIn(f'format=(string){name},', caps[0])
                self.assertTrue(padded)

    def test_interlaced_h264(self):
        clip = frames('I420', 202, 116, 'interlace-mode=interleaved')
        caps, _ = self.check('avdec_h264', f'{clip}{X264} interlaced=true')
        self.assertNotIn('progressive', caps[0])

    def test_odd_sides(self):
        for codec in 'jpeg', 'vp8':
            with self.subTest(codec):
                self.check(f'{codec}dec',
                           f'{frames("I420", 201, 117)} ! {codec}enc')

    def test_h264_that_changes_its_size_and_format(self):
        caps, _ = self.check(
            'avdec_h264',
            frames('I420', 202, 118, 'colorimetry=bt601') + X264,
            frames('I420', 64, 90, 'colorimetry=bt709') + X264,
            frames('Y444', 320, 180, 'colorimetry=bt709') + X264)
        self.assertEqual(len(set(caps)), 3)
