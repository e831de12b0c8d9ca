"""Reductions against NumPy and SciPy, in each way that back ends have."""
import itertools
import os
import subprocess
import unittest

import numpy as np
import scipy.special
import scipy.stats

import rig

DICE = np.random.default_rng(14)
SUM_BOUND = 2.0 ** -16

# The shape of an item and the axes to reduce: unrolled rows, teams of a few
# lanes and of many, spans, colours, columns, and axes that are apart.
WAYS = [((3,), (-1,)), ((21,), (-1,)), ((1000,), (-1,)), ((40001,), (-1,)),
        ((90, 110, 3), (-3, -2)), ((21, 30, 64), (-3,)),
        ((2, 700, 22), (-2,)), ((5, 6, 7), (-3, -1))]
MORE_WAYS = [((2, 8), (-1,)), ((9,), (-1,)), ((16383,), (-1,)),
             ((32768,), (-1,)), ((4, 50, 40), (-3,)), ((9, 61, 67), (-3,)),
             ((300, 3, 1201), (-3,)), ((40000, 9), (-2,)),
             ((70, 90, 3), (-1, -2, -3)), ((3, 4, 5, 6, 7), (-4, -2))]
ALL_WAYS = WAYS + MORE_WAYS * rig.ON_CPU


def items_of(shape, dtype=np.float32):
    """Several vectors to a buffer, or one tensor."""
    shape = (5 if len(shape) == 1 else 1, *shape)
    if np.issubdtype(dtype, np.integer):
        limits = np.iinfo(dtype)
        return DICE.integers(limits.min, limits.max, shape, dtype, True)
    return DICE.normal(1, 3, shape).astype(dtype)


def run(op, items, dtype, **files):
    caps, result = rig.play(op, items, rig.caps_of(items[0]), **files)
    dtype = np.dtype(dtype)
    name = caps.get_value('type' if caps.has_field('type') else 'types')
    assert name in (dtype.name, f'{dtype.kind}{8 * dtype.itemsize}'), name
    return np.frombuffer(result, dtype)


def written(name, axes):
    return ':'.join([name, *map(str, axes)])


def assert_near(got, exact, margin):
    exact, margin = (np.ravel(a) for a in np.broadcast_arrays(exact, margin))
    assert got.shape == exact.shape, f'{len(got)} results, not {len(exact)}'
    right = ((got == exact) | (abs(got - exact) <= margin)
             | np.isnan(got) & np.isnan(exact))
    rig.assert_none(~right, got, exact, np.arange(len(got)))


def flat_rows(items, axes):
    ends = range(-len(axes), 0)
    moved = np.moveaxis(items, sorted(axes), ends)
    return moved.reshape(-1, np.prod([items.shape[a] for a in axes]))


def ranking(rows):
    """Falling, the first of equals first, and NaN last."""
    keys = -rows if rows.dtype.kind == 'f' else ~rows
    return np.argsort(keys, kind='stable')


def spoil(items):
    """Ties everywhere, and what is no number."""
    items = np.round(items)
    odd = DICE.choice([0, np.nan, np.inf, -np.inf], items.shape,
                      p=[.7, .29, .005, .005])
    items = (items + odd).astype(items.dtype)
    items[(0,) * (items.ndim - 1)] = np.nan
    return items


