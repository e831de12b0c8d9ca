"""Records a job's launches, runs a sample of each, and adds up the cost."""
import json
import os
import re
import subprocess
from pathlib import Path
from typing import Any

import numpy as np

from .assembly import Kernel, Unsupported, find_kernel
from .cost import Cost
from .jobs import Job
from .machine import Machine, count_groups
from .messages import Buffer

# Intel's driver poses as an N100. Receiver 1 writes to the file that is named,
# and executes nothing. Use no other: some open sockets.
AS_N100 = {
    'NEOReadDebugKeys': '1',
    'SetCommandStreamReceiver': '1',
    'ProductFamilyOverride': 'adln',
    'HardwareInfoOverride': '1x2x16',
    'AUBDumpCaptureFileName': '/dev/null',
    'UseAubStream': '0',
    'NEO_CACHE_PERSISTENT': '0',
    'IGC_ShaderDumpEnable': '1',
    'GST_REGISTRY_DISABLE': 'yes',
}


class Failure(Exception):
    pass


def run_recorder(recorder: Path, folder: Path, *arguments: str) -> Any:
    environment = dict(os.environ, **AS_N100, XDG_CACHE_HOME=str(folder),
                       IGC_DumpToCustomDir=f'{folder}/')
    result = subprocess.run([recorder, *arguments], cwd=folder, text=True,
                            env=environment, capture_output=True)
    if result.returncode != 0:
        raise Failure(result.stderr.strip() or f'{recorder} failed')
    return json.loads(result.stdout)


def identify_compiler(recorder: Path, folder: Path) -> str:
    """Its libraries have no version, so their sizes stand for one."""
    device = run_recorder(recorder, folder)
    if 'libigc' not in device['compiler']:
        raise Failure('there is no libigc')
    return device['driver'] + ',' + re.sub(r':(\d+):\d+', r':\1',
                                           device['compiler'])


def record(job: Job, recorder: Path, folder: Path) -> Any:
    random = np.random.RandomState(1)
    for name, shape in job.operands.items():
        np.save(folder / name,
                random.randint(0, 256, shape, 'u1') if name == 'table.npy'
                else random.uniform(0, 1, shape).astype('f4'))
    return run_recorder(recorder, folder, job.op, job.caps, job.output_caps,
                        str(job.items), job.surface)


def check_results(job: Job, output: Buffer, element: str,
                  folder: Path) -> None:
    """A wrong turn in the model, or a wrong kernel, would show here."""
    dtype = np.dtype(f'{element[0]}{int(element[1:]) // 8}')
    expected = np.fromfile(folder / 'expected', dtype)
    size = expected.nbytes
    written = output.written[:size:dtype.itemsize]
    errors = abs(output.bytes[:size].view(dtype)[written].astype('f8')
                 - expected[written])
    if not written.any() or not errors.max() <= job.tolerance:
        raise Failure("the modelled results are not the CPU back end's")


def list_kernel(path: Path, kernel: Kernel, counts: Any) -> None:
    path.write_text(''.join(
        f'{count:9.2f}  {instruction.text}\n'
        for count, instruction in zip(counts, kernel.code) if count))


def measure(job: Job, recorder: Path, folder: Path) -> Cost:
    """Leaves the source, the dumps and a profile of each kernel in folder."""
    run = record(job, recorder, folder)
    buffers = [Buffer(np.fromfile(folder / f'buffer-{number}', 'u1'))
               for number in range(len(run['buffers']))]
    output = buffers[run['output']]
    cost = Cost(run['buffers'][run['output']],
                is_checked=(folder / 'expected').exists())
    n_fillers = len(run['first']) - len(run['later'])
    # Each kernel moves the buffers that it uses once, even if it is cut.
    moved: dict[tuple[Path, str, Buffer], int] = {}

    for index, launch in enumerate(run['first']):
        unit = folder / f'unit-{launch["unit"]}'
        kernel = find_kernel(unit, launch['kernel'])
        if kernel.spills:
            return Cost(spills=True)
        if not all(launch['local']):
            raise Unsupported('what size of work-group the driver would pick')
        groups = int(count_groups(launch).prod())
        taken = groups if index < n_fillers else min(groups, job.groups)
        sample = (2 * np.arange(taken) + 1) * groups // (2 * taken)
        machine = Machine(kernel, launch, sample, buffers)
        counts = machine.run()
        list_kernel(folder / f'{unit.name}-{kernel.name}.txt', kernel, counts)
        if index < n_fillers:
            continue
        # What a later launch reads would have gaps.
        cost.is_checked &= taken == groups or bool(output.written.any())
        moved.update({(unit, kernel.name, buffer): size
                      for buffer, size in zip(buffers, run['buffers'])
                      if buffer in machine.memory.used})
        cost.widths.add(kernel.simd)
        for place in np.flatnonzero(counts):
            cost.add(kernel.code[place], counts[place],
                     machine.threads * groups / taken)
    cost.moved_bytes = sum(moved.values())
    if cost.is_checked:
        check_results(job, output, run['type'], folder)
    return cost
