"""The N100's model fails when it should. The arguments are its command."""
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

COMMAND = sys.argv[1:]
JOB = 'gray-add-299'
SKIPPED = 77
# It holds more values at once than a thread has registers.
HOG = '''kernel void hog (global const float *in, global float *out)
{ float x[160];
  _Pragma ("unroll") for (int i = 0; i < 160; i++)
    x[i] = in[get_global_id (0) * i];
  for (int n = 0; n < in[0]; n++)
    _Pragma ("unroll") for (int i = 0; i < 160; i++)
      x[i] = x[i] * x[(i + 1) % 160] + n;
  _Pragma ("unroll") for (int i = 0; i < 160; i++)
    out[get_global_id (0) * i] = x[i]; }
'''

scratch = tempfile.TemporaryDirectory()
baseline = Path(scratch.name, 'baseline.json')


def run(*arguments, **variables):
    return subprocess.run(
        [*COMMAND, '--baseline', baseline, *arguments], text=True,
        capture_output=True, env=dict(os.environ, **variables))


class Failures(unittest.TestCase):
    def setUp(self):
        baseline.write_text(fresh)

    def expect(self, result, status, words):
        self.assertEqual(result.returncode, status, result.stderr)
        self.assertIn(words, result.stderr)

    def test_only_a_rise_of_over_5_percent_fails(self):
        edited = json.loads(fresh)
        edited['jobs'][JOB]['cycles'] /= 1.06
        edited['jobs'][JOB]['messages'] /= 1.04
        baseline.write_text(json.dumps(edited))
        result = run(JOB)
        self.expect(result, 1, 'cycles, and')
        self.assertNotIn('messages', result.stderr)

    def test_a_job_without_a_baseline_fails(self):
        self.expect(run('addinc'), 1, 'not in the baseline')

    def test_a_spill_fails(self):
        hog = Path(scratch.name, 'hog.cl')
        hog.write_text(HOG)
        self.expect(run('--chain', f'kernel:@{hog}:hog',
                        'application/x-vectors,type=f32,length=1'),
                    1, 'spills')

    def test_a_wrong_result_fails(self):
        liar = Path(scratch.name, 'liar')
        liar.write_text(f'#!/bin/sh\n"{Path(COMMAND[-1]).resolve()}" "$@"\n'
                        'head -c 89700 /dev/zero >expected\n')
        liar.chmod(0o755)
        self.expect(run(JOB, '--recorder', liar), 1, 'not the CPU back end')

    def test_another_compiler_skips_except_in_ci(self):
        baseline.write_text(fresh.replace('libigc', 'other'))
        self.expect(run(JOB, CI=''), SKIPPED, 'The baseline is for')
        self.expect(run(JOB, CI='true'), 1, 'The baseline is for')

    def test_a_missing_driver_skips_except_in_ci(self):
        nothing = {'ZE_ENABLE_ALT_DRIVERS': f'{scratch.name}/none.so'}
        self.expect(run(JOB, CI='', **nothing), SKIPPED, 'is missing')
        self.expect(run(JOB, CI='true', **nothing), 1, 'is missing')


baseline.write_text('{"compiler": "", "jobs": {}}')
update = run('--update', JOB)
if update.returncode != 0:
    print(update.stderr, file=sys.stderr)
    sys.exit(update.returncode)
fresh = baseline.read_text()
unittest.main(argv=sys.argv[:1])
