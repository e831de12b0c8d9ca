"""The chains that are modelled, and their targets."""
from dataclasses import dataclass, field
from typing import Callable

from .cost import WIDE_ADD, Cost

# Its words, and whether a cost meets it.
Target = tuple[str, Callable[[Cost], bool]]

ELEMENT_WISE: list[Target] = [
    ('ratio <= 0.6', lambda cost: cost.ratio <= 0.6),
    ('no byte message in the fast path',
     lambda cost: not any('byte' in kind for kind in cost.in_fast_path)),
    ('no 64-bit add there', lambda cost: WIDE_ADD not in cost.in_fast_path)]
IN_TIME: list[Target] = [('<= 1 ms', lambda cost: cost.ms <= 1)]
MOSTLY_FMA: list[Target] = [
    ('FMA >= 80%', lambda cost: cost.fma_share >= 0.8)]


@dataclass
class Job:
    name: str
    op: str
    caps: str
    targets: list[Target]
    # Random files, by name and shape. All but table.npy are f32.
    operands: dict[str, tuple[int, ...]] = field(default_factory=dict)
    items: int = 1
    output_caps: str = 'ANY'
    surface: str = 'linear'
    groups: int = 31  # of each launch, that are run
    tolerance: float = 0  # of its results, against the CPU back end's


def video(pixels: str, width: int, height: int) -> str:
    return f'video/x-raw,format={pixels},width={width},height={height}'


def vectors(element: str, length: int) -> str:
    return f'application/x-vectors,type={element},length={length}'


def element_wise(width: int, height: int) -> list[Job]:
    rgb, gray = video('RGB', width, height), video('GRAY8', width, height)
    return [
        Job(f'gray-add-{width}', 'add:10', gray, ELEMENT_WISE),
        Job(f'rgb-gain-{width}', 'mul:1.1:1.0:0.9', rgb, ELEMENT_WISE),
        Job(f'rgb-gamma-{width}', 'mul:1/255,pow:1/2.2,mul:255', rgb,
            ELEMENT_WISE, tolerance=1),
        Job(f'rgb-matrix-{width}', 'sgemv:@matrix.npy', rgb, ELEMENT_WISE,
            {'matrix.npy': (3, 3)}, tolerance=1),
        Job(f'rgb-planar-{width}', 'cast:f32,mul:1/255,sub:.485:.456:.406,'
            'mul:1/.229:1/.224:1/.225,planar', rgb, ELEMENT_WISE),
        Job(f'dark-flat-{width}', 'sub:@dark.npy,mul:@flat.npy',
            video('GRAY16_LE', width, height), ELEMENT_WISE,
            {'dark.npy': (height, width, 1), 'flat.npy': (height, width, 1)}),
    ]


def letterbox(side: int, surface: str) -> Job:
    """At 640 each pixel comes from one; at 608 it blends four."""
    return Job(f'letterbox-{side}-{surface}',
               f'rgb,letterbox:{side}x{side},div:255,cast:f32,planar',
               video('NV12', 1920, 1080), IN_TIME, surface=surface, groups=64)


def product(side: int, items: int) -> Job:
    return Job(f'product-{side}', 'sgemv:@matrix.npy', vectors('f32', side),
               MOSTLY_FMA, {'matrix.npy': (side, side)}, items, groups=1,
               tolerance=side * 1e-6)


JOBS = [
    Job('addinc', 'addinc:100', vectors('i32', 1), [], items=1 << 20),
    *element_wise(1920, 1080),
    *element_wise(1366, 768),
    *element_wise(299, 299),
    Job('rgb-divide-1366', 'div:3', video('RGB', 1366, 768), ELEMENT_WISE),
    Job('rgb-table-1366', 'lut:@table.npy', video('RGB', 1366, 768),
        ELEMENT_WISE, {'table.npy': (256,)}),
    Job('nv12-rgb-1920', 'rgb', video('NV12', 1920, 1080), []),
    *[letterbox(side, surface) for side in (640, 608)
      for surface in ('linear', 'y-tiled')],
    product(64, 65536),
    product(301, 4099),
    product(1024, 1024),
]
