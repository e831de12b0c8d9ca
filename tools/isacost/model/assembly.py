"""Reads what Intel's compiler dumps of a kernel for Gen12 LP."""
import re
from dataclasses import dataclass, field
from pathlib import Path

SIZES = {'b': 1, 'ub': 1, 'w': 2, 'uw': 2, 'hf': 2, 'v': 2, 'uv': 2,
         'd': 4, 'ud': 4, 'f': 4, 'vf': 4, 'q': 8, 'uq': 8}
REGISTER = 32  # bytes
# Where each kind of register starts among a thread's bytes, and its size.
FILES = {'r': (0, REGISTER), 'acc': (4096, REGISTER), 'f': (4352, 4),
         'a': (4384, REGISTER), 'cr': (4416, 16), 'sr': (4448, 16)}
THREAD_BYTES = 4480
CONSTANTS_START = 44  # after a program's header and its first token

INSTRUCTION = re.compile(
    r'(?:\((?P<guard>[^)]*)\))?\s*(?P<name>[a-z][\w.]*)\s*'
    r'(?:\((?P<width>\d+)\|M(?P<first>\d+)\))?\s*'
    r'(?:\((?P<condition>eq|ne|lt|le|gt|ge)\)(?P<flag>f\d\.\d))?'
    r'(?P<operands>[^{]*)(?P<options>.*)')
OPERAND = re.compile(
    r'(?P<modifiers>(?:[-~]|\(abs\)|\(sat\))*)'
    r'(?:(?P<file>[a-z]+)(?P<number>\d+)(?:\.(?P<element>\d+))?|null|'
    r'r\[a0\.(?P<pointer>\d+)(?:,(?P<distance>-?\w+))?\])'
    r'(?:<(?P<region>[\d;,]+)>)?(?::(?P<type>\w+))?')


class Unsupported(Exception):
    """The model does not know this part of the machine."""


@dataclass
class Operand:
    type: str
    literal: str = ''
    start: int | None = None  # in bytes; None for null and for a literal
    steps: list[int] = field(default_factory=list)  # in elements, by lane
    modifiers: str = ''
    pointer: int | None = None  # the address register that is added to start
    has_pointer_per_lane: bool = False


@dataclass
class Instruction:
    text: str
    name: str
    width: int
    first_lane: int
    ignores_mask: bool
    predicate: str  # such as '~f0.1.any16h'
    condition: str
    flag: str
    words: list[str]  # the operands, as they are written
    options: str

    def operands(self) -> list[Operand]:
        return [parse_operand(word, self.width) for word in self.words]


@dataclass
class Kernel:
    name: str
    simd: int
    spills: bool  # or keeps private variables in memory
    code: list[Instruction]
    labels: dict[str, int]
    tokens: list[dict[str, str]]  # say where the driver puts arguments
    constants: bytes  # the tables of built-in functions, such as pow


def parse_operand(word: str, width: int) -> Operand:
    match = OPERAND.fullmatch(word)
    if not match or (match['file'] and match['file'] not in FILES):
        literal, _, kind = word.partition(':')
        if not re.fullmatch(r'-?(\d.*|inf)', literal) or kind not in SIZES:
            raise Unsupported(f'the operand {word}')
        return Operand(kind, literal)

    operand = Operand(match['type'] or 'ud', modifiers=match['modifiers'])
    text = match['region'] or '1'
    region = [int(number) for number in re.split('[;,]', text)]
    if len(region) == 3:
        down, row, across = region
    else:
        down, row, across = region[-1] or region[0], 1, 0
    if ',' in text and ';' not in text:
        operand.has_pointer_per_lane = True
        down = 0
    operand.steps = [lane // row * down + lane % row * across
                     for lane in range(width)]
    if match['file']:
        start, size = FILES[match['file']]
        operand.start = (start + int(match['number']) * size
                         + int(match['element'] or 0) * SIZES[operand.type])
    elif match['pointer']:
        operand.pointer = int(match['pointer'])
        operand.start = int(match['distance'] or '0', 0)
    return operand


def parse_instruction(text: str) -> Instruction:
    match = INSTRUCTION.fullmatch(text)
    if not match:
        raise Unsupported(f'the line {text}')
    guards = (match['guard'] or '').split('&')
    return Instruction(
        text, match['name'], int(match['width'] or 1),
        int(match['first'] or 0), guards[0] == 'W', guards[-1].strip('W'),
        match['condition'] or '', match['flag'] or '',
        match['operands'].replace(', ', ',').split(), match['options'])


def read_tokens(text: str) -> list[dict[str, str]]:
    return [dict(re.findall(r'\t(\w+) = (\S+)', body), token=name)
            for name, body in re.findall(
                r'^PATCH_TOKEN_(\w+).*\n((?:\t.*\n)*)', text, re.M)]


def read_kernel(path: Path) -> Kernel:
    text = path.read_text()
    tokens = read_tokens(path.with_suffix('.cos').read_text())
    spills = '//.spill size' in text or any(
        int(token.get('PerThreadPrivateMemorySize', 0)
            or token.get('PerThreadScratchSpace', 0)) for token in tokens)
    simd = int(re.findall(r'_simd(\d+)_', path.name)[0])
    size = int(tokens[0].get('InitializationDataSize', 0))
    program = next(path.parent.glob('*.progbin')).read_bytes()
    kernel = Kernel(text.split()[1], simd, spills, [], {}, tokens,
                    program[CONSTANTS_START:CONSTANTS_START + size])
    for line in text.splitlines():
        line = line.partition('//')[0].strip()
        if line.endswith(':'):
            kernel.labels[line[:-1]] = len(kernel.code)
        elif line:
            kernel.code.append(parse_instruction(line))
    return kernel


def find_kernel(folder: Path, name: str) -> Kernel:
    """The compiler may dump several widths; it describes the one it keeps."""
    for path in folder.glob('*.cos'):
        if f'Kernel Name = {name} ' in path.read_text():
            return read_kernel(path.with_suffix('.asm'))
    raise Unsupported(f'the dumps in {folder}, which lack the kernel {name}')
