"""npyparse on the files that NumPy writes."""
import itertools
import os
import pathlib
import re
import subprocess
import sys
import unittest

import numpy as np

from rig import SOURCES, TYPES, WRITE, Gst, PipelineTest, noise, read

# A child's peak starts at its parent's, so the parent must be small.
PEAK_OF_CHILD = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


class ParseTest(PipelineTest):
    def assert_streams(self, expected):
        for source in SOURCES:
            self.assert_same(self.load(f'{source} ! npyparse'), expected)

    def assert_refused(self, *words):
        for source in SOURCES:
            message = self.assert_fails(
                self.start(f'{source} ! npyparse ! {WRITE}'), 'in.npy', *words)
        return message

    def test_every_type_in_either_byte_order(self):
        for code, order in itertools.product(TYPES, '<>'):
            with self.subTest(order + code):
                np.save('in.npy', array := noise(order + code, 9, 7))
                self.assert_streams(array)

    def test_a_round_trip_gives_the_same_array(self):
        for shape in (5,), (1, 3), (4, 3, 1), (3, 2, 5, 4), (2,) * 9, (0, 3):
            with self.subTest(shape):
                np.save('in.npy', array := noise('f4', *shape))
                self.assert_streams(array)

    def test_leading_ones_of_an_item_are_dropped(self):
        for shape, kept in ((), (1,)), ((4, 1), (4,)), ((4, 1, 3), (4, 3)):
            np.save('in.npy', array := noise('i2', *shape))
            self.assert_streams(array.reshape(kept))

    def test_versions_and_bool(self):
        for major in 1, 2, 3:
            with open('in.npy', 'wb') as file:
                np.lib.format.write_array(
                    file, np.frombuffer(b'\0\1\xff', bool), (major, 0))
            self.assert_streams(np.uint8([0, 1, 1]))

    def test_items_larger_and_smaller_than_a_read(self):
        for shape in (3, 600, 1001), (400001, 3), (2, 700001):
            np.save('in.npy', array := noise('>i2', *shape))
            self.assert_same(
                self.load('filesrc location=in.npy ! npyparse'), array)

    def test_tensors_come_one_to_a_buffer_as_downstream_spells_them(self):
        np.save('in.npy', noise('u1', 4, 2, 3))
        pipeline = self.start(
            f'{SOURCES[0]} ! npyparse ! other/tensors,dimensions=(string)3:2 '
            '! appsink name=out')
        sink = pipeline.get_by_name('out')
        samples = iter(lambda: sink.emit('try-pull-sample', 10**10), None)
        self.assertEqual([each.get_buffer().get_size() for each in samples],
                         [6] * 4)

    def test_values_that_look_like_a_header(self):
        np.save('in.npy', array := np.frombuffer(b'\x93NUMPY\1\0', 'u1'))
        self.assert_same(
            self.load(f'{SOURCES[0]} ! npyparse ! gpuvecop op=abs'), array)

    def test_autoplugging(self):
        uri = pathlib.Path('in.npy').absolute().as_uri()
        for shape in (50, 3), (5, 2, 3):
            np.save('in.npy', array := noise('u1', *shape))
            for line in [*(f'{source} ! {bin}' for source in SOURCES
                           for bin in ('decodebin', 'parsebin')),
                         f'uridecodebin uri={uri}']:
                with self.subTest(line):
                    self.assert_same(
                        self.load(f'{line} ! gpuvecop op=abs'), array)

    def test_files_in_a_row(self):
        np.save('a.npy', a := noise('<i2', 3, 2))
        np.save('b.npy', b := noise('>i2', 5, 2))
        self.assert_same(
            self.load('filesrc location=a.npy ! concat name=c '
                      'filesrc location=b.npy ! c. c. ! npyparse'),
            np.concatenate([a, b]))

    def test_a_bad_file_in_a_row_is_pointed_out(self):
        np.save('good.npy', noise('i2', 3, 2))
        for size, place in itertools.product([0, 50, -1], range(3)):
            with open('bad.npy', 'wb') as bad:
                bad.write(read('good.npy')[:size])
            row = ''.join(
                f'filesrc location={"bad" if i == place else "good"}.npy ! c. '
                for i in range(3))
            with self.subTest(size=size, place=place):
                self.assert_fails(
                    self.start(f'concat name=c {row} c. ! npyparse ! {WRITE}'),
                    f'file {place + 1} of the input' if place else 'bad.npy')

    def test_files_in_a_row_count_their_bytes_on(self):
        arrays = [noise('i2', 3, 2), noise('i2', 0, 2), noise('i1', 5, 3),
                  noise('i4', 2, 2, 2), noise('i4', 1, 2, 2)]
        row = 'concat name=c '
        for i, array in enumerate(arrays):
            np.save(f'{i}.npy', array)
            row += f'filesrc location={i}.npy ! c. '
        for chain, dtype in (('identity', None),
                             ('gpuvecop op=cast:f64', 'f8'),
                             ('gpuvecmix op=cast:f64', 'f8')):
            self.finish(self.start(
                f'{row} c. ! npyparse ! {chain} ! filesink location=raw'))
            self.assertEqual(read('raw'), b''.join(
                np.asarray(array, dtype).tobytes() for array in arrays), chain)

    def test_the_count_of_earlier_files_ends_at_a_flush_or_stop(self):
        np.save('in.npy', np.int16([1, 2, 3]))
        data = read('in.npy')
        pipeline = self.start('npyparse name=in ! appsink name=out async=0')
        pad = pipeline.get_by_name('in').get_static_pad('sink')

        def send(shift, skipped=0):
            """As concat does. Returns the segment's start, and the buffer."""
            segment = Gst.Segment()
            segment.init(Gst.Format.BYTES)
            segment.start = shift + skipped
            pad.send_event(Gst.Event.new_segment(segment))
            pad.chain(Gst.Buffer.new_wrapped(data[skipped:]))
            sample = pipeline.get_by_name('out').emit('try-pull-sample', 0)
            buffer = sample.get_buffer()
            return (sample.get_segment().start, buffer.offset,
                    buffer.offset_end, buffer.extract_dup(0, 1)[0])

        def send_file(index):
            pad.send_event(Gst.Event.new_stream_start(str(index)))
            return send(index * len(data))

        self.assertEqual(send_file(0), (0, 0, 6, 1))
        self.assertEqual(send_file(1), (6, 6, 12, 1))
        self.assertEqual(send(len(data), len(data) - 4), (8, 8, 12, 2))
        pad.send_event(Gst.Event.new_flush_start())
        pad.send_event(Gst.Event.new_flush_stop(True))
        self.assertEqual(send(0, len(data) - 2), (4, 4, 6, 3))
        self.assertEqual(send_file(1), (6, 6, 12, 1))
        pipeline.set_state(Gst.State.READY)
        pipeline.set_state(Gst.State.PLAYING)
        self.assertEqual(send_file(0), (0, 0, 6, 1))

    def test_two_files_into_gpuvecmix_after_a_seek(self):
        np.save('a.npy', a := noise('i2', 9, 2) // 2)
        np.save('b.npy', b := noise('i1', 9, 2))
        for unit, start in (Gst.Format.DEFAULT, 4), (Gst.Format.BYTES, 16):
            pipeline = self.start(
                'filesrc location=a.npy ! npyparse ! m.sink_0 '
                'filesrc location=b.npy ! npyparse ! m.sink_1 '
                f'gpuvecmix name=m op=add ! {WRITE}', Gst.State.PAUSED)
            pipeline.get_state(Gst.CLOCK_TIME_NONE)
            self.assertTrue(
                pipeline.seek_simple(unit, Gst.SeekFlags.FLUSH, start))
            self.finish(pipeline)
            self.assert_same(np.load('out.npy'), (a + b)[4:])

    def test_a_seek_that_leaves_nothing(self):
        np.save('in.npy', array := noise('i2', 900, 2))
        for source, (start, stop) in itertools.product(
                SOURCES, [(900, -1), (2000, -1), (700, 700)]):
            with self.subTest(source, start=start):
                pipeline = self.start(
                    f'{source} ! npyparse ! {WRITE}', Gst.State.PAUSED)
                pipeline.get_state(Gst.CLOCK_TIME_NONE)
                self.assertTrue(pipeline.seek(
                    1, Gst.Format.DEFAULT, Gst.SeekFlags.FLUSH,
                    Gst.SeekType.SET, start, Gst.SeekType.SET, stop))
                self.finish(pipeline)
                self.assert_same(np.load('out.npy'), array[:0])

    def test_caps_that_the_file_contradicts(self):
        for shape, source in itertools.product([(3, 2), (0, 2)], SOURCES):
            np.save('in.npy', noise('f4', *shape))
            self.assert_fails(self.start(
                f'{source} ! npyparse ! application/x-vectors,type=f64 '
                f'! {WRITE}'), 'in.npy', 'does not take', 'type=(string)f32')

    def test_an_autoplugger_loses_no_error(self):
        """It would in some runs."""
        np.save('in.npy', noise('f4', 3, 2).T)
        for bin in ('decodebin', 'parsebin') * 10:
            self.assert_fails(
                self.start(f'{SOURCES[0]} ! {bin} ! {WRITE}'), 'Fortran order')

    def test_decodebin3_does_not_wait(self):
        np.save('in.npy', noise('f4', 3, 2, 2))
        self.assert_fails(self.start(
            f'{SOURCES[0]} ! decodebin3 ! gpuvecop op=abs ! {WRITE}'),
            'use decodebin,')

    def test_memory_does_not_grow_with_the_file(self):
        """The file has no blocks on the disk."""
        np.lib.format.open_memmap('in.npy', 'w+', '>f4', (2**19, 250))
        for before in '', 'blocksize=1000000 ! queue':
            kib = subprocess.check_output([
                sys.executable, '-c', PEAK_OF_CHILD,
                *f'gst-launch-1.0 -q filesrc location=in.npy {before} '
                '! npyparse ! npyenc ! filesink location=/dev/null'.split()])
            self.assertLess(int(kib) * 1024, os.path.getsize('in.npy') / 4)

    def test_fortran_order(self):
        np.save('in.npy', array := np.asfortranarray(noise('i2', 3, 4)))
        code, = re.findall('`(.*)`', self.assert_refused('Fortran order'))
        exec(code, {'numpy': np, 'a': array})
        os.rename('out.npy', 'in.npy')
        self.assert_streams(array)

    def test_fortran_order_that_changes_nothing(self):
        np.save('in.npy', array := noise('i2', 1, 4))
        pathlib.Path('in.npy').write_bytes(
            read('in.npy').replace(b'False', b'True '))
        self.assert_streams(array)

    def test_cut_anywhere(self):
        np.save('whole.npy', noise('f4', 30, 2))
        for size in 6, 11, 12, 127, 128, 136, 139, 367:
            with self.subTest(size):
                pathlib.Path('in.npy').write_bytes(read('whole.npy')[:size])
                self.assert_refused('truncated')

    def test_a_file_that_shrinks_while_it_is_read(self):
        np.save('in.npy', noise('u1', 3000, 1000))
        pipeline = self.start(
            f'{SOURCES[0]} ! npyparse ! {WRITE}', Gst.State.PAUSED)
        pipeline.get_state(Gst.CLOCK_TIME_NONE)
        os.truncate('in.npy', 2000128)
        self.assert_fails(pipeline, 'truncated')

    def test_eos_from_the_application_ends_a_whole_file(self):
        np.save('in.npy', array := noise('u1', 3000, 1000))
        pipeline = self.start(
            f'{SOURCES[0]} ! npyparse ! {WRITE}', Gst.State.PAUSED)
        pipeline.get_state(Gst.CLOCK_TIME_NONE)
        pipeline.send_event(Gst.Event.new_eos())
        self.finish(pipeline)
        start = np.load('out.npy')
        self.assertLess(len(start), len(array))
        self.assert_same(start, array[:len(start)])

    def test_trailing_bytes(self):
        np.save('whole.npy', noise('f4', 30, 2))
        for tail in b'\n', read('whole.npy'):
            pathlib.Path('in.npy').write_bytes(read('whole.npy') + tail)
            self.assert_refused('trailing bytes')

    def test_types_that_no_stream_has(self):
        for dtype, word in [('u8', 'astype'), ('c8', 'complex'),
                            ('U3', 'dtype'), ('i4,f4', 'structured')]:
            np.save('in.npy', np.zeros(2, dtype))
            self.assert_refused(word)

    def test_shapes_that_no_stream_has(self):
        for shape, word in [((3, 0), 'length 0'), ((1, 2**28 + 1), 'limit'),
                            ((1, 2**20, 2**20), '2^30'),
                            ((2**62, 2), 'more bytes')]:
            with open('in.npy', 'wb') as file:
                np.lib.format.write_array_header_1_0(file, {
                    'descr': '<f4', 'fortran_order': False, 'shape': shape})
            self.assert_refused(word)

    def test_other_formats(self):
        for data in b'', b'1,2\n', bytes(300):
            pathlib.Path('in.npy').write_bytes(data)
            self.assert_refused('not in the .npy format')
        with open('in.npy', 'wb') as file:
            np.savez(file, a=np.ones(3))
        self.assert_refused('.npz archive')


if __name__ == '__main__':
    unittest.main()
