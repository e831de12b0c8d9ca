""".npy and raw files as NumPy writes them, and files that are not files."""
import itertools
import os
import struct
import unittest

import numpy as np

from reader import ReaderTest

TYPES = {'i8': 'i1', 'u8': 'u1', 'i16': 'i2', 'u16': 'u2', 'i32': 'i4',
         'u32': 'u4', 'i64': 'i8', 'f16': 'f2', 'f32': 'f4', 'f64': 'f8'}


def random_array(dtype, shape):
    """Random bits, so that NaNs and subnormals occur too."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    bits = np.random.default_rng(size).bytes(size)
    return np.frombuffer(bits, dtype).reshape(shape)


class NpyTest(ReaderTest):
    def save(self, array, version=None, name='a.npy'):
        with open(self.folder / name, 'wb') as stream:
            np.lib.format.write_array(stream, array, version)
        return self.folder / name

    def forge(self, header, body=b''):
        return self.write('a.npy', b'\x93NUMPY\1\0' + struct.pack(
            '<H', len(header)) + header.encode() + body)

    def test_every_type_byte_order_and_axis_order(self):
        for code, byte_order, order in itertools.product(
                TYPES.values(), '<>', 'CF'):
            with self.subTest(dtype=byte_order + code, order=order):
                array = random_array(byte_order + code, (3, 5, 7))
                self.assert_reads(
                    self.save(array.copy(order)), 'shaped', array)

    def test_versions(self):
        array = random_array('f4', (2, 3))
        for major in 1, 2, 3:
            self.assert_reads(self.save(array, (major, 0)), 'shaped', array)

    def test_ranks(self):
        for shape in (), (1,), (5,), (5, 1), (2, 1, 3, 2), (1,) * 15 + (2,):
            array = random_array('i2', shape)
            self.assert_reads(self.save(array.copy('F')), 'shaped', array)
        self.assert_refused(self.save(np.ones((1,) * 17)), '16 axes')

    def test_bool_is_u8(self):
        mask = np.frombuffer(b'\0\1\xff', bool)
        self.assert_reads(self.save(mask), 'shaped', np.uint8([0, 1, 1]))

    def test_names(self):
        for name in 'A.NPY', 'a.f32.npy', 'é 该 (2).npy':
            self.assert_reads(
                self.save(np.ones(2), name=name), 'shaped', np.ones(2))

    def test_header_of_another_writer(self):
        path = self.forge('{"shape":(1L,2L),"fortran_order":False,'
                          '"descr":"<u1"}', b'\1\2')
        self.assert_reads(path, 'shaped', np.uint8([[1, 2]]))

    def test_unsupported_types(self):
        for dtype in 'u8', 'c8', 'U3', 'O', 'M8[s]', 'i4,f4':
            self.assert_refused(self.save(np.zeros(2, dtype)), 'dtype')

    def test_empty_array(self):
        self.assert_refused(self.save(np.zeros((3, 0))), 'no numbers')

    def test_cut_anywhere(self):
        whole = self.save(np.ones(3, 'f4')).read_bytes()
        for size in *range(6, 13), 64, 127, 128, len(whole) - 1:
            self.assert_refused(self.write('a.npy', whole[:size]), 'truncated')

    def test_two_arrays(self):
        whole = self.save(np.ones(3)).read_bytes()
        self.assert_refused(self.write('a.npy', whole * 2), 'more than one')

    def test_other_formats(self):
        for data in b'1,2\n', b'':
            self.assert_refused(self.write('a.npy', data), 'not in the .npy')
        self.assert_refused(
            self.write('a.npy', b'\x93NUMPY\4\0\0\0\0\0'), 'version 4.0')

    def test_corrupt_headers(self):
        good = "{'descr': '<i2', 'fortran_order': False, 'shape': (1,)}"
        self.assert_reads(self.forge(good, b'\1\0'), 'shaped', np.int16([1]))
        for old, new in [('{', ''), ('}', ''), ('}', '} x'), ('(1', '(-1'),
                         ('(1,', '(1 1'), ('False', '0'), ('<', '='),
                         ("'fortran_order': False", "'shape': (1,)"),
                         (", 'shape': (1,)", '')]:
            self.assert_refused(self.forge(good.replace(old, new), b'\1\0'),
                                'corrupt', 'column')

    def test_shape_past_the_limit(self):
        for shape in f'{2**28 + 1},', f'{2**32}, {2**32}', f'{10**30},':
            self.assert_refused(self.forge(
                "{'descr': '<f8', 'fortran_order': False, "
                f"'shape': ({shape})}}"), f'limit of {2**28}')

    def test_limit_is_exact(self):
        path = self.save(np.ones(6))
        self.assert_reads(path, 'shaped', np.ones(6), '6')
        self.assert_refused(path, 'limit of 5', arguments=['5'])

    def test_wrong_name(self):
        for name in 'a.f32', 'a.txt':
            self.assert_refused(self.save(np.ones(4), name=name), '.npy')


class RawTest(ReaderTest):
    def test_every_type(self):
        for name, code in TYPES.items():
            array = random_array('<' + code, (11,))
            for extension in name, name.upper(), array.dtype.name:
                self.assert_reads(self.write(f'a.{extension}', bytes(array)),
                                  'raw', array)

    def test_partial_value(self):
        self.assert_refused(self.write('a.f32', bytes(7)), '7 bytes', 'f32')

    def test_empty(self):
        self.assert_refused(self.write('a.i32', b''), 'no numbers')

    def test_name_without_a_type(self):
        self.assert_refused(
            self.write('a.bin', bytes(np.ones(4, 'f4'))), 'not text', '.f32')


class FileTest(ReaderTest):
    def test_missing(self):
        self.assert_refused(self.folder / 'a.npy', 'No such file')

    def test_directory(self):
        self.assert_refused(self.folder, 'directory')

    def test_fifo_does_not_block(self):
        os.mkfifo(self.folder / 'a.csv')
        self.assert_refused(self.folder / 'a.csv', 'pipe')

    def test_huge_files_are_refused_unread(self):
        for name, size, limit in [('a.csv', 2**28 + 1, '256.0'),
                                  ('a.csv', 2**40, '256.0'),
                                  ('a.u8', 2**40, f'limit of {2**28}')]:
            path = self.write(name, b'')
            os.truncate(path, size)
            self.assert_refused(path, limit)


if __name__ == '__main__':
    unittest.main()
