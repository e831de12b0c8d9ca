"""Writes each target's first inputs into FOLDER/TARGET."""
import io
import pathlib
import sys

import numpy as np

TEXTS = [
    '0.5,1.25,-3\n1e3,nan,inf\n',
    '\ufeffsep=;\r\nleft;"right ""2"""\r\n"0,5";1,25\r\n\r\n;;\r\n',
    '# name: A\n# type: matrix\n 1 2 # note\n% note\n \u22123\u00a0 4\n',
    '#N/A\t1,234\t\n9223372036854775807\t05\n',
    '0,1\n0.5,1.5\n2.5,3.5\n',
    ',,a,a\n,,0,1\ng,i,,\nx,0,1,2,\nTotal,1,3,4,\n',
    '"L" "R"\n"1" 0.5 NA\n"2" 1 2\n',
    'Mic 1\n100Hz\n""\n0,5\n\n1\n',
    'L\n0,1\n1,0\n',
]

CHAINS = [
    'addinc:100',
    'mul,sgemv:@row.csv,sgemv:@raw.f32:y=2\0@row.csv',
    'add:1,inc,sgemv:@matrix.npy:alpha=2:beta=0.5:y=@vector.npy',
    'cast:f32,mul:1/255,sub:.485:.456:.406,div:.229:.224:.225,planar',
    'sub:@frame.npy,mul:p0,clamp:-1:1e3,cast:uint16,tensor',
    'flatten,sgemv:@wide.npy:y=sink_1,tanh,sigmoid,exp,log,sqrt,pow:2',
    'sub,abs,neg,min:1:p7:3,max:sink_2,increment,sgemv',
    'kernel:@a%2Cb.cl:scale:p0:@vector.npy:type=u8:length=3:dims=2:local=2x2',
]


def saved(array, version=None):
    stream = io.BytesIO()
    np.lib.format.write_array(stream, array, version)
    return stream.getvalue()


def flags(chain):
    return ('sink_' in chain) + 8 * chain.endswith('sgemv')


def seeds():
    cube = np.arange(24).reshape(2, 3, 4)
    return {
        'text': [text.encode(encoding) for text in TEXTS
                 for encoding in ('utf-8', 'utf-16')],
        'npy': [saved(cube.astype('<f4')),
                saved(np.asfortranarray(cube.astype('>i2')), (2, 0)),
                saved(cube > 3, (3, 0)),
                saved(np.array(1.5))],
        # See chain.c for the bytes before the text.
        'chain': [bytes([stream, stream, flags(chain)]) + chain.encode()
                  for chain in CHAINS for stream in range(11)],
    }


def write_operands(folder):
    folder.mkdir(exist_ok=True)
    for name, shape in [('matrix', (2, 3)), ('vector', 3), ('frame', (4, 6)),
                        ('wide', (9, 72))]:
        np.save(folder / name, np.ones(shape, 'f4'))
    np.ones(6, 'f4').tofile(folder / 'raw.f32')
    (folder / 'row.csv').write_text('1,2,3\n')
    (folder / 'a,b.cl').write_text('kernel void scale () {}\n')


def main(folder):
    for target, inputs in seeds().items():
        (folder / target).mkdir(parents=True, exist_ok=True)
        for index, data in enumerate(inputs):
            (folder / target / f'seed-{index}').write_bytes(data)
    write_operands(folder / 'operands')


main(pathlib.Path(sys.argv[1]))
