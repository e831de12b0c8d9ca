"""Each channel's level on the bus, ten times a second."""
import numpy as np

import player
from job import Job

RATE, BLOCK = 48000, 4800


def run(job: Job) -> None:
    fade = np.linspace((100, 6000), (6000, 0), RATE + 1000)
    stereo = np.rint(fade * job.noise(*fade.shape)).astype(np.int16)
    job.write_wav('in.wav', stereo)
    with player.pipeline_of(job, """
            filesrc location=in.wav ! wavparse
            ! gpuvecop op=unit,frame:4800,rms post-messages=true
            ! fakesink""") as pipeline:
        messages = player.play(pipeline)

    blocks = stereo[:RATE].reshape(-1, BLOCK, 2) / 32768
    levels = np.sqrt((blocks ** 2).mean(1))
    job.check(np.array([player.values_of(message) for message in messages]),
              levels, levels * 2**-16)
    job.check(np.array([message.get_value('timestamp')
                        for message in messages]), np.arange(10) * 10**8)
