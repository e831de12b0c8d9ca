#!/usr/bin/python3
"""gpuvecop inside an application: appsrc to appsink without a copy, a property
and an array that change while playing, two pipelines on one device, and
errors.

    ./embed.py 'backend=opencl'

Needs python3-gst-1.0, without which mapping a buffer copies it.
"""
import contextlib
import io
import sys
from typing import Any

import gi
import numpy as np

gi.require_version('Gst', '1.0')
from gi.repository import GLib, Gst  # noqa: E402

CAPS = 'application/x-vectors,type=f32,length=1'
VALUES = 4096


class Stream:
    device = None  # the Gst.Context of the first pipeline's device

    def __init__(self, properties: str) -> None:
        self.pipeline = Gst.parse_launch_full(
            f'appsrc name=source caps={CAPS} '
            f'! gpuvecop name=op op=mul:p0,add:@bias p0=1 {properties} '
            '! appsink name=sink sync=false',
            None, Gst.ParseFlags.FATAL_ERRORS)
        self.source, self.op, self.sink = (
            self.pipeline.get_by_name(name)
            for name in ('source', 'op', 'sink'))
        self.allocator = self.params = None  # ordinary memory
        self.set_bias(0)

        self.bus = self.pipeline.get_bus()
        self.bus.enable_sync_message_emission()
        self.bus.connect('sync-message::have-context', self.on_context)
        if Stream.device:
            self.pipeline.set_context(Stream.device)
        self.pipeline.set_state(Gst.State.PLAYING)

    def close(self) -> None:
        self.pipeline.set_state(Gst.State.NULL)

    def set_bias(self, bias: float) -> None:
        """`@bias` in op. An array is passed as the bytes of a .npy file."""
        file = io.BytesIO()
        np.save(file, np.array([bias], np.float32))
        self.op.emit('set-array', 'bias', GLib.Bytes.new(file.getvalue()))

    @staticmethod
    def on_context(bus: Any, message: Any) -> None:
        Stream.device = message.parse_have_context()
        print('opened a device')

    def check_bus(self) -> None:
        """Every failure of the element is a message on the bus."""
        if message := self.bus.pop_filtered(Gst.MessageType.ERROR):
            raise message.parse_error()[0]

    def ask_for_allocator(self) -> None:
        """After the first buffer, the element offers its device's memory."""
        query = Gst.Query.new_allocation(Gst.Caps.from_string(CAPS), False)
        if (self.source.get_static_pad('src').peer_query(query)
                and query.get_n_allocation_params() > 0):
            self.allocator, self.params = query.parse_nth_allocation_param(0)

    def process(self) -> None:
        """Sends 0, 1, 2, ... and prints the sum of what comes back."""
        buffer = Gst.Buffer.new_allocate(
            self.allocator, VALUES * 4, self.params)
        with buffer.map(Gst.MapFlags.WRITE) as mapped:
            np.frombuffer(mapped.data, np.float32)[:] = np.arange(VALUES)
        self.source.emit('push-buffer', buffer)

        while not (sample := self.sink.emit('try-pull-sample', 10**8)):
            self.check_bus()

        # Mapping waits for the device. If that has failed, the bus says so.
        with sample.get_buffer().map(Gst.MapFlags.READ) as mapped:
            total = np.frombuffer(mapped.data, np.float32).sum(dtype=float)
        self.check_bus()
        print(f'sum {total:.0f}')

    def bytes_staged(self) -> int:
        return int(self.op.get_property('stats').get_value('bytes-staged'))

    def play(self) -> None:
        self.process()
        self.ask_for_allocator()

        staged = self.bytes_staged()
        for gain in 2, 3:
            self.op.set_property('p0', gain)
            self.set_bias(-gain)
            self.process()
        print(f'copied {self.bytes_staged() - staged} bytes')


def main() -> None:
    Gst.init([])
    try:
        with contextlib.ExitStack() as streams:
            for _ in range(2):
                stream = Stream(' '.join(sys.argv[1:]))
                streams.callback(stream.close)
                stream.play()
    except GLib.Error as error:
        sys.exit(f'error: {error.message}')


if __name__ == '__main__':
    main()
