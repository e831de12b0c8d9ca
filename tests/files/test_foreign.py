"""Formats that are not read: the message names them, and how to convert."""
import contextlib
import gzip
import re
import unittest

import numpy as np

from reader import ReaderTest

# A usual suffix, the first bytes, and words of the message.
FORMATS = [
    ('mat', b'MATLAB 5.0 MAT-file Platform: posix', 'MAT file', 'loadmat'),
    ('mat', b'MATLAB 7.3 MAT-file, Platform: GLNXA64', '7.3', 'h5py'),
    ('h5', b'\x89HDF\r\n\x1a\n', 'HDF5', 'h5py'),
    ('png', b'\x89PNG\r\n\x1a\n\0\0\0\rIHDR', 'PNG', 'pngdec', 'npyenc'),
    ('png', b'\x89PNG\r\n\x1a\n' + bytes(16) + b'\x10\2', 'IMREAD_UNCHANGED'),
    ('jpg', b'\xff\xd8\xff\xe0\0\x10JFIF', 'JPEG', 'jpegdec', 'npyenc'),
    ('tif', b'II*\0\x08\0\0\0', 'TIFF', 'tifffile'),
    ('tif', b'MM\0*\0\0\0\x08', 'TIFF', 'tifffile'),
    ('pgm', b'P5\n3 2\n65535\n', 'PGM', 'IMREAD_UNCHANGED'),
    ('pgm', b'P2\n# by GIMP\n2 2\n255\n1 2\n3 4\n', 'plain PGM'),
    ('pgm', b'P2\n1\n2\n255\n7\n8\n', 'plain PGM'),
    ('pbm', b'P1\n2 2\n0 1\n1 0\n', 'PBM', 'IMREAD_UNCHANGED'),
]


class ForeignTest(ReaderTest):
    def follow(self, message, **names):
        """Runs the code in the message, and returns what it saves."""
        code, = re.findall('`(.*)`', message)
        with contextlib.chdir(self.folder):
            exec(code, names)
        return self.folder / 'out.npy'

    def test_formats_under_any_name(self):
        for suffix, start, *words in FORMATS:
            for name in f'a.{suffix}', 'a.csv', 'a.npy', 'a.u8':
                with self.subTest(start=start, name=name):
                    message = self.assert_refused(
                        self.write(name, start), *words)
                    self.assertNotIn('end its name', message)

    def test_archives(self):
        self.assert_refused(
            self.write('a.csv.gz', gzip.compress(b'1,2\n')), 'gunzip')
        self.assert_refused(
            self.write('a.xlsx', b'PK\3\4' + bytes(26) + b'xl/workbook.xml'),
            'spreadsheet', 'CSV')

    def test_advice_for_npz(self):
        array = np.float32([[1, 2], [3, 4]])
        path = self.folder / 'a.npz'
        for save in np.savez, np.savez_compressed:
            save(path, gains=array)
            message = self.assert_refused(path, '.npz archive')
            self.assert_reads(self.follow(message, FILE=path, NAME='gains'),
                              'shaped', array)

    def test_advice_for_plain_pgm(self):
        path = self.write('a.pgm', 'P2\n# 9 9\n3 2\n100\n1 2 3 4\n5 100\n')
        self.assert_reads(self.follow(self.assert_refused(path), FILE=path),
                          'shaped', np.uint16([[1, 2, 3], [4, 5, 100]]))

    def test_advice_for_complex_numbers(self):
        array = np.complex64([1 + 2j, 3 - 4j])
        np.save(self.folder / 'a.npy', array)
        message = self.assert_refused(self.folder / 'a.npy', 'complex')
        self.assertNotIn('astype', message)
        self.assert_reads(self.follow(message, a=array, numpy=np), 'shaped',
                          np.float32([[1, 2], [3, -4]]))

    def test_unknown_format_is_not_to_be_renamed(self):
        self.assert_refused(self.write('a.bmp', b'BM\x46\0\0\0\0\0\0'),
                            'not text', 'no header')

    def test_look_alikes_are_read(self):
        self.assert_text('P2\n1\n2\n3\n4\n', [[1], [2], [3], [4]])
        self.assert_text('P1 P2\n5 7\n', [[5, 7]])
        for start in b'II*\0', b'PK\3\4', b'\x1f\x8b\x08', b'\xff\xd8\xff':
            values = np.frombuffer(start + bytes(8), 'u1')
            self.assert_reads(
                self.write('a.u8', bytes(values)), 'raw', values)


if __name__ == '__main__':
    unittest.main()
