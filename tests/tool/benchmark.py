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
                         r"(?s)^head\n.*live F32.*CPU time \| \d.*tail")
        self.assertNotRegex(page.read_text(), r"stale|Target| met\b|missed")
        self.assertRegex(self.run_benchmark("--show", "--save", folder),
                         r"gain on F32.* 0.9 (met|\*\*missed)")
        self.assertIn("gain on F32", "".join(
            ElementTree.parse(folder / "page.svg").getroot().itertext()))

    def test_the_saved_results_render_whatever_rows_they_lack(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        page = folder / "page.md"
        page.write_text("<!-- figures: begin -->\n<!-- figures: end -->\n")
        self.run_benchmark("--render", "--page", page)
        self.assertRegex(page.read_text(), r"dark and flat field.* × ")

    def test_a_gpu_that_got_slower_than_its_saved_figure_is_marked(self):
        def save(device, seconds):
            folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
            (folder / "host.json").write_text(json.dumps({
                "processor": "host", "records": {"device/addinc-1GiB": {
                    "device": device, "driver": "", "date": "", "traffic": 1,
                    "timings": {"resident": {"seconds": seconds,
                                             "checked": 1}}}}}))
            return folder

        before = save("GPU", 0.1)
        for device, seconds, cell in (
                ("GPU", 0.104, "0.96 ×, 0.95 met"),
                ("GPU", 0.107, "0.93 ×, 0.95 **missed**"),
                ("another GPU", 0.2, "–")):
            self.assertIn(f"| {cell} |\n", self.run_benchmark(
                "--show", "--save", save(device, seconds),
                "--against", before))


unittest.main(argv=sys.argv[:1])
