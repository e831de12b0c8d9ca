"""What numpy.load () makes of npyenc's files."""
import os
import pathlib
import re
import subprocess
import unittest

import cv2
import numpy as np

from rig import WRITE, Gst, PipelineTest, noise, read

ORDERS = 'RGB BGR RGBA BGRA ARGB ABGR RGBx BGRx xRGB xBGR'.split()
VECTORS = 'application/x-vectors,type=i16,length='


def video(name, width=5, height=3):
    return (f'video/x-raw,format={name},width={width},height={height},'
            'framerate=25/1')


def audio(name, channels):
    return (f'audio/x-raw,format={name},channels={channels},rate=8000,'
            'layout=interleaved')


def frame(rgba, order):
    """With GStreamer's padding."""
    rows = rgba[..., ['RGBAx'.index(c) % 4 for c in order]]
    rows = rows.reshape(len(rgba), -1)
    return np.pad(rows, [(0, 0), (0, -rows.shape[1] % 4)], constant_values=7)


class EncodeTest(PipelineTest):
    def feed(self, *pieces, through='', end=True):
        """Each piece is caps and an array, which becomes one buffer."""
        pipeline = self.start(
            f'appsrc name=in format=time {through} ! {WRITE}')
        source = pipeline.get_by_name('in')
        for caps, array in pieces:
            source.props.caps = Gst.Caps.from_string(caps)
            source.emit('push-buffer', Gst.Buffer.new_wrapped(array.tobytes()))
        if end:
            source.emit('end-of-stream')
        return pipeline

    def assert_gives(self, pipeline, expected):
        self.assertEqual(self.finish(pipeline), [])
        self.assert_same(np.load('out.npy'), expected)

    def test_every_order_of_padded_video(self):
        clip = noise('u1', 2, 3, 5, 4)
        for order in ORDERS:
            with self.subTest(order):
                self.assert_gives(self.feed(
                    *((video(order), frame(each, order)) for each in clip)),
                    clip[..., :4 if 'A' in order else 3])

    def test_gray(self):
        for name, dtype, padded in [('GRAY8', 'u1', 8),
                                    ('GRAY16_LE', '<u2', 6),
                                    ('GRAY16_BE', '>u2', 6)]:
            clip = noise(dtype, 2, 3, padded, 1)
            self.assert_gives(self.feed((video(name), clip)), clip[:, :, :5])

    def test_audio(self):
        for name, dtype in [('S8', 'i1'), ('U8', 'u1'), ('S16LE', 'i2'),
                            ('S32LE', 'i4'), ('F32LE', 'f4'), ('F64LE', 'f8')]:
            samples = noise(dtype, 6, 2)
            self.assert_gives(self.feed((audio(name, 2), samples)), samples)
            self.assert_gives(
                self.feed((audio(name, 1), samples)), samples.ravel())

    def test_results_of_a_chain(self):
        clip = noise('u1', 1, 3, 5, 4)
        rgb = clip[..., :3]
        for op, expected in [
                ('bgr', rgb), ('abs', rgb), ('amax', rgb.max(3)[..., None]),
                ('cast:f16,planar', rgb.transpose(0, 3, 1, 2).astype('f2')),
                ('sum:all', rgb.sum((1, 2, 3), 'i8'))]:
            with self.subTest(op):
                self.assert_gives(
                    self.feed((video('xBGR'), frame(clip[0], 'xBGR')),
                              through=f'! gpuvecop op={op}'), expected)

    def test_a_png_becomes_an_operand(self):
        for name, image in [('GRAY8', noise('u1', 6, 8, 1)),
                            ('GRAY16_LE', noise('u2', 6, 8, 1)),
                            ('RGB', noise('u1', 6, 8, 3))]:
            cv2.imwrite('dark.png', image[..., ::-1])
            self.assert_same(
                self.load('filesrc location=dark.png ! pngdec'), image[None])
            os.rename('out.npy', 'dark.npy')
            light = image[::-1, ::-1]
            self.assert_gives(
                self.feed((video(name, 8, 6), light),
                          through='! gpuvecop op=sub:@dark.npy'),
                np.maximum(light, image)[None] - image)

    def test_a_png_keeps_its_alpha_unless_a_chain_drops_it(self):
        image = noise('u1', 1, 6, 7, 4)
        cv2.imwrite('a.png', image[0][..., [2, 1, 0, 3]])
        line = 'filesrc location=a.png ! pngdec'
        self.assert_same(self.load(line), image)
        self.assert_same(
            self.load(f'{line} ! gpuvecop op=tensor'), image[..., :3])

    def test_the_advice_for_images_as_operands(self):
        rows, columns = np.mgrid[:16, :16]
        colours = np.uint8(np.dstack(
            [3 * rows, 3 * columns, 200 - rows, rows + columns]))
        for name, image, tolerance in [
                ('a.png', colours, 0), ('a.png', colours[..., :3], 0),
                ('a.png', noise('u2', 16, 16, 1), 0),
                ('a.jpg', colours[..., :3], 5)]:
            order = [2, 1, 0, 3][:image.shape[2]] if image.shape[2] > 1 else 0
            cv2.imwrite(name, image[..., order])
            image = image[..., :3]
            pathlib.Path('out.npy').unlink(missing_ok=True)
            caps = video('RGB' if image.shape[2] == 3 else 'GRAY16_LE', 16, 16)
            line, = re.findall('`gst-launch-1.0 (.*)`', self.assert_fails(
                self.start(f'fakesrc ! gpuvecop op=add:@{name} ! fakesink')))
            self.finish(self.start(line.replace('FILE', name)))
            os.rename('out.npy', 'image.npy')
            self.finish(self.feed((caps, 0 * image),
                                  through='! gpuvecop op=add:@image.npy'))
            np.testing.assert_allclose(
                np.load('out.npy')[0], image.astype(int), atol=tolerance)

    def test_several_tensors_are_refused(self):
        caps = ('other/tensors,format=static,num_tensors=2,framerate=0/1,'
                'types=(string)"uint8,uint8",dimensions=(string)"2:1,3:1"')
        self.assert_fails(self.feed((caps, noise('u1', 5))), 'tensor_demux')

    def test_flexible_tensors_need_a_chain(self):
        caps = 'other/tensors,format=flexible,framerate=0/1'
        tensor = noise('i4', 2, 3)
        words = [0xfeedcced, 0xDE001000, 0, 3, 2, *[0] * 14, 1, 4, *[0] * 11]
        piece = caps, np.append(np.uint32(words), tensor.view('u4'))
        self.assert_fails(self.feed(piece), 'op=tensor')
        self.assert_gives(
            self.feed(piece, piece, through='! gpuvecop op=tensor'),
            np.stack([tensor, tensor]))

    def test_new_caps_for_the_same_items(self):
        clip = noise('u1', 2, 3, 5, 4)
        self.assert_gives(
            self.feed((video('RGB'), frame(clip[0], 'RGB')),
                      (video('BGRx'), frame(clip[1], 'BGRx'))), clip[..., :3])

    def test_new_caps_for_other_items(self):
        data = noise('i2', 6)
        for caps, after in [(VECTORS + '2', 'i16 (2)'),
                            (VECTORS.replace('i16', 'f16') + '3', 'f16 (3)')]:
            self.assert_fails(self.feed((VECTORS + '3', data), (caps, data)),
                              f'from i16 (3) to {after} after 2 items')

    def test_yuv_at_first_or_later(self):
        yuv = video('I420', 8, 2), noise('u1', 24)
        for pieces in [yuv], [(video('RGB', 8, 2), noise('u1', 48)), yuv]:
            self.assert_fails(self.feed(*pieces), 'op=rgb')

    def test_empty_streams(self):
        np.save('in.npy', np.zeros((0, 2), 'f4'))
        for line, dtype, shape in [
                (f'videotestsrc num-buffers=0 ! {video("BGRx")}',
                 'u1', (0, 3, 5, 3)),
                ('filesrc location=in.npy ! npyparse ! gpuvecop op=mul:1:2',
                 'f4', (0, 2))]:
            self.assert_same(self.load(line), np.zeros(shape, dtype))
        self.assertRegex(*self.finish(self.feed()), 'before it had caps')
        self.assert_same(np.load('out.npy'), np.array([]))

    def test_bytes_that_are_no_whole_items(self):
        noise('u1', 100).tofile('in.raw')
        for caps, word in [('identity', 'no caps'),
                           (VECTORS + '3', '4 of its'),
                           (video('RGB'), 'rawvideoparse')]:
            self.assert_fails(self.start(
                f'filesrc location=in.raw ! {caps} ! {WRITE}'), word)

    def test_sinks_that_cannot_seek(self):
        line = 'audiotestsrc num-buffers=1 ! npyenc'
        for sink in ('fakesink', 'queue ! appsink', 'tee allow-not-linked=1',
                     'tee name=t ! queue ! filesink location=new t. ! queue '
                     '! multifilesink location=part%d'):
            self.assert_fails(self.start(f'{line} ! {sink}'), 'cannot seek')
        with subprocess.Popen('cat', stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE) as cat:
            self.assert_fails(self.start(
                f'{line} ! fdsink fd={cat.stdin.fileno()}'), 'cannot seek')
            self.assertEqual(cat.communicate()[0], b'')

    def test_two_files_through_a_tee(self):
        self.finish(self.start(
            'audiotestsrc num-buffers=1 ! npyenc ! tee name=t ! queue '
            '! filesink location=a.npy t. ! queue ! filesink location=b.npy'))
        self.assertEqual(np.load('a.npy').shape, (1024,))
        self.assertEqual(read('a.npy'), read('b.npy'))

    def test_sinks_that_append(self):
        line = 'audiotestsrc num-buffers=1 ! npyenc'
        append = 'filesink location=old append=true'
        pathlib.Path('old').write_bytes(b'kept')
        with open('old', 'ab') as old:
            sinks = [append, f'fdsink fd={old.fileno()}',
                     f'queue name=q ( identity name=i ! {append} ) q. ! i.',
                     f'tee name=t ! queue ! filesink location=new t. ! queue '
                     f'! {append}']
            if Gst.ElementFactory.make('filesink').find_property('file-mode'):
                sinks.append('filesink location=old file-mode=2')
            for sink in sinks:
                self.assert_fails(self.start(f'{line} ! {sink}'), 'appends')
                self.assertEqual(read('old'), b'kept')
        with open('out.npy', 'wb') as new:
            self.finish(self.start(f'{line} ! fdsink fd={new.fileno()}'))
        self.assertEqual(np.load('out.npy').shape, (1024,))

    def test_a_stream_after_eos_leaves_the_file_alone(self):
        pipeline = self.start(f'identity name=in ! {WRITE} async=false')
        pad = pipeline.get_by_name('in').get_static_pad('sink')
        segment = Gst.Segment()
        segment.init(Gst.Format.TIME)
        data = noise('i2', 2, 3)
        for count, item in enumerate(data, 1):
            pad.send_event(Gst.Event.new_stream_start(str(count)))
            pad.send_event(
                Gst.Event.new_caps(Gst.Caps.from_string(VECTORS + '3')))
            pad.send_event(Gst.Event.new_segment(segment))
            pad.chain(Gst.Buffer.new_wrapped(item.tobytes()))
            pad.send_event(Gst.Event.new_eos())
            self.assert_same(np.load('out.npy'), data[:1])

    def test_a_stop_without_eos(self):
        data = noise('i2', 50000, 3)
        pipeline = self.feed((VECTORS + '3', data), end=False)
        while len(read('out.npy')) < data.nbytes:
            pipeline.get_state(Gst.SECOND)
        pipeline.set_state(Gst.State.NULL)
        with self.assertRaisesRegex(ValueError, 'unfinished'):
            np.load('out.npy')
        self.assertEqual(read('out.npy')[128:], data.tobytes())

        np.fromfile('out.npy', 'u1').tofile('in.npy')
        self.assert_fails(
            self.start(f'filesrc location=in.npy ! npyparse ! {WRITE}'),
            'without EOS')


if __name__ == '__main__':
    unittest.main()
