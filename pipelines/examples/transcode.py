"""A colour matrix between a decoder and an encoder, with no converter."""
import numpy as np

import footage
from job import Job, write_text

WIDTH, HEIGHT = 320, 180
SOURCES = {
    'I420': 'filesrc location=in.mp4 ! qtdemux ! avdec_h264',
    # What a hardware decoder or a camera gives.
    'NV12': f"""filesrc location=in.nv12 ! rawvideoparse format=nv12
                width={WIDTH} height={HEIGHT} colorimetry=bt709""",
}


def run(job: Job) -> None:
    footage.write_clip(job, 'in.mp4', WIDTH, HEIGHT, 4)
    y, u, v = planes = footage.decode(job, 'in.mp4', WIDTH, HEIGHT)
    job.write('in.nv12', np.hstack(
        [y, np.stack([u, v], -1).reshape(len(y), -1, WIDTH)]))

    write_text('ccm.csv', '1.6,-0.4,-0.2\n-0.3,1.5,-0.2\n0.1,-0.6,1.5\n')
    matrix = np.loadtxt('ccm.csv', delimiter=',')
    rgb = footage.to_rgb(planes).clip(0, 255) @ matrix.T
    expected = footage.to_planes(rgb.clip(0, 255))

    for name, source in SOURCES.items():
        # The encoder loses nothing at quantizer 0, so all of it is checked.
        job.launch(f"""
            {source} ! gpuvecop op=rgb,sgemv:@ccm.csv
            ! video/x-raw,format={name} ! x264enc pass=quant quantizer=0
            ! mp4mux ! filesink location=out.mp4""")
        # R, G and B are rounded, and then Y, U and V.
        for result, plane in zip(
                footage.decode(job, 'out.mp4', WIDTH, HEIGHT), expected):
            job.check(result, plane, 1)