class WaysTest(unittest.TestCase):
    def each_way(self, check, *dtypes):
        dtypes = dtypes if rig.ON_CPU else dtypes[:1]
        for (shape, axes), dtype in itertools.product(ALL_WAYS, dtypes):
            with self.subTest(shape=shape, axes=axes, dtype=dtype):
                check(items_of(shape, dtype), axes)

    def test_integer_sums_are_exact(self):
        def check(x, axes):
            np.testing.assert_array_equal(
                run(written('sum', axes), x, np.int64),
                x.sum(axes, np.int64).ravel())
        self.each_way(check, np.uint16, np.int8, np.int32, np.uint32, np.int64)

    def test_sums_and_means(self):
        def check(x, axes):
            real = np.float64 if x.dtype == np.float64 else np.float32
            exact = x.astype(float)
            steps = {'mean': exact.mean(axes)}
            if rig.ON_CPU:
                steps['rms'] = np.sqrt((exact ** 2).mean(axes))
                steps['norm'] = np.sqrt((exact ** 2).sum(axes))
                steps['std'] = exact.std(axes)
            if rig.ON_CPU and x.dtype.kind == 'f':
                steps['sum'] = exact.sum(axes)
            for name, expected in steps.items():
                size = {'mean': abs(exact).mean(axes),
                        'sum': abs(exact).sum(axes)}.get(name, expected)
                assert_near(run(written(name, axes), x, real), expected,
                            SUM_BOUND * size)
        self.each_way(check, np.float32, np.float64, np.float16, np.uint8,
                      np.int32)

    def test_extremes_pass_over_nan(self):
        def check(x, axes):
            x = spoil(x) if x.dtype.kind == 'f' else x
            for name, choice in ('amin', np.fmin), ('amax', np.fmax):
                assert_near(run(written(name, axes), x, x.dtype),
                            choice.reduce(x, axes), 0)
        self.each_way(check, np.float32, np.float16, np.int8, np.uint32)

    def test_the_first_of_equals_wins(self):
        def check(x, axes):
            x = spoil(x) if x.dtype.kind == 'f' else x
            rows = flat_rows(x, axes)
            mirrored = -rows if x.dtype.kind == 'f' else ~rows
            for name, keys in ('argmax', rows), ('argmin', mirrored):
                np.testing.assert_array_equal(
                    run(written(name, axes), x, np.int32), ranking(keys)[:, 0])
        self.each_way(check, np.float32, np.float64, np.uint8, np.int64)

    def test_softmax_of_large_logits(self):
        def check(x, axes):
            x = x + 400 if x.dtype.kind == 'f' else x
            exact = scipy.special.softmax(x.astype(float), axes)
            assert_near(run(written('softmax', axes), x, np.float32), exact,
                        2 * SUM_BOUND * exact + 1e-37)
        self.each_way(check, np.float32, np.uint8)

    def test_a_large_mean_with_a_small_spread(self):
        def check(x, axes):
            x = x / 10 + np.float32(1e6)
            rows = x.astype(float)
            spread = np.maximum(rows.std(axes, keepdims=True), 1e-12)
            exact = (rows - rows.mean(axes, keepdims=True)) / spread
            assert_near(run(written('standardize', axes), x, np.float32),
                        exact, 2 * SUM_BOUND * (1 + abs(exact)))
        self.each_way(check, np.float32)

    def test_fusion_changes_no_bit(self):
        def check(x, axes):
            op = f'mul:0.3,{written("normalize", axes)},mul:3,cast:f32'
            exact = 3 * x / np.sqrt((x.astype(float) ** 2).sum(
                axes, keepdims=True))
            fused = run(op, x, np.float32)
            assert_near(fused, exact, SUM_BOUND * abs(exact))
            [apart] = rig.samples_of(op, x, rig.caps_of(x[0]), 'fuse=false')
            self.assertEqual(rig.bytes_of(apart), fused.tobytes())
        self.each_way(check, np.float32)


class RankingTest(unittest.TestCase):
    def test_the_best_k(self):
        for length, k in (3, 2), (20, 20), (1000, 5), (50001, 1024):
            x = spoil(items_of((length,)))
            places = ranking(x)[:, :k]
            with self.subTest(length=length, k=k):
                np.testing.assert_array_equal(
                    run(f'argtopk:{k}', x, np.int32), places.ravel())
                assert_near(run(f'topk:{k}', x, np.float32),
                            np.take_along_axis(x, places, 1), 0)

    def test_integers_that_floats_cannot_tell_apart(self):
        x = 2 ** 60 + DICE.permutation(300)[None]
        np.testing.assert_array_equal(run('topk:3', x, np.int64),
                                      2 ** 60 + np.array([299, 298, 297]))


