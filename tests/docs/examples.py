"""Runs a row of a table with the header `Chain | Input | Output`.

"Reading the examples" in docs/steps.md explains the notation.
"""
import contextlib
import json
import pathlib
import re
import tempfile

import numpy as np

import rig
from rig import Gst

TYPES = {f'{kind}{bits}': np.dtype(f'{kind}{bits // 8}')
         for kind in 'iuf' for bits in (8, 16, 32, 64)
         if (kind, bits) != ('f', 8)}
PIXELS = {'GRAY8': (), 'RGB': (3,), 'Y444': (3,)}


def frame_bytes(name, frame):
    """GStreamer pads each row to a multiple of 4 bytes."""
    planes = np.moveaxis(frame, -1, 0) if name == 'Y444' else [frame]
    rows = [row.tobytes() for plane in planes for row in plane]
    return b''.join(row + bytes(-len(row) % 4) for row in rows)


def parse(stream):
    """Its caps, and the bytes of each item."""
    name, *texts = stream.split()
    items = [np.array(json.loads(text), TYPES.get(name, np.uint8))
             for text in texts]
    if name in TYPES:
        return rig.caps_of(items[0]), [item.tobytes() for item in items]
    height, width = items[0].shape[:2]
    return (f'video/x-raw,format={name},width={width},height={height},'
            'framerate=1/1', [frame_bytes(name, item) for item in items])


def items_of(sample):
    """The name of its type or format, and an array of its items."""
    caps = sample.get_caps()
    fields = caps.get_structure(0)
    data = rig.bytes_of(sample)
    if fields.has_name('video/x-raw'):
        name = fields.get_string('format')
        height, width = fields.get_value('height'), fields.get_value('width')
        rows = np.frombuffer(data, np.uint8).reshape(height, -1)
        pixels = rows[:, :width * int(np.prod(PIXELS[name]))]
        return name, pixels.reshape(1, height, width, *PIXELS[name])
    if fields.has_name('application/x-vectors'):
        name, shape = fields.get_string('type'), [fields.get_value('length')]
    else:
        name = re.sub(r'\D+', lambda word: word[0][0],
                      fields.get_string('types'))
        sides = re.sub('(:1)+$', '', fields.get_string('dimensions'))
        shape = [int(side) for side in reversed(sides.split(':'))]
    return name, np.frombuffer(data, TYPES[name]).reshape(-1, *shape)


def spell(value):
    if value.ndim:
        return f'[{",".join(map(spell, value))}]'
    return f'{value + 0.:.4g}' if value.dtype.kind == 'f' else str(value)


def play(chain, streams):
    op, *properties = chain.split()
    element = 'gpuvecmix' if len(streams) > 1 else 'gpuvecop'
    line = (f'{element} name=op op="{op}" backend=cpu {" ".join(properties)} '
            '! appsink name=out sync=false wait-on-eos=false')
    for pad in streams:
        target = pad if len(streams) > 1 else ''
        line += f' appsrc name={pad} ! op.{target}'
    pipeline = Gst.parse_launch(line)

    warnings = []
    pipeline.get_bus().enable_sync_message_emission()
    pipeline.get_bus().connect(
        'sync-message::warning',
        lambda _, message: warnings.append(message.parse_warning()[0].message))
    parsed = {pipeline.get_by_name(pad): parse(stream)
              for pad, stream in streams.items()}
    for source, (caps, _) in parsed.items():
        source.props.caps = Gst.Caps.from_string(caps)
    pipeline.set_state(Gst.State.PAUSED)
    for source, (_, items) in parsed.items():
        for item in items:
            source.emit('push-buffer', Gst.Buffer.new_wrapped(item))
        source.emit('end-of-stream')
    samples = rig.drain(pipeline)
    assert not warnings, warnings
    return samples


def run(chain, inputs, files):
    """The output, as the manual writes it."""
    streams = {'sink_0': inputs[0]}
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name, text in files.items():
            pathlib.Path(name).write_text(text)
        for name, text in (other.split(' = ') for other in inputs[1:]):
            if name.endswith('.npy'):
                np.save(name, json.loads(text))
            else:
                streams[name] = text
        results = [items_of(sample) for sample in play(chain, streams)]
    return ' '.join([results[0][0], *(
        spell(item) for _, items in results for item in items)])
