"""For each embedding, the five most like it in a gallery, by their cosine."""
import numpy as np

from job import Array, Job


def normalised(rows: Array) -> Array:
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True))


def run(job: Job) -> None:
    queries, gallery = job.noise(200, 128), normalised(job.noise(1000, 128))
    np.save('queries.npy', queries)
    job.bytes_in += queries.nbytes
    np.save('gallery.npy', gallery)
    for step, name in ('argtopk', 'best.npy'), ('topk', 'cosines.npy'):
        job.launch(f"""
            filesrc location=queries.npy ! npyparse
            ! gpuvecop op=normalize,sgemv:@gallery.npy,{step}:5
            ! npyenc ! filesink location={name}""")

    cosines = normalised(queries.astype(float)) @ gallery.T
    greatest = -np.sort(-cosines)[:, :5]
    job.check(np.load('cosines.npy'), greatest, 1e-6)
    # Two that are almost as like may swap places, so their cosines count.
    best = np.load('best.npy')
    job.check(np.take_along_axis(cosines, best, 1), greatest, 1e-6)
