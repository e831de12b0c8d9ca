"""The steps that move values, against NumPy."""
import unittest

import numpy as np

import rig

BLOCK = np.arange(210, dtype=np.uint8).reshape(2, 3, 5, 7)
PALETTE = np.arange(630).reshape(210, 3).astype(np.uint8)


def play(op):
    return rig.play(op, BLOCK, rig.caps_of(BLOCK), palette=PALETTE)


def without_leading_ones(shape):
    return list(np.trim_zeros(np.array(shape, int) - 1, 'f') + 1)


class ShapeTest(unittest.TestCase):
    def test_tensors(self):
        cases = {
            'transpose:2:0:3:1,slice:-3:99': BLOCK.transpose(2, 0, 3, 1)[
                ..., -3:99],
            'reshape:-1:3:2,transpose,slice:1:-30:axis=-3': BLOCK.reshape(
                -1, 3, 2).swapaxes(1, 2)[1:-30],
            'reshape:30:7,slice::2,lut:@palette.npy': PALETTE[
                BLOCK.reshape(30, 7)[:, :2]],
        }
        if rig.ON_CPU:
            cases |= {
                'transpose:1:2:0': BLOCK.transpose(0, 2, 3, 1),
                'flatten,transpose': BLOCK.reshape(-1, 1),
                'reshape:6:35,transpose:2:0:1': BLOCK.reshape(
                    1, 6, 35).transpose(2, 0, 1),
                'slice:-99:': BLOCK,
                'slice:1::axis=-4': BLOCK[1:],
                'slice:6:7,lut:@palette.npy': PALETTE[BLOCK[..., 6]],
            }
        for op, expected in cases.items():
            with self.subTest(op):
                caps, result = play(op)
                sides = caps.get_string('dimensions').split(':')[::-1]
                self.assertEqual(without_leading_ones(sides),
                                 without_leading_ones(expected.shape))
                self.assertEqual(result, expected.tobytes())

    def test_video(self):
        cases = {'reshape:10:7:3': ('RGB', 10, 7)}
        if rig.ON_CPU:
            cases |= {'reshape:70:3': ('GRAY8', 70, 3),
                      'reshape:1:70:3': ('RGB', 1, 70),
                      'reshape:1:30:7': ('GRAY8', 30, 7),
                      'reshape:1:6:35:1': ('GRAY8', 6, 35)}
        for op, (name, height, width) in cases.items():
            with self.subTest(op):
                caps, result = play(op + ',video')
                self.assertEqual(
                    [caps.get_value(f) for f in ('format', 'height', 'width')],
                    [name, height, width])
                rows = np.frombuffer(result, np.uint8).reshape(height, -1)
                expected = BLOCK.reshape(height, -1)
                self.assertEqual(rows.shape[1], (expected.shape[1] + 3) & ~3)
                np.testing.assert_array_equal(
                    rows[:, :expected.shape[1]], expected)
