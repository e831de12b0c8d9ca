"""A motion score on the bus: the share of the picture that differs from a
slowly learnt background."""
import cv2
import numpy as np

import footage
import player
from job import Job

WIDTH, HEIGHT, FRAMES = 640, 360, 6


def run(job: Job) -> None:
    footage.write_clip(job, 'clip.mp4', WIDTH, HEIGHT, FRAMES)
    with player.pipeline_of(job, """
            filesrc location=clip.mp4 ! qtdemux ! avdec_h264
            ! gpuvecop post-messages=true
              op=luma,resize:320x180,blur:5,ema:0.05:out=diff,abs,gt:25,mean:all
            ! fakesink""") as pipeline:
        messages = player.play(pipeline)
    scores = np.array([player.values_of(message) for message in messages])
    times = np.array([each.get_value('stream-time') for each in messages])

    y, _, _ = footage.decode(job, 'clip.mp4', WIDTH, HEIGHT)
    frames = [
        cv2.GaussianBlur(cv2.resize(luma, (320, 180)).clip(0, 255), (5, 5), 0)
        for luma in (y - 16.) * 255 / 219]
    background = frames[0].copy()
    changes = np.empty((FRAMES, 180, 320))
    for change, frame in zip(changes, frames):
        change[:] = abs(frame - background)
        cv2.accumulateWeighted(frame, background, 0.05)

    # In f32, a pixel right at the threshold may fall on either side.
    doubtful = (abs(changes - 25) < 1e-3).mean((1, 2))
    job.check(scores, (changes > 25).mean((1, 2)), doubtful + 1e-7)
    job.check(times, np.arange(FRAMES) * 40_000_000)
