"""A soft clipper written in OpenCL C, with its drive in a property."""
import numpy as np

from job import Job, write_text

KERNEL = """
kernel void softclip (global const float *in, float drive, global float *out)
{
  const size_t i = get_global_id (0);
  const float x = drive * in[i];

  out[i] = x / (1.0f + fabs (x));
}
"""


def run(job: Job) -> None:
    samples = job.noise(48000, 2)
    job.write('in.f32', samples)
    write_text('my.cl', KERNEL)
    job.launch("""
        filesrc location=in.f32 blocksize=65536
        ! rawaudioparse pcm-format=f32le num-channels=2
        ! gpuvecop op=kernel:@my.cl:softclip:p0 p0=2
        ! queue ! filesink location=out.f32""")
    x = 2 * samples.astype(float)
    job.check(np.fromfile('out.f32', np.float32), x / (1 + abs(x)), 2.0**-21)