class NumbersTest(unittest.TestCase):
    def test_wide_integers_need_no_cast(self):
        small = DICE.integers(-5, 5, (2, 100))
        x = 2 ** 62 + small
        assert_near(run('mean', x, np.float32), [2.0 ** 62] * 2, 2.0 ** 46)
        assert_near(run('std', x, np.float32), small.std(1), 1e-4)
        assert_near(run('standardize', x, np.float32),
                    scipy.stats.zscore(small, 1), 1e-4)
        assert_near(run('softmax', x, np.float32),
                    scipy.special.softmax(small, 1), 1e-6)

    def test_distances_beyond_64_bits(self):
        x = np.array([[-2 ** 63, 2 ** 63 - 1] * 6])
        assert_near(run('softmax', x, np.float32), [0, 1 / 6] * 6, 1e-7)
        assert_near(run('autorange:1:9', x, np.int64), [1, 9] * 6, 0)

    def test_the_value_decides_the_type_of_a_sum(self):
        x = np.arange(20, dtype=np.uint8)[None]
        self.assertEqual(run('mul:0.25,sum', x, np.float32), [47.5])
        self.assertEqual(run('cast:f32,gt:4.5,sum', x, np.int64), [15])

    def test_flat_rows(self):
        x = np.full((1, 30001), 1234567.9, np.float32)
        self.assertFalse(run('standardize', x, np.float32).any())
        self.assertFalse(run('normalize', 0 * x, np.float32).any())
        self.assertEqual(set(run('autorange:7:9', x, np.float32)), {7})

    def test_nan_spoils_its_row_alone(self):
        x = items_of((100,))
        x[1, 50] = np.nan
        for op in 'normalize', 'standardize', 'softmax':
            spoilt = np.isnan(run(op, x, np.float32)).reshape(x.shape)
            self.assertEqual(list(spoilt.sum(1)), [0, 100, 0, 0, 0], op)

    def test_masked_logits(self):
        x = items_of((32768,))
        x[:, :20000] = -np.inf
        x[0, -2:] = np.finfo(np.float32).min, np.finfo(np.float32).max
        exact = scipy.special.softmax(x.astype(float), 1)
        assert_near(run('softmax', x, np.float32), exact,
                    2 * SUM_BOUND * exact + 1e-37)

    def test_autorange(self):
        for shape, dtype in (((3,), np.int16), ((120, 160), np.uint16),
                             ((50, 61, 3), np.uint8), ((999,), np.float32)):
            x = items_of(shape, dtype)
            axes = tuple(range(1, x.ndim))
            real = x.astype(np.float32)
            least = real.min(axes, keepdims=True)
            part = (real - least) / (real.max(axes, keepdims=True) - least)
            low, high = np.float32([0.1, 0.7])
            with self.subTest(shape=shape):
                assert_near(
                    run('autorange:0.1:0.7,cast:f32', x, np.float32),
                    np.where(part == 1, high, low + part * (high - low)), 0)

    def test_autorange_between_whole_numbers(self):
        for dtype in np.int8, np.uint8, np.int16, np.uint16:
            x = items_of((9001,), dtype) // 2 + 3
            real = x.astype(np.float32)
            least = real.min(1, keepdims=True)
            part = (real - least) / (real.max(1, keepdims=True) - least)
            with self.subTest(dtype=dtype):
                assert_near(run('autorange:1001:-7,cast:f32', x, np.float32),
                            1001 - part * np.float32(1008), 0)

    def test_autorange_of_extreme_floats(self):
        x = np.float32([[-3e38, np.nan, 0, 3e38] * 3])
        assert_near(run('autorange:0:2', x, np.float32),
                    [0, np.nan, 1, 2] * 3, 0)

    def test_autorange_of_infinities(self):
        x = np.float32([[-np.inf, 1, 2, 3, np.inf] * 3, [-np.inf] * 15])
        assert_near(run('autorange:4:8', x, np.float32),
                    [4, 4, 6, 8, 8] * 3 + [4] * 15, 0)


