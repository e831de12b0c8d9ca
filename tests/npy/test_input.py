"""Input that is not what its caps say, or not as an element would give it."""
import unittest

import numpy as np

from rig import WRITE, Gst, PipelineTest, noise, read

STATIC = 'other/tensors,format=static,framerate=0/1'


class InputTest(PipelineTest):
    def test_a_flexible_tensor_under_other_caps(self):
        words = np.zeros(33, 'u4')
        words[[0, 1, 3, 19]] = 0xfeedcced, 0xde001000, 1, 1
        words.tofile('in.bin')
        static = f'! {STATIC},num_tensors=1,types=int32,dimensions=(string)1'
        for line in '! gpuvecop op=abs', f'{static} ! gpuvecop op=abs', static:
            self.assert_fails(
                self.start(f'filesrc location=in.bin {line} ! {WRITE}'),
                'format=flexible')

    def test_a_numpy_file_without_its_parser(self):
        np.save('in.npy', noise('i2', 4, 2))
        for caps in '', '! application/x-vectors,type=i16,length=2':
            self.assert_fails(self.start(
                f'filesrc location=in.npy {caps} ! {WRITE}'), 'put npyparse')

    def test_uint64(self):
        noise('u8', 2).tofile('in.bin')
        self.assert_fails(self.start(
            f'filesrc location=in.bin ! {STATIC},num_tensors=1,types=uint64,'
            f'dimensions=(string)2 ! {WRITE}'), 'cast it to int64')

    def test_flexible_tensors_reach_gpuvecmix_without_a_warning(self):
        np.save('in.npy', array := noise('i2', 3, 2, 4) // 2)
        self.assert_same(self.load(
            'filesrc location=in.npy ! npyparse ! gpuvecop op=inc '
            '! other/tensors,format=flexible ! gpuvecop op=inc '
            '! gpuvecmix op=neg'), -2 - array)

    def test_caps_that_were_never_sent(self):
        """As appsrc does with these: GStreamer reads 3:2 as a set of flags."""
        pipeline = self.start(f'queue name=in ! gpuvecop op=add:1 ! {WRITE}')
        source = Gst.Pad.new_from_template(Gst.PadTemplate.new(
            'src', Gst.PadDirection.SRC, Gst.PadPresence.ALWAYS,
            Gst.Caps.from_string(f'{STATIC},types=float32,dimensions=3:2')))
        source.link_full(pipeline.get_by_name('in').get_static_pad('sink'),
                         Gst.PadLinkCheck.NOTHING)
        source.set_active(True)
        segment = Gst.Segment()
        segment.init(Gst.Format.BYTES)
        source.push_event(Gst.Event.new_stream_start('in'))
        source.push_event(Gst.Event.new_segment(segment))
        source.push(Gst.Buffer.new_wrapped(bytes(24)))
        source.push_event(Gst.Event.new_eos())
        self.assert_fails(pipeline, 'not fixed', '(string)3:2')

    def test_many_tensors_without_a_table(self):
        values = noise('i2', 2, 20, 3) // 2
        values.tofile('in.bin')
        self.finish(self.start(
            f'filesrc location=in.bin blocksize={values[0].nbytes} ! {STATIC},'
            f'num_tensors=20,types={".".join(["int16"] * 20)},'
            f'dimensions=(string){".".join("3" * 20)} '
            '! gpuvecop op=add:1 apply=2 ! gpuvecop op=neg apply=15,19 '
            '! application/octet-stream ! filesink location=out.bin'))
        values[:, 2] += 1
        values[:, [15, 19]] *= -1
        self.assertEqual(read('out.bin'), values.tobytes())


if __name__ == '__main__':
    unittest.main()
