"""Pictures and H.264 clips for the video examples, and BT.709 in NumPy."""
import numpy as np
from PIL import Image, ImageDraw

from job import Array, Job

KR, KG, KB = .2126, .7152, .0722
RGB_TO_YUV = np.array([[KR, KG, KB],
                       np.array([-KR, -KG, 1 - KB]) / (2 - 2 * KB),
                       np.array([1 - KR, -KG, -KB]) / (2 - 2 * KR)])
RGB_TO_YUV *= np.array([[219], [224], [224]]) / 255
BLACK = np.array([16, 128, 128])


def ball_box(width: int, height: int, frame: int) -> Array:
    """Its top left and bottom right corners, as (x, y)."""
    corner = np.array([width * (11 + frame) // 20, height * (9 - frame) // 20])
    return np.array([corner, corner + height // 4])


def draw_frame(width: int, height: int, frame: int = 0) -> Array:
    """A red ball over a landscape, as RGB."""
    y, x = np.mgrid[:height, :width] / height
    pixels = np.empty((height, width, 3), np.uint8)
    pixels[:] = 150, 200, 240
    pixels[np.hypot(x - .3, y - .22) < .1] = 255, 230, 120
    pixels[y > .38 + .3 * abs((x + .1) % .8 - .4)] = 110, 135, 175
    pixels[y > .62 + .07 * np.sin(5 * x)] = 90, 165, 95
    pixels[y > .8 + .05 * np.cos(4 * x)] = 50, 125, 75
    picture = Image.fromarray(pixels)
    first, beyond = ball_box(width, height, frame)
    ImageDraw.Draw(picture).ellipse([*first, *beyond - 1], (220, 40, 35))
    return np.array(picture)


def write_clip(job: Job, name: str, width: int, height: int,
               frames: int) -> None:
    job.write('scene.rgb', np.stack(
        [draw_frame(width, height, frame) for frame in range(frames)]))
    job.launch(f"""
        filesrc location=scene.rgb
        ! rawvideoparse format=rgb width={width} height={height}
        ! videoconvert ! video/x-raw,format=I420,colorimetry=bt709
        ! x264enc speed-preset=veryfast pass=quant quantizer=18
        ! mp4mux ! filesink location={name}""")


def decode(job: Job, name: str, width: int, height: int) -> list[Array]:
    """The Y, U and V planes of a clip whose width is a multiple of 8."""
    job.launch(f"""
        filesrc location={name} ! qtdemux ! avdec_h264
        ! video/x-raw,format=I420 ! filesink location=decoded.i420""")
    size = width * height
    frames = np.fromfile('decoded.i420', np.uint8).reshape(-1, size * 3 // 2)
    y, u, v = np.split(frames, [size, size * 5 // 4], axis=1)
    return [y.reshape(-1, height, width),
            *(plane.reshape(-1, height // 2, width // 2) for plane in (u, v))]


def to_rgb(planes: list[Array]) -> Array:
    """Not rounded, and not clipped."""
    y, *chroma = planes
    yuv = np.stack([y, *(c.repeat(2, 1).repeat(2, 2) for c in chroma)], -1)
    return np.asarray((yuv - BLACK) @ np.linalg.inv(RGB_TO_YUV).T)


def to_planes(rgb: Array) -> list[Array]:
    """Not rounded. Chroma is the mean of each 2 x 2 block."""
    yuv = rgb @ RGB_TO_YUV.T + BLACK
    frames, height, width, _ = yuv.shape
    means = yuv.reshape(frames, height // 2, 2, width // 2, 2, 3).mean((2, 4))
    return [yuv[..., 0], means[..., 1], means[..., 2]]
