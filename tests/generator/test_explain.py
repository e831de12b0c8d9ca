"""Tests `gpuvec explain`. The first argument is the gpuvec program."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

GPUVEC = sys.argv.pop(1)
RGB = "video/x-raw,format=RGB,width=64,height=48,framerate=1/1"
F32 = "application/x-vectors,type=f32,length=16"


def explain(*arguments, **environment):
    return subprocess.run(
        [GPUVEC, "explain", *arguments],
        capture_output=True,
        text=True,
        timeout=120,
        env=os.environ | environment,
    )


class Explain(unittest.TestCase):
    def parts(self, *arguments, **environment):
        """The plan with the caps, and the source."""
        result = explain(*arguments, **environment)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout.split("Kernel source for ")

    def test_video_job_is_one_stage(self):
        plan, source = self.parts("cast:f32,mul:1/255,planar", "--caps", RGB)
        self.assertEqual(plan.count("stage "), 1)
        self.assertNotIn("barrier", plan)
        self.assertRegex(plan, r"Output caps: other/tensors.*64:48:3:1")
        self.assertNotIn("typical integrated GPU", source)
        self.assertIn("mul_f32", source)

    def test_unfused_steps_have_a_barrier(self):
        plan, source = self.parts("add:sink_1,inc", "--no-fuse")
        self.assertRegex(plan, r"stage 1.*\n.*barrier.*\n.*stage 2")
        self.assertIn("type=(string)i32", plan)
        self.assertIn("/* Stage 2 */", source)

    def test_ops_before_and_after_fusion(self):
        plan, _ = self.parts("mul:3,expr:x[1];x[0]", "--caps", F32)
        before, after = plan.split("Ops before fusion:")[1].split("Ops after")
        self.assertRegex(before, r"scratch \d+ \[16n \+ a\] = v2")
        self.assertEqual(after.count(" = mul "), 2)
        self.assertIn("input 0 [16n + 1]", after)
        self.assertNotIn("scratch", after)

    def test_says_where_intermediates_live(self):
        plan, _ = self.parts(
            "pow:p0,inc,neg,abs", "--no-fuse", "--caps", RGB)
        self.assertRegex(
            plan.split("Intermediates:")[1],
            r"table \d+, 256 of f32: in memory, filled when a pN changes\n"
            r" +scratch (\d+), 9216 of f32: in memory, 36864 bytes.*\n.*\n"
            r".*: in the memory of scratch \1\n")

    def test_formula_text_reaches_no_kernel(self):
        _, source = self.parts(
            "expr:x*my_gain+12345:my_gain=0.4321", "--caps", F32)
        self.assertNotRegex(source, "my_gain|12345|4321")

    def test_files_without_any_driver(self):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "a.f32").write_bytes(bytes(4 * 16 * 20))
            Path(folder, "my.cl").write_text("/* mine */")
            plan, source = self.parts(
                f"sgemv:@{folder}/a.f32,kernel:@{folder}/my.cl:f",
                f"--caps={F32}",
                OCL_ICD_VENDORS=folder,
            )
        self.assertIn("length=(int)20", plan)
        self.assertIn("typical integrated GPU", source)
        self.assertIn("product_strips", source)
        self.assertIn('#define LENGTH 20\n#line 1 "kernel"\n/* mine', source)

    def test_says_how_files_were_read(self):
        with tempfile.TemporaryDirectory() as folder:
            a, b = Path(folder, "a.csv"), Path(folder, "b.csv")
            a.write_text("Gain 0.5\n,L,R,C\n0,0.5,0.25,1\n1,1,2,3\n")
            b.write_text("0,1\n5,7\n2,3\n")
            result = explain(
                f"sgemv:@{a},sgemv:@{b},sgemv:@{a}", GST_DEBUG="gpuvec-plan:4"
            )
        self.assertEqual(result.returncode, 0, result.stderr)
        for output in result.stdout, result.stderr:
            for line in (
                f'file "{a}": 2 x 3 of f64; skipped line 1 ("Gain 0.5"), '
                'line 2 (",L,R,C"), column 1 (an index)\n',
                f'file "{b}": 3 x 2 of i64\n',
            ):
                self.assertEqual(output.count(line), 1, output)
            self.assertRegex(
                output, r"step 2 .*b\.csv.: line 1, .*may be a header"
            )
        self.assertEqual(result.stdout.count("Warning: "), 1)

    def test_gives_the_shape_of_a_file_that_does_not_fit(self):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "a.csv").write_text("1,2,3\n")
            result = explain(f"sgemv:@{folder}/a.csv", f"--caps={F32}")
        self.assertEqual(result.returncode, 1)
        self.assertIn("1 x 3 of i64", result.stdout)

    def test_mistakes(self):
        for arguments, status, words in [
            ([], 2, "give one chain"),
            (["inc", "neg"], 2, "give one chain"),
            (["mull:2"], 1, "mull"),
            (["mul:0.5"], 1, "--caps"),
            (["inc", "--caps", "video/x-raw,width=[1,2]"], 1, "fixed caps"),
            (["inc", "--caps", RGB.replace("RGB", "I420")], 1, "with rgb"),
            (["inc", "--device", "abacus"], 1, "abacus"),
        ]:
            with self.subTest(arguments):
                result = explain(*arguments)
                self.assertEqual(result.returncode, status)
                self.assertIn(words, result.stderr)
                self.assertEqual(result.stdout, "")


if __name__ == "__main__":
    unittest.main()
