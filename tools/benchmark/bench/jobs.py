"""What is measured, beside which peers, and against which targets."""

from dataclasses import dataclass, replace
from typing import Iterator

KIB, MIB, GIB = 1 << 10, 1 << 20, 1 << 30
HD, UHD4K, UHD8K = (1920, 1080), (3840, 2160), (7680, 4320)
# A camera's size that shrinks by 3.6. From HD the linear filter only picks.
THREE_MEGAPIXELS = (2304, 1296)
DETECTOR_SIDE, CLASSIFIER_SIDE = 640, 224
LETTERBOX_PADDING = 114
TINY_RESIZE = (112, 56, 32)
MEL_FRAMES_A_SECOND, BEAMS = 100, 4

# Rows, columns and vectors. The last list is of odd shapes.
ONE_VECTOR = [(1024, 1024, 1), (4096, 4096, 1), (16384, 16384, 1),
              (256, 262144, 1), (262144, 256, 1)]
MANY_VECTORS = [(1024, 1024, 256), (1024, 1024, 16384), (64, 64, 1048576)]
OTHER_SHAPES = [(3001, 5003, 1), (10, 1000003, 1), (500000, 24, 1),
                (2048, 2048, 8), (1000, 777, 3001), (16, 64, 1000000),
                (300, 40, 100000)]
LEVEL_WITH_CUBLAS = [(1024, 1024, 16384), (10, 1000003, 1), (1000, 777, 3001)]

PEER_TITLES = {
    "copy": "device copy",
    "bus": "pinned bus",
    "plain": "write, run, read",
    "pinned": "pinned write, run, read",
    "clblast": "CLBlast",
    "cublas": "cuBLAS",
    "torch": "PyTorch",
    "torch-compile": "torch.compile",
    "torch-tuned": "torch.compile, tuned",
    "videoconvertscale": "videoconvertscale ! gpuvecop",
    "pillow": "Pillow",
    "openblas": "OpenBLAS",
    "c": "C loop",
    "table": "C table",
    "opencv": "OpenCV",
    "ffmpeg": "FFmpeg",
    "numpy": "NumPy",
    "numpy-tuned": "NumPy, tuned",
    "scipy": "SciPy's lfilter",
    "fftw": "FFTW and OpenBLAS",
    "cpu": "CPU back end",
    "call": "one thread",
}

KIND_TITLES = {
    "addinc": "addinc",
    "mix": "addinc of two streams",
    "clip": "gain, offset, clip",
    "tanh": "gain and tanh",
    "sigmoid": "sigmoid",
    "pow": "pow:2.2",
    "square": "pow:2",
    "gain-f32": "gain on F32",
    "gain-s16": "gain on S16",
    "fade-f32": "controlled gain on F32",
    "fade-s16": "controlled gain on S16",
    "sum": "sum of two F32 streams",
    "sum-live": "sum of two live F32 streams",
    "flatfield": "dark and flat field",
    "colour": "colour matrix",
    "planar": "RGB to planar f32",
    "add-u8": "add on RGB",
    "gain-u8": "gain on RGB",
    "gamma": "gamma on RGB",
    "lut": "table of 256 on RGB",
    "letterbox": "NV12 to letterbox",
    "antialias": "antialiased resize",
    "nv12": "NV12 to RGB",
    "demosaic": "Bayer to RGB",
    "blur": "5 × 5 blur of RGB",
    "blur-gray": "5 × 5 blur of gray",
    "softmax": "softmax",
    "normalize": "L2 normalise",
    "argmax": "argmax over planes",
    "autorange": "auto range of 16 bits",
    "transpose": "transpose of f32",
    "logmel": "log-mel",
}

# The sections that race, in the order of the docs.
SECTION_TITLES = {
    "device": "Element-wise chains on the device",
    "video": "Colour, geometry and filters on the device",
    "reduce": "Reductions and shapes on the device",
    "audio": "Audio on the device",
    "bus": "Host to host",
    "sgemv": "sgemv on the device",
    "sweep": "From which buffer size a GPU pays",
    "cpu": "The CPU back end, one thread",
    "cpu-video": "Colour, geometry and filters on the CPU, one thread",
    "cpu-reduce": "Reductions and shapes on the CPU, one thread",
    "cpu-audio": "Audio on the CPU, one thread",
    "cpu-threads": "The CPU back end on several threads",
    "pocl": "sgemv on an OpenCL CPU device",
}
GPU_SECTIONS = ("device", "video", "reduce", "audio", "bus", "sgemv", "sweep")


