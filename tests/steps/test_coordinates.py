"""Values that follow only a pixel's row or column, which the CPU computes once
for a line or for all lines, and sums over whole sides."""
import unittest

import numpy as np

import rig

HEIGHT, WIDTH = 64, 100
FRAME = np.random.default_rng(1).integers(0, 200, (HEIGHT, WIDTH), np.uint8)
ROWS, COLUMNS = np.indices(FRAME.shape)
TABLE = np.arange(255, -1, -1, dtype=np.uint8)
ROW_TIMES_3 = 'expr:row;row,sgemv:@s.npy'


def through(op, frame=FRAME, **files):
    height, width = frame.shape
    name = 'GRAY8' if frame.dtype == np.uint8 else 'GRAY16_LE'
    _, data = rig.play(
        op + ',cast:f32', frame, f'video/x-raw,format={name},width={width},'
        f'height={height},framerate=1/1', t=TABLE, s=np.float32([[1, 2]]),
        **files)
    return np.frombuffer(data, np.float32)


class LineTest(unittest.TestCase):
    def assert_gives(self, op, expected, **files):
        np.testing.assert_array_equal(through(op, **files), expected.ravel())

    def test_a_sum_of_rows_as_a_key(self):
        self.assert_gives('expr:2*row,resize:100x8:filter=area,lut:@t.npy',
                          TABLE[16 * ROWS[:8] + 7])

    def test_a_product_of_rows_as_a_key(self):
        self.assert_gives(ROW_TIMES_3 + ',lut:@t.npy', TABLE[3 * ROWS])

    def test_a_product_of_rows_as_a_condition(self):
        self.assert_gives(ROW_TIMES_3 + ',expr:where(x,col,3),flip:h',
                          np.where(ROWS, COLUMNS, 3)[:, ::-1])

    def test_columns_that_doubles_do_not_hold(self):
        a = np.full((1, WIDTH, 1), 2 ** 60)
        b = a + COLUMNS[0, :, None] % 2
        self.assert_gives('flip:h,expr:x+max(a==b,0)*50:a=@a.npy:b=@b.npy',
                          FRAME[:, ::-1] + 50 * (1 - COLUMNS % 2), a=a, b=b)


class LongSumTest(unittest.TestCase):
    def test_a_flat_frame_stays_flat(self):
        for shape, op in [((2, 3840), 'resize:1x2:filter=area'),
                          ((30001, 2), 'resize:2x3:filter=pil-cubic')]:
            with self.subTest(op):
                np.testing.assert_allclose(
                    through(op, np.full(shape, 50001, np.uint16)), 50001,
                    rtol=2 ** -18)

    def test_every_pixel_counts_once(self):
        frame = np.tile(FRAME, (1, 33))
        np.testing.assert_allclose(
            through('resize:3x64:filter=area', frame),
            frame.reshape(HEIGHT * 3, -1).mean(1), rtol=2 ** -18)
