"""The difference between a live video and a live, still background."""
import numpy as np

from job import Job

CAPS = 'video/x-raw,format=GRAY8,width=160,height=120'


def run(job: Job) -> None:
    job.launch(f"""
        gpuvecmix name=m op=sub,abs ! queue ! filesink location=difference.u8
        videotestsrc is-live=true pattern=ball num-buffers=10
        ! {CAPS},framerate=30/1 ! tee name=a ! queue ! m.sink_0
        videotestsrc is-live=true pattern=circular num-buffers=4
        ! {CAPS},framerate=10/1 ! tee name=b ! queue ! m.sink_1
        a. ! queue ! filesink location=camera.u8 async=false
        b. ! queue ! filesink location=background.u8 async=false""")
    camera, background = (np.fromfile(name, np.uint8).reshape(-1, 120, 160)
                          for name in ('camera.u8', 'background.u8'))
    job.bytes_in = camera.nbytes + background.nbytes
    job.check(np.fromfile('difference.u8', np.uint8),
              abs(camera.astype(int) - background[0]))
