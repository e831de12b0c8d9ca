"""Models what the element's kernels cost an N100, from their machine code.

It fails if a kernel spills, or costs over 5% more than in the baseline. The
targets are only reported.
"""
import argparse
import fnmatch
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from .assembly import Unsupported
from .cost import WIDE_ADD, Cost
from .jobs import JOBS, Job
from .measure import Failure, identify_compiler, measure

HOME = Path(__file__).resolve().parents[1]
ALLOWED_RISE = 1.05
SKIPPED = 77  # as Meson has it
COLUMNS = '{:21} {:>4} {:>7} {:>7} {:>7} {:>5} {:>4} {:>7}  {}'
HEAD = COLUMNS.format('job', 'SIMD', 'instr/B', 'ALU ms', 'mem ms', 'ratio',
                      'FMA', 'ms', 'messages for a KiB of output')


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser('tools/isacost/run', description=__doc__)
    add = parser.add_argument
    add('patterns', nargs='*', metavar='JOB', help='names or globs')
    add('--update', action='store_true',
        help="write these jobs' costs into the baseline")
    add('--baseline', type=Path, default=HOME / 'baseline.json')
    add('--keep', type=Path, metavar='FOLDER',
        help="leave each job's source, machine code and profile there")
    add('--chain', nargs=2, metavar=('OP', 'CAPS'),
        help='model this instead, on one frame; files need absolute paths')
    add('--recorder', type=Path,
        help='isacost-record (default: build it in build/)')
    return parser.parse_args()


def build_recorder() -> Path:
    build, target = HOME.parents[1] / 'build', 'tools/isacost/isacost-record'
    if subprocess.run(['ninja', '--quiet', '-C', build, target]).returncode:
        sys.exit('Run tools/setup-build build first')
    return build / target


def figures(cost: Cost) -> dict[str, int]:
    return {'cycles': round(max(cost.alu_cycles, cost.math_cycles)),
            'messages': round(sum(cost.messages.values())),
            'bytes': cost.moved_bytes}


def print_row(job: Job, cost: Cost) -> None:
    counts = sorted(cost.messages.items()) + [(WIDE_ADD, cost.wide_adds)]
    print(COLUMNS.format(
        job.name, '/'.join(map(str, sorted(cost.widths))),
        f'{cost.instructions / cost.output_bytes:.2f}',
        f'{cost.arithmetic_ms:.3f}', f'{cost.memory_ms:.3f}',
        f'{cost.ratio:.2f}', f'{cost.fma_share:.0%}', f'{cost.ms:.3f}',
        ', '.join(f'{count * 1024 / cost.output_bytes:.3g} {kind}'
                  for kind, count in counts if count)))
    notes = ['no spill: met'] + [
        f'{words}: {"met" if is_met(cost) else "MISSED"}'
        for words, is_met in job.targets]
    print(' ' * 4 + '; '.join(
        notes + ['results not checked'] * (not cost.is_checked)), flush=True)


def find_rises(cost: Cost, before: dict[str, int] | None) -> list[str]:
    if before is None:
        return ['it is not in the baseline']
    return [f'{value} {name}, and {before[name]} in the baseline'
            for name, value in figures(cost).items()
            if value > before[name] * ALLOWED_RISE]


def model(job: Job, recorder: Path, folder: Path) -> Cost:
    folder.mkdir(parents=True)
    try:
        cost = measure(job, recorder, folder)
    except Unsupported as part:
        raise Failure(f'the model does not know {part}') from part
    if cost.spills:
        raise Failure('a kernel spills')
    print_row(job, cost)
    return cost


def give_up(reason: str) -> int:
    print(reason, file=sys.stderr)
    return 1 if os.environ.get('CI') == 'true' else SKIPPED


def run(arguments: argparse.Namespace, scratch: Path) -> int:
    recorder = (arguments.recorder or build_recorder()).resolve()
    baseline = json.loads(arguments.baseline.read_text())
    jobs = [job for job in JOBS if any(
        fnmatch.fnmatch(job.name, glob) for glob in arguments.patterns or '*')]
    if arguments.chain:
        op, caps = arguments.chain
        jobs = [Job('chain', op, caps, [], tolerance=1)]
    if not jobs:
        sys.exit(f'The jobs are {" ".join(job.name for job in JOBS)}')

    try:
        compiler = identify_compiler(recorder, scratch)
    except Failure as failure:
        return give_up(f"Intel's driver or compiler is missing: {failure}")
    if compiler != baseline['compiler'] and arguments.update:
        baseline = {'compiler': compiler, 'jobs': {}}
    elif compiler != baseline['compiler'] and not arguments.chain:
        return give_up(f'The baseline is for {baseline["compiler"]}, and this '
                       f'is {compiler}. --update writes another.')

    print(f'A model of an N100, for {compiler}\n\n{HEAD}')
    faults = []
    for job in jobs:
        try:
            with tempfile.TemporaryDirectory(dir=scratch) as folder:
                cost = model(job, recorder, Path(
                    arguments.keep or folder, job.name).resolve())
        except (Failure, FileExistsError) as failure:
            faults.append(f'{job.name}: {failure}')
            continue
        if arguments.update and not arguments.chain:
            baseline['jobs'][job.name] = figures(cost)
        elif not arguments.chain:
            faults += [f'{job.name}: {rise}' for rise in find_rises(
                cost, baseline['jobs'].get(job.name))]
    if arguments.update:
        baseline['jobs'] = {job.name: baseline['jobs'][job.name]
                            for job in JOBS if job.name in baseline['jobs']}
        arguments.baseline.write_text(json.dumps(baseline, indent=1) + '\n')
    for fault in faults:
        print(f'FAILED {fault}', file=sys.stderr)
    return 1 if faults else 0


if __name__ == '__main__':
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(run(parse_arguments(), Path(temporary)))
