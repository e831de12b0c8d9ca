"""Each row of the manual's table from NNStreamer's tensor_transform to our
chains. The modes are written here in NumPy, by what its source computes."""
import pathlib
import re
import unittest

import numpy as np

import rig

MANUAL = (pathlib.Path(__file__).resolve().parents[3]
          / 'docs' / 'tensors.md').read_text()
ROWS = re.findall(
    r'^\| `(\w+)`( †)? \| `(\S+)` \| (\w+) \| `op=(\S+)(.*)` \|$',
    MANUAL, re.M)
SHAPE = 6, 8, 3


def convert(values, dtype, saturates):
    """C's cast, by way of a wide integer; or Orc's, which also saturates."""
    if np.issubdtype(dtype, np.floating):
        return values.astype(dtype)
    whole = np.trunc(values).astype(np.int64)
    if saturates:
        whole = whole.clip(np.iinfo(dtype).min, np.iinfo(dtype).max)
    return whole.astype(dtype)


def typecast(x, option, with_orc):
    return convert(x, np.dtype(option), with_orc and option != 'uint8')


def operate(x, name, operand, with_orc):
    operand = convert(np.array(operand), x.dtype, False)
    operation = {'add': np.add, 'mul': np.multiply, 'div': np.divide}[name]
    if x.dtype.kind == 'f':
        return operation(x, operand)
    return convert(operation(x.astype(np.int64), operand), x.dtype, with_orc)


def arithmetic(x, option, with_orc):
    x = x.copy()
    for name, value, at in re.findall(r'([\w-]+):([^,@]+)@?(\d*)', option):
        if name == 'typecast':
            x = typecast(x, value, with_orc)
        elif name == 'per-channel':
            axis = -1 - int(at)
        else:
            part = np.moveaxis(x, axis, 0)[int(at)] if at else x
            part[...] = operate(part, name, float(value), with_orc)
    return x


def clamp(x, option, with_orc):
    low, high = map(float, option.split(':'))
    return convert(x.astype(float).clip(low, high), x.dtype, False)


def dimchg(x, option, with_orc):
    source, target = map(int, option.split(':'))
    return np.moveaxis(x, -1 - source, -1 - target)


def transpose(x, option, with_orc):
    """Output dimension i, from the innermost, is the input's option[i]."""
    return x.T.transpose([int(axis) for axis in option.split(':')[:3]]).T


def stand(x, option, with_orc):
    axes = (0, 1) if 'per-channel:true' in option else None
    dtype = re.match(r'[\w-]+:?(\w*)', option)[1] or x.dtype
    centred = x - x.mean(axes, float)
    if option.startswith('default'):
        centred = abs(centred / x.std(axes, float))
    return centred.astype(dtype)


def padding(x, option, with_orc):
    pads = dict(part.split(':') for part in option.split(','))
    return np.pad(x, [[int(pads.get(side, 0)) for side in sides] for sides in
                      (('front', 'back'), ('top', 'bottom'),
                       ('left', 'right'))])


MODES = {mode.__name__: mode for mode in (
    typecast, arithmetic, clamp, dimchg, transpose, stand, padding)}


def sample(dtype):
    random = np.random.default_rng(7)
    if dtype == 'float32':
        scales = 10.0 ** random.integers(0, 6, SHAPE)
        return (random.standard_normal(SHAPE) * scales).astype(dtype)
    limits = np.iinfo(dtype)
    x = random.integers(limits.min, limits.max, SHAPE, dtype, endpoint=True)
    x.flat[:5] = limits.min, limits.max, 0, 1, 7
    return x


def run(x, op, properties=''):
    pad = np.float32(np.dstack(np.meshgrid(np.arange(11) - 1,
                                           np.arange(9) - 3)))
    caps, data = rig.play(op, x, rig.caps_of(x), then=properties, pad=pad)
    sides = [int(side) for side in caps.get_string('dimensions').split(':')]
    return np.frombuffer(data, caps.get_string('types')).reshape(sides[2::-1])


class TensorTransformTest(unittest.TestCase):
    def test_the_table_is_read_whole(self):
        table = MANUAL.split('| `mode` |')[1].split('\n\n')[0]
        self.assertEqual(len(ROWS), table.count('\n') - 1)
        self.assertEqual({row[0] for row in ROWS}, set(MODES))

    def test_each_row(self):
        for mode, dagger, option, dtype, op, properties in ROWS:
            with self.subTest(f'{mode}{dagger} {option} on {dtype}'):
                x = sample(dtype)
                expected = MODES[mode](x, option, not dagger)
                got = run(x, op, properties)
                self.assertEqual((got.dtype, got.shape),
                                 (expected.dtype, expected.shape))
                if mode == 'stand':
                    np.testing.assert_allclose(got, expected, 0, 1e-5)
                else:
                    self.assertEqual(got.tobytes(), expected.tobytes())

    def test_the_same_words_give_other_integers(self):
        for value, option, op, theirs, ours in [
                (np.float32(3.9), 'typecast:int8,add:0', 'cast:i8', 3, 4),
                (np.uint8(7), 'div:2', 'div:2', 3, 4),
                (np.uint8(10), 'mul:2.9', 'mul:2.9', 20, 29),
                (np.uint8(15), 'add:-10', 'add:-10', 255, 5),
                (np.int8(100), 'mul:2,div:4', 'mul:2,truncdiv:4', 31, 50)]:
            with self.subTest(option):
                x = np.full(SHAPE, value)
                self.assertEqual(arithmetic(x, option, True).flat[0], theirs)
                self.assertEqual(run(x, op).flat[0], ours)

    def test_dc_average(self):
        x = sample('uint8')
        for option, axes in [('dc-average:float32', 'all'),
                             ('dc-average:float32,per-channel:true', '-3:-2')]:
            pipeline = rig.Gst.parse_launch(
                'appsrc name=in ! gpuvecop op=cast:f32 ! tee name=t '
                'gpuvecmix name=m op=sub ! appsink name=out wait-on-eos=false '
                't. ! queue ! m.sink_0 '
                f't. ! queue ! gpuvecop op=mean:{axes} ! m.sink_1')
            result, = rig.feed(pipeline, x, rig.caps_of(x))
            np.testing.assert_allclose(
                np.frombuffer(rig.bytes_of(result), 'f4').reshape(SHAPE),
                stand(x, option, True), 0, 1e-4)
