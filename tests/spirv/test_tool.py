"""What gpuvec says of SPIR-V, with a GPU that has no compiler, and PoCL."""
import json
import os
import subprocess
import unittest

CAPS = '--caps=application/x-vectors,type=f32,length=16'


def gpuvec(*arguments):
    return subprocess.run([os.environ['GPUVEC_TEST_COMMAND'], *arguments],
                          cwd=os.environ['GPUVEC_TEST_SPIRV'],
                          capture_output=True, text=True)


class ToolTest(unittest.TestCase):
    def test_devices(self):
        devices = json.loads(gpuvec('devices', '--json').stdout)['devices']
        self.assertEqual(
            [(it['spirv_version'], it['runs_only_spirv']) for it in devices],
            [('1.4', True), (None, False), (None, False)])
        self.assertRegex(gpuvec('devices').stdout,
                         '(?s)limited .*intel-ocloc.*only SPIR-V up to 1.4'
                         '.*OpenCL C, no SPIR-V')

    def test_explain(self):
        run = gpuvec('explain', 'kernel:@kernels.spv:turn:1:sink_1:grid=8x4',
                     CAPS, CAPS)
        self.assertRegex(run.stdout, '(?s)a grid of 8x4, in groups of 4x4'
                                     '.*turn is loaded from SPIR-V 1')

    def test_explain_refuses(self):
        for step, more, cause in [
                ('number:2', [], 'wrong parameters'),
                ('turn:1:sink_1', [CAPS], 'local=4x4 does not divide'),
                ('number', ['--device=1'], 'cannot load SPIR-V')]:
            run = gpuvec('explain', f'kernel:@kernels.spv:{step}', CAPS, *more)
            self.assertEqual(run.returncode, 1, run.stdout)
            self.assertIn(cause, run.stderr)


if __name__ == '__main__':
    unittest.main()
