"""Every example in pipelines/, on the bed in GPUVEC_TEST_PROPS."""
import os
import pathlib
import subprocess
import sys
import unittest

import numpy as np

PIPELINES = pathlib.Path(__file__).resolve().parents[2] / 'pipelines'
PROPERTIES = os.environ['GPUVEC_TEST_PROPS']
sys.path.insert(0, str(PIPELINES))

import job  # noqa: E402
import player  # noqa: E402
import runner  # noqa: E402


class ExampleTest(unittest.TestCase):
    def test_wrong_results_are_counted(self):
        for result, wrong in ([1, 2, 4], 1), ([1, np.nan, 3], 1), ([1, 2], 3):
            counter = job.Job(PROPERTIES, False)
            counter.check(np.array(result), np.array([1, 2, 3]), 0.5)
            self.assertEqual((counter.ok, counter.wrong), (3 - wrong, wrong))

    def test_a_warning_fails_the_job(self):
        with self.assertRaisesRegex(job.JobError, 'cast:f32'):
            job.Job(PROPERTIES, False).launch(
                'videotestsrc num-buffers=1 ! gpuvecop op=div:65535 '
                '! video/x-raw,format=GRAY16_LE ! fakesink')

    def test_properties_reach_the_element(self):
        with self.assertRaisesRegex(job.JobError, 'no-such-device'):
            runner.run_example('mix_files', 'device=no-such-device')


def example_test(name):
    def test(self):
        result = runner.run_example(name, PROPERTIES)
        self.assertEqual(result.wrong, 0)
        self.assertGreater(result.ok, 0)
    return test


# Of the beds, only PoCL's has no other properties, and loads no SPIR-V.
BED = runner.Device('the bed', PROPERTIES, PROPERTIES != 'backend=opencl')
for example in runner.EXAMPLES:
    if runner.can_run(example, BED):
        setattr(ExampleTest, f'test_{example}', example_test(example))


def test_a_letterboxed_tensor_takes_one_launch(self):
    with player.pipeline_of(job.Job(PROPERTIES, False), '''
            videotestsrc num-buffers=3
            ! video/x-raw,format=I420,width=1280,height=720
            ! gpuvecop name=op op=rgb,letterbox:640x640,div:255,cast:f16,planar
            ! fakesink''') as pipeline:
        player.play(pipeline)
        self.assertEqual(
            player.count(pipeline.get_by_name('op'), 'launches'), 3)


# PoCL has so few cores that a launch of this size is cut into pieces.
if PROPERTIES != 'backend=opencl':
    ExampleTest.test_one_launch = test_a_letterboxed_tensor_takes_one_launch


class EmbeddingTests:
    def run_with(self, properties):
        return subprocess.run([self.program, properties], timeout=300,
                              capture_output=True, text=True)

    def test_two_pipelines_on_one_device_without_copies(self):
        run = self.run_with(PROPERTIES)
        stream = [f'sum {gain * sum(range(4096)) + bias * 4096}'
                  for gain, bias in ((1, 0), (2, -2), (3, -3))]
        self.assertEqual(
            (run.returncode, run.stdout.splitlines()),
            (0, ['opened a device', *(stream + ['copied 0 bytes']) * 2]),
            run.stderr)

    def test_errors(self):
        for properties, cause in [('op=mul:@absent.npy', 'absent.npy'),
                                  ('op=mul:1:2:3', 'mul'),
                                  ('colour=red', 'colour')]:
            run = self.run_with(f'{PROPERTIES} {properties}')
            self.assertEqual(run.returncode, 1, run.stderr)
            self.assertRegex(run.stderr, f'error: .*{cause}')


class EmbedCTest(EmbeddingTests, unittest.TestCase):
    program = os.environ['GPUVEC_TEST_EMBED']


class EmbedPythonTest(EmbeddingTests, unittest.TestCase):
    program = PIPELINES / 'embed' / 'embed.py'


if __name__ == '__main__':
    unittest.main()
