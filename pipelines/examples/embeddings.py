"""For each embedding, the five most like it in a gallery, by their cosine."""
import numpy as np

from job import Array, Job


def normalised(rows: Array) -> Array:
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True))


def run(job: Job) -> None:
    queries, gallery = job.noise(200, 128), normalised(job.noise(1000, 128))
    job.write('queries.f32', queries)
    np.save('gallery.npy', gallery)
    for step, name in ('argtopk', 'best.i32'), ('topk', 'cosines.f32'):
        job.launch(f"""
            filesrc location=queries.f32 blocksize=65536
            ! gpuvecop op=normalize,sgemv:@gallery.npy,{step}:5
            ! queue ! filesink location={name}""")

    cosines = normalised(queries.astype(float)) @ gallery.T
    greatest = -np.sort(-cosines)[:, :5]
    job.check(np.fromfile('cosines.f32', np.float32), greatest, 1e-6)
    # Two that are almost as like may swap places, so their cosines count.
    best = np.fromfile('best.i32', np.int32).reshape(-1, 5)
    job.check(np.take_along_axis(cosines, best, 1), greatest, 1e-6)
