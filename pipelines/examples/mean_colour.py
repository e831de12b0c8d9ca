"""The mean colour of each frame of a clip, on the bus."""
import numpy as np

import footage
import player
from job import Job

WIDTH, HEIGHT = 320, 180


def run(job: Job) -> None:
    footage.write_clip(job, 'clip.mp4', WIDTH, HEIGHT, 4)
    with player.pipeline_of(job, """
            filesrc location=clip.mp4 ! qtdemux ! avdec_h264
            ! gpuvecop op=rgb,mean:-3:-2 post-messages=true
            ! fakesink""") as pipeline:
        messages = player.play(pipeline)
    colours = np.array([player.values_of(message) for message in messages])

    frames = footage.to_rgb(footage.decode(job, 'clip.mp4', WIDTH, HEIGHT))
    expected = frames.clip(0, 255).mean((1, 2))
    job.check(colours, expected, expected * 2**-16)
