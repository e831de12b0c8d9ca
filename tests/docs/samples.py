"""The input files that commands in the docs may name."""
import wave

import numpy as np

KERNELS = {
    'my.cl': """
kernel void softclip (global const float *in, float drive, global float *out)
{
  out[get_global_id (0)] = tanh (drive * in[get_global_id (0)]);
}
""",
    'add.cl': """
kernel void add (global const float *a, global const float *b, global float *c)
{
  c[get_global_id (0)] = a[get_global_id (0)] + b[get_global_id (0)];
}
""",
}


def write(folder):
    random = np.random.default_rng(1)

    for name in 'a.i32', 'b.i32':
        random.integers(-999, 999, 1000, np.int32).tofile(folder / name)
    for name in 'a.f32', 'b.f32', 'x.f32':
        random.random(100 * 8, np.float32).tofile(folder / name)
    random.random(100 * 4, np.float32).tofile(folder / 'y.f32')

    # Frames are 320 x 240, as videotestsrc makes them by default.
    for name, shape in [('A', (4, 8)), ('y', 4), ('dark', (240, 320)),
                        ('flat', (240, 320)), ('W', (10, 28 * 28))]:
        np.save(folder / name, random.random(shape, np.float32))
    for name, shape in ('ccm.csv', (3, 3)), ('beams.csv', (16, 64)):
        np.savetxt(folder / name, random.random(shape), delimiter=',')
    for name, source in KERNELS.items():
        (folder / name).write_text(source)

    with wave.open(str(folder / 'in.wav'), 'wb') as file:
        file.setparams((2, 2, 48000, 0, 'NONE', ''))
        file.writeframes(random.bytes(4 * 4800))
