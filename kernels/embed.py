#!/usr/bin/env python3
"""Writes a C file with each NAME.cl as the string gv_NAME_cl.

Usage: embed.py OUTPUT FILE.cl...
"""

import sys
from pathlib import Path


def definition(source: Path) -> str:
    # Numbers, since C only promises string literals of 4095 bytes.
    lines = source.read_text(encoding="ascii").splitlines(keepends=True)
    body = "".join(
        "".join(f"{ord(letter)}," for letter in line) + "\n" for line in lines
    )
    return f"const char gv_{source.stem}_cl[] = {{\n{body}0}};\n"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(
        "".join(definition(Path(name)) for name in sys.argv[2:])
    )
