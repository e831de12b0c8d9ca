"""H.264 to a detector's tensor, and a box in it back to the source frame.

It also draws letterbox.png: the frame and the tensor, each with its box.
"""
import cv2
import numpy as np
from PIL import Image, ImageDraw

import footage
import player
from job import Array, Job

WIDTH, HEIGHT, FRAMES = 1280, 720, 3


def detect(tensor: Array) -> Array:
    """In the place of a model: the corners of the box around what is red."""
    red, green, _ = tensor
    y, x = np.nonzero(red > green + .25)
    return np.array([[x.min(), y.min()], [x.max() + 1, y.max() + 1]])


def draw(*panels: tuple[Array, Array]) -> None:
    sheet = Image.new('RGB', (569, 200), 'white')
    left = 0
    for pixels, box in panels:
        picture = Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
        ImageDraw.Draw(picture).rectangle(list(box.flat), None, 'black', 6)
        picture.thumbnail((sheet.width, sheet.height))
        sheet.paste(picture, (left, 0))
        left += picture.width + 13
    sheet.quantize(64).save('letterbox.png', optimize=True)


def run(job: Job) -> None:
    footage.write_clip(job, 'clip.mp4', WIDTH, HEIGHT, FRAMES)
    with player.pipeline_of(job, """
            filesrc location=clip.mp4 ! qtdemux ! avdec_h264
            ! gpuvecop op=rgb,letterbox:640x640,div:255,cast:f16,planar
            ! appsink name=out""") as pipeline:
        buffers = player.buffers_of(pipeline)
    job.check(np.array(len(buffers)), np.array(FRAMES))

    frames = footage.to_rgb(footage.decode(job, 'clip.mp4', WIDTH, HEIGHT))
    for number, (buffer, frame) in enumerate(zip(buffers, frames)):
        tensor = player.values_in(buffer, np.float16).reshape(3, 640, 640)
        expected = np.full((640, 640, 3), 114.)
        expected[140:500] = cv2.resize(frame, (640, 360)).clip(0, 255)
        # Half a step of f16 below 1, and f32's own errors.
        job.check(tensor, expected.transpose(2, 0, 1) / 255, 2**-12 + 1e-6)

        box = detect(tensor)
        source_box = player.to_source(buffer, box)
        # A pixel of the tensor is two of the frame.
        job.check(source_box, footage.ball_box(WIDTH, HEIGHT, number), 2)

    if not job.wrong:
        draw((frame, source_box), (tensor.transpose(1, 2, 0) * 255., box))
