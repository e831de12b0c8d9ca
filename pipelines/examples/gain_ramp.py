"""A fade-in: GstController moves p0 from 0 to 1 in one second."""
import gi
import numpy as np

from job import Job, JobError

gi.require_version('Gst', '1.0')
gi.require_version('GstController', '1.0')
from gi.repository import Gst, GstController  # noqa: E402


def run(job: Job) -> None:
    Gst.init([])
    pipeline = Gst.parse_launch(job.on_device("""
        audiotestsrc wave=white-noise num-buffers=100 samplesperbuffer=480
        ! audio/x-raw,format=F32LE,rate=48000,channels=1 ! tee name=t
        t. ! queue ! filesink location=in.f32
        t. ! queue ! gpuvecop name=gain op=mul:p0
           ! queue ! filesink location=out.f32"""))

    ramp = GstController.InterpolationControlSource(
        mode=GstController.InterpolationMode.LINEAR)
    ramp.set(0, 0)
    ramp.set(Gst.SECOND, 1)
    gain = pipeline.get_by_name('gain')
    gain.add_control_binding(
        GstController.DirectControlBinding.new_absolute(gain, 'p0', ramp))

    pipeline.set_state(Gst.State.PLAYING)
    end = pipeline.get_bus().timed_pop_filtered(
        300 * Gst.SECOND, Gst.MessageType.EOS | Gst.MessageType.ERROR)
    pipeline.set_state(Gst.State.NULL)
    if not end or end.type == Gst.MessageType.ERROR:
        raise JobError(end.parse_error()[0] if end else 'it did not end')

    # p0 is sampled at the start of each buffer.
    gains = np.repeat(np.arange(100) / 100, 480).astype(np.float32)
    job.check(np.fromfile('out.f32', np.float32),
              np.fromfile('in.f32', np.float32) * gains)
