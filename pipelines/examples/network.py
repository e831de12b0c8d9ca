"""A network of two layers with softmax: small gray pictures to the
probabilities of ten classes."""
import numpy as np

from job import Job


def run(job: Job) -> None:
    pictures = job.integers(np.uint8, 30, 28 * 28)
    w1, b1 = job.noise(64, 28 * 28) / 28, job.noise(64)
    # Logits this large would overflow a plain exp in f32.
    w2, b2 = job.noise(10, 64) / 4, job.noise(10) + 100

    job.write('pictures.u8', pictures)
    for name, weights in dict(w1=w1, b1=b1, w2=w2, b2=b2).items():
        np.save(f'{name}.npy', weights)
    job.launch("""
        filesrc location=pictures.u8
        ! rawvideoparse format=gray8 width=28 height=28
        ! gpuvecop op=unit,flatten,sgemv:@w1.npy,add:@b1.npy,max:0,\
sgemv:@w2.npy,add:@b2.npy,softmax
        ! queue ! filesink location=probabilities.f32""")

    hidden = np.maximum(pictures / 255 @ w1.T + b1, 0)
    odds = np.exp(hidden @ w2.T + b2)
    job.check(np.fromfile('probabilities.f32', np.float32),
              odds / odds.sum(1, keepdims=True), 1e-5)
