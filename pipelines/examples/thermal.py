"""A thermal camera's 16-bit counts, each frame stretched over a palette."""
import cv2
import numpy as np

from job import Job


def run(job: Job) -> None:
    # A hot spot that gets hotter, in a room that warms up.
    frame, y, x = np.mgrid[:4, :120, :160]
    spot = np.exp(-(np.hypot(x - 100, y - 50) / 30) ** 2)
    counts = (7000 + 200 * frame + 900 * (1 + frame) * spot
              + 20 * job.noise(*spot.shape)).astype(np.uint16)
    levels = np.arange(256, dtype=np.uint8)
    palette = cv2.applyColorMap(levels, cv2.COLORMAP_INFERNO)[:, 0, ::-1]

    job.write('counts.u16', counts)
    np.save('palette.npy', palette)
    job.launch("""
        filesrc location=counts.u16
        ! rawvideoparse format=gray16-le width=160 height=120
        ! gpuvecop op=autorange:0:255,lut:@palette.npy,cast:u8
        ! video/x-raw,format=RGB ! queue ! filesink location=colours.rgb""")

    above = np.float32(counts - counts.min((1, 2), keepdims=True))
    entries = np.rint(above / above.max((1, 2), keepdims=True) * 255)
    job.check(np.fromfile('colours.rgb', np.uint8),
              palette[entries.astype(int)])
