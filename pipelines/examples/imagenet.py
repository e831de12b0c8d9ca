"""An ImageNet input: torchvision's Resize(256), CenterCrop(224), ToTensor and
Normalize, checked against the calls to Pillow that those make."""
import numpy as np
from PIL import Image

import footage
from job import Array, Job

MEAN = np.array([.485, .456, .406])
DEVIATION = np.array([.229, .224, .225])


def resize_and_crop(picture: Image.Image) -> Array:
    short = min(picture.size)
    width, height = (int(256 * side / short) for side in picture.size)
    left, top = (int(round((side - 224) / 2)) for side in (width, height))
    resized = picture.resize((width, height), Image.Resampling.BILINEAR)
    return np.array(resized.crop((left, top, left + 224, top + 224)))


def normalised(pixels: Array) -> Array:
    return np.asarray(((pixels / 255 - MEAN) / DEVIATION).transpose(2, 0, 1))


def run(job: Job) -> None:
    # The noise would show a filter that does not antialias.
    photo = Image.fromarray(footage.draw_frame(500, 375) // 2
                            + job.integers(np.uint8, 375, 500, 3) // 2)
    photo.save('photo.png')
    job.bytes_in += np.array(photo).nbytes
    job.launch("""
        filesrc location=photo.png ! pngdec
        ! gpuvecop op=rgb,resize:short=256:filter=pil-linear,crop:224x224,\
unit,sub:.485:.456:.406,div:.229:.224:.225,planar
        ! queue ! filesink location=tensor.f32""")
    tensor = np.fromfile('tensor.f32', np.float32)

    in_floats = [resize_and_crop(band.convert('F')) for band in photo.split()]
    job.check(tensor, normalised(np.dstack(in_floats)), 1e-5)
    # On bytes Pillow rounds after each axis, which moves up to one level.
    level = 1 / 255 / DEVIATION.reshape(3, 1, 1)
    job.check(tensor, normalised(resize_and_crop(photo)), level + 1e-5)
