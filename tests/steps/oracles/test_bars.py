"""Colour bars in the code values of BT.601, BT.709 and BT.2020."""
import itertools
import unittest

import numpy as np

import pictures
import rig
from pictures import assert_close

# White, yellow, cyan, green, magenta, red, blue and black.
BARS = np.array([[1, 1, 1], [1, 1, 0], [0, 1, 1], [0, 1, 0],
                 [1, 0, 1], [1, 0, 0], [0, 0, 1], [0, 0, 0]])
# Y, Cb and Cr of the 100% bars in limited range.
CODES = {
    ('bt601', 8): [[235, 210, 170, 145, 106, 81, 41, 16],
                   [128, 16, 166, 54, 202, 90, 240, 128],
                   [128, 146, 16, 34, 222, 240, 110, 128]],
    ('bt709', 8): [[235, 219, 188, 173, 78, 63, 32, 16],
                   [128, 16, 154, 42, 214, 102, 240, 128],
                   [128, 138, 16, 26, 230, 240, 118, 128]],
    ('bt2020', 8): [[235, 222, 177, 164, 87, 74, 29, 16],
                    [128, 16, 159, 47, 209, 97, 240, 128],
                    [128, 137, 16, 25, 231, 240, 119, 128]],
    ('bt601', 10): [[940, 840, 678, 578, 426, 326, 164, 64],
                    [512, 64, 663, 215, 809, 361, 960, 512],
                    [512, 585, 64, 137, 887, 960, 439, 512]],
    ('bt709', 10): [[940, 877, 754, 691, 313, 250, 127, 64],
                    [512, 64, 615, 167, 857, 409, 960, 512],
                    [512, 553, 64, 105, 919, 960, 471, 512]],
    ('bt2020', 10): [[940, 888, 710, 658, 346, 294, 116, 64],
                     [512, 64, 637, 189, 835, 387, 960, 512],
                     [512, 548, 64, 100, 924, 960, 476, 512]],
}
# The weights of R, G and B in Y, and the divisors of B - Y and R - Y.
EQUATIONS = {'bt601': ([.299, .587, .114], 1.772, 1.402),
             'bt709': ([.2126, .7152, .0722], 1.8556, 1.5748),
             'bt2020': ([.2627, .678, .0593], 1.8814, 1.4746)}
RANGES = 'limited', 'full'
DEPTHS = {'I420': 8, 'NV12': 8, 'I420_10LE': 10, 'P010_10LE': 10}
# The 100% bars lie where results are clipped, so the 75% bars follow them.
COLOURS = np.vstack([BARS * 255, BARS * 191])


def coding(matrix, extent, bits):
    """Code values are gain @ (R, G, B) + zero."""
    luma, blue, red = EQUATIONS[matrix]
    signals = np.array([luma, (np.array([0, 0, 1]) - luma) / blue,
                        (np.array([1, 0, 0]) - luma) / red]) / 255
    step = 2 ** (bits - 8)
    if extent == 'full':
        return signals * (2 ** bits - 1), np.array([0, 128, 128]) * step
    return (signals * [[219], [224], [224]] * step,
            np.array([16, 128, 128]) * step)


def colorimetry(matrix, extent):
    return 'colorimetry=(string){}:{}:5:1'.format(
        {'full': 1, 'limited': 2}[extent],
        {'bt709': 3, 'bt601': 4, 'bt2020': 6}[matrix])


def as_picture(bars):
    """Each bar is 2 x 2 pixels."""
    return bars[None].repeat(2, 0).repeat(2, 1)


def encode(colours, name, *fields):
    caps = pictures.caps_of('RGB', 2 * len(colours), 2)
    frame = pictures.frame_of(as_picture(colours).transpose(2, 0, 1), caps)
    [sample] = rig.samples_of('rgb', frame, caps, ','.join(
        [f'! video/x-raw,format={name}', *fields]))
    y, u, v = pictures.components_of(rig.bytes_of(sample),
                                     sample.get_caps().to_string())
    return np.vstack([y[1, 1::2], u, v])


def decode(op, codes, name, *fields):
    y, u, v = codes
    caps = pictures.caps_of(name, 2 * len(y), 2, *fields)
    frame = pictures.frame_of([np.repeat(y, 2), u, v], caps)
    return pictures.on_frame(f'{op},cast:f32', frame, caps)


class BarsTest(unittest.TestCase):
    def test_the_equations_give_the_tables(self):
        for (matrix, bits), codes in CODES.items():
            gain, zero = coding(matrix, 'limited', bits)
            assert_close(np.array(codes).T, BARS * 255 @ gain.T + zero, .5)

    def test_in(self):
        for matrix, extent, name in itertools.product(
                EQUATIONS, RANGES, DEPTHS):
            gain, zero = coding(matrix, extent, DEPTHS[name])
            codes = np.rint(COLOURS @ gain.T + zero).clip(
                0, 2 ** DEPTHS[name] - 1)
            inverse = np.linalg.inv(gain)
            exact = (codes - zero) @ inverse.T
            right = colorimetry(matrix, extent)
            wrong = colorimetry('bt601' if matrix == 'bt709' else 'bt709',
                                RANGES[extent == 'limited'])
            rgb = as_picture(exact.clip(0, 255))
            luma = as_picture(exact @ EQUATIONS[matrix][0])[..., None]
            for op, field, expected in [
                    ('rgb', right, rgb), ('bgr', right, rgb[..., ::-1]),
                    (f'rgb:matrix={matrix}:range={extent}', wrong, rgb),
                    ('luma', right, luma),
                    (f'luma:range={extent}', wrong, luma)]:
                with self.subTest(op, format=name, caps=field):
                    assert_close(decode(op, codes.T, name, field),
                                 expected, 1e-4)

    def test_the_tables_give_the_bars(self):
        for matrix, (name, bits) in itertools.product(
                EQUATIONS, DEPTHS.items()):
            gain, _ = coding(matrix, 'limited', bits)
            half_a_code = abs(np.linalg.inv(gain)).sum(1).max() / 2
            with self.subTest(matrix, format=name):
                assert_close(decode('rgb', CODES[matrix, bits], name,
                                    colorimetry(matrix, 'limited')),
                             as_picture(BARS * 255), half_a_code)

    def test_out(self):
        for matrix, extent, name in itertools.product(
                EQUATIONS, RANGES, ('I420', 'NV12')):
            gain, zero = coding(matrix, extent, 8)
            with self.subTest(matrix, range=extent, format=name):
                codes = encode(COLOURS, name, colorimetry(matrix, extent))
                assert_close(codes.T, COLOURS @ gain.T + zero, .5 + 1e-4)
                if extent == 'limited':
                    self.assertEqual(codes[:, :8].tolist(), CODES[matrix, 8])

    def test_a_small_frame_leaves_as_bt601(self):
        self.assertEqual(encode(BARS * 255, 'I420').tolist(),
                         CODES['bt601', 8])