class SizesTest(unittest.TestCase):
    def test_an_8k_frame(self):
        """Equal terms make the roundings of a long sum add up."""
        frame = np.full((4320, 7680), 201, np.uint8)
        caps = 'video/x-raw,format=GRAY8,width=7680,height=4320,framerate=1/1'
        term = float(np.float32(201) * np.float32(0.1))
        for op, dtype, exact, bound in (
                ('sum:all', np.int64, 201 * frame.size, 0),
                ('mean:all', np.float32, 201, 0),
                ('mul:0.1,sum:all', np.float32, term * frame.size, SUM_BOUND)):
            _, result = rig.play(op, frame, caps)
            assert_near(np.frombuffer(result, dtype), exact, bound * exact)

    def test_a_device_with_tiny_groups(self):
        """PoCL reads its limit once, so this takes another process."""
        x = np.full(16383, 0.1, np.float32)
        result = subprocess.run(
            f'gst-launch-1.0 -q fdsrc ! gpuvecop {rig.PROPERTIES} type=f32 '
            f'length={len(x)} op=sum ! fdsink'.split(), input=x.tobytes(),
            env=os.environ | {'POCL_MAX_WORK_GROUP_SIZE': '1'},
            stdout=subprocess.PIPE, check=True, timeout=300).stdout
        exact = x.sum(dtype=float)
        assert_near(np.frombuffer(result, np.float32), exact,
                    SUM_BOUND * exact)

    def test_the_longest_vector(self):
        x = np.zeros((1, 2 ** 28), np.uint8)
        x[0, [2 ** 27 + 1, -1]] = 7
        self.assertEqual(run('argmax', x, np.int32), [2 ** 27 + 1])

    def test_a_million_vectors_of_three(self):
        x = DICE.normal(size=(10 ** 6, 3)).astype(np.float32)
        assert_near(run('softmax', x, np.float32),
                    scipy.special.softmax(x.astype(float), 1), 1e-6)

    def test_cuts_change_no_bit(self):
        x = DICE.normal(size=(300, 500)).astype(np.float32)
        whole = run('std', x, np.float32)
        parts = [run('std', part, np.float32) for part in (x[:1], x[1:])]
        np.testing.assert_array_equal(np.concatenate(parts), whole)


class ShapesTest(unittest.TestCase):
    VIDEO = 'video/x-raw,format=BGRx,width=4,height=2,framerate=1/1'
    AUDIO = 'audio/x-raw,format=S16LE,rate=8000,channels=2,layout=interleaved'

    def test_what_leaves(self):
        data = np.arange(32, dtype=np.uint8)
        tensor = rig.caps_of(data.reshape(2, 4, 4))
        for op, caps, fields in (
                ('mean', self.VIDEO, {'format': 'GRAY8', 'width': 4}),
                ('argmax', self.VIDEO, {'types': 'int32',
                                        'dimensions': '1:4:2:1'}),
                ('mean:-3:-2', self.VIDEO, {'types': 'float32',
                                            'dimensions': '3:1:1:1'}),
                ('amax:all', self.VIDEO, {'types': 'uint8',
                                          'dimensions': '1:1:1:1'}),
                ('sum:-2', tensor, {'types': 'int64',
                                    'dimensions': '4:2:1:1'}),
                ('sum:-5', tensor, {'dimensions': '4:4:2:1'}),
                ('rms', self.AUDIO, {'format': 'S16LE', 'channels': 1}),
                ('softmax', self.AUDIO, {'format': 'F32LE', 'channels': 2})):
            with self.subTest(op=op, caps=caps):
                got, _ = rig.play(op, data, caps)
                self.assertEqual({name: got.get_value(name)
                                  for name in fields}, fields)

    def test_refusals_name_the_step(self):
        data = np.zeros(32, np.uint8)
        untyped = 'application/octet-stream'
        for op, caps, then, words in (
                ('inc,mean:0', self.VIDEO, '', r'step 2 .*write -3'),
                ('sum:-4', self.VIDEO, '', r'step 1 .*no axis -4'),
                ('softmax:-2', self.AUDIO, '', r'step 1 .*no axis -2'),
                ('amax:-1:-1', self.VIDEO, '', r'step 1 .*each axis once'),
                ('amax:all:-1', self.VIDEO, '', r'step 1 .*`all` alone'),
                ('std:x', self.VIDEO, '', r'step 1 .*an axis is'),
                ('abs,topk:3', self.AUDIO, '', r'step 2 .*has 2 elements'),
                ('argtopk:1025', self.VIDEO, '', r'step 1 .*1 to 1024'),
                ('sum', untyped, 'length=4', r'`type`'),
                ('softmax', untyped, 'type=f32', r'step 1 .*`length`')):
            with self.subTest(op), self.assertRaisesRegex(rig.Refused, words):
                rig.samples_of(op, data, caps, then)
