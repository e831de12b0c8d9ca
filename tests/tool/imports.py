"""The import cases of gpuvec check and bench, on the mock VA driver.

The arguments are gpuvec and the driver that stale.c makes.
"""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

GPUVEC, STALE = sys.argv.pop(1), Path(sys.argv.pop(1)).resolve()
SMALL = "--only=import 20"
CHECK = ["check", SMALL]
BENCH = ["bench", "--quick", SMALL]


def gpuvec(words, **variables):
    return subprocess.run([GPUVEC, *words, "--device=0"], capture_output=True,
                          text=True, timeout=800, env=os.environ | variables)


def stale(export):
    return {"LIBVA_DRIVER_NAME": "stale", "GPUVEC_TEST_STALE": str(export),
            "LIBVA_DRIVERS_PATH": str(STALE.parent)}


class Imports(unittest.TestCase):
    def cases(self, words, verdicts, **variables):
        done = gpuvec([*words, "--json"], **variables)
        [device] = json.loads(done.stdout)["devices"]
        self.assertIsNone(device["zero_copy"]["problem"])
        cases = device["zero_copy"]["cases"]
        self.assertEqual([case["verdict"] for case in cases], verdicts, cases)
        self.assertEqual(device["ok"], "wrong" not in verdicts)
        self.assertEqual(done.returncode, int("wrong" in verdicts))
        return cases

    def test_check_passes_and_reuses_every_surface(self):
        for case in self.cases(["check", "--only=import"], ["right"] * 4):
            self.assertGreater(case["surfaces"], 1)
            self.assertGreater(case["frames"], 3 * case["surfaces"])

    def test_check_fails_on_the_guards_warning(self):
        for lie, verdicts in (("decoder-says=4", ["wrong", "wrong"]),
                              ("encoder-holds=nv21", ["right", "wrong"])):
            with self.subTest(lie):
                cases = self.cases(CHECK, verdicts, GPUVEC_MOCK_VA=lie)
                self.assertIn("different pixels", cases[-1]["reason"])

    def test_check_finds_one_late_fault_in_either_direction(self):
        # Into the encoder, input and output take turns to be exported.
        for export in 20, 21:
            for case in self.cases(CHECK, ["wrong"] * 2, **stale(export)):
                self.assertIn("1 of 48 frames differ", case["reason"])

    def test_a_refusal_has_its_reason_and_is_no_failure(self):
        done = gpuvec(CHECK, GPUVEC_MOCK_VA="encoder-layout=unknown")
        self.assertEqual(done.returncode, 0, done.stdout)
        self.assertRegex(done.stdout, r"tensor +ok: 48 frames.*\n"
                                      r".*encoder +refused: .*modifier")

    def test_frames_that_do_not_change_prove_nothing(self):
        self.cases(CHECK, ["unchecked"] * 2, GPUVEC_MOCK_VA="black=99")

    def test_one_line_says_why_nothing_was_checked(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        registry = Path(folder, "registry.bin")
        for reason, variables in (
                ("no VA device", {"LIBVA_DRIVER_NAME": "absent"}),
                ("plugins-bad", {"GST_PLUGIN_SYSTEM_PATH_1_0": folder})):
            with self.subTest(reason):
                done = gpuvec(CHECK, GST_REGISTRY=str(registry), **variables)
                self.assertEqual(done.returncode, 0, done.stdout)
                self.assertRegex(done.stdout, r"^device 0.*\n  zero copy is "
                                 f"not checked: .*{reason}.*\nPassed")
                self.assertFalse(registry.exists(), "plugins were scanned")

    def test_bench_times_both_ways(self):
        tensor, encoder = self.cases(BENCH, ["right"] * 2)
        for timing in (tensor["imported"], tensor["copied"], tensor["decoder"],
                       encoder["imported"], encoder["copied"]):
            self.assertGreater(timing["seconds"], 0)
            self.assertGreater(timing["cpu_seconds"], 0)

    def test_bench_times_only_the_copy_after_a_refusal(self):
        done = gpuvec(BENCH, GPUVEC_MOCK_VA="no-export")
        self.assertEqual(done.returncode, 0, done.stdout)
        self.assertRegex(done.stdout, r"tensor +refused: .*\n"
                         r" +copied +[\d.]+ us a frame, +[\d.]+ us of CPU")
        self.assertNotRegex(done.stdout, r"imported +\d")

    def test_bench_gives_no_figure_for_a_wrong_timed_frame(self):
        # Other tests must not find this driver in their registry.
        registry = os.environ["GST_REGISTRY"] + "-stale"
        [case] = self.cases(["bench", "--quick", "--only=encoder"], ["wrong"],
                            GST_REGISTRY=registry, **stale(110))
        self.assertRegex(case["reason"], r"1 of 64 frames .* frame 5\d")
        self.assertFalse(case.keys() & {"imported", "copied"})


unittest.main()
