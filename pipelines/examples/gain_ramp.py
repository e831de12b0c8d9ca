"""A fade-in: GstController moves p0 from 0 to 1 in one second."""
import gi
import numpy as np

import player
from job import Job

gi.require_version('GstController', '1.0')
from gi.repository import Gst, GstController  # noqa: E402


def run(job: Job) -> None:
    ramp = GstController.InterpolationControlSource(
        mode=GstController.InterpolationMode.LINEAR)
    ramp.set(0, 0)
    ramp.set(Gst.SECOND, 1)

    with player.pipeline_of(job, """
            audiotestsrc wave=white-noise num-buffers=100 samplesperbuffer=480
            ! audio/x-raw,format=F32LE,rate=48000,channels=1 ! tee name=t
            t. ! queue ! filesink location=in.f32
            t. ! queue ! gpuvecop name=gain op=mul:p0
               ! queue ! filesink location=out.f32""") as pipeline:
        gain = pipeline.get_by_name('gain')
        gain.add_control_binding(
            GstController.DirectControlBinding.new_absolute(gain, 'p0', ramp))
        player.play(pipeline)

    # p0 is sampled at the start of each buffer.
    gains = np.repeat(np.arange(100) / 100, 480).astype(np.float32)
    job.check(np.fromfile('out.f32', np.float32),
              np.fromfile('in.f32', np.float32) * gains)
