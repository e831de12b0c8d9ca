"""A crop that follows p0 and p1 while playing, and compiles nothing for it."""
from typing import Any

import numpy as np

import player
from job import Job
from player import Gst

FRAMES = 12


def run(job: Job) -> None:
    frames = job.integers(np.uint8, FRAMES, 120, 160, 3)
    job.write('in.rgb', frames)
    # As a tracker would give them: between pixels, and at times outside.
    wishes = job.random.uniform(-20, (120, 90), (FRAMES, 2))
    compiles: list[int] = []

    def steer(*_: Any) -> Gst.PadProbeReturn:
        crop.set_properties(p0=wishes[len(compiles), 0],
                            p1=wishes[len(compiles), 1])
        compiles.append(player.count(crop, 'compiles'))
        return Gst.PadProbeReturn.OK

    with player.pipeline_of(job, """
            filesrc location=in.rgb
            ! rawvideoparse format=rgb width=160 height=120
            ! gpuvecop name=crop op=crop:64x48:p0:p1
            ! appsink name=out""") as pipeline:
        crop = pipeline.get_by_name('crop')
        crop.get_static_pad('sink').add_probe(Gst.PadProbeType.BUFFER, steer)
        buffers = player.buffers_of(pipeline)

    corners = np.rint(wishes).clip(0, (160 - 64, 120 - 48)).astype(int)
    job.check(np.array([player.values_in(b, np.uint8) for b in buffers]),
              np.array([frame[y:y + 48, x:x + 64]
                        for frame, (x, y) in zip(frames, corners)]))
    job.check(np.array([player.to_source(b, np.zeros(2)) for b in buffers]),
              corners)
    # The count at the end is what it was after the first frame.
    job.check(np.array(player.count(crop, 'compiles')), np.array(compiles[1]))
