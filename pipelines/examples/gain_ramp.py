"""A fade-in without a click: GstController takes p0 from 0 to 1 in 100 ms,
sample by sample, just as it does the gain of `volume`."""
import gi
import numpy as np

import player
from job import Job

gi.require_version('GstController', '1.0')
from gi.repository import Gst, GstController  # noqa: E402


def run(job: Job) -> None:
    fade = GstController.InterpolationControlSource(
        mode=GstController.InterpolationMode.LINEAR)
    fade.set(0, 0)
    fade.set(100 * Gst.MSECOND, 1)

    with player.pipeline_of(job, """
            audiotestsrc freq=1000 num-buffers=10
            ! audio/x-raw,format=F32LE,rate=48000,channels=1 ! tee name=t
            t. ! queue ! filesink location=in.f32
            t. ! queue ! volume name=volume ! filesink location=volume.f32
            t. ! queue ! gpuvecop name=gain op=mul:p0
               ! queue ! filesink location=out.f32""") as pipeline:
        for name, gain in ('gain', 'p0'), ('volume', 'volume'):
            element = pipeline.get_by_name(name)
            element.add_control_binding(
                GstController.DirectControlBinding.new_absolute(
                    element, gain, fade))
        player.play(pipeline)

    tone, result = (np.fromfile(name, np.float32)
                    for name in ('in.f32', 'out.f32'))
    job.check(result, np.fromfile('volume.f32', np.float32))
    # A microsecond is 1e-5 of this fade.
    job.check(result, tone * np.minimum(np.arange(len(tone)) / 4800, 1), 1e-5)
