"""Counts the test cases in a log of `meson test`, and prints PASSED FAILED.

A program counts as the cases that it reports, or as one if it reports none.
One that fails, crashes or times out has at least one failed case. One that
skips has none, except under CI=true, where it has failed.
"""
import json
import os
import re
import sys


def reported_cases(output):
    """(passed, failed), as gst-check, unittest or TAP reports them."""
    total = failed = 0
    for checks, failures, errors in re.findall(
            r'%: Checks: (\d+), Failures: (\d+), Errors: (\d+)', output):
        total += int(checks)
        failed += int(failures) + int(errors)
    for ran, verdict in re.findall(
            r'^Ran (\d+) tests? in .*\n\n(.*)', output, re.M):
        counts = {kind: int(count) for kind, count
                  in re.findall(r'(\w+)=(\d+)', verdict)}
        total += int(ran) - counts.get('skipped', 0)
        failed += counts.get('failures', 0) + counts.get('errors', 0)
    for negation, rest in re.findall(r'^(not )?ok \d+(.*)', output, re.M):
        if '# SKIP' not in rest.upper():
            total += 1
            failed += bool(negation)
    return max(total - failed, 0), failed


def count(test):
    passed, failed = reported_cases(
        f"{test.get('stdout') or ''}\n{test.get('stderr') or ''}")
    if test['result'] == 'SKIP':
        return 0, int(os.environ.get('CI') == 'true')
    if test['result'] == 'EXPECTEDFAIL':
        return 1, 0
    if test['result'] != 'OK':
        return passed, max(failed, 1)
    # A program that succeeds may quote failures that it provoked.
    return max(passed, 1), 0


def main(path):
    with open(path, encoding='utf-8') as log:
        tests = [json.loads(line) for line in log]
    counts = [count(test) for test in tests] or [(0, 1)]
    for test, (passed, failed) in zip(tests, counts):
        if failed or not passed:
            print(f"{test['result']}: {test['name']}", file=sys.stderr)
    print(*map(sum, zip(*counts)))


if __name__ == '__main__':
    main(sys.argv[1])
