"""Plays launch lines in a folder of their own."""
import contextlib
import pathlib
import re
import tempfile
import unittest

import gi
import numpy as np

gi.require_version('Gst', '1.0')
from gi.repository import Gst  # noqa: E402

Gst.init([])

TYPES = 'i1 u1 i2 u2 i4 u4 i8 f2 f4 f8'.split()
WRITE = 'npyenc ! filesink location=out.npy'
# In pull mode, and in push mode with pieces that end anywhere.
SOURCES = ('filesrc location=in.npy', 'filesrc location=in.npy blocksize=37 '
           '! queue')


def noise(dtype, *shape):
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    bits = np.random.default_rng(size).bytes(size)
    return np.frombuffer(bits, dtype).reshape(shape)


def read(name):
    return pathlib.Path(name).read_bytes()


class Failed(Exception):
    """The pipeline posted an error."""


class PipelineTest(unittest.TestCase):
    def setUp(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        self.enterContext(contextlib.chdir(folder))

    def start(self, line, state=Gst.State.PLAYING):
        pipeline = Gst.parse_launch(
            re.sub(r'gpuvec(op|mix)', r'\g<0> backend=cpu', line))
        self.addCleanup(pipeline.set_state, Gst.State.NULL)
        pipeline.set_state(state)
        return pipeline

    def finish(self, pipeline):
        """Plays it to its end, and returns the warnings."""
        kinds, warnings = Gst.MessageType, []
        pipeline.set_state(Gst.State.PLAYING)
        try:
            while True:
                message = pipeline.get_bus().timed_pop_filtered(
                    120 * Gst.SECOND, kinds.EOS | kinds.ERROR | kinds.WARNING)
                self.assertTrue(message, 'the pipeline does not end')
                if message.type == kinds.EOS:
                    return warnings
                if message.type == kinds.ERROR:
                    raise Failed('\n'.join(
                        [*warnings, message.parse_error()[0].message]))
                warnings.append(message.parse_warning()[0].message)
        finally:
            pipeline.set_state(Gst.State.NULL)

    def load(self, line):
        """What npyenc makes of the line's output."""
        self.assertEqual(self.finish(self.start(f'{line} ! {WRITE}')), [])
        return np.load('out.npy')

    def assert_same(self, got, expected):
        native = expected.astype(expected.dtype.newbyteorder('='))
        self.assertEqual((got.dtype, got.shape), (native.dtype, native.shape))
        self.assertTrue(got.tobytes() == native.tobytes(), f'{got}\n{native}')

    def assert_fails(self, pipeline, *words):
        """And no file is left that NumPy reads. Returns the message."""
        pathlib.Path('out.npy').touch()
        with self.assertRaises(Failed) as caught:
            self.finish(pipeline)
        for word in words:
            self.assertIn(word, str(caught.exception))
        with self.assertRaises((ValueError, EOFError)):
            np.load('out.npy')
        return str(caught.exception)
