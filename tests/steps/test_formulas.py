"""Formulas, against what Python makes of the same text."""
import itertools
import math
import re
import unittest

import numpy as np

import rig

# Logic is on truth values here, since Python's gives back an argument.
EXACT = """
    a-b-c  a-(b-c)  a+b*c  a*b+c  (a+b)*c  a-b+c  -a*b  a*-b  a--b  --a  -a-b
    a//b*c  a*b//c  a//b//c  a%b*c  a*b%c  a%b%c  -a//b  -(a//b)  -a%b  a+b%c
    a<b<c  (a<b)<c  a<(b<c)  a<b>c  a==b==c  a!=b!=c  a<=b<c<=3  0<a<5
    a+1<b*2  a<b==c  -(a<b)  (a<b)+(b<c)  a>=-b
    !a  !!a  !a<b  (!a)<b  !a+b  !a==b  !a<b<c  a<b&&b<c  a<0||b<0&&c<0
    (a<0||b<0)&&c<0  a<0&&b<0||c<0  !a<0&&b<0  !(a<0&&b<0)  a<0||!b<0
    min(a,b)*max(b,-c)  abs(a-b)%c  where(a<b,a,c)  where(a-2,b,c)
    clamp(a*b,-4,c+3)
""".split()
FLOAT = """
    a/b/c  a/b*c  a/(b*c)  a-b/c  a/b//.75  a%.75  1/2*a  7//2*a  1e1*a  2.*a
    -a**2  (-a)**2  -2**2+a  2**-a  2**a**2  (2**a)**2  2**-a**2  -2**-a*b
    a*b**2  a**2*b  a**2/b**2  pi*a  atan2(a,b)*c  sin(a)**2  -sqrt(abs(a))
    a*6dB  a*-6dB  -6dB*a  a-9dB  a+-6dB  a--6dB  -(6dB)*a  -6dB**2*a
    2**-6dB*a  a*-1.5e1dB  a<-6dB  (a)-9dB
""".split()
NAMES = vars(math) | {
    'where': lambda c, a, b: a if c else b,
    'clamp': lambda x, low, high: min(max(x, low), high),
}
VECTORS = list(itertools.product([-3, -1, 1, 2], [-3, 1, 2, 5], [-2, 1, 2]))


def in_python(formula):
    # A minus is the number's unless a value comes before it.
    formula = re.sub(r'((?:(?<![\w)])-)?[\d.]+(?:e\d)?)dB', r'(10**(\1/20))',
                     formula)
    formula = formula.replace('&&', ' and ').replace('||', ' or ')
    return re.sub('!(?!=)', ' not ', formula).strip()


def with_components(formula):
    return re.sub(r'\b[abc]\b', lambda name: f'x[{"abc".index(name[0])}]',
                  formula)


class FormulaTest(unittest.TestCase):
    def check(self, formulas, dtype, tolerance=0):
        op = 'expr:' + ';'.join(map(with_components, formulas))
        results = rig.compute(op, np.array(VECTORS, dtype))
        for formula, got in zip(formulas, results.T, strict=True):
            expected = [eval(in_python(formula), NAMES | dict(zip('abc', x)))
                        for x in VECTORS]
            with self.subTest(formula, type=dtype):
                np.testing.assert_allclose(
                    got, np.array(expected, float), rtol=tolerance)

    def test_integers(self):
        self.check(EXACT, np.int32)

    def test_floats(self):
        self.check(FLOAT, np.float32, 1e-5)
        if rig.ON_CPU:
            self.check(EXACT, np.float32)
            self.check(FLOAT, np.float64, 1e-14)

    def test_logic_gives_1_or_0_and_takes_nan_for_true(self):
        pairs = np.float32(
            list(itertools.product([0, -0.0, 0.25, -3, np.nan], repeat=2)))
        a, b = pairs.T
        got = rig.compute(
            'expr:x[0]&&x[1];x[0]||x[1];!x[0];where(x[0],x[1],7)', pairs).T
        expected = [np.logical_and(a, b), np.logical_or(a, b),
                    np.logical_not(a), np.where(a, b, 7)]
        for column, right in zip(got, expected, strict=True):
            rig.assert_same(column, right, pairs)

    def test_places_and_bound_operands(self):
        x = np.arange(105, dtype=np.int16).reshape(5, 7, 3)
        dark = x[::-1, :1] % 11
        row, col, i = np.indices(x.shape)
        _, result = rig.play(
            'expr:(x-d)*g+x[-1]*i-row*g[1]+col**2:d=@d.npy:g=2:-3:5',
            x, rig.caps_of(x), d=dark)
        expected = (x - dark) * [2, -3, 5] + x[..., -1:] * i + row * 3 + col**2
        np.testing.assert_array_equal(
            np.frombuffer(result, np.int16), expected.ravel())
