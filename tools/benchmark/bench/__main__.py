"""Measures gpuvecop beside its limits and peers, and checks every result.

With no PATTERN it runs all that this machine can, saves the results and
rewrites the figures in docs/performance.md. With patterns it only prints.
A wrong result makes it fail; a missed target does not.
"""

import argparse
import datetime
import fnmatch
import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from typing import Callable

from . import chart, tables
from .jobs import GPU_SECTIONS, JOBS
from .races import Racer
from .results import Results, errors, processor_name
from .soak import SOAKS, Bed
from .targets import Baseline
from .worker import PLUGIN, WORKER, Failure, NoDevice, Record

ROOT = Path(__file__).resolve().parents[3]
RESULTS = ROOT / "tools/benchmark/results"
PAGE = ROOT / "docs/performance.md"
BEGIN, END = "<!-- figures: begin -->\n", "<!-- figures: end -->\n"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="tools/benchmark/run", description=__doc__)
    add = parser.add_argument
    add("patterns", nargs="*", metavar="PATTERN",
        help="a section, a job, or a wildcard such as 'cpu/gain*'; gpu stands "
        f"for {', '.join(GPU_SECTIONS)}")
    add("--list", action="store_true", help="name the jobs and stop")
    add("--render", action="store_true",
        help="only rewrite the docs from the saved results")
    add("--show", action="store_true",
        help="only print the saved results, with their targets")
    add("--against", type=Path, default=RESULTS, metavar="FOLDER",
        help="the saved results that a GPU's times are compared with")
    add("--save", type=Path, metavar="FOLDER",
        help="add the results to this machine's file there")
    add("--device", default="",
        help="the device of the gpu sections and of the soaks on OpenCL or "
        "Level Zero, as the property names it")
    add("--buffers", type=int, default=1_000_000, metavar="COUNT",
        help="the length of a soak's long runs")
    add("--build", type=Path, default=ROOT / "build-benchmark",
        metavar="FOLDER", help="the meson build folder")
    add("--worker", type=Path, metavar="FILE",
        help="use this gpuvec-worker, and build nothing")
    add("--page", type=Path, default=PAGE, metavar="FILE",
        help="the page to rewrite; its chart lies beside it")
    add("--best", action="store_true",
        help="print least times instead of medians, for a busy machine")
    add("--tiny", action="store_true",
        help="shrink every job, to try the benchmark itself")
    return parser.parse_args()


def select(patterns: list[str]) -> list[str]:
    names = [*(job.name for job in JOBS), *SOAKS]
    chosen: set[str] = set()
    for pattern in patterns or ["*"]:
        sections = GPU_SECTIONS if pattern == "gpu" else (pattern,)
        found = {name for name in names if name.split("/")[0] in sections
                 or fnmatch.fnmatch(name, pattern)}
        if not found:
            sys.exit(f"no job matches '{pattern}'; --list names them")
        chosen |= found
    return [name for name in names if name in chosen]


def build(folder: Path) -> Path:
    commands = [["ninja", "-C", str(folder), WORKER, PLUGIN]]
    if not (folder / "build.ninja").exists():
        commands.insert(0, ["meson", "setup", "-Dtests=disabled",
                            str(folder), str(ROOT)])
    for command in commands:
        if subprocess.run(command, stdout=sys.stderr).returncode:
            sys.exit("the build failed; README.md says what it needs")
    return folder / WORKER


def free_the_peers() -> None:
    """One thread each, and their best kernels unless gpuvecop is held to
    AVX2."""
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    os.environ.pop("OPENBLAS_CORETYPE", None)
    os.environ.pop("OPENBLAS_L2_SIZE", None)
    os.environ.pop("OPENCV_CPU_DISABLE", None)
    if os.environ.get("GPUVECOP_CPU", "").lower() == "avx2" \
            and "avx512f" in Path("/proc/cpuinfo").read_text():
        os.environ["OPENBLAS_CORETYPE"] = "Haswell"
        os.environ["OPENCV_CPU_DISABLE"] = "AVX512F,AVX512-SKX"


def measure_one(name: str, measure: Callable[[], Record],
                results: Results) -> None:
    start = time.monotonic()
    try:
        record = measure()
    except (Failure, OSError) as failure:
        record = {"error": str(failure)}
    record["date"] = datetime.date.today().isoformat()
    results.records[name] = record
    times = [f"{contender} {tables.format_seconds(timing['seconds'])}"
             for contender, timing in record.get("timings", {}).items()
             if "seconds" in timing]
    print(f"{name} ({time.monotonic() - start:.1f} s):",
          ", ".join(times + errors(record)) or "done", file=sys.stderr)


def measure_all(names: list[str], arguments: argparse.Namespace,
                folder: Path | None) -> Results:
    program = arguments.worker or build(arguments.build)
    racer = Racer(program, arguments.device or "gpu")
    results = Results(processor_name(), {})
    measures = {
        job.name: partial(racer.run, job.shrunk() if arguments.tiny else job)
        for job in JOBS
    } | {
        name: partial(measure, Bed(
            program, backend, "" if backend == "cpu" else arguments.device,
            1000 if arguments.tiny else arguments.buffers, arguments.tiny))
        for name, (backend, measure) in SOAKS.items()
    }
    absent = set()
    try:
        for name in names:
            # A section of races has one device.
            group = name if name in SOAKS else name.split("/")[0]
            if group in absent:
                continue
            try:
                measure_one(name, measures[name], results)
            except NoDevice:
                print(f"{group}: no such device here", file=sys.stderr)
                absent.add(group)
            if folder and results.records:
                results.save(folder)
    finally:
        racer.close()
    return results


def saved(folder: Path) -> list[Results]:
    machines = Results.load_all(folder)
    if not machines:
        sys.exit(f"{folder} holds no results")
    return machines


def show(machines: list[Results], baseline: list[Results], best: bool) -> None:
    if best:
        machines = [results.best() for results in machines]
        baseline = [results.best() for results in baseline]
    print(tables.markdown(machines, Baseline(baseline)))


def render(folder: Path, page: Path) -> None:
    machines = saved(folder)
    before, begin, rest = page.read_text().partition(BEGIN)
    _, end, after = rest.partition(END)
    if not end:
        sys.exit(f"{page} lacks {BEGIN.strip()} or {END.strip()}")
    picture = page.with_suffix(".svg")
    picture.write_text(chart.svg(machines))
    page.write_text(
        f"{before}{begin}\n![Speed beside each peer]({picture.name})\n\n"
        f"{tables.markdown(machines)}\n\n{end}{after}")


def main() -> int:
    arguments = parse_arguments()
    names = select(arguments.patterns)
    if arguments.list:
        print("\n".join(names))
        return 0
    if arguments.render:
        render(arguments.save or RESULTS, arguments.page)
        return 0
    # Before this run replaces it.
    baseline = Results.load_all(arguments.against)
    if arguments.show:
        show([each.only(names) for each in saved(arguments.save or RESULTS)],
             baseline, arguments.best)
        return 0

    for_docs = not (arguments.patterns or arguments.tiny or arguments.save)
    if not arguments.tiny:
        free_the_peers()
    results = measure_all(names, arguments,
                          RESULTS if for_docs else arguments.save)
    if not arguments.tiny:
        show([results], baseline, arguments.best)
    if not results.records or any(map(errors, results.records.values())):
        return 1
    if for_docs:
        render(RESULTS, arguments.page)
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (Failure, OSError) as problem:
        sys.exit(f"benchmark: {problem}")
