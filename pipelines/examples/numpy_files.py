"""From one .npy file to another: each row, scaled to the length 1."""
import numpy as np

from job import Job


def run(job: Job) -> None:
    rows = job.noise(5000, 128)
    np.save('e.npy', rows)
    job.bytes_in += rows.nbytes
    job.launch("""
        filesrc location=e.npy ! npyparse ! gpuvecop op=normalize
        ! npyenc ! filesink location=out.npy""")

    lengths = np.linalg.norm(rows.astype(float), axis=1, keepdims=True)
    result = np.load('out.npy')
    job.check(np.array(result.shape), np.array(rows.shape))
    job.check(result, rows / lengths, 1e-6)
