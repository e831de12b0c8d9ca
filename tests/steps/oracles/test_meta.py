"""The geometry meta, against where the pixels really went.

Each source pixel holds its own column and row, so each pixel of the result
says where it came from.
"""
import unittest

import numpy as np

import pictures
import rig

WIDTH, HEIGHT, PAD = 120, 90, 255
CAPS = pictures.caps_of('RGB', WIDTH, HEIGHT)
FRAME = pictures.frame_of(
    [*np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT)), 0], CAPS)


def play(first, *others):
    """An element for each chain."""
    [sample] = rig.samples_of(
        first, FRAME, CAPS,
        'p0=17.4 p1=500' + ''.join(
            f' ! gpuvecop {rig.PROPERTIES} p0=3 p1=-9 op={op}'
            for op in others),
        map=np.ones((4, 4, 2)), k=np.ones((1, 1)))
    meta = sample.get_buffer().get_custom_meta('GstGpuvecGeometryMeta')
    return pictures.array_of(sample), meta and meta.get_structure().copy()


class MetaTest(unittest.TestCase):
    def check(self, *chains, tolerance=1e-3):
        with self.subTest(chains):
            result, meta = play(*chains)
            if 'planar' in chains[-1]:
                result = result.transpose(1, 2, 0)
            self.assertEqual([meta.get_value('source-width'),
                              meta.get_value('source-height')],
                             [WIDTH, HEIGHT])
            y, x = np.nonzero(result[..., 2] == 0)
            self.assertGreater(len(x), 20)
            matrix = [[meta.get_value(name) for name in row]
                      for row in (('xx', 'xy', 'x0'), ('yx', 'yy', 'y0'))]
            centres = np.array([x + .5, y + .5, np.ones(len(x))])
            pictures.assert_close(result[y, x, :2].T + .5, matrix @ centres,
                                  tolerance)

    def test_each_step(self):
        for op in ('resize:50x31', 'resize:short=40', 'crop:31x20',
                   'crop:31x20:7:60', 'crop:31x20:p0:p1', 'flip:h', 'flip:v',
                   'rotate:90', 'rotate:180', 'rotate:270',
                   f'letterbox:65x64:pad={PAD}', f'letterbox:99x40:pad={PAD}',
                   f'letterbox:65x64:pad={PAD}:align=topleft'):
            self.check(f'{op},cast:f32')

    def test_other_filters(self):
        self.check('resize:40x30:filter=area,cast:f32')
        self.check('resize:333x100:filter=nearest', tolerance=.5)
        for name in 'pil-linear', 'pil-cubic':
            self.check(f'resize:40x30:filter={name},crop:30x20,cast:f32')

    def test_several_steps(self):
        for op in ('crop:80x60:5:9,rotate:90,resize:25x31,flip:h',
                   'rotate:270,resize:70x90,flip:v,crop:30x20:p0:p1,rotate:90',
                   'crop:90x70:p0:p1,resize:45x50,crop:20x20:p1:p0',
                   f'rgb,flip:h,letterbox:64x64:pad={PAD},rotate:90',
                   'resize:300x200,blur:3,crop:100x100,conv:@k.npy',
                   'rotate:90,resize:33x44,planar'):
            self.check(f'{op},cast:f32')

    def test_slices_and_transpositions(self):
        for op in ('resize:60x40,slice:5:30:axis=-2,slice:-20::axis=-3',
                   'slice:10:100:axis=-2,rotate:90,resize:30x40',
                   'crop:50x40:3:4,transpose:1:0:2',
                   'transpose:1:0:2,flip:h,crop:50x40:3:4',
                   'flip:h,planar,slice:7:50,slice:3:20:axis=-2',
                   'rotate:90,planar,transpose'):
            self.check(f'{op},cast:f32')

    def test_several_elements_lead_to_the_first_source(self):
        self.check('crop:80x60:p0:p1', 'rotate:90,resize:25x31,cast:f32')
        self.check('resize:60x40,cast:f32', 'flip:v', 'crop:20x20:p0:p1')
        self.check('rotate:270', 'add:0', 'cast:f32,planar')
        self.check('flip:h', 'slice:10:50:axis=-2')
        self.check('flip:h', 'transpose:1:0:2')

    def test_no_meta_where_none_would_be_true(self):
        for chains in (['inc'], ['blur:3,conv:@k.npy'], ['remap:@map.npy'],
                       ['flip:h,remap:@map.npy'], ['remap:@map.npy,flip:h'],
                       ['flip:h', 'remap:@map.npy']):
            with self.subTest(chains):
                self.assertIsNone(play(*chains)[1])
