"""The process that measures on one device; worker/main.c has the protocol."""

import json
import select
import shlex
import subprocess
from pathlib import Path
from typing import Any

Record = dict[str, Any]

PATIENCE_SECONDS = 1200

# In the build folder.
WORKER = "tools/benchmark/gpuvec-worker"
PLUGIN = "gst/libgstgpuvecop.so"


class Failure(Exception):
    """A job did not run to its end, or gave a wrong result."""


class NoDevice(Exception):
    """The machine has no such device."""


class Worker:
    def __init__(self, program: Path, backend: str, device: str = "") -> None:
        self._process = subprocess.Popen(
            [str(program), backend, device], text=True,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.device = self._read()
        if "error" in self.device:
            self.close()
            kind = NoDevice if self.device["absent"] else Failure
            raise kind(self.device["error"])

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def _read(self) -> Record:
        output = self._process.stdout
        assert output
        if not select.select([output], [], [], PATIENCE_SECONDS)[0]:
            self._process.kill()
        # A driver's compiler may print here too.
        for line in output:
            if line.startswith("{"):
                reply: Record = json.loads(line)
                return reply
        raise Failure(f"the worker ended with status {self._process.wait()}")

    def ask(self, *words: object) -> Record:
        print(shlex.join(map(str, words)), file=self._process.stdin,
              flush=True)
        reply = self._read()
        if "error" in reply:
            raise Failure(reply["error"])
        return reply

    def close(self) -> None:
        try:
            self._process.communicate(timeout=PATIENCE_SECONDS)
        finally:
            self._process.kill()
        if self._process.returncode and "error" not in self.device:
            raise Failure(
                f"the worker ended with status {self._process.returncode}")
