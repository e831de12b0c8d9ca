"""Runs examples on every device, and checks their results against NumPy."""
import argparse
import contextlib
import importlib
import json
import os
import pathlib
import subprocess
import sys
import tempfile
from typing import NamedTuple

from job import Job, JobError

MAIN_JOBS = ['addinc', 'sgemv', 'downmix']
EXAMPLES = sorted(path.stem for path in
                  (pathlib.Path(__file__).parent / 'examples').glob('*.py'))
ROW = '{:<17}{:>10}{:>9}{:>8}  {}'


class Device(NamedTuple):
    name: str
    properties: str
    loads_spirv: bool = True


def find_devices() -> list[Device]:
    listing = json.loads(
        subprocess.check_output(['gpuvec', 'devices', '--json']))
    for backend in listing['backends']:
        if backend['problem']:
            print(f"{backend['name']}: {backend['problem']}")
    devices = []
    for device in listing['devices']:
        name = f"{device['backend']}: {device['name']}"
        if device['problem']:
            print(f"{name}: {device['problem']}")
        else:
            devices.append(Device(
                name, f"backend={device['backend']} device={device['index']}",
                bool(device['spirv_version'])))
    return devices


def can_run(example: str, device: Device) -> bool:
    """The CPU back end runs no user kernels."""
    if 'backend=cpu' in device.properties:
        return 'kernel' not in example and 'spirv' not in example
    return device.loads_spirv or 'spirv' not in example


def run_example(example: str, properties: str, verbose: bool = False,
                keep: pathlib.Path | None = None) -> Job:
    module = importlib.import_module(f'examples.{example}')
    job = Job(properties, verbose)
    with contextlib.ExitStack() as stack:
        folder = keep or stack.enter_context(tempfile.TemporaryDirectory())
        os.makedirs(folder, exist_ok=True)
        stack.callback(os.chdir, os.getcwd())
        os.chdir(folder)
        module.run(job)
    return job


def report(example: str, device: Device, options: argparse.Namespace) -> bool:
    try:
        # The first run compiles the kernels, and the second is timed.
        first = run_example(example, device.properties)
        job = run_example(
            example, device.properties, options.verbose, options.keep)
    except JobError as error:
        print(ROW.format(example, '-', 'failed', '-', device.name))
        print(error)
        return False
    worst = first if first.wrong > job.wrong else job
    speed = f'{job.bytes_in / job.seconds / 1e6:.1f}' if job.seconds else '-'
    print(ROW.format(example, worst.ok, worst.wrong, speed, device.name),
          flush=True)
    return worst.ok > 0 and worst.wrong == 0


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser('pipelines/run', description=__doc__)
    parser.add_argument(
        'examples', nargs='*', metavar='EXAMPLE', default=MAIN_JOBS,
        help=f"all, or any of {', '.join(EXAMPLES)}; by default "
             f"{', '.join(MAIN_JOBS)}")
    parser.add_argument('--on', metavar='PROPERTIES',
                        help="one device only: --on 'backend=opencl'")
    parser.add_argument('--keep', metavar='FOLDER', type=pathlib.Path,
                        help='leave the input and output files there')
    parser.add_argument('-v', '--verbose', action='store_true',
                        help='show the launch lines')
    options = parser.parse_args()
    if options.examples == ['all']:
        options.examples = EXAMPLES
    for example in set(options.examples) - set(EXAMPLES):
        parser.error(f'no example is called {example}; see --help')
    return options


def main() -> int:
    options = parse_options()
    devices = ([Device(options.on, options.on)] if options.on
               else find_devices())
    print()
    print(ROW.format('job', 'ok', 'wrong', 'MB/s', 'device'))
    results = [report(example, device, options)
               for device in devices for example in options.examples
               if can_run(example, device)]
    print('\nMB/s is input over the whole of gst-launch, start-up and files '
          'included.\n`gpuvec bench` measures the devices themselves.')
    if not results:
        print('Nothing ran: user kernels need OpenCL or Level Zero, and '
              'SPIR-V a device that loads it.')
    return 0 if results and all(results) else 1


if __name__ == '__main__':
    sys.exit(main())
