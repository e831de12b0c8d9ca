"""Four cameras of different sizes, each letterboxed, stacked into one batch
of (4, 3, 160, 160) for a detector."""
import cv2
import numpy as np

import footage
from job import Array, Job

SIZES = [(640, 360), (320, 240), (240, 320), (128, 128)]
FRAMES, SIDE = 3, 160


def letterbox(frame: Array) -> Array:
    scale = SIDE / max(frame.shape)
    small = cv2.resize(frame, None, fx=scale, fy=scale).clip(0, 255)
    top, left = ((SIDE - side) // 2 for side in small.shape[:2])
    return np.pad(small, ((top, top), (left, left), (0, 0)),
                  constant_values=114)


def run(job: Job) -> None:
    # The inputs pair by time, so a camera that drops a frame stays in step.
    line = 'gpuvecmix name=m op=stack ! queue ! filesink location=batch.f32'
    expected = np.empty((FRAMES, len(SIZES), SIDE, SIDE, 3))
    for camera, size in enumerate(SIZES):
        clip = f'camera{camera}.mp4'
        footage.write_clip(job, clip, *size, FRAMES)
        line += f"""
            filesrc location={clip} ! qtdemux ! avdec_h264
            ! gpuvecop op=rgb,letterbox:{SIDE}x{SIDE},unit,planar
            ! m.sink_{camera}"""
        frames = footage.to_rgb(footage.decode(job, clip, *size))
        expected[:, camera] = [letterbox(frame) / 255 for frame in frames]

    job.launch(line)
    job.check(np.fromfile('batch.f32', np.float32),
              np.moveaxis(expected, -1, -3), 1e-5)
