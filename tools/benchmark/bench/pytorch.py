"""The video jobs, reductions and log-mel in PyTorch, on data on the GPU.

The plain form of a job is the one that its users write. The tuned form gives
the same numbers, and is arranged so that torch.compile can fuse all of it.
"""

import os
from pathlib import Path
from typing import Any, Callable, Optional

from .jobs import LETTERBOX_PADDING, Job
from .outcomes import Outcome, optional_module, read_arrays, time_calls
from .signals import read_speech, torch_logmel

Function = Callable[[Any], Any]

# BT.601 in the limited range, as in measure/pictures.c.
KR, KB = 0.299, 0.114
LUMA_GAIN = 255 / 219
RED_GAIN, BLUE_GAIN = (2 * (1 - weight) * 255 / 224 for weight in (KR, KB))
BLUR_WEIGHTS = (1 / 16, 4 / 16, 6 / 16, 4 / 16, 1 / 16)

# Its coordinates are f32, and cuDNN's sum may fall on either side of a tie.
SLACK = {"letterbox": 0.05 / 255, "antialias": 0.05, "blur-gray": 1}


def to_rgb(torch: Any, y: Any, u: Any, v: Any) -> Any:
    y = (y - 16) * LUMA_GAIN
    red, blue = (v - 128) * RED_GAIN, (u - 128) * BLUE_GAIN
    green = red * (KR / (1 - KR - KB)) + blue * (KB / (1 - KR - KB))
    return torch.stack([y + red, y - green, y + blue])


def letterbox(torch: Any, job: Job, tuned: bool) -> Function:
    functional = torch.nn.functional
    width, height, side = job.sizes
    rows = height * side // width
    top = (side - rows) // 2

    def resize(planes: Any) -> Any:
        return functional.interpolate(planes[None], (rows, side),
                                      mode="bilinear", align_corners=False)[0]

    def run(frame: Any) -> Any:
        y = frame[:height].float()
        pairs = frame[height:].reshape(height // 2, 1, width // 2, 1, 2)
        u, v = (pairs[..., 0].float(), pairs[..., 1].float())
        u = u.expand(-1, 2, -1, 2).reshape(height, width)
        v = v.expand(-1, 2, -1, 2).reshape(height, width)
        if tuned:
            rgb = to_rgb(torch, resize(y[None])[0], resize(u[None])[0],
                         resize(v[None])[0])
        else:
            rgb = resize(to_rgb(torch, y, u, v))
        return functional.pad(rgb.clamp(0, 255),
                              (0, 0, top, side - rows - top),
                              value=LETTERBOX_PADDING) / 255

    return run


def antialias(torch: Any, job: Job, tuned: bool) -> Function:
    side = job.sizes[2]

    def run(frame: Any) -> Any:
        return torch.nn.functional.interpolate(
            frame.permute(2, 0, 1)[None].float(), (side, side),
            mode="bilinear", align_corners=False, antialias=True).contiguous()

    return run


def blur_gray(torch: Any, job: Job, tuned: bool) -> Function:
    functional = torch.nn.functional
    width, height = job.sizes
    weights = torch.tensor(BLUR_WEIGHTS).cuda()
    kernel = torch.outer(weights, weights)[None, None]

    def run(frame: Any) -> Any:
        padded = functional.pad(frame.reshape(1, 1, height, width).float(),
                                (2, 2, 2, 2), mode="reflect")
        if tuned:
            rows: Any = sum(padded[..., at:at + height, :] * weight
                            for at, weight in enumerate(BLUR_WEIGHTS))
            blurred: Any = sum(rows[..., at:at + width] * weight
                               for at, weight in enumerate(BLUR_WEIGHTS))
        else:
            blurred = functional.conv2d(padded, kernel)
        return blurred.round().to(torch.uint8)

    return run


def reduction(torch: Any, job: Job, tuned: bool) -> Function:
    def autorange(frame: Any) -> Any:
        least, greatest = torch.aminmax(frame)
        gain = 255 / (greatest - least).clamp(min=1).float()
        return ((frame - least).float() * gain).round().to(torch.uint8)

    functions: dict[str, Function] = {
        "autorange": autorange,
        "softmax": lambda rows: torch.softmax(rows, -1),
        "argmax": lambda planes: torch.argmax(planes, 0),
        "normalize": lambda rows: torch.nn.functional.normalize(rows, dim=-1),
        "transpose": lambda rows: rows.t().contiguous(),
    }
    return functions[job.kind]


FUNCTIONS = {"letterbox": letterbox, "antialias": antialias,
             "blur-gray": blur_gray}


def prepare(torch: Any, job: Job, folder: Path,
            tuned: bool) -> tuple[Function, Any]:
    """The job, and its input on the GPU."""
    if job.kind == "logmel":
        samples, bands = (torch.from_numpy(array).cuda()
                          for array in read_speech(folder))
        return torch_logmel(torch, bands, tuned), samples
    array = read_arrays(folder)[0]
    # PyTorch has little arithmetic for uint16, and the levels have 14 bits.
    frame = torch.from_numpy(
        array.view("i2") if job.kind == "autorange" else array).cuda()
    return FUNCTIONS.get(job.kind, reduction)(torch, job, tuned), frame


def pytorch(job: Job, folder: Path, compiled: bool = False,
            tuned: bool = False) -> Optional[Outcome]:
    # A pool of compilers would still be starting while the next row is timed.
    os.environ["TORCHINDUCTOR_COMPILE_THREADS"] = "1"
    torch = optional_module("torch")
    if not torch or not torch.cuda.is_available():
        return None
    torch.backends.cudnn.allow_tf32 = False
    torch.backends.cuda.matmul.allow_tf32 = False
    function, frame = prepare(torch, job, folder, tuned)
    if compiled:
        # Otherwise each call would also try the forms of earlier rows.
        torch.compiler.reset()
        function = torch.compile(function, fullgraph=True, dynamic=False)
    wait = torch.cuda.current_stream().synchronize

    def call() -> None:
        function(frame)
        wait()

    return Outcome(time_calls(call, job.seconds),
                   function(frame).cpu().numpy(),
                   f"PyTorch {torch.__version__}", SLACK.get(job.kind, 0))
