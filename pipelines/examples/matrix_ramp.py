"""A live change of the matrix: `ramp=10` swaps left and right in 10 ms."""
import gi
import numpy as np

import player
from job import Job

gi.require_version('Gst', '1.0')
from gi.repository import Gst  # noqa: E402

CHANGE = 5 * 1024
RAMP = 480


def swap_channels(pad: Gst.Pad, probe: Gst.PadProbeInfo) -> Gst.PadProbeReturn:
    """Any thread may set it. A probe makes the sample certain."""
    if probe.get_buffer().offset == CHANGE:
        Gst.util_set_object_arg(pad.get_parent(), 'matrix', '<<0,1>,<1,0>>')
    return Gst.PadProbeReturn.OK


def run(job: Job) -> None:
    with player.pipeline_of(job, """
            audiotestsrc wave=white-noise num-buffers=10
            ! audio/x-raw,format=F32LE,rate=48000,channels=2 ! tee name=t
            t. ! queue ! filesink location=in.f32
            t. ! queue
               ! gpuvecop name=mixer op=sgemv matrix="<<1,0>,<0,1>>" ramp=10
               ! queue ! filesink location=out.f32""") as pipeline:
        pipeline.get_by_name('mixer').get_static_pad('sink').add_probe(
            Gst.PadProbeType.BUFFER, swap_channels)
        player.play(pipeline)

    old = np.fromfile('in.f32', np.float32).reshape(-1, 2)
    new = old[:, ::-1]
    share = np.clip((np.arange(len(old)) - CHANGE) / RAMP, 0, 1)[:, None]
    is_fading = (0 <= np.arange(len(old)) - CHANGE)[:, None] & (share < 1)
    job.check(np.fromfile('out.f32', np.float32),
              (1 - share) * old + share * new, is_fading * 2.0**-22)
