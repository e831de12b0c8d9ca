"""The commands of gpuvec, on the bed's back end."""

import json
import os
import re
import subprocess
import sys
import tempfile
import unittest

GPUVEC = sys.argv.pop(1)
BACKEND = os.environ["GPUVEC_TEST_PROPS"].split()[0].removeprefix("backend=")
EXECUTES_NOTHING = "AUBDumpCaptureFileName" in os.environ
NV12 = "video/x-raw,format=NV12,width=8,height=4"
BAYER = "video/x-bayer,format=grbg12be,width=8,height=4"


def gpuvec(*words, **options):
    return subprocess.run([GPUVEC, *words], capture_output=True, text=True,
                          timeout=800, **options)


class Commands(unittest.TestCase):
    def output(self, *words, **options):
        done = gpuvec(*words, **options)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def setUp(self):
        self.listing = json.loads(self.output("devices", "--json"))
        self.devices = {each["backend"]: each
                        for each in self.listing["devices"]}

    def test_each_back_end_has_a_device_or_says_why_not(self):
        backends = self.listing["backends"]
        self.assertEqual([each["name"] for each in backends],
                         ["level-zero", "opencl", "cpu"])
        text = self.output("devices")
        for backend in backends:
            if backend["name"] in self.devices:
                self.assertIsNone(backend["problem"])
            else:
                self.assertRegex(backend["problem"],
                                 "(?i)install|needs|build with")
                self.assertIn(backend["problem"], text)

    @unittest.skipUnless(BACKEND == "cpu", "the other beds have a driver")
    def test_the_hint_names_mesa_for_an_intel_gpu(self):
        opencl = self.listing["backends"][1]["problem"]
        if "build with" not in opencl:
            self.assertRegex(opencl, "mesa-opencl-icd.*RUSTICL_ENABLE=iris")

    def test_text_and_json_list_the_same_devices(self):
        text = self.output("devices")
        self.assertIn(BACKEND, self.devices)
        for index, device in enumerate(self.listing["devices"]):
            self.assertEqual(device["index"], index)
            self.assertIn(f"device {index}: {device['name']}", text)
            self.assertGreater(device["limits"]["max_allocation"], 0)

    @unittest.skipUnless(EXECUTES_NOTHING, "this bed computes")
    def test_bench_gives_no_figure_for_wrong_results(self):
        index = self.devices[BACKEND]["index"]
        done = gpuvec("bench", "--quick", "--json", f"--device={index}")
        self.assertEqual(done.returncode, 1)
        [device] = json.loads(done.stdout)["devices"]
        self.assertFalse(device["ok"])
        self.assertTrue(device["jobs"])
        for job in device["jobs"].values():
            self.assertEqual(list(job["product"]), ["error"])
            self.assertIn("wrong result", job["product"]["error"])
        self.assertEqual(list(device["host_to_host"]), list(device["jobs"]))
        for job in device["host_to_host"].values():
            self.assertIsNone(job["faster"])

    @unittest.skipIf(EXECUTES_NOTHING, "this bed has no results")
    def test_bench_checks_every_job_and_limit(self):
        index = self.devices[BACKEND]["index"]
        # The operand files' names must survive the chain's syntax.
        with tempfile.TemporaryDirectory(prefix="a,b:%2C ") as folder:
            report = json.loads(self.output(
                "bench", "--quick", "--json", f"--device={index}",
                env=os.environ | {"TMPDIR": folder}))
            self.assertFalse([name for name in os.listdir(folder)
                              if name.startswith("gpuvec")])
        [device] = report["devices"]
        self.assertEqual((device["backend"], device["ok"]), (BACKEND, True))
        measured = set()
        for job in device["jobs"].values():
            self.assertIn("product", job)
            for name in job.keys() & {"product", "copy", "bus", "launch"}:
                self.assertGreater(job[name]["checked"], 0)
                self.assertGreater(job[name]["seconds"], 0)
                measured.add(name)
        self.assertEqual(len(measured), 3 if BACKEND == "cpu" else 4)
        self.assertEqual(device["jobs"]["letterbox"]["product"]["checked"],
                         3 * 128 * 128)

        if self.devices[BACKEND]["type"] != "gpu":
            self.assertNotIn("host_to_host", device)
            self.assertIn("no usable GPU", report["not_compared"])
            return
        self.assertIsNone(report["not_compared"])
        self.assertEqual(list(device["host_to_host"]), list(device["jobs"]))
        for job in device["host_to_host"].values():
            self.assertGreater(job["gpu"]["checked"], 0)
            self.assertEqual(job["cpu"]["checked"], job["gpu"]["checked"])
            self.assertEqual(job[job["faster"]]["seconds"],
                             min(job["gpu"]["seconds"], job["cpu"]["seconds"]))

    @unittest.skipUnless(BACKEND == "level-zero" and not EXECUTES_NOTHING,
                         "needs a GPU")
    def test_bench_names_the_faster_or_says_why_not(self):
        words = "bench", "--quick", "--only=addinc on"
        self.assertRegex(
            self.output(*words, f"--device={self.devices[BACKEND]['index']}"),
            r"backend=cpu +faster\n  addinc on i32 .* us .* us  [CG]PU, \d")
        self.assertIn(
            "not compared: --device names no usable GPU",
            self.output(*words, f"--device={self.devices['cpu']['index']}"))

    @unittest.skipUnless(BACKEND == "cpu", "the same on every bed")
    def test_bench_prints_a_table(self):
        text = self.output("bench", "--quick")
        self.assertRegex(text, r"addinc on i32 +1.0.MiB .* GB/s +\d+% of copy")
        self.assertIn("not compared: there is no usable GPU", text)

    @unittest.skipUnless(BACKEND == "cpu", "the same on every bed")
    def test_only_chooses_by_name(self):
        [device] = json.loads(self.output(
            "bench", "--quick", "--json", "--only=sgemv"))["devices"]
        self.assertEqual(list(device["jobs"]),
                         ["sgemv-one", "sgemv-narrow", "sgemv-wide"])
        [device] = json.loads(self.output(
            "check", "--json", "--only=unfused"))["devices"]
        self.assertEqual([case["name"] for case in device["cases"]],
                         ["chain 2, unfused"])

    @unittest.skipUnless(BACKEND == "cpu", "the other beds may import")
    def test_a_device_that_cannot_import_says_so(self):
        for command in "check", "bench":
            self.assertIn("zero copy is not checked: the cpu back end",
                          self.output(command, "--only=import"))

    @unittest.skipUnless(BACKEND == "cpu", "the same on every bed")
    def test_explain_gives_the_caps_of_converted_video(self):
        for op, caps, accepted, fields in (
                ("rgb,resize:4x4", NV12, "ANY",
                 ["format=(string)RGB", "width=(int)4", "(fraction)2/1"]),
                ("bgr", NV12, "video/x-raw,format=I420",
                 ["format=(string)I420", "bt601", "chroma-site=(string)jpeg"]),
                ("demosaic,unit,planar", BAYER, "ANY",
                 ["float32", "8:4:3:1"])):
            with self.subTest(op):
                text = self.output("explain", op, "--caps", caps,
                                   "--output-caps", accepted)
                [line] = re.findall("^Output caps: .*", text, re.M)
                for field in fields:
                    self.assertIn(field, line)
                self.assertIn("Ops before fusion", text)

    @unittest.skipUnless(BACKEND == "cpu", "the same on every bed")
    def test_mistakes_are_named(self):
        for words, status, message in (
                ([], 2, "Usage"),
                (["divices"], 2, "divices"),
                (["devices", "--jsno"], 2, "--jsno"),
                (["devices", "all"], 2, "'all'"),
                (["explain", "inc", "--caps", NV12], 1, "start op with rgb"),
                (["explain", "rgb", "--caps", BAYER], 1, "demosaic"),
                (["explain", "inc", "--output-caps", "="], 1, "must be caps"),
                (["check", "--only=sgemw"], 2, "no case has 'sgemw'"),
                (["bench", "--only=sgemw"], 2, "no job has 'sgemw'"),
                (["bench", "--device=first"], 2, "first"),
                (["bench", "--device=99"], 1, "no device 99")):
            with self.subTest(words):
                done = gpuvec(*words)
                self.assertEqual(done.returncode, status)
                self.assertIn(message, done.stderr)


unittest.main()
