"""The sum of two sounds in different buffer sizes, as audiomixer gives it."""
import numpy as np

from job import Job, saturate

CAPS = 'audio/x-raw,format=S16LE,rate=48000,channels=2'


def run(job: Job) -> None:
    job.launch(f"""
        audiotestsrc freq=440 samplesperbuffer=1000 num-buffers=48
        ! {CAPS} ! tee name=a ! queue ! filesink location=a.i16
        audiotestsrc wave=saw freq=97 samplesperbuffer=384 num-buffers=125
        ! {CAPS} ! tee name=b ! queue ! filesink location=b.i16
        gpuvecmix name=m op=add ! queue ! filesink location=sum.i16
        a. ! queue ! m.sink_0  b. ! queue ! m.sink_1
        audiomixer name=stock ! filesink location=stock.i16
        a. ! queue ! stock.  b. ! queue ! stock.""")
    a, b, total, stock = (np.fromfile(f'{name}.i16', np.int16)
                          for name in ('a', 'b', 'sum', 'stock'))
    job.bytes_in = a.nbytes + b.nbytes
    job.check(total, saturate(a.astype(int) + b, np.int16))
    job.check(total, stock)
