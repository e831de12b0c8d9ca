"""Runs the `dump` program, whose path is in GPUVEC_TEST_DUMP."""
import os
import pathlib
import subprocess
import tempfile
import unittest

import numpy as np


class ReaderTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)
        self.environment = dict(os.environ, LC_ALL='C')

    def write(self, name, data):
        path = self.folder / name
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return path

    def dump(self, path, *arguments):
        return subprocess.run(
            [os.environ['GPUVEC_TEST_DUMP'], path, *arguments], timeout=60,
            env=self.environment, stdout=subprocess.PIPE, encoding='utf-8')

    def assert_reads(self, path, origin, expected, *arguments):
        """Returns the lines that say what was skipped or is in doubt."""
        run = self.dump(path, *arguments)
        self.assertEqual(run.returncode, 0, run.stdout)
        heading, values, *remarks = run.stdout.splitlines()
        self.assertEqual(
            heading.split(),
            [origin, expected.dtype.name, *map(str, expected.shape)])
        parse = float if expected.dtype.kind == 'f' else int
        # Through repr(), NaN equals itself and -0.0 differs from 0.0.
        self.assertEqual([repr(parse(value)) for value in values.split()],
                         [repr(value) for value in expected.ravel().tolist()])
        return remarks

    def assert_text(self, text, rows, *doubts):
        """Each of `doubts` is part of one, and there is no other."""
        remarks = self.assert_reads(
            self.write('m.csv', text), 'text', np.array(rows))
        found = [line for line in remarks if line.startswith('doubt: ')]
        self.assertEqual(len(found), len(doubts), found)
        for words, doubt in zip(doubts, found):
            self.assertRegex(doubt, words)

    def assert_refused(self, path, *words, arguments=()):
        run = self.dump(path, *arguments)
        self.assertEqual(run.returncode, 3, run.stdout)
        for word in (path.name, *words):
            self.assertIn(word, run.stdout)
        return run.stdout

    def assert_refused_at(self, text, line, column, cause):
        self.assert_refused(self.write('m.csv', text),
                            f'line {line}, column {column}: ', cause)

    @classmethod
    def add_tests(cls, verb, method, cases):
        """A test for each case, which holds the arguments of `method`."""
        for name, case in cases.items():
            setattr(cls, f'test_{verb}_{name}',
                    lambda self, case=case: method(self, *case))
