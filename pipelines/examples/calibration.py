"""Dark and flat field correction of GRAY16 video.

It also draws calibration.png: a synthetic frame before and after.
"""
import numpy as np

from job import Array, Job, saturate

ROW, COLUMN = np.mgrid[:200, :320]


def spot(row: int, column: int, radius: int) -> Array:
    distance = np.hypot(ROW - row, COLUMN - column)
    return np.asarray(np.exp(-(distance / radius) ** 2))


def draw(job: Job, before: Array, after: Array) -> None:
    gap = np.full((200, 8), 65535)
    (np.hstack([before, gap, after]) // 256).astype(np.uint8).tofile('both.u8')
    job.launch("""
        filesrc location=both.u8
        ! rawvideoparse format=gray8 width=648 height=200
        ! pngenc compression-level=9 ! filesink location=calibration.png""")


def run(job: Job) -> None:
    rings = np.cos(np.hypot(ROW - 100, COLUMN - 160) / 4)
    scene = 30000 + 14000 * np.tanh(3 * rings)
    # The lens darkens the corners, and there is dust on the sensor.
    gain = spot(100, 160, 150) * (1 - .7 * spot(70, 120, 12)
                                  - .6 * spot(135, 205, 17))
    # The sensor adds stripes, hot pixels and a glow in one corner.
    dark = (job.random.uniform(0, 8000, 320) + 26000 * spot(0, 320, 80)
            + 25000 * (job.random.random(ROW.shape) < .004)).astype(np.uint16)
    flat = (1 / gain).astype(np.float32)
    raw = saturate(scene * gain + dark, np.uint16).astype(np.uint16)

    job.write('raw.u16', raw)
    np.save('dark.npy', dark)
    np.save('flat.npy', flat)
    job.launch("""
        filesrc location=raw.u16
        ! rawvideoparse format=gray16-le width=320 height=200
        ! gpuvecop op=sub:@dark.npy,mul:@flat.npy
        ! queue ! filesink location=clean.u16""")

    clean = np.fromfile('clean.u16', np.uint16)
    job.check(clean,
              saturate((raw.astype(np.float32) - dark) * flat, np.uint16))
    if not job.wrong:
        draw(job, raw, clean.reshape(raw.shape))
