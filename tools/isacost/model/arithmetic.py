"""What the instructions that stay within a thread compute."""
from typing import Callable

import numpy as np

from .assembly import SIZES, Instruction, Unsupported, parse_operand
from .registers import Array, Registers, convert, is_float

# Runs an instruction in the lanes of a mask, or with True in all.
Action = Callable[[Array], None]

CONDITIONS: dict[str, Callable[..., Array]] = {
    'eq': np.equal, 'ne': np.not_equal, 'lt': np.less, 'le': np.less_equal,
    'gt': np.greater, 'ge': np.greater_equal}
WORD = 0xffffffff


def multiply_add(c: Array, a: Array, b: Array) -> Array:
    return c + a * (b.astype('f8') if b.dtype.kind == 'f' else b)


def quotient(a: Array, b: Array) -> Array:
    return np.sign(a) * np.sign(b) * (abs(a) // np.maximum(abs(b), 1))


FUNCTIONS: dict[str, Callable[..., Array]] = {
    'mov': lambda a: a, 'add': np.add, 'addc': np.add, 'subb': np.subtract,
    'mul': np.multiply, 'mach': np.multiply, 'mad': multiply_add,
    'avg': lambda a, b: a + b + 1 >> 1,
    'and': np.bitwise_and, 'or': np.bitwise_or, 'xor': np.bitwise_xor,
    'not': np.invert, 'shl': lambda a, b: a << (b & 31),
    'lzd': lambda a: 32 - np.frexp(a & WORD)[1].astype('i8'),
    'rnde': np.rint, 'rndd': np.floor, 'rndu': np.ceil, 'rndz': np.trunc,
    'frc': lambda a: a - np.floor(a),
    'math.inv': np.reciprocal, 'math.sqt': np.sqrt, 'math.log': np.log2,
    'math.rsqt': lambda a: 1 / np.sqrt(a), 'math.exp': np.exp2,
    'math.sin': np.sin, 'math.cos': np.cos, 'math.iqot': quotient,
    'math.irem': lambda a, b: a - b * quotient(a, b),
}


def find_function(instruction: Instruction,
                  registers: Registers) -> Callable[..., Array]:
    name, source = instruction.name, instruction.operands()[1]
    holds = CONDITIONS.get(instruction.condition, np.equal)
    bits = 16 if SIZES[source.type] == 2 else 32
    ones, sign = (1 << bits) - 1, 1 << bits - 1

    if name == 'sel' and instruction.condition:
        return getattr(np, 'fmin' if 'l' in instruction.condition else 'fmax')
    if name == 'sel':
        chooses = registers.predicate(
            instruction.predicate, instruction.first_lane, instruction.width)
        return lambda a, b: np.where(chooses(), a, b)
    functions: dict[str, Callable[..., Array]] = {
        'cmp': lambda a, b: -holds(a, b).astype('i8'),
        'csel': lambda a, b, c: np.where(holds(c, 0), a, b),
        'shr': lambda a, b: (a & ones) >> (b & 31),
        'asr': lambda a, b: (a & ones ^ sign) - sign >> (b & 31),
        'rol': lambda a, b: a << b % bits | (a & ones) >> -b % bits,
        'ror': lambda a, b: a << -b % bits | (a & ones) >> b % bits,
        **FUNCTIONS}
    if name not in functions:
        raise Unsupported(instruction.text)
    return functions[name]


def prepare(instruction: Instruction, registers: Registers) -> Action:
    name, width = instruction.name, instruction.width
    target, *sources = instruction.operands()
    function = find_function(instruction, registers)
    readers = [registers.reader(source, width) for source in sources
               if source.literal or source.start is not None]
    write = registers.writer(target)
    accumulate = registers.writer(parse_operand('acc0.0<1>:ud', width))
    gives_high_word = name == 'mach' and 'AccWrEn' in instruction.options
    set_flag = None
    if instruction.condition and name not in ('sel', 'csel'):
        set_flag = registers.flag_writer(
            instruction.flag, instruction.first_lane, width)
    if name == 'cmp' and is_float(target):
        target.type = 'd' if target.type == 'f' else 'w'
        write = registers.writer(target)

    def run(mask: Array) -> None:
        values = function(*[read() for read in readers])
        if gives_high_word:
            accumulate(values & WORD, mask)
            values = values >> 32
        elif name in ('addc', 'subb'):
            accumulate(values >> 32 & 1, mask)
        values = convert(values, target)
        write(values, mask)
        if set_flag:
            set_flag(values != 0 if name == 'cmp'
                     else CONDITIONS[instruction.condition](values, 0), mask)
    return run
