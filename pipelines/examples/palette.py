"""A thermal camera's 16-bit counts, coloured by a palette."""
import numpy as np

from job import Job, saturate


def run(job: Job) -> None:
    counts = job.random.integers(6000, 11000, (4, 120, 160), np.uint16)
    heat = np.arange(256)
    palette = np.stack([heat, heat ** 2 // 255, 255 - heat], axis=1)

    job.write('counts.u16', counts)
    np.save('palette.npy', palette)
    job.launch("""
        filesrc location=counts.u16
        ! rawvideoparse format=gray16-le width=160 height=120
        ! gpuvecop op=sub:7000,div:12,lut:@palette.npy,cast:u8
        ! video/x-raw,format=RGB ! queue ! filesink location=colours.u8""")

    entries = saturate((counts.astype(np.float32) - 7000) / 12, np.uint8)
    job.check(np.fromfile('colours.u8', np.uint8),
              palette[entries.astype(int)])