def format_bytes(size: int) -> str:
    for unit, name in ((GIB, "GiB"), (MIB, "MiB"), (KIB, "KiB")):
        if size >= unit:
            return f"{size / unit:.4g} {name}"
    return f"{size} B"


@dataclass(frozen=True)
class Peer:
    """`targets` are the least ratios of the product's speed to the peer's."""

    name: str
    targets: tuple[float, ...] = ()
    cpu_time: bool = False  # of the process, instead of wall time


@dataclass(frozen=True)
class Job:
    """`kind` and `sizes` are a workload, and `product` is a contender, of the
    worker. Each contender runs for about `seconds`."""

    section: str
    kind: str
    sizes: tuple[int, ...]
    product: str
    peers: tuple[Peer, ...]
    seconds: float = 0.1

    @property
    def name(self) -> str:
        sizes = "x".join(map(str, self.sizes))
        if self.counts_bytes:
            sizes = format_bytes(self.sizes[0]).replace(" ", "")
        return f"{self.section}/{self.kind}-{sizes}"

    @property
    def counts_bytes(self) -> bool:
        return self.kind in ("addinc", "mix", "clip", "tanh", "sigmoid", "pow",
                             "square")

    @property
    def resizes(self) -> bool:
        """Its sizes are a frame's, and the side of a square output."""
        return self.kind in ("letterbox", "antialias")

    @property
    def input_bytes(self) -> int:
        """Of a job on vectors."""
        if self.counts_bytes:
            return self.sizes[0]
        return 4 * self.sizes[1] * self.sizes[2]

    @property
    def subject(self) -> str:
        if self.kind == "sgemv":
            return f"sgemv {self.sizes[0]} × {self.sizes[1]}"
        if self.kind == "channels":
            return f"{self.sizes[1]} → {self.sizes[0]} channels"
        if self.kind == "beams":
            return (f"{self.sizes[0]} channels → {BEAMS} beams, "
                    f"{self.sizes[1]} taps")
        return KIND_TITLES[self.kind]

    @property
    def title(self) -> str:
        last = self.sizes[-1]
        if self.counts_bytes:
            amount = format_bytes(last)
        elif self.kind == "sgemv":
            amount = f"{last} vectors" if last > 1 else "1 vector"
        elif self.resizes:
            amount = f"{self.sizes[0]} × {self.sizes[1]} to {last}²"
        elif len(self.sizes) == 2 or self.kind == "argmax":
            amount = " × ".join(map(str, self.sizes))
        else:
            amount = f"{last} frames"
        threads = {"two-threads": ", two threads",
                   "default-threads": ", default threads"}
        return f"{self.subject}, {amount}{threads.get(self.product, '')}"

    def shrunk(self) -> "Job":
        """The same job, too small and short to mean anything."""
        most = 4 * KIB if self.counts_bytes else 64
        sizes = tuple(min(size, most) for size in self.sizes)
        return replace(self, sizes=TINY_RESIZE if self.resizes else sizes,
                       seconds=0.001)


def device_jobs() -> Iterator[Job]:
    def job(kind: str, sizes: tuple[int, ...], *targets: float) -> Job:
        return Job("device", kind, sizes, "resident", (Peer("copy", targets),))

    yield job("addinc", (GIB,), 0.9, 0.95)
    yield job("clip", (256 * MIB,), 0.95)
    yield job("addinc", (100_000_012,), 0.95)
    for frame in (HD, UHD8K):
        for kind in ("flatfield", "colour", "planar"):
            yield job(kind, frame, 0.8)
        yield job("gamma", frame)


def pytorch(target: float) -> tuple[Peer, Peer]:
    """The target is against the faster, and so against both."""
    return Peer("torch", (target,)), Peer("torch-compile", (target,))


def video_jobs() -> Iterator[Job]:
    def job(kind: str, sizes: tuple[int, ...], *peers: Peer) -> Job:
        return Job("video", kind, sizes, "resident", peers)

    for frame in (HD, UHD4K):
        yield job("letterbox", (*frame, DETECTOR_SIDE), *pytorch(5),
                  Peer("torch-tuned"))
    yield job("antialias", (*HD, CLASSIFIER_SIDE), *pytorch(2))
    yield job("blur-gray", UHD8K, *pytorch(15), Peer("torch-tuned"),
              Peer("copy"))
    for kind in ("nv12", "demosaic"):
        for frame in (HD, UHD8K):
            yield job(kind, frame, Peer("copy"))


