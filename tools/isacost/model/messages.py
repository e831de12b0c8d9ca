"""The messages by which a thread reads and writes memory."""
from dataclasses import dataclass

import numpy as np

from .arithmetic import Action
from .assembly import REGISTER, Instruction, Unsupported, parse_operand
from .registers import Array, Registers

LOCAL = 0xfe
LOCAL_BYTES = 65536
# By port and type: how it is addressed, whether by 64 bits, whether it writes.
TYPES = {
    ('dc0', 0x00): ('block', False, False),
    ('dc0', 0x01): ('unaligned block', False, False),
    ('dc0', 0x08): ('block', False, True),
    ('dc0', 0x04): ('byte', False, False),
    ('dc0', 0x0c): ('byte', False, True),
    ('dc1', 0x01): ('word', False, False),
    ('dc1', 0x09): ('word', False, True),
    ('dc1', 0x10): ('byte', True, False),
    ('dc1', 0x1a): ('byte', True, True),
    ('dc1', 0x11): ('word', True, False),
    ('dc1', 0x19): ('word', True, True),
    ('dc1', 0x14): ('unaligned block', True, False),
    ('dc1', 0x15): ('unaligned block', True, True),
}
FENCE = ('dc0', 0x07)


class Buffer:
    def __init__(self, contents: Array) -> None:
        self.bytes = contents
        self.written = np.zeros(len(contents), bool)


@dataclass
class Memory:
    buffers: list[Buffer]  # the upper word of an address is an index here
    surfaces: dict[int, tuple[Buffer, Array]]  # and where each starts
    used: set[Buffer]


@dataclass
class Message:
    shape: str
    is_wide: bool
    writes: bool
    descriptor: int

    @property
    def surface(self) -> int:
        return self.descriptor & 0xff

    @property
    def kind(self) -> str:
        return ' '.join(['local'] * (self.surface == LOCAL)
                        + ['a64'] * self.is_wide + self.shape.split()[-1:])

    def field(self, first_bit: int, bits: int) -> int:
        return self.descriptor >> first_bit & (1 << bits) - 1

    def lane_bytes(self) -> int:
        if self.shape == 'word':
            return 4 * (4 - self.field(8, 4).bit_count())
        if self.shape == 'byte':
            words = self.is_wide and self.field(8, 2)
            return (4 * words or 1) << self.field(10, 2)
        return max(16, 8 << self.field(8, 3))


def decode(instruction: Instruction) -> Message | None:
    """None for a barrier, a fence or the thread's end."""
    port = instruction.name.partition('.')[2]
    if port in ('gtwy', 'ts'):
        return None
    if not instruction.words[-1].startswith('0x'):
        raise Unsupported(instruction.text)
    descriptor = int(instruction.words[-1], 0)
    key = (port, descriptor >> 14 & 31)
    if key == FENCE:
        return None
    if key not in TYPES:
        raise Unsupported(instruction.text)
    return Message(*TYPES[key], descriptor)


def lay_out(instruction: Instruction, message: Message,
            registers: Registers) -> tuple[Array, Array]:
    """Each lane's address, and where each of its bytes is in the registers."""
    target, head, tail = (parse_operand(word, 1).start
                          for word in instruction.words[:3])
    assert head is not None
    address_type = 'i8' if message.is_wide else 'u4'
    width, byte = instruction.width, np.arange(message.lane_bytes())
    if 'block' in message.shape:
        addresses = registers.at(
            head + (0 if message.is_wide else 8), 1, address_type)
        data, places = head + REGISTER, byte[None, :]
    else:
        head += REGISTER * message.field(19, 1)
        addresses = registers.at(head, width, address_type)
        lanes = max(width, 8)
        part = 8 if message.is_wide and message.shape == 'byte' and (
            message.field(8, 2) == 2) else 4
        data = head + lanes * addresses.itemsize
        places = (np.arange(width)[:, None] * part
                  + byte // part * lanes * part + byte % part)
    start = tail if message.writes else target
    return addresses, (data if start is None else start) + places


def prepare(instruction: Instruction, registers: Registers,
            memory: Memory) -> Action:
    message = decode(instruction)
    if not message:
        return lambda mask: None
    addresses, places = lay_out(instruction, message, registers)
    byte = np.arange(message.lane_bytes())
    scale = 16 if message.shape == 'block' else 1

    def run(mask: Array) -> None:
        assert message
        if mask is not True and 'block' in message.shape:
            mask = mask.any(axis=1, keepdims=True)
        threads, lanes = np.nonzero(np.broadcast_to(mask, addresses.shape))
        if not len(threads):
            return
        starts = addresses[threads, lanes].astype('i8') * scale
        if message.is_wide:
            buffer = memory.buffers[starts[0] >> 32]
            starts &= 0xffffffff
        else:
            buffer, offsets = memory.surfaces[message.surface]
            starts += offsets[threads]
        memory.used.add(buffer)
        if message.shape != 'byte':
            starts &= ~3
        there = starts[:, None] + byte
        here = threads[:, None], places[lanes]
        if there.min() < 0 or there.max() >= len(buffer.bytes):
            raise Unsupported(f'what is outside a buffer: {instruction.text}')
        if message.writes:
            buffer.bytes[there] = registers.bytes[here]
            buffer.written[there] = True
        else:
            registers.bytes[here] = buffer.bytes[there]
    return run
