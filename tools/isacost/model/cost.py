"""Turns counts of instructions into time."""
from dataclasses import dataclass, field

from . import messages
from .assembly import SIZES, Instruction
from .machine import BRANCHES, MARKERS

CYCLES_PER_MS = 24 * 750e3  # of all EUs together
BYTES_PER_MS = 20e6
ALU_BYTES = 32  # that an EU computes in a cycle
MATH_LANES = 2  # that its pipe for reciprocals, roots and the like does
WIDE_ADD = '64-bit adds'  # which the hardware does in halves
RARE = 0.1  # of all threads: such as those that finish rows


def alu_cycles(instruction: Instruction) -> int:
    if instruction.name.startswith(('send', 'sync')):
        return 0
    if (instruction.name in BRANCHES | MARKERS
            or instruction.name.startswith('math')):
        return 1
    operands = instruction.operands()
    target = operands[0]
    stride = target.steps[min(1, instruction.width - 1)]
    widest = max(2, stride * SIZES[target.type],
                 *(SIZES[operand.type] for operand in operands
                   if operand.literal or operand.start is not None))
    return max(1, instruction.width * widest // ALU_BYTES)


@dataclass
class Cost:
    """Of all threads of a job."""
    output_bytes: int = 0
    moved_bytes: int = 0
    instructions: float = 0
    alu_cycles: float = 0
    math_cycles: float = 0
    fma_cycles: float = 0
    wide_adds: float = 0
    messages: dict[str, float] = field(default_factory=dict)
    # The kinds of message, and WIDE_ADD, that more than a few threads run.
    in_fast_path: set[str] = field(default_factory=set)
    widths: set[int] = field(default_factory=set)
    spills: bool = False
    is_checked: bool = False  # its results were right

    def add(self, instruction: Instruction, each: float,
            threads: float) -> None:
        times, kind = each * threads, ''
        name, cycles = instruction.name, alu_cycles(instruction) * times
        self.instructions += times
        self.alu_cycles += cycles
        if name.startswith('math'):
            self.math_cycles += times * max(instruction.width / MATH_LANES, 1)
        elif name == 'mad' and instruction.words[0].endswith(':f'):
            self.fma_cycles += cycles
        elif name in ('addc', 'subb'):
            kind = WIDE_ADD
            self.wide_adds += times
        elif name.startswith('send'):
            if message := messages.decode(instruction):
                kind = message.kind
                self.messages[kind] = self.messages.get(kind, 0) + times
        if kind and each > RARE:
            self.in_fast_path.add(kind)

    @property
    def arithmetic_ms(self) -> float:
        return max(self.alu_cycles, self.math_cycles) / CYCLES_PER_MS

    @property
    def memory_ms(self) -> float:
        return self.moved_bytes / BYTES_PER_MS

    @property
    def ms(self) -> float:
        return max(self.arithmetic_ms, self.memory_ms)

    @property
    def ratio(self) -> float:
        return self.arithmetic_ms / self.memory_ms

    @property
    def fma_share(self) -> float:
        return self.fma_cycles / self.alu_cycles
