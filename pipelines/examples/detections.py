"""A detector's two tensors, flexible as their number of rows varies: the boxes
pass, and each row of logits becomes the index of its class."""
import numpy as np

from job import Array, Job

COUNTS, CLASSES = [5, 2, 5], 80
TYPES = {'int32': 0, 'float32': 7}


def flexible(tensor: Array) -> bytes:
    """With NNStreamer's header."""
    header = np.zeros(32, np.uint32)
    header[:3] = 0xfeedcced, 0xde001000, TYPES[tensor.dtype.name]
    header[3:3 + tensor.ndim] = tensor.shape[::-1]
    header[19:21] = 1, 4
    return header.tobytes() + tensor.tobytes()


def run(job: Job) -> None:
    expected = b''
    for frame, count in enumerate(COUNTS):
        boxes, logits = job.noise(count, 4), job.noise(count, CLASSES)
        with open(f'frame{frame}.bin', 'wb') as file:
            file.write(flexible(boxes) + flexible(logits))
        classes = logits.argmax(1).astype(np.int32)
        expected += flexible(boxes) + flexible(classes)

    job.launch("""
        multifilesrc location=frame%d.bin
        ! other/tensors,format=flexible,framerate=0/1
        ! gpuvecop op=argmax apply=1 ! filesink location=classes.bin""")
    job.check(np.fromfile('classes.bin', np.uint8),
              np.frombuffer(expected, np.uint8))
