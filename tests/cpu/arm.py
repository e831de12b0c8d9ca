#!/usr/bin/python3
"""Builds the portable loops for 64-bit Arm. They must use vector registers,
and under emulation give the results of the native build.

Usage: arm.py NATIVE_DIGEST COMPILER_ARGUMENT...
"""
import re
import subprocess
import sys
import tempfile

VECTOR = re.compile(r'\bv\d+\.(16b|8h|4s|2d)\b')
STEP = r'(number|array)_'
# What Arm has no vector instruction for, or the C library computes.
EXCUSED = re.compile('|'.join([
    STEP + r'(SIN|COS|ATAN2|FLOORDIV|MOD)_.*',
    STEP + r'(MUL_I64|TRUNCDIV_I..|(POW|EXP|LOG\d*|TANH|SIGMOID)_F64)',
    r'saturate_(I64_F32|F32_I64)',
    r'(split|merge)_\d_[5-8]',
]))
LOOP = re.compile(r'(saturate|wrap|number|array|split|merge|mix|pass)_\w+'
                  r'|(shift|add|subtract)_[IU]\d+'
                  r'|(from_yuv|demosaic)_\w+'
                  r'|fill_[1-3]|multiply|round_shift|transform')


def output(*command):
    return subprocess.run(command, check=True, text=True, timeout=800,
                          stdout=subprocess.PIPE).stdout


def functions(program):
    text = output('aarch64-linux-gnu-objdump', '-d', '--no-addresses',
                  '--no-show-raw-insn', program)
    return dict(re.findall(r'^<([\w.]+)>:\n((?:.+\n)+)', text, re.MULTILINE))


def is_vectorised(name, bodies):
    """The compiler turns identical functions into a jump, and copies into a
    call."""
    body = bodies[name]
    jump = re.fullmatch(r'\s*b\s+<([\w.]+)>\n(\s*(nop|udf).*\n)*', body)
    if jump:
        return is_vectorised(jump[1], bodies)
    return VECTOR.search(body) or re.search(r'\b(ldr|ldp)\tq\d|<mem', body)


def main(native, *arguments):
    with tempfile.TemporaryDirectory() as folder:
        program = folder + '/digest'
        output('aarch64-linux-gnu-gcc', *arguments, '-static', '-lm',
               '-o', program)
        bodies = functions(program)
        emulated = output('qemu-aarch64', program).splitlines()

    loops = [name for name in bodies
             if LOOP.fullmatch(name) and not EXCUSED.fullmatch(name)]
    scalar = [name for name in loops if not is_vectorised(name, bodies)]
    expected = output(native).splitlines()
    different = sorted(set(expected) ^ set(emulated))
    print(f'{len(loops)} loops; scalar: {scalar}')
    print(f'{len(expected)} digests; different: {different}')
    return bool(len(loops) < 200 or len(expected) < 400 or scalar or different)


if __name__ == '__main__':
    sys.exit(main(*sys.argv[1:]))
