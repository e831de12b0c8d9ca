"""gpuvec devices says whether the first device imports dma-bufs, or why not.

    listing.py GPUVEC [PART-OF-THE-REASON]
"""
import json
import subprocess
import sys


def devices(*options: str) -> str:
    return subprocess.check_output([sys.argv[1], "devices", *options],
                                   text=True)


problem = json.loads(devices("--json"))["devices"][0]["import_problem"]
line = next(line for line in devices().splitlines() if "dma-bufs  " in line)
if len(sys.argv) > 2:
    assert sys.argv[2] in problem and line.endswith(problem), line
else:
    assert problem is None and line.endswith("can be imported"), line
