"""Runs some work-groups of a launch, to see which instructions they take.

Each lane has a place in the code. Those that are furthest behind go next, so
lanes meet again after a branch, and threads at a barrier.
"""
import base64
from typing import Any

import numpy as np

from . import arithmetic, messages
from .assembly import REGISTER, Instruction, Kernel, Unsupported
from .registers import Array, Registers

Launch = dict[str, Any]  # as record.c prints it

BRANCHES = {'goto', 'goto.b', 'jmpi', 'if', 'if.b', 'else', 'else.b', 'while',
            'break', 'cont'}
MARKERS = {'join', 'endif', 'nop', 'sync.nop', 'sync.allrd', 'sync.allwr',
           'sync.bar'}
CONSTANTS = 'ALLOCATE_STATELESS_CONSTANT_MEMORY_SURFACE_WITH_INITIALIZATION'
POINTERS = {CONSTANTS, 'STATELESS_GLOBAL_MEMORY_OBJECT_KERNEL_ARGUMENT'}
MOST_STEPS = 2_000_000


def count_groups(launch: Launch) -> Array:
    return np.array(launch['global']) // launch['local']


def find_pointer(token: dict[str, str], launch: Launch) -> tuple[int, int]:
    """Its buffer and offset. The kernel's own constants are buffer -1."""
    if token['token'] == CONSTANTS:
        return -1, 0
    argument = launch['arguments'][int(token['ArgumentNumber'])]
    return argument['buffer'], argument['offset']


def pack_arguments(kernel: Kernel, launch: Launch) -> bytearray:
    """What the driver gives all threads alike."""
    packed = bytearray(64 * REGISTER)
    sizes = {'LOCAL_WORK_SIZE': launch['local'],
             'ENQUEUED_LOCAL_WORK_SIZE': launch['local'],
             'GLOBAL_WORK_SIZE': launch['global'],
             'NUM_WORK_GROUPS': count_groups(launch)}
    for token in kernel.tokens:
        kind = token.get('Type', token['token'])
        start = int(token.get('Offset', token.get('DataParamOffset', 0)))
        part = int(token.get('SourceOffset', 0))
        argument = launch['arguments'][int(token.get('ArgumentNumber', 0))]
        if kind in sizes:
            value = int(sizes[kind][part // 4]).to_bytes(4, 'little')
        elif kind == 'KERNEL_ARGUMENT':
            value = base64.b64decode(argument['value'])[
                part:part + int(token['DataSize'])]
        elif kind in POINTERS:
            buffer, offset = find_pointer(token, launch)
            value = (buffer << 32 | offset).to_bytes(8, 'little', signed=True)
        else:
            continue
        packed[start:start + len(value)] = value
    return packed


class Machine:
    def __init__(self, kernel: Kernel, launch: Launch, groups: Array,
                 buffers: list[messages.Buffer]) -> None:
        size = int(np.prod(launch['local']))
        each = -(-size // kernel.simd)
        self.kernel = kernel
        self.threads = len(groups) * each
        self.registers = Registers(self.threads)
        self.actions: dict[int, arithmetic.Action] = {}

        group, part = np.divmod(np.arange(self.threads), each)
        items = part[:, None] * kernel.simd + np.arange(kernel.simd)
        self.places = np.where(items < size, 0, len(kernel.code))
        self.fill_payload(launch, groups[group], items % size)

        local = messages.Buffer(
            np.zeros(len(groups) * messages.LOCAL_BYTES, 'u1'))
        buffers = buffers + [
            messages.Buffer(np.frombuffer(kernel.constants, 'u1'))]
        self.memory = messages.Memory(
            buffers, {messages.LOCAL: (local, group * messages.LOCAL_BYTES)},
            set())
        for token in kernel.tokens:
            if token['token'] in POINTERS:
                buffer, offset = find_pointer(token, launch)
                surface = int(token['SurfaceStateHeapOffset']) // 64
                self.memory.surfaces[surface] = (
                    buffers[buffer], np.full(self.threads, offset))

    def fill_payload(self, launch: Launch, groups: Array,
                     items: Array) -> None:
        registers, simd = self.registers, self.kernel.simd
        payload = next(token for token in self.kernel.tokens
                       if token['token'] == 'THREAD_PAYLOAD')
        registers.at(0, 8, 'u4')[:, [1, 6, 7]] = np.stack(
            np.unravel_index(groups, count_groups(launch), 'F'), axis=1)
        start = REGISTER
        for axis, ids in zip(
                'XYZ', np.unravel_index(items, launch['local'], 'F')):
            if payload[f'LocalID{axis}Present'] == 'true':
                registers.at(start, simd, 'u2')[:] = ids
                start += max(REGISTER, 2 * simd)
        start = max(start, 2 * REGISTER)
        packed = pack_arguments(self.kernel, launch)
        registers.at(start, len(packed), 'u1')[:] = packed

    def predicate(self, instruction: Instruction) -> Array:
        return not instruction.predicate or self.registers.predicate(
            instruction.predicate, instruction.first_lane,
            instruction.width)()

    def prepare(self, instruction: Instruction) -> arithmetic.Action:
        if instruction.name in MARKERS:
            return lambda mask: None
        if instruction.name.startswith('send'):
            run = messages.prepare(instruction, self.registers, self.memory)
        else:
            run = arithmetic.prepare(instruction, self.registers)
        if not instruction.predicate or instruction.name == 'sel':
            return run
        return lambda mask: run(mask & self.predicate(instruction))

    def branch(self, place: int, active: Array) -> None:
        instruction = self.kernel.code[place]
        name = instruction.name.partition('.')[0]
        label = instruction.words[0 if name in ('if', 'else') else -1]
        jumps = np.logical_xor(self.predicate(instruction), name == 'if')
        # A break names the loop's last instruction.
        target = self.kernel.labels[label] + (name == 'break')
        self.places = np.where(
            active, np.where(jumps, target, place + 1), self.places)

    def run_block(self, first: int, ends: set[int]) -> tuple[int, int]:
        """Returns the place after it, and how many threads took it."""
        active = self.places == first
        threads = active.any(axis=1, keepdims=True)
        all_lanes, all_threads = active.all(), threads.all()
        place = first
        while True:
            instruction = self.kernel.code[place]
            if instruction.name in BRANCHES:
                self.branch(place, active)
                return place + 1, threads.sum()
            if place not in self.actions:
                self.actions[place] = self.prepare(instruction)
            lane = instruction.first_lane
            if instruction.ignores_mask:
                mask = True if all_threads else threads
            elif all_lanes:
                mask = True
            else:
                mask = active[:, lane:lane + instruction.width]
            self.actions[place](mask)
            place += 1
            has_ended = 'EOT' in instruction.options
            if has_ended or place in ends:
                self.places[active] = (
                    len(self.kernel.code) if has_ended else place)
                return place, threads.sum()

    def run(self) -> Array:
        """How often a thread runs each instruction, on average."""
        counts = np.zeros(len(self.kernel.code))
        ends = set(self.kernel.labels.values()) | {
            place + 1 for place, instruction in enumerate(self.kernel.code)
            if instruction.name in BRANCHES}
        steps = 0
        with np.errstate(all='ignore'):
            while (first := int(self.places.min())) < len(counts):
                end, threads = self.run_block(first, ends)
                counts[first:end] += threads
                steps += end - first
                if steps > MOST_STEPS:
                    raise Unsupported('a kernel that runs for so long')
        return counts / self.threads