def reduce_jobs() -> Iterator[Job]:
    def job(kind: str, sizes: tuple[int, ...], target: float) -> Job:
        return Job("reduce", kind, sizes, "resident",
                   (*pytorch(target), Peer("copy")))

    yield job("autorange", UHD8K, 1.8)
    yield job("softmax", (65536, 1000), 0.95)
    yield job("softmax", (256, 131072), 1.1)
    yield job("argmax", (21, 2048, 2048), 1.3)
    # On an H100, torch.compile comes so near a plain copy's time in these two
    # that their targets lie below it.
    yield job("normalize", (262144, 512), 1.2)
    yield job("transpose", (8192, 8192), 1.3)


def audio_jobs() -> Iterator[Job]:
    yield Job("audio", "logmel", (3600 * MEL_FRAMES_A_SECOND,), "resident",
              (*pytorch(1), Peer("torch-tuned")))


def bus_jobs() -> Iterator[Job]:
    for size in (4 * MIB, 16 * MIB, 64 * MIB):
        yield Job("bus", "addinc", (size,), "stream",
                  (Peer("bus", (0.85, 0.92)), Peer("plain", (5,))), 0.4)
    for size in (4 * MIB, 32 * MIB):
        yield Job("bus", "mix", (size,), "stream", (Peer("bus", (0.8,)),), 0.4)
    yield Job("bus", "addinc", (4 * KIB,), "call",
              (Peer("plain", (1 / 1.5,)), Peer("pinned", (1 / 1.5,))))


def sgemv_jobs() -> Iterator[Job]:
    for shapes, clblast, cublas in ((ONE_VECTOR, (1.0,), (0.95,)),
                                    (MANY_VECTORS, (1.3,), (0.75,)),
                                    (OTHER_SHAPES, (), ())):
        for shape in shapes:
            least = (1.0,) if shape in LEVEL_WITH_CUBLAS else cublas
            yield Job("sgemv", "sgemv", shape, "resident",
                      (Peer("clblast", clblast), Peer("cublas", least)))


