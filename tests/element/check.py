"""Runs `gpuvec check`, whose path is the argument, on a bed with no driver."""
import json
import subprocess
import sys


def check(*options):
    return subprocess.run([sys.argv[1], "check", *options],
                          capture_output=True, text=True)


plain = check()
assert plain.returncode == 0, plain
assert "0 wrong" in plain.stdout and "None is a GPU" in plain.stdout, plain

as_json = check("--json", "--device", "0")
assert as_json.returncode == 0 and "sgemv" in as_json.stderr, as_json
report = json.loads(as_json.stdout)
(device,) = report["devices"]
assert report["ok"] and device["ok"] and device["backend"] == "cpu", report
assert len(device["cases"]) > 10, report
assert all(case["ok"] for case in device["cases"]), report

absent = check("--device", "1")
assert absent.returncode == 2 and "no device 1" in absent.stderr, absent
