"""A model's scores for each class to a coloured mask, blended onto the video.
"""
import numpy as np

import footage
from job import Job

WIDTH, HEIGHT, FRAMES, CLASSES = 320, 180, 3, 21


def run(job: Job) -> None:
    footage.write_clip(job, 'clip.mp4', WIDTH, HEIGHT, FRAMES)
    # In the place of a model, which sees the frames at a quarter of the size.
    scores = job.noise(FRAMES, CLASSES, 45, 80)
    palette = job.integers(np.uint8, CLASSES, 3)
    job.write('scores.f32', scores)
    np.save('palette.npy', palette)
    job.launch(f"""
        gpuvecmix name=m op=rgb,expr:0.6*x+0.4*sink_1
        ! video/x-raw,format=RGB ! queue ! filesink location=blended.rgb
        filesrc location=clip.mp4 ! qtdemux ! avdec_h264 ! m.sink_0
        filesrc location=scores.f32
        ! other/tensors,format=static,num_tensors=1,types=float32,\
dimensions=80:45:{CLASSES}:1,framerate=25/1
        ! gpuvecop op=argmax:-3,lut:@palette.npy,cast:u8,video,\
resize:{WIDTH}x{HEIGHT}:filter=nearest
        ! m.sink_1""")

    frames = footage.to_rgb(footage.decode(job, 'clip.mp4', WIDTH, HEIGHT))
    masks = palette[scores.argmax(1)].repeat(4, 1).repeat(4, 2)
    job.check(np.fromfile('blended.rgb', np.uint8),
              0.6 * frames.clip(0, 255) + 0.4 * masks, .501)
