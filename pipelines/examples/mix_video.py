"""The difference of two videos, one of them at half the frame rate."""
import numpy as np

from job import Job

PARSE = 'rawvideoparse format=rgb width=160 height=120'


def run(job: Job) -> None:
    fast = job.integers(np.uint8, 10, 120, 160, 3)
    slow = job.integers(np.uint8, 5, 120, 160, 3)
    job.write('fast.rgb', fast)
    job.write('slow.rgb', slow)
    job.launch(f"""
        gpuvecmix name=m op=sub,abs ! queue ! filesink location=difference.rgb
        filesrc location=fast.rgb ! {PARSE} framerate=50/1 ! m.sink_0
        filesrc location=slow.rgb ! {PARSE} framerate=25/1 ! m.sink_1""")
    job.check(np.fromfile('difference.rgb', np.uint8),
              abs(fast.astype(int) - slow.repeat(2, axis=0)))
