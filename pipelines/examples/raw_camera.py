"""A 12-bit Bayer sensor to RGB: black level, flat field, white balance,
demosaic, colour matrix and gamma."""
import numpy as np

import footage
from job import Array, Job

WIDTH, HEIGHT = 320, 180
BLACK, WHITE = 64, 4095
BALANCE = np.array([[1.9, 1], [1, 1.6]])
MATRIX = np.array([[1.6, -.4, -.2], [-.3, 1.5, -.2], [.1, -.6, 1.5]])
TILES = (HEIGHT // 2, WIDTH // 2)
# Which of R, G and B each pixel sees.
FILTERS = np.tile([[0, 1], [1, 2]], TILES)[..., None] == np.arange(3)


def demosaic(mosaic: Array) -> Array:
    """Each colour is the mean of the nearest pixels that have it."""
    def around(values: Array) -> Array:
        padded = np.pad(values, ((1, 1), (1, 1), (0, 0)), 'reflect')
        return np.asarray(sum(padded[y:y + HEIGHT, x:x + WIDTH]
                              for y in range(3) for x in range(3)))

    seen = mosaic[..., None] * FILTERS
    return np.where(FILTERS, seen, around(seen) / around(FILTERS))


def run(job: Job) -> None:
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    flat = 1 + (np.hypot(x - WIDTH / 2, y - HEIGHT / 2) / 200) ** 2
    gain = flat * np.tile(BALANCE, TILES)
    light = (footage.draw_frame(WIDTH, HEIGHT) / 255) ** 2.2 * (WHITE - BLACK)
    sensed = (light @ np.linalg.inv(MATRIX).T * FILTERS).sum(-1) / gain
    raw = np.rint(sensed + BLACK + 8 * job.noise(HEIGHT, WIDTH))

    job.write('frame.raw', raw.clip(0, WHITE).astype(np.uint16))
    np.save('flat.npy', flat)
    np.save('balance.npy', BALANCE)
    np.savetxt('ccm.csv', MATRIX, delimiter=',')
    job.launch(f"""
        filesrc location=frame.raw
        ! video/x-bayer,format=rggb12le,width={WIDTH},height={HEIGHT},\
framerate=30/1
        ! gpuvecop op=sub:{BLACK},mul:@flat.npy,mul:@balance.npy,demosaic,\
sgemv:@ccm.csv,unit,max:0,pow:1/2.2
        ! video/x-raw,format=RGB ! queue ! filesink location=picture.rgb""")

    linear = demosaic((raw.clip(0, WHITE) - BLACK) * gain) @ MATRIX.T / WHITE
    job.check(np.fromfile('picture.rgb', np.uint8),
              255 * linear.clip(0, 1) ** (1 / 2.2), .51)
