"""rfft at every length, and at the edges of f32."""
import itertools
import unittest

import numpy as np

import rig

LENGTHS = sorted(n for a, b, c in itertools.product(range(17), repeat=3)
                 if (n := 2**a * 3**b * 5**c) <= 65536)
FORMS = {'complex': lambda spectra: spectra.view(float),
         'power': lambda spectra: abs(spectra)**2, 'magnitude': abs}


def noise(*shape):
    return np.random.default_rng(1).standard_normal(shape, np.float32)


class TransformTest(unittest.TestCase):
    def check(self, form, x):
        got = rig.compute(f'rfft:out={form}', x)
        exact = FORMS[form](np.fft.rfft(x.astype(float)))
        errors = np.linalg.norm(got - exact, axis=1)
        np.testing.assert_array_less(
            errors, 2**-19 * np.linalg.norm(exact, axis=1), f'{x.shape}')
        return got

    def test_lengths(self):
        lengths = LENGTHS if rig.ON_CPU else [65536, 45]
        for length, form in zip(lengths, itertools.cycle(FORMS)):
            self.check(form, noise(2, length))

    def test_magnitudes_whose_squares_are_out_of_range(self):
        scales = np.float32(10)**np.arange(-34, 37, dtype=np.float32)
        self.check('magnitude', noise(len(scales), 12) * scales[:, None])

    def test_a_nan_stays_in_its_vector(self):
        x = noise(37, 12)
        clean = self.check('magnitude', x)
        x[5, 3] = np.nan
        got = rig.compute('rfft:out=magnitude', x)
        self.assertTrue(np.isnan(got[5]).all())
        np.testing.assert_array_equal(np.delete(got, 5, 0),
                                      np.delete(clean, 5, 0))

    def test_real_bins_are_real(self):
        for length in [1, 2, 15, 30, 400, 4096] if rig.ON_CPU else [65536]:
            got = self.check('complex', noise(3, length))
            self.assertFalse(got[:, [1] if length % 2 else [1, -1]].any())

    def test_a_wrong_length_is_explained_behind_a_converter(self):
        pipeline = rig.Gst.parse_launch(
            'audiotestsrc num-buffers=1 ! audioconvert ! gpuvecop '
            f'{rig.PROPERTIES} op=frame:441,rfft ! appsink name=out')
        with self.assertRaisesRegex(rig.Refused, '441.* 432 and 450'):
            rig.drain(pipeline)
