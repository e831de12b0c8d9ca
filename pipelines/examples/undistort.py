"""Lens undistortion with a map from OpenCV, then sharpening."""
import cv2
import numpy as np

import footage
from job import Job, write_text

WIDTH, HEIGHT = 320, 180
CAMERA = np.array([[220, 0, 159.5], [0, 220, 89.5], [0, 0, 1]])
DISTORTION = np.array([-.3, .08, .002, -.001])


def run(job: Job) -> None:
    frame = footage.draw_frame(WIDTH, HEIGHT)
    # This view keeps the whole frame, so parts of the map lie outside it.
    view, _ = cv2.getOptimalNewCameraMatrix(
        CAMERA, DISTORTION, (WIDTH, HEIGHT), 1)
    lens, _ = cv2.initUndistortRectifyMap(
        CAMERA, DISTORTION, None, view, (WIDTH, HEIGHT), cv2.CV_32FC2)
    # Only for the check: OpenCV's remap works in steps of 1/32 of a pixel.
    lens = np.rint(lens * 32) / 32

    job.write('in.rgb', frame)
    np.save('lens.npy', lens)
    write_text('sharpen.csv', '0,-0.5,0\n-0.5,3,-0.5\n0,-0.5,0\n')
    job.launch(f"""
        filesrc location=in.rgb
        ! rawvideoparse format=rgb width={WIDTH} height={HEIGHT}
        ! gpuvecop op=remap:@lens.npy,conv:@sharpen.csv
        ! queue ! filesink location=out.rgb""")

    straight = cv2.remap(frame.astype('f4'), lens, None, cv2.INTER_LINEAR)
    sharp = cv2.filter2D(straight, -1,
                         np.loadtxt('sharpen.csv', delimiter=','))
    job.check(np.fromfile('out.rgb', np.uint8), sharp.clip(0, 255), .501)
