"""blur, conv and demosaic, against OpenCV."""
import itertools
import unittest

import cv2
import numpy as np

import pictures
from pictures import assert_close, noise, on_tensor

# The second is smaller than most kernels, so its mirror images repeat.
IMAGES = noise(47, 61, 3), noise(3, 4, 2)
ROUNDING = 2e-4
# OpenCV names a pattern by the second row's second and third pixels.
PATTERNS = {'rggb': cv2.COLOR_BayerBG2RGB, 'bggr': cv2.COLOR_BayerRG2RGB,
            'grbg': cv2.COLOR_BayerGB2RGB, 'gbrg': cv2.COLOR_BayerGR2RGB}


class FilterTest(unittest.TestCase):
    def test_blur(self):
        for image, taps, sigma in itertools.product(
                IMAGES, range(1, 32, 2), (0, 1.7)):
            op = f'blur:{taps}' + (f':sigma={sigma}' if sigma else '')
            with self.subTest(op, shape=image.shape):
                assert_close(on_tensor(op, image), cv2.GaussianBlur(
                    image, (taps, taps), sigma), ROUNDING)

    def test_conv(self):
        for image, shape in itertools.product(
                IMAGES, [(1, 1), (3, 3), (1, 5), (7, 1), (3, 9), (15, 15)]):
            kernel = noise(*shape) - 100
            kernel /= abs(kernel).sum()
            with self.subTest(kernel=shape, shape=image.shape):
                assert_close(on_tensor('conv:@k.npy', image, k=kernel),
                             cv2.filter2D(image.astype(float), -1, kernel),
                             ROUNDING)


def demosaiced(mosaic, pattern):
    """OpenCV takes integers, which are exact here as multiples of 4, and does
    not mirror by itself."""
    padded = np.pad(mosaic.astype(np.uint16) * 4, 2, 'reflect')
    return cv2.cvtColor(padded, PATTERNS[pattern])[2:-2, 2:-2] / 4


def on_bayer(op, mosaic, name, **files):
    height, width = mosaic.shape
    rows = np.pad(mosaic, ((0, 0), (0, -width % 4))).astype(mosaic.dtype)
    return pictures.on_frame(
        op, rows, f'video/x-bayer,format={name},width={width},height={height},'
        'framerate=30/1', **files)


class DemosaicTest(unittest.TestCase):
    def test_patterns_and_depths(self):
        depths = {'': ('u1', 255), '10le': ('<u2', 1023),
                  '12be': ('>u2', 4095), '14le': ('<u2', 16383),
                  '16le': ('<u2', 16383), '16be': ('>u2', 16383)}
        for pattern, depth, shape in itertools.product(
                PATTERNS, depths, [(12, 16), (9, 35), (4, 3)]):
            dtype, top = depths[depth]
            mosaic = noise(*shape, top=top, dtype=dtype)
            with self.subTest(pattern + depth, shape=shape):
                assert_close(
                    on_bayer('demosaic,cast:f32', mosaic, pattern + depth),
                    demosaiced(mosaic, pattern), 0)

    def test_gray_with_a_written_pattern(self):
        mosaic = noise(9, 35, dtype=np.uint8)
        caps = pictures.caps_of('GRAY8', 35, 9)
        for pattern in PATTERNS:
            assert_close(pictures.on_frame(
                f'demosaic:{pattern}', pictures.frame_of([mosaic], caps),
                caps), np.rint(demosaiced(mosaic, pattern)), 0)

    def test_a_small_file_repeats_over_the_frame(self):
        mosaic = noise(9, 35, dtype=np.uint8)
        gains = np.array([[2, 1], [3, 5]])
        assert_close(
            on_bayer('mul:@g.npy,demosaic,cast:f32', mosaic, 'grbg', g=gains),
            demosaiced(mosaic * np.tile(gains, (5, 18))[:9, :35], 'grbg'), 0)
