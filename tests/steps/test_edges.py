"""Element-wise steps on edge values, against NumPy."""
import itertools
import unittest

import numpy as np

import rig


def truncdiv(a, b):
    if np.issubdtype(a.dtype, np.integer):
        return (a - np.fmod(a, b)) // b
    return np.trunc(a / b)


ROUNDINGS = {'floor': np.floor, 'ceil': np.ceil, 'trunc': np.trunc,
             'round': np.rint}
COMPARISONS = {'gt': np.greater, 'ge': np.greater_equal, 'lt': np.less,
               'le': np.less_equal, 'eq': np.equal, 'ne': np.not_equal}
DIVISIONS = {'floordiv': np.floor_divide, 'mod': np.remainder,
             'truncdiv': truncdiv}
FUNCTIONS = {'log2': (np.log2, 3), 'log10': (np.log10, 3), 'sin': (np.sin, 4),
             'cos': (np.cos, 4)}
FLOATS = [np.float32, np.float64] if rig.ON_CPU else [np.float32]
INTEGERS = [np.int32, np.int64]
if rig.ON_CPU:
    INTEGERS += [np.int8, np.uint8, np.int16, np.uint16, np.uint32]


def edges(dtype):
    if np.issubdtype(dtype, np.integer):
        low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
        values = [low, low + 1, -2**24 - 1, -7, -3, -2, -1, 0, 1, 2, 3, 7,
                  46341, 2**24, 2**24 + 1, 2**53 + 1, high - 1, high]
        return np.array([v for v in values if low <= v <= high], dtype)
    info = np.finfo(dtype)
    last_tie = 2.0**info.nmant - 0.5
    sizes = np.array(
        [0, info.smallest_subnormal, info.tiny, 0.1, 0.5 - info.epsneg / 2,
         0.5, 1, 1 + info.eps, 1.5, 2, 2.5, 3, np.pi, 1000, 105615, last_tie,
         last_tie + 1.5, 2**31, 2**63, 1e22, 1e38, info.max, np.inf], dtype)
    return np.concatenate([sizes, -sizes, np.array([np.nan], dtype)])


def pairs(dtype):
    return np.array(list(itertools.product(edges(dtype), repeat=2)), dtype)


def narrowed(values, dtype):
    """Integers are exact in 64 bits, and saturate as they leave."""
    if np.issubdtype(dtype, np.integer):
        return values.clip(np.iinfo(dtype).min, np.iinfo(dtype).max)
    return values


def widened(values):
    whole = np.issubdtype(values.dtype, np.integer)
    return values.astype(np.int64) if whole else values


def run_each(names, columns):
    """The results of each step on the first column, with the second as its
    operand. A device gets them as one expr, which is one compile."""
    x, *operands = columns.T
    if not rig.ON_CPU:
        arguments = 'x[0],x[1]' if operands else 'x[0]'
        op = 'expr:' + ';'.join(f'{name}({arguments})' for name in names)
        return rig.compute(op, columns).T
    if operands:
        return [rig.compute(f'{name}:@b.npy', x[None], b=operands[0])[0]
                for name in names]
    return [rig.compute(name, x[None])[0] for name in names]


class EdgeTest(unittest.TestCase):
    def check(self, steps, columns):
        for name, got in zip(steps, run_each(steps, columns)):
            with self.subTest(name, type=columns.dtype):
                expected = steps[name](*widened(columns).T)
                rig.assert_same(got, narrowed(expected, got.dtype), columns)

    def test_rounding_and_square(self):
        for dtype in FLOATS:
            self.check(ROUNDINGS | {'square': np.square},
                       edges(dtype)[:, None])
        unchanged = dict.fromkeys(ROUNDINGS, np.positive)
        for dtype in INTEGERS if rig.ON_CPU else [np.int32]:
            self.check(unchanged | {'square': np.square},
                       edges(dtype)[:, None])

    def test_division_and_comparisons(self):
        for dtype in FLOATS + INTEGERS:
            self.check(DIVISIONS | COMPARISONS, pairs(dtype))

    def test_division_by_a_literal(self):
        divisors = [0, 1, -1, 2, -2, 3, -7, 256, 2**31, 2**40 + 1]
        calls = list(itertools.product(DIVISIONS, divisors))
        op = 'expr:' + ';'.join(f'{name}(x,{b})' for name, b in calls)
        for dtype in FLOATS + INTEGERS if rig.ON_CPU else [np.int32]:
            x = edges(dtype)
            for (name, b), got in zip(calls, rig.compute(op, x[:, None]).T):
                with self.subTest(name, divisor=b, type=x.dtype):
                    wide = widened(x)
                    expected = DIVISIONS[name](wide, np.full_like(wide, b))
                    rig.assert_same(got, narrowed(expected, dtype), x)

    def test_logarithms_and_angles(self):
        for dtype in FLOATS:
            zeros = (np.arange(1, 200)**3 * np.pi / 2).astype(dtype)
            x = np.concatenate([edges(dtype), zeros])
            for name, got in zip(FUNCTIONS, run_each(FUNCTIONS, x[:, None])):
                function, ulps = FUNCTIONS[name]
                with self.subTest(name, type=x.dtype):
                    rig.assert_within(
                        ulps, got, function(x.astype(np.longdouble)), x)

    def test_logarithms_of_all_sizes(self):
        x = np.arange(1, 0x7f800000, 20011, dtype=np.uint32).view(np.float32)
        for name, got in zip(FUNCTIONS, run_each(FUNCTIONS, x[:, None])):
            function, ulps = FUNCTIONS[name]
            if name.startswith('log'):
                rig.assert_within(ulps, got, function(x.astype(float)), x)
        # OpenCL does not promise these.
        for base, top in [(2, 126), (10, 37)] if rig.ON_CPU else []:
            powers = np.arange(-top, top + 1.0)
            x = np.float32(base**powers)
            rig.assert_same(rig.compute(f'log{base}', x[None])[0], powers, x)

    def test_atan2(self):
        for dtype in FLOATS:
            points = pairs(dtype)
            (got,) = rig.compute('expr:atan2(x[0],x[1])', points).T
            exact = np.arctan2(*points.astype(np.longdouble).T)
            rig.assert_within(6, got, exact, points)

    def test_pow_2_is_square(self):
        x = np.float32([*edges(np.float32), *np.linspace(0.1, 99, 500)])
        rig.assert_same(rig.compute('pow:2', x[None])[0], x * x, x)

    def test_decibels(self):
        levels = {'-6dB': -6, '+3db': 3, '0DB': 0, '-.5dB': -0.5, '2e1dB': 20}
        for dtype in FLOATS:
            ones = np.ones((1, len(levels)), dtype)
            (got,) = rig.compute('mul:' + ':'.join(levels), ones)
            expected = np.array([10**(n / 20) for n in levels.values()])
            rig.assert_same(got, expected, list(levels))

    def test_lut(self):
        table = np.int8([11, 5, 7, 100, 2])
        for dtype in FLOATS + INTEGERS if rig.ON_CPU else [np.float32]:
            x = edges(dtype)
            index = np.nan_to_num(np.rint(x.astype(float))).clip(0, 4)
            (got,) = rig.compute('lut:@t.npy', x[None], t=table)
            rig.assert_same(got, table[index.astype(int)], x)
