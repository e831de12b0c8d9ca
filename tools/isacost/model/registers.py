"""The registers of many hardware threads. Values are (thread, lane) arrays."""
from typing import Any, Callable

import numpy as np

from .assembly import FILES, SIZES, THREAD_BYTES, Operand, Unsupported

Array = Any
Reader = Callable[[], Array]
# Takes the values, and which of them count: a mask, or True for all.
Writer = Callable[[Array, Array], None]

DTYPES = {'b': 'i1', 'ub': 'u1', 'w': 'i2', 'uw': 'u2', 'hf': 'f2', 'd': 'i4',
          'ud': 'u4', 'f': 'f4', 'q': 'i8', 'uq': 'u8'}


def is_float(operand: Operand) -> bool:
    return operand.type in ('f', 'hf', 'vf')


def literal_value(operand: Operand, width: int) -> Array:
    if operand.type in ('v', 'uv'):
        digits = int(operand.literal, 0) >> np.arange(width) % 8 * 4 & 15
        return digits - (digits & 8) * 2 * (operand.type == 'v')
    if operand.type not in DTYPES:
        raise Unsupported(f'literals of the type {operand.type}')
    if is_float(operand) and 'x' not in operand.literal:
        return np.full(1, float(operand.literal), 'f4')
    size = SIZES[operand.type]
    bits = np.full(1, int(operand.literal, 0) % 256 ** size, f'u{size}')
    return bits.view(DTYPES[operand.type]).astype(
        'f4' if is_float(operand) else 'i8')


def convert(values: Array, operand: Operand) -> Array:
    """To the operand's type, as a result is when it is written."""
    dtype = np.dtype(DTYPES[operand.type])
    saturates = '(sat)' in operand.modifiers
    if is_float(operand):
        if saturates:
            values = np.fmin(np.fmax(values, 0), 1)
    elif saturates or values.dtype.kind == 'f':
        if values.dtype.kind == 'f':
            values = np.nan_to_num(values.astype('f8'))
        limits = np.iinfo(dtype)
        values = values.clip(limits.min, limits.max).astype('i8')
    return values.astype(dtype, copy=False)


class Registers:
    def __init__(self, threads: int) -> None:
        self.bytes = np.zeros((threads, THREAD_BYTES), 'u1')
        self.threads = np.arange(threads)[:, None]

    def at(self, start: int, count: int, dtype: str) -> Array:
        size = np.dtype(dtype).itemsize
        return self.bytes[:, start:start + count * size].view(dtype)

    def index(self, operand: Operand) -> Reader:
        """Of the operand's lanes, among all registers seen as its type."""
        size, start = SIZES[operand.type], operand.start or 0
        steps = np.array(operand.steps)
        if operand.pointer is not None:
            pointers = self.at(
                FILES['a'][0] + 2 * operand.pointer,
                len(steps) if operand.has_pointer_per_lane else 1, 'u2')
            return lambda: (self.threads, (
                pointers.astype('i8') + start) % 4096 // size + steps)
        step = int(steps[-1]) // max(len(steps) - 1, 1) or 1
        first = start // size
        lanes: Any = first + steps
        if not steps.any() or (np.diff(steps) == step).all():
            lanes = slice(first, first + int(steps[-1]) + 1, step)
        return lambda: (slice(None), lanes)

    def reader(self, operand: Operand, width: int) -> Reader:
        if operand.literal:
            value = literal_value(operand, width)
            return lambda: value
        typed = self.bytes.view(DTYPES[operand.type])
        index = self.index(operand)
        wide = 'f4' if is_float(operand) else 'i8'

        def read() -> Array:
            values = typed[index()].astype(wide)
            if '(abs)' in operand.modifiers:
                values = np.abs(values)
            if '~' in operand.modifiers:
                values = ~values
            return -values if '-' in operand.modifiers else values
        return read

    def writer(self, operand: Operand) -> Writer:
        if operand.start is None:
            return lambda values, mask: None
        typed = self.bytes.view(DTYPES[operand.type])
        index = self.index(operand)

        def write(values: Array, mask: Array) -> None:
            place = index()
            typed[place] = (values if mask is True
                            else np.where(mask, values, typed[place]))
        return write

    def flag_bits(self, name: str, first_lane: int,
                  width: int) -> tuple[Array, Array]:
        """A flag such as f1.0: its register, and each lane's bit of that."""
        return (self.at(FILES['f'][0] + 4 * int(name[1]), 1, 'u4'),
                1 << 16 * int(name[3]) + first_lane + np.arange(width))

    def predicate(self, text: str, first_lane: int, width: int) -> Reader:
        name, joins = text.lstrip('~')[:4], text.lstrip('~')[5:]
        if joins:
            width = int(joins[3:-1])
            first_lane -= first_lane % width
        flag, bits = self.flag_bits(name, first_lane, width)

        def read() -> Array:
            lanes = flag & bits != 0
            if joins:
                lanes = getattr(lanes, joins[:3])(axis=1, keepdims=True)
            return lanes != text.startswith('~')
        return read

    def flag_writer(self, name: str, first_lane: int, width: int) -> Writer:
        flag, bits = self.flag_bits(name, first_lane, width)

        def write(values: Array, mask: Array) -> None:
            changes = ((flag & bits != 0) != values) & mask
            flag[:, 0] ^= (changes * bits).sum(axis=1).astype('u4')
        return write