def sweep_jobs() -> Iterator[Job]:
    def job(kind: str, *sizes: int) -> Job:
        return Job("sweep", kind, sizes, "stream", (Peer("cpu"),), 0.04)

    buffers = [4 * KIB << 2 * step for step in range(7)]
    yield from (job("addinc", size) for size in buffers)
    yield from (job("tanh", size) for size in buffers[:5])
    yield from (job("sgemv", 64, 64, size // 256) for size in buffers[:6])
    yield from (job("sgemv", 1024, 1024, size // 4096) for size in buffers[:4])


def cpu_jobs() -> Iterator[Job]:
    def job(kind: str, sizes: tuple[int, ...], *peers: Peer) -> Job:
        return Job("cpu", kind, sizes, "call", peers, 0.3)

    yield job("channels", (64, 64, 1024),
              Peer("audiomixmatrix", (50,)), Peer("openblas", (1,)))
    yield job("channels", (16, 64, 480),
              Peer("audiomixmatrix"), Peer("openblas"))
    yield job("channels", (2, 6, 1024), Peer("audioconvert", (3,)))
    yield job("channels", (2, 6, 48000), Peer("c", (0.9,)))
    for shape in ((1024, 1024, 1), (1024, 1024, 256), (301, 5003, 1),
                  (1000, 777, 7), (100, 300, 3001)):
        yield job("sgemv", shape, Peer("openblas", (1,)))
    mixer_cpu_time = Peer("audiomixer", cpu_time=True)
    for frames in (1024, 48000):
        yield job("gain-f32", (frames,), Peer("volume", (0.9,)))
        yield job("gain-s16", (frames,), Peer("volume", (0.9,)))
        yield Job("cpu", "sum", (frames,), "stream",
                  (Peer("audiomixer", (1,)), mixer_cpu_time), 0.3)
    # A sound card's usual 10 ms, and the period of one set for low latency.
    for frames in (480, 64):
        yield Job("cpu", "sum-live", (frames,), "stream", (mixer_cpu_time,), 1)
    for kind, ffmpeg, numpy, strongest in (
            ("flatfield", 8, 3, Peer("c", (1,))),
            ("colour", 8, 3, Peer("opencv", (0.8,))),
            ("planar", 3, 8, Peer("c", (0.9,)))):
        yield job(kind, HD, Peer("ffmpeg", (ffmpeg,)), Peer("numpy", (numpy,)),
                  Peer("numpy-tuned"), strongest)
    yield job("add-u8", HD, Peer("c", (0.9,)))
    yield job("gain-u8", HD, Peer("opencv", (1,)))
    yield job("gamma", HD, Peer("table", (0.9,)))
    yield job("lut", HD, Peer("opencv", (1,)))
    for kind, peer in (("addinc", "c"), ("pow", "opencv"),
                       ("square", "opencv"), ("sigmoid", "libmvec"),
                       ("tanh", "libmvec")):
        yield job(kind, (4 * MIB,), Peer(peer, (0.9,)))


def cpu_video_jobs() -> Iterator[Job]:
    def job(kind: str, sizes: tuple[int, ...], *peers: Peer) -> Job:
        return Job("cpu-video", kind, sizes, "call", peers, 0.3)

    for frame in (HD, THREE_MEGAPIXELS, UHD4K):
        yield job("letterbox", (*frame, DETECTOR_SIDE),
                  Peer("videoconvertscale", (4,)), Peer("opencv", (1,)),
                  Peer("libyuv"))
    yield job("nv12", HD, Peer("opencv", (1,)), Peer("videoconvert"),
              Peer("libyuv"))
    yield job("demosaic", HD, Peer("opencv", (0.7,)), Peer("bayer2rgb"))
    yield job("blur", HD, Peer("opencv", (1,)))
    yield job("antialias", (*HD, CLASSIFIER_SIDE), Peer("pillow"))


def cpu_reduce_jobs() -> Iterator[Job]:
    def job(kind: str, sizes: tuple[int, ...], *peers: Peer) -> Job:
        return Job("cpu-reduce", kind, sizes, "call", peers, 0.3)

    yield job("argmax", (21, 512, 512), Peer("c", (0.8,)), Peer("numpy"))
    yield job("softmax", (1024, 1000), Peer("opencv", (1.5,)), Peer("numpy"),
              Peer("c"))
    yield job("normalize", (2048, 512), Peer("numpy-tuned"))
    yield job("autorange", HD, Peer("opencv"))
    yield job("transpose", (2048, 2048), Peer("opencv"))


def cpu_audio_jobs() -> Iterator[Job]:
    def job(kind: str, sizes: tuple[int, ...], *peers: Peer) -> Job:
        return Job("cpu-audio", kind, sizes, "call", peers, 0.3)

    yield job("logmel", (MEL_FRAMES_A_SECOND,), Peer("numpy", (1.5,)),
              Peer("fftw"))
    yield job("beams", (16, 256, 48000), Peer("audiofirfilter", (3,)),
              Peer("scipy", (1,)))
    # In buffers of 10 ms, most calls of audiofirfilter would only collect.
    yield job("beams", (16, 256, 480), Peer("scipy"))
    for kind in ("fade-f32", "fade-s16"):
        yield job(kind, (1024,), Peer("volume", (1,)))


def cpu_threads_jobs() -> Iterator[Job]:
    """The worker also fails a job whose bits change with the threads."""
    def job(threads: str, kind: str, sizes: tuple[int, ...],
            *targets: float) -> Job:
        return Job("cpu-threads", kind, sizes, f"{threads}-threads",
                   (Peer("call", targets),), 0.3)

    # Arithmetic limits these.
    yield job("two", "sgemv", (1024, 1024, 256), 1.7)
    yield job("two", "tanh", (4 * MIB,), 1.7)
    yield job("two", "pow", (4 * MIB,), 1.7)
    yield job("two", "letterbox", (*THREE_MEGAPIXELS, DETECTOR_SIDE), 1.7)
    yield job("two", "blur", HD, 1.7)
    yield job("two", "beams", (16, 256, 48000), 1.7)
    yield job("two", "softmax", (1024, 1000), 1.7)
    # Memory limits this one.
    yield job("two", "addinc", (64 * MIB,))
    # Small buffers, up to about the size at which threads begin to pay.
    yield job("default", "gain-f32", (1024,), 0.95)
    yield job("default", "gain-f32", (48000,), 0.95)
    yield job("default", "tanh", (64 * KIB,), 0.95)
    yield job("default", "channels", (64, 64, 1024), 0.95)
    yield job("default", "letterbox", (320, 180, 160), 0.95)
    yield job("default", "logmel", (MEL_FRAMES_A_SECOND,), 0.95)


def pocl_jobs() -> Iterator[Job]:
    for shape in ((1024, 1024, 1), (4096, 4096, 1), (256, 65536, 1),
                  (65536, 256, 1), (1024, 1024, 256), (64, 64, 65536),
                  (1000, 777, 301)):
        yield Job("pocl", "sgemv", shape, "resident",
                  (Peer("clblast", (1,)),), 0.3)


JOBS = [*device_jobs(), *video_jobs(), *reduce_jobs(), *audio_jobs(),
        *bus_jobs(), *sgemv_jobs(), *sweep_jobs(), *cpu_jobs(),
        *cpu_video_jobs(), *cpu_reduce_jobs(), *cpu_audio_jobs(),
        *cpu_threads_jobs(), *pocl_jobs()]
