"""The geometry steps, against OpenCV, Pillow and NumPy on float images."""
import itertools
import unittest

import cv2
import numpy as np
from PIL import Image

import pictures
from pictures import assert_close, noise, on_tensor

IMAGE = noise(47, 61, 3)
SMALLER = [(20, 13), (60, 46), (61, 9), (7, 47), (1, 1), (33, 2)]
SIZES = SMALLER + [(61, 47), (122, 94), (62, 48), (200, 11), (5, 131)]
# A few roundings of f32 at 255.
ROUNDING = 2e-4
# OpenCV also rounds each source position to f32.
POSITIONS = 2e-3


def pillow(image, size, kind):
    return np.dstack([Image.fromarray(band).resize(size, kind)
                      for band in image.transpose(2, 0, 1)])


def resize(image, size, name):
    return on_tensor(f'resize:{size[0]}x{size[1]}:filter={name}', image)


class ResizeTest(unittest.TestCase):
    def test_linear(self):
        for size in SIZES:
            with self.subTest(size):
                assert_close(resize(IMAGE, size, 'linear'),
                             cv2.resize(IMAGE, size), POSITIONS)

    def test_nearest(self):
        for size in SIZES:
            with self.subTest(size):
                result = resize(IMAGE, size, 'nearest')
                assert_close(result, cv2.resize(
                    IMAGE, size, interpolation=cv2.INTER_NEAREST_EXACT), 0)
                assert_close(result,
                             pillow(IMAGE, size, Image.Resampling.NEAREST), 0)

    def test_nearest_between_two_pixels_takes_the_later(self):
        # That needs an even side. Neither library has one rule for it.
        image = noise(48, 64, 3)
        assert_close(resize(image, (32, 12), 'nearest'), image[2::4, 1::2], 0)

    def test_area(self):
        for size in SMALLER:
            with self.subTest(size):
                assert_close(resize(IMAGE, size, 'area'), cv2.resize(
                    IMAGE, size, interpolation=cv2.INTER_AREA), ROUNDING)

    def test_area_when_enlarging(self):
        fine = IMAGE.astype(float).repeat(50, 0).repeat(70, 1)
        assert_close(resize(IMAGE, (70, 50), 'area'),
                     fine.reshape(50, 47, 70, 61, 3).mean((1, 3)), ROUNDING)

    def test_antialiased(self):
        kinds = {'pil-linear': Image.Resampling.BILINEAR,
                 'pil-cubic': Image.Resampling.BICUBIC}
        for name, size in itertools.product(kinds, SIZES):
            with self.subTest(name, size=size):
                assert_close(resize(IMAGE, size, name),
                             pillow(IMAGE, size, kinds[name]), ROUNDING)

    def test_short_side(self):
        for image, size in (IMAGE, (38, 30)), (noise(61, 47, 1), (30, 38)):
            assert_close(on_tensor('resize:short=30', image),
                         np.atleast_3d(cv2.resize(image, size)), POSITIONS)

    def test_each_picture_of_a_batch(self):
        batch = noise(2, 9, 11, 5)
        assert_close(on_tensor('resize:7x13', batch), np.stack(
            [cv2.resize(image, (7, 13)) for image in batch]), POSITIONS)

    def test_alpha_is_resampled_with_its_pixel(self):
        image = noise(47, 61, 4, dtype=np.uint8)
        for name in 'RGBA', 'ABGR':
            caps = pictures.caps_of(name, 61, 47)
            frame = pictures.frame_of(image.transpose(2, 0, 1), caps)
            expected = np.full((20, 20, 4), (9., 9, 9, 255))
            expected[2:17] = cv2.resize(image.astype(float), (20, 15))
            assert_close(pictures.on_frame('letterbox:20x20:pad=9', frame,
                                           caps), expected, .5 + POSITIONS)


class PlacementTest(unittest.TestCase):
    def test_letterbox(self):
        for (width, height), centred in itertools.product(
                [(64, 64), (33, 100), (100, 33), (61, 50), (9, 2)], (1, 0)):
            ratio = min(width / 61, height / 47)
            inner = round(61 * ratio), round(47 * ratio)
            across, down = width - inner[0], height - inner[1]
            left, top = centred * across // 2, centred * down // 2
            op = f'letterbox:{width}x{height}'
            op += '' if centred else ':align=topleft'
            with self.subTest(op):
                assert_close(on_tensor(op, IMAGE), cv2.copyMakeBorder(
                    cv2.resize(IMAGE, inner), top, down - top, left,
                    across - left, cv2.BORDER_CONSTANT, value=[114] * 3),
                    POSITIONS)

    def test_moves(self):
        for op, expected in {
                'flip:h': cv2.flip(IMAGE, 1),
                'flip:v': cv2.flip(IMAGE, 0),
                'rotate:90': cv2.rotate(IMAGE, cv2.ROTATE_90_CLOCKWISE),
                'rotate:180': cv2.rotate(IMAGE, cv2.ROTATE_180),
                'rotate:270': cv2.rotate(IMAGE,
                                         cv2.ROTATE_90_COUNTERCLOCKWISE),
                'crop:10x7:51:40': IMAGE[40:, 51:],
                # Halves go to the even side: 25.5 and 18.5.
                'crop:10x10': IMAGE[18:28, 26:36]}.items():
            with self.subTest(op):
                assert_close(on_tensor(op, IMAGE), expected, 0)


class RemapTest(unittest.TestCase):
    def test_inside_across_the_edge_and_outside(self):
        places = np.rint((noise(40, 90, 2, top=70) - 5) * 32) / 32
        assert_close(on_tensor('remap:@map.npy', IMAGE, map=places),
                     cv2.remap(IMAGE, places, None, cv2.INTER_LINEAR),
                     ROUNDING)

    def test_coordinates_are_not_quantised(self):
        ramps = np.dstack(np.meshgrid(*[np.arange(9, dtype='f4')] * 2))
        places = noise(5, 7, 2, top=8)
        assert_close(on_tensor('remap:@map.npy', ramps, map=places),
                     places, 1e-5)

    def test_wild_coordinates_are_outside(self):
        wild = [np.nan, np.inf, -np.inf, 3e38, -3e38, 2.**31, 2.**32 + 3]
        places = np.array([[(w, 3), (3, w), (w, w)] for w in wild])
        assert_close(on_tensor('remap:@map.npy', IMAGE, map=places),
                     np.zeros((len(wild), 3, 3)), 0)
