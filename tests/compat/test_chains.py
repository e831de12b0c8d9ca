"""The chains that record.c saved at each release still give its results."""
import base64
import json
import pathlib
import unittest

import numpy as np

import rig
from rig import Gst


def array_of(values, dtype):
    return np.array([np.dtype(dtype).type(value) for value in values], dtype)


def buffers_of(stream, caps):
    if 'frames' in stream:
        return map(base64.b64decode, stream['frames'])
    items = array_of(stream['values'], stream['type']).reshape(stream['shape'])
    if stream['caps'].startswith('video'):
        items = [rig.frame_of(item[0], caps) for item in items]
    return [item.tobytes() for item in items]


def run(case):
    stream = case['input']
    caps = Gst.Caps.from_string(stream['caps']) if stream['caps'] else None
    backend = ('opencl' if 'kernel' in case['properties']['op'].lower()
               else 'cpu')
    pipeline = Gst.parse_launch(
        f'appsrc name=in ! gpuvecop name=op backend={backend} ! fakesink')
    source = pipeline.get_by_name('in')

    def feed():
        for data in buffers_of(stream, caps):
            source.emit('push-buffer', Gst.Buffer.new_wrapped(data))
        source.emit('end-of-stream')

    source.props.caps = caps
    for name, text in case['properties'].items():
        Gst.util_set_object_arg(pipeline.get_by_name('op'), name, text)
    with rig.empty_folder():
        for name, text in case['files'].items():
            pathlib.Path(name).write_bytes(base64.b64decode(text))
        return rig.play(pipeline, feed)['src']


def is_right(value, expected):
    if isinstance(expected, list):
        low, high = array_of(expected[:2], value.dtype)
        return expected[2] if np.isnan(value) else low <= value <= high
    exact = value.dtype.type(expected)
    return (np.isnan(value) if np.isnan(exact)
            else value.tobytes() == exact.tobytes())


class ChainTest(unittest.TestCase):
    def check(self, case):
        expected = case['output']
        output = run(case)
        self.assertTrue(output.has_caps(expected['caps']), output.caps)
        values = output.values(expected['type']).ravel()
        self.assertEqual(len(values), len(expected['values']))
        for value, right in zip(values, expected['values']):
            self.assertTrue(is_right(value, right), f'{value} is not {right}')

    def test_recorded_chains(self):
        for path in rig.records('chains.jsonl'):
            for number, line in enumerate(path.read_text().splitlines(), 1):
                with self.subTest(f'{path}:{number}'):
                    self.check(json.loads(line))


if __name__ == '__main__':
    unittest.main()
