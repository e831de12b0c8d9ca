"""Every format that a colour step takes or gives, against videoconvert."""
import itertools
import unittest

import cv2
import numpy as np

import pictures
import rig
from pictures import assert_close, caps_of, noisy_frame, on_frame
from rig import Gst

YUV = ('NV12', 'NV21', 'I420', 'YV12', 'Y42B', 'Y444', 'YUY2', 'UYVY',
       'P010_10LE', 'I420_10LE')
PACKED = ('RGB', 'BGR', 'RGBA', 'BGRA', 'ARGB', 'ABGR', 'RGBx', 'BGRx',
          'xRGB', 'xBGR')
SIZES = (64, 16), (37, 21), (2, 2), (1, 1)
BT709 = 'colorimetry=bt709'


def videoconvert(frame, caps, name, *fields):
    """With the chroma of the nearest sample."""
    [sample] = rig.feed(Gst.parse_launch(
        'appsrc name=in ! videoconvert chroma-mode=none dither=none ! '
        + ','.join([f'video/x-raw,format={name}', *fields])
        + ' ! appsink name=out sync=false wait-on-eos=false'), frame, caps)
    return pictures.array_of(sample)


def bt709_to_rgb(yuv):
    y, u, v = np.moveaxis((yuv - (16, 128, 128)) / (219, 224, 224), -1, 0)
    red, blue = y + 1.5748 * v, y + 1.8556 * u
    green = (y - .2126 * red - .0722 * blue) / .7152
    return 255 * np.dstack([red, green, blue])


def unpacked(frame, caps):
    """Y, U and V of each pixel, on the scale of 8 bits."""
    wide = videoconvert(frame, caps, 'Y444_10LE', BT709)
    return wide / 4 if pictures.info_of(caps).finfo.bits > 8 else wide // 4


class InputTest(unittest.TestCase):
    def test_yuv(self):
        """videoconvert's matrix has few digits, so here it only unpacks."""
        for name, size in itertools.product(YUV, SIZES):
            caps = caps_of(name, *size, BT709)
            frame = noisy_frame(caps)
            with self.subTest(name, size=size):
                assert_close(on_frame('rgb,cast:f32', frame, caps),
                             bt709_to_rgb(unpacked(frame, caps)).clip(0, 255),
                             2e-4)

    def test_interlaced_yuv(self):
        for name in YUV:
            caps = caps_of(name, 37, 20, BT709, 'interlace-mode=interleaved')
            frame = noisy_frame(caps)
            with self.subTest(name):
                assert_close(on_frame('rgb,cast:f32', frame, caps),
                             bt709_to_rgb(unpacked(frame, caps)).clip(0, 255),
                             2e-4)

    def test_videoconverts_own_rgb(self):
        """Its 8-bit RGB is up to 6 levels from the standards' equations, and
        its 12-bit RGB within 3."""
        for name in 'bt601', 'bt709', 'bt2020', '1:4:0:0', '1:3:5:1':
            caps = caps_of('Y444', 37, 21, f'colorimetry=(string){name}')
            frame = noisy_frame(caps)
            with self.subTest(name):
                assert_close(on_frame('rgb,cast:f32', frame, caps),
                             videoconvert(frame, caps, 'GBR_12LE') / 4095
                             * 255, 3)

    def test_rgb_and_gray(self):
        for name, size in itertools.product(
                PACKED + ('GBR', 'RGBP', 'BGRP', 'GRAY8'), SIZES):
            caps = caps_of(name, *size)
            frame = noisy_frame(caps)
            rgb = (np.dstack(pictures.components_of(frame, caps) * 3)
                   if name == 'GRAY8' else videoconvert(frame, caps, 'RGB'))
            with self.subTest(name, size=size):
                assert_close(on_frame('rgb,tensor', frame, caps), rgb, 0)
                assert_close(on_frame('bgr,tensor', frame, caps),
                             rgb[..., ::-1], 0)
                assert_close(on_frame('luma,cast:f32', frame, caps)[..., 0],
                             cv2.cvtColor(rgb.astype('f4'),
                                          cv2.COLOR_RGB2GRAY), 1e-4)

    def test_gray16(self):
        caps = caps_of('GRAY16_LE', 37, 21)
        frame = noisy_frame(caps)
        gray = np.dstack(pictures.components_of(frame, caps))
        assert_close(on_frame('rgb,cast:f32', frame, caps),
                     gray.repeat(3, 2) / 257, 2e-5)
        assert_close(on_frame('luma', frame, caps), gray, 0)

    def test_linear_chroma_follows_the_siting(self):
        x, y = np.meshgrid(np.arange(37), np.arange(21))
        for site, shift in {'jpeg': (.5, .5), 'mpeg2': (0, .5),
                            'cosited': (0, 0)}.items():
            caps = caps_of('NV12', 37, 21, BT709, f'chroma-site={site}')
            frame = noisy_frame(caps)
            luma, *chroma = pictures.components_of(frame, caps)
            places = ((np.dstack([x, y]) - shift) / 2).astype('f4')
            chroma = cv2.remap(np.dstack(chroma).astype('f4'), places, None,
                               cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
            with self.subTest(site):
                assert_close(
                    on_frame('rgb:chroma=linear,cast:f32', frame, caps),
                    bt709_to_rgb(np.dstack([luma, chroma])).clip(0, 255), 2e-4)

    def test_the_clip_comes_after_the_geometry(self):
        caps = caps_of('NV12', 64, 16, BT709)
        frame = noisy_frame(caps)
        rgb = bt709_to_rgb(unpacked(frame, caps))
        assert_close(on_frame('rgb,flip:h,resize:40x10,cast:f32', frame, caps),
                     cv2.resize(rgb[:, ::-1], (40, 10)).clip(0, 255), 5e-3)
        assert_close(on_frame('rgb,mul:1,resize:40x10,cast:f32', frame, caps),
                     cv2.resize(rgb.clip(0, 255), (40, 10)), 5e-3)


class OutputTest(unittest.TestCase):
    def test_every_rgb_order_has_the_true_colours(self):
        caps = caps_of('I420', 37, 21, BT709)
        frame = noisy_frame(caps)
        rgb = bt709_to_rgb(unpacked(frame, caps)).clip(0, 255)
        for op, name in itertools.product(('rgb', 'bgr'), PACKED):
            with self.subTest(op, format=name):
                got = on_frame(op, frame, caps, f'! video/x-raw,format={name}')
                assert_close(got[..., :3], rgb, .501)
                self.assertTrue((got[..., 3:] == 255).all())

    def test_yuv_has_the_mean_chroma_of_each_block(self):
        for op, name, (width, height) in itertools.product(
                ('rgb', 'bgr'), ('NV12', 'I420'), SIZES):
            caps = caps_of('BGRx', width, height)
            frame = noisy_frame(caps)
            full = videoconvert(frame, caps, 'Y444', BT709).astype(float)
            even = np.pad(full, [(0, height % 2), (0, width % 2), (0, 0)],
                          'edge')
            means = even.reshape(len(even) // 2, 2, -1, 2, 3).mean((1, 3))
            with self.subTest(op, format=name, size=(width, height)):
                [sample] = rig.samples_of(
                    op, frame, caps, f'! video/x-raw,format={name},{BT709}')
                output = sample.get_caps().to_string()
                y, *chroma = pictures.components_of(
                    rig.bytes_of(sample), output)
                assert_close(y, full[..., 0], 2)
                assert_close(np.dstack(chroma), means[..., 1:], 2)
                self.assertIn('chroma-site=(string)jpeg', output)
