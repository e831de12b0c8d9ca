"""Geometry that cannot be done is an error that names the step."""
import re
import unittest

import numpy as np

import pictures
import rig


class RefusalTest(unittest.TestCase):
    def check(self, step, cause, caps=pictures.caps_of('RGB', 64, 48),
              **files):
        """`cause` is a pattern for the message, outside the step's text."""
        frame = np.zeros(pictures.info_of(caps).size, np.uint8)
        with self.subTest(step, cause=cause):
            with self.assertRaises(rig.Refused) as refusal:
                rig.samples_of(f'inc,{step},neg', frame, caps, **files)
            message = str(refusal.exception)
            self.assertRegex(message, rf'\b{re.match("[a-z]+", step)[0]}\b')
            self.assertRegex(message.replace(step, ''), cause)

    def test_a_size_of_0(self):
        for step in ('resize:0x10', 'resize:10x0', 'resize:short=0',
                     'letterbox:0x0', 'crop:0x4', 'crop:4x0:1:1', 'blur:0'):
            self.check(step, r'\b[01]\b')

    def test_a_crop_outside_the_frame(self):
        for step in 'crop:65x48', 'crop:10x10:55:0', 'crop:65x10:p0:p1':
            self.check(step, '65 pixels wide.* 64')
        for step in 'crop:64x49', 'crop:10x10:0:39':
            self.check(step, '49 pixels high.* 48')
        self.check('crop:10x10:-1:0', r'\b0\b')

    def test_an_even_kernel(self):
        self.check('blur:4', 'odd')
        for shape in (2, 3), (3, 4), (4,):
            self.check('conv:@k.npy', 'odd', k=np.ones(shape))

    def test_a_kernel_that_is_too_large(self):
        self.check('blur:33', '31')
        self.check('conv:@k.npy', '15', k=np.ones((17, 3)))

    def test_a_map_of_the_wrong_shape(self):
        for shape in (48, 64), (48, 64, 3), (2, 48, 64), (2, 48, 64, 2), (5,):
            self.check('remap:@map.npy', r'\(H, W, 2\)', map=np.ones(shape))

    def test_sides_over_the_limit(self):
        for step in ('resize:32769x1', 'letterbox:1x32769',
                     'resize:short=30000'):
            self.check(step, '32768')
        self.check('remap:@map.npy', '32768', map=np.ones((1, 32769, 2)))
        for step in 'rgb', 'flip:h', 'resize:8x8', 'blur:3', 'demosaic:rggb':
            self.check(step, '32768', pictures.caps_of('GRAY8', 32769, 2))

    def test_the_limit_itself_is_allowed(self):
        row = pictures.noise(2, 32768, 1)
        pictures.assert_close(pictures.on_tensor('flip:h', row),
                              row[:, ::-1], 0)
