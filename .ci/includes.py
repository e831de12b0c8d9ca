#!/usr/bin/env python3
"""Fails if includes under gst/ form a cycle, or point up the layers.

x.c, x.h and x-private.h are one module. To include a header is also to depend
on every other module that defines one of its functions.
"""
import re
import sys
from collections import deque
from pathlib import Path

# From the top. A module may include its own layer and those below. A name is a
# folder or a module, and the longest that matches counts.
LAYERS = [
    [''],
    ['op', 'mix', 'npy'],
    ['element'],
    ['stream'],
    ['caps'],
    ['tensors'],
    ['engine/runtime'],
    ['engine/generator'],
    ['engine/planner', 'engine/forecast'],
    ['engine/language'],
    ['engine/steps'],
    ['engine/plan'],
    ['engine'],
]
UPWARD_EXCEPTIONS = {'engine/backend': 'engine/plan'}

# Back ends stand beside the layers: nothing else includes them, and each may
# include only itself and these.
BACKENDS = 'backends'
FOR_BACKENDS = {'backends/common', 'engine/plan', 'engine'}

RANKS = {name: rank for rank, names in enumerate(LAYERS) for name in names}
INCLUDE = re.compile(r'^\s*#\s*include\s+"([^"]+)"', re.M)
DECLARATION = re.compile(r'^(?!static|typedef)\w[\w *]*?(\w+) \(', re.M)
DEFINITION = re.compile(r'^(?!static)\w[\w *]*\n(\w+) \(', re.M)

# For each module, those that it depends on, and why.
Graph = dict[str, dict[str, str]]


def module_of(path: Path) -> str:
    return path.with_suffix('').as_posix().removesuffix('-private')


def layer_of(module: str) -> str:
    parts = module.split('/')
    if parts[0] == BACKENDS:
        return '/'.join(parts[:2])
    while '/'.join(parts) not in RANKS:
        parts.pop()
    return '/'.join(parts)


def may_include(module: str, other: str) -> bool:
    source, target = layer_of(module), layer_of(other)
    if source.startswith(BACKENDS):
        return target == source or target in FOR_BACKENDS
    if target.startswith(BACKENDS):
        return False
    return (RANKS[target] >= RANKS[source]
            or UPWARD_EXCEPTIONS.get(module) == target)


def read_graph(root: Path) -> Graph:
    texts = {path.relative_to(root): path.read_text(encoding='utf-8')
             for path in sorted(root.rglob('*.[ch]'))}
    homes = {name: module_of(path)
             for path, text in texts.items() if path.suffix == '.c'
             for name in DEFINITION.findall(text)}
    graph: Graph = {module_of(path): {} for path in texts}

    for path, text in texts.items():
        needs = graph[module_of(path)]
        for name in INCLUDE.findall(text):
            header = path.parent / name
            if header not in texts:
                header = Path(name)
            if header not in texts:
                continue
            reason = f'{path} includes {header}'
            needs.setdefault(module_of(header), reason)
            for function in DECLARATION.findall(texts[header]):
                if home := homes.get(function):
                    needs.setdefault(
                        home, f'{reason}, whose {function} is in {home}.c')
        needs.pop(module_of(path), None)
    return graph


def shortest_cycle(graph: Graph, start: str) -> list[str]:
    """From start back to start; empty if there is no such way."""
    ways = deque([[start]])
    seen = set()
    while ways:
        way = ways.popleft()
        for module in graph[way[-1]]:
            if module == start:
                return way + [start]
            if module not in seen:
                seen.add(module)
                ways.append(way + [module])
    return []


def find_faults(graph: Graph) -> list[str]:
    faults = [f'wrong way: {reason}'
              for module, needs in graph.items()
              for other, reason in needs.items()
              if not may_include(module, other)]
    reported: set[str] = set()
    for module in graph:
        cycle = [] if module in reported else shortest_cycle(graph, module)
        if cycle:
            reported.update(cycle)
            faults.append('cycle:' + ''.join(
                f'\n  {graph[a][b]}' for a, b in zip(cycle, cycle[1:])))
    return faults


def main() -> int:
    root = Path(__file__).resolve().parents[1] / 'gst'
    faults = find_faults(read_graph(root))
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == '__main__':
    sys.exit(main())
