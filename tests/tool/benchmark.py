"""A tiny run of the benchmark: its outputs are checked; speed is not."""

import importlib.util
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

RUN, WORKER, *JOBS = sys.argv[1:]

# So that the benchmark has the peers that this Python has.
os.environ["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"


class Benchmark(unittest.TestCase):
    def run_benchmark(self, *words):
        done = subprocess.run([RUN, *words], capture_output=True, text=True,
                              timeout=800)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def test_every_figure_was_checked_and_reaches_the_page(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.run_benchmark("--tiny", "--worker", WORKER, "--device", "cpu",
                           "--save", folder, *JOBS)
        [saved] = folder.glob("*.json")
        records = json.loads(saved.read_text())["records"]
        self.assertEqual(list(records),
                         self.run_benchmark("--list", *JOBS).split())
        for name, record in records.items():
            for timing in record.get("timings", {name: record}).values():
                self.assertGreater(timing["checked"], 0, name)

        # A peer that takes itself for absent would pass the loop above.
        if {"avx2", "fma"} <= set(Path("/proc/cpuinfo").read_text().split()):
            self.assertIn("c", records["cpu/addinc-4MiB"]["timings"])
        if importlib.util.find_spec("cv2"):
            self.assertIn("opencv", records["cpu/pow-4MiB"]["timings"])

        page = folder / "page.md"
        page.write_text("head\n<!-- figures: begin -->\nstale\n"
                        "<!-- figures: end -->\ntail\n")
        self.run_benchmark("--render", "--save", folder, "--page", page)
        self.assertRegex(page.read_text(),
                         r"(?s)^head\n.*gain on F32.* (met|\*\*missed).*tail")
        self.assertNotIn("stale", page.read_text())
        self.assertIn("gain on F32", "".join(
            ElementTree.parse(folder / "page.svg").getroot().itertext()))

    def test_the_saved_results_render_whatever_rows_they_lack(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        page = folder / "page.md"
        page.write_text("<!-- figures: begin -->\n<!-- figures: end -->\n")
        self.run_benchmark("--render", "--page", page)
        self.assertRegex(page.read_text(), r"dark and flat field.* × ")


unittest.main(argv=sys.argv[:1])
