"""Writes each target's first inputs into FOLDER/TARGET."""
import io
import os
import pathlib
import shutil
import subprocess
import sys
import tempfile

import numpy as np

# As many as planning.c has.
STREAMS = 13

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
    'kernel:@a%2Cb.cl:scale:grid=4x6x2:local=2x3x1',
    'floor,ceil,trunc,round,square,log2,log10,sin,cos,mul:-6dB',
    'floordiv:3,mod:-7,truncdiv:@row.csv,gt:1,ge:2,lt:p0,le:1:2:3,eq,ne\0p1',
    'lut:@row.csv,lut:@matrix.npy,cast:u8',
    'slice:0:1,lut:@wide.npy,slice:-3:,cast:u8,video',
    'expr:x[1];-x[0];k:k=2,expr:clamp(x*sink_1,0,i),neg',
    'planar,transpose:1:2:0,slice:1:-1:axis=-2,cast:u8,video,transpose',
    'reshape:-1:3,transpose,slice::2:axis=-2,cast:u16,video,add:sink_1',
    'reshape:4:6:3,expr:x+row*col,cast:u8,video',
    'rgb:matrix=bt709:chroma=linear,letterbox:9x7:pad=p0:align=topleft,unit',
    'bgr:range=full,resize:short=3:filter=pil-cubic,crop:2x2:p0:1,planar',
    'luma,resize:70x2:filter=area,rotate:90,flip:h,blur:9:sigma=2,add:sink_1',
    'sub:64,mul:@mosaic.npy,demosaic:rggb,blur:3,conv:@row.csv,unit,pow:.5',
    'rgb,remap:@map.npy,crop:2x2,resize:5x5:filter=nearest,flip:v',
    'rfft,flatten,mul:p0,rfft:out=power,log10',
    'transpose,add:sink_1,rfft:out=magnitude,sgemv:@row.csv',
    'unit,frame:30:hop=7:window=hann,rfft:out=power,max:1e-10,log2',
    'sum,mean:all,rms:-1,norm,std,amin,amax,argmin,argmax',
    'square,mean:-3:-2,topk:2,softmax,argtopk:1',
    'standardize:-1:-3,normalize:-2,softmax:all,argmax:-2,sum:-4',
    'autorange:p0:255,lut:@row.csv,cast:u8,amax:-1,video',
    'luma,blur:3,ema:0.05:out=diff,abs,gt:25,mean:all',
    'sub:prev,ema:p1,sgemv:@matrix.npy,max:prev,add:sink_1',
    'kernel:@a%2Cb.cl:scale:prev,slice:0:1,sgemv:@raw.f32:y=prev,std:all',
]

FORMULAS = [
    '(x[0]-x[1])/max(x[0]+x[-1],1)',
    'x[2]; x[1]//2; x[0]%3**-2',
    'x*(1-((col-3)**2+(row-2)**2)/9e0)+i',
    'where(0<x<=5&&!(x==2)||x!=p0,-6dB,+pi)',
    '(x-d)*f+g[1]:d=@frame.npy:f=@vector.npy:g=1:2:p7',
    'lut(x>=1,t)+atan2(sink_1,sink_2[0])-k:t=@row.csv:k=sink_3',
    'sin(cos(log2(log10(exp(log(sqrt(tanh(sigmoid(x)))))))))',
    'clamp(addinc(inc(x),abs(x)),truncdiv(x,0),square(neg(x)))',
    'floor(x)+ceil(x*.5)+trunc(inf)+round(nan)+pow(x,2)',
    'x*9223372036854775807-x//-1',
    'abs(x-prev)>prev[-1]*k:k=prev',
]

# Each with its options, and short enough for the fuzzer's -max_len.
KERNELS = {
    'kernel void add (global const uchar *a, float k, global half *b)'
    '{ vstore_half_rte (a[0] + k, 0, b); }': '',
    '__attribute__ ((reqd_work_group_size (2, 1, 1)))'
    'kernel void mixed (constant int2 *a, local long *b, sampler_t c) {}': '',
    'kernel void add (global long *a)'
    '{ switch (*a) { case 1: *a = 5; case 7: a[1] = 2; } }': '',
    'kernel void add (global uint *a)'
    '{ *a = intel_sub_group_block_read (a); }': '-cl-std=CL2.0',
}


def compiled(source, options):
    with tempfile.TemporaryDirectory() as folder:
        pathlib.Path(folder, 'k.cl').write_text(source)
        subprocess.run(
            ['ocloc', 'compile', '-q', '-file', 'k.cl', '-spv_only', '-device',
             'adln', '-options', options, '-output', 'k', '-output_no_suffix'],
            cwd=folder, check=True)
        return pathlib.Path(folder, 'k.spv').read_bytes()


def saved(array, version=None):
    stream = io.BytesIO()
    np.lib.format.write_array(stream, array, version)
    return stream.getvalue()


def flags(chain):
    return ('sink_' in chain) + 8 * chain.endswith('sgemv')


def bundles():
    """See tensors.c for the bytes before a buffer, and for its short table."""
    def flexible(kind, sides, size):
        return np.uint32([0xfeedcced, 0xde001000, kind, *sides,
                          *[0] * (16 - len(sides)), 1, 4,
                          *[0] * 11]).tobytes() + bytes(size)

    def table(first_size):
        entry = [0, 0, 0, 1, *[0] * 16]
        return np.uint32([0xf00dc0de, 0, 2, 0, first_size, 0,
                          *entry, *entry]).tobytes()

    one, two = flexible(0, [1], 4), flexible(10, [2, 3, 1], 12)
    many = 15 * one + table(len(one)) + 3 * one
    static = bytes(60) + table(4) + bytes(12)
    return [b'\0' + one, b'\0' + two + one, b'\1\x23' + two + one,
            b'\0' + many, b'\x0f' + 15 * b'\x21' + many, b'\x10' + bytes(40),
            b'\x90' + static, b'\x9f' + 15 * b'\1' + static]


def seeds():
    cube = np.arange(24).reshape(2, 3, 4)
    arrays = [saved(cube.astype('<f4')),
              saved(np.asfortranarray(cube.astype('>i2')), (2, 0)),
              saved(cube.reshape(8, 3).astype('>i4')),
              saved(cube > 3, (3, 0)),
              saved(np.array(1.5))]
    return {
        'text': [text.encode(encoding) for text in TEXTS
                 for encoding in ('utf-8', 'utf-16')],
        'npy': arrays,
        'tensors': bundles(),
        # See npystream.c for the bytes after the file.
        'npystream': [array + bytes([50, 1, 2]) for array in arrays],
        'spirv': [compiled(*kernel) for kernel in KERNELS.items()
                  if shutil.which('ocloc') or os.getenv('CI') == 'true'],
        # See chain.c for the bytes before the text.
        'chain': [bytes([stream, stream, flags(chain)]) + chain.encode()
                  for chain in CHAINS for stream in range(STREAMS)],
        # The spaces change the hash, and so the stream.
        'formula': [(formula + ' ' * spaces).encode()
                    for formula in FORMULAS for spaces in range(STREAMS)],
    }


def write_operands(folder):
    folder.mkdir(exist_ok=True)
    for name, shape in [('matrix', (2, 3)), ('vector', 3), ('frame', (4, 6)),
                        ('wide', (9, 72)), ('mosaic', (2, 2)),
                        ('map', (3, 5, 2))]:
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
