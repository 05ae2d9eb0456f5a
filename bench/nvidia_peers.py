"""Times PyTorch, OpenCV's UMat and NPP on the standard cases, and prints a line of JSON for each.

None has images of bits, so they take bytes for those. NPP's memory is PyTorch's.
"""

import ctypes
import json
import os
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib import import_module
from itertools import cycle, islice
from typing import Any

import numpy as np
from make_inputs import draw_page, draw_photo
from numpy.typing import NDArray

# The case, what is special about the peer's way, the input, and the work on a copy of it on the device.
Trial = tuple[str, str, NDArray[Any], Callable[[Any], object]]
ROTATED_BYTES = 120 << 20
TABLE = np.rint(np.exp(0.45 * np.log(np.arange(256) / 255 + 0.01)) * 255 - 3).astype(np.uint8)
BRICKS = {"dilate5": np.ones((5, 5), np.uint8), "open150": np.ones((1, 150), np.uint8)}
# As `keystone` in inputs.hpp: from the result to the photo.
KEYSTONE = np.array([[0.86, -0.09, 300], [0.04, 0.8, 60], [4e-6, -3e-5, 1]])
WEIGHTS = np.random.default_rng(1).random((7, 7), np.float32) / 25


@cache
def inputs() -> dict[str, NDArray[Any]]:
    random = np.random.default_rng(1)
    page = np.tile(np.asarray(draw_page(300)), (2, 2))
    return {
        "floats": random.random((8192, 8192), np.float32) * 2 + 0.01,
        "bytes": random.integers(0, 256, (8192, 8192), np.uint8),
        "page": page,
        "ink": (page < 128).astype(np.uint8),
        "frame": draw_photo(3840, 3240, 1),
        "grey": draw_photo(4000, 3000, 1),
        "photo": np.dstack([draw_photo(4000, 3000, 1)] * 3),
    }


def median_ms(work: Callable[[Any], object], copies: Sequence[Any], finish: Callable[[], object]) -> float:
    """As `pixkiln bench` times."""
    turns = cycle(copies)

    def batch(calls: int) -> float:
        start = time.perf_counter()
        for copy in islice(turns, calls):
            work(copy)
        finish()
        return (time.perf_counter() - start) / calls

    batch(len(copies))
    calls = int(0.02 / batch(len(copies))) + 1
    return 1000 * statistics.median(batch(calls) for _ in range(5))


class PyTorch:
    name = "PyTorch"

    def __init__(self) -> None:
        self.torch = import_module("torch")
        self.version, self.finish = str(self.torch.__version__), self.torch.cuda.synchronize
        if not self.torch.cuda.is_available():
            raise ImportError("PyTorch without CUDA")

    def upload(self, array: NDArray[Any]) -> Any:
        return self.torch.from_numpy(array).cuda()

    def trials(self) -> Iterator[Trial]:
        def chain(image: Any) -> Any:
            return ((0.45 * (image / 255 + 0.01).log()).exp() * 255 - 3).round().clamp(0, 255).byte()

        def halve(planes: Any) -> Any:
            halved = self.torch.nn.functional.interpolate(
                planes[None].float(), scale_factor=0.5, mode="bicubic", antialias=True
            )
            return halved.round().clamp(0, 255).byte()

        def scale(frame: Any) -> Any:
            return halve(frame[None, :2160]), halve(frame[2160:].view(1080, 1920, 2).permute(2, 0, 1))

        places = (
            np.dstack([*np.meshgrid(np.arange(4000), np.arange(3000)), np.ones((3000, 4000))]) @ KEYSTONE.T
        )
        grid = self.upload(
            (places[None, ..., :2] / places[..., 2:] / (3999, 2999) * 2 - 1).astype(np.float32)
        )

        def warp(photo: Any) -> Any:
            planes = photo.permute(2, 0, 1)[None].float()
            return self.torch.nn.functional.grid_sample(planes, grid, align_corners=True).round().byte()

        yield "exp", "", inputs()["floats"], self.torch.exp
        yield "log", "", inputs()["floats"], self.torch.log
        yield "chain", "", inputs()["bytes"], chain
        yield "chain", ", compiled", inputs()["bytes"], self.torch.compile(chain)
        yield "threshold", ", to bytes", inputs()["page"], lambda page: page < 128
        yield "scale", ", bicubic", inputs()["frame"], scale
        weights = self.upload(np.tile(WEIGHTS, (3, 1, 1, 1)))

        def convolve(photo: Any) -> Any:
            planes = photo.permute(2, 0, 1)[None].float()
            return (
                self.torch.nn.functional.conv2d(planes, weights, padding=3, groups=3)
                .round()
                .clamp(0, 255)
                .byte()
            )

        yield "warp", ", given the map", inputs()["photo"], warp
        yield "convolve7", "", inputs()["photo"], convolve


def integers(*values: int) -> ctypes.Structure:
    """An NppiSize, NppiPoint or NppiRect."""
    fields = [(f"field{i}", ctypes.c_int) for i in range(len(values))]
    made: ctypes.Structure = type("Integers", (ctypes.Structure,), {"_fields_": fields})(*values)
    return made


class NppStreamContext(ctypes.Structure):
    _fields_ = (
        ("stream", ctypes.c_void_p),
        ("device_processors_and_threads", ctypes.c_int * 4),
        ("shared_bytes", ctypes.c_size_t),
        ("capability_and_flags", ctypes.c_int * 4),
    )


class Npp(PyTorch):
    name = "NPP"

    def __init__(self) -> None:
        super().__init__()
        folder = os.environ.get("CUDA_HOME", "/usr/local/cuda") + "/lib64"
        parts = ("c", "ial", "icc", "if", "ig", "im", "ist", "itc")
        self.libraries = [ctypes.CDLL(f"{folder}/libnpp{part}.so") for part in parts]
        self.libraries[0].nppGetLibVersion.restype = ctypes.POINTER(ctypes.c_int)
        self.version = ".".join(map(str, self.libraries[0].nppGetLibVersion()[:3]))
        card = self.torch.cuda.get_device_properties(0)
        threads = (0, card.multi_processor_count, card.max_threads_per_multi_processor, 1024)
        self.context = NppStreamContext(None, threads, card.shared_memory_per_block, (card.major, card.minor))

    def call(self, name: str, *arguments: Any) -> Callable[[Any], None]:
        """The function, as one of its first argument: a tensor, or what C takes."""
        name = f"nppi{name}_Ctx"
        function = next(getattr(library, name) for library in self.libraries if hasattr(library, name))

        def in_c(value: Any) -> Any:
            return ctypes.c_void_p(value.data_ptr()) if hasattr(value, "data_ptr") else value

        rest = [(in_c(value), value) for value in arguments]

        def run(first: Any) -> None:
            if (status := function(in_c(first), *(value for value, _kept in rest), self.context)) < 0:
                raise RuntimeError(f"{name} gave {status}")

        return run

    def trials(self) -> Iterator[Trial]:
        floats, square = self.upload(inputs()["floats"]), integers(8192, 8192)
        for case, name in (("exp", "Exp"), ("log", "Ln")):
            yield case, "", inputs()["floats"], self.call(f"{name}_32f_C1R", 32768, floats, 32768, square)
        look_up = self.call("LUTPalette_8u_C1R", 8192, floats, 8192, square, self.upload(TABLE), 8)
        yield "chain", ", given the table", inputs()["bytes"], look_up

        height, width = inputs()["page"].shape
        size, origin, less = integers(width, height), integers(0, 0), 0
        page, other = self.upload(inputs()["page"]), self.upload(inputs()["page"])
        histogram = self.call("HistogramEven_8u_C1R", width, size, page, 257, 0, 256, floats)
        yield "histogram", "", inputs()["page"], histogram
        threshold = self.call("CompareC_8u_C1R", width, 128, page, width, size, less)
        yield "threshold", ", to bytes", inputs()["page"], threshold

        # Only where the bricks fit, which spares NPP its code for borders.
        brick = (integers(width - 4, height - 4), self.upload(BRICKS["dilate5"]), integers(5, 5), origin)
        yield "dilate5", ", on bytes", inputs()["ink"], self.call("Dilate_8u_C1R", width, page, width, *brick)
        line = (integers(width - 320, height), integers(150, 1), integers(75, 0))
        erode = self.call("FilterMin_8u_C1R", width, other[0, 160:], width, *line)
        dilate = self.call("FilterMax_8u_C1R", width, page, width, *line)
        yield (
            "open150",
            ", on bytes",
            inputs()["ink"],
            lambda ink: (erode(ink[0, 160:]), dilate(other[0, 160:])),
        )

        def halve(width: int, height: int) -> Callable[[Any], None]:
            whole, half, lanczos = (width, height), (width // 2, height // 2), 16
            source = (width, integers(*whole), integers(0, 0, *whole))
            return self.call(
                "Resize_8u_C1R", *source, page, half[0], integers(*half), integers(0, 0, *half), lanczos
            )

        luma, chroma = halve(3840, 2160), halve(1920, 1080)

        def scale(frame: Any) -> None:
            for work, offset in ((luma, 0), (chroma, 3840 * 2160), (chroma, 3840 * 2700)):
                work(ctypes.c_void_p(frame.data_ptr() + offset))

        yield "scale", ", from planar", inputs()["frame"], scale

        whole, linear = integers(0, 0, 4000, 3000), 2
        forward = (ctypes.c_double * 9)(*np.linalg.inv(KEYSTONE).flat)
        sides = (integers(4000, 3000), 12000, whole, floats, 12000, whole)
        yield "warp", "", inputs()["photo"], self.call("WarpPerspective_8u_C3R", *sides, forward, linear)

        median = (integers(3996, 2996), integers(5, 5), origin, other)
        yield "median5", "", inputs()["grey"], self.call("FilterMedian_8u_C1R", 4000, page, 4000, *median)
        window = (integers(3994, 2994), self.upload(WEIGHTS), integers(7, 7), integers(3, 3))
        convolve = self.call("Filter32f_8u_C3R", 12000, floats, 12000, *window)
        yield "convolve7", "", inputs()["photo"], lambda photo: convolve(photo[3, 3:])


class UMat:
    name = "OpenCV UMat"

    def __init__(self) -> None:
        # OpenCV may find another OpenCL loader than pixkiln does, and each reads one of these.
        os.environ["OCL_ICD_VENDORS"] = os.environ["OCL_ICD_FILENAMES"] = "libnvidia-opencl.so.1"
        os.environ["OPENCV_OPENCL_DEVICE"] = ":GPU:"
        self.cv = import_module("cv2")
        self.version, self.finish, self.upload = self.cv.__version__, self.cv.ocl.finish, self.cv.UMat
        if not self.cv.ocl.useOpenCL():
            raise ImportError("OpenCV without OpenCL")

    def trials(self) -> Iterator[Trial]:
        cv, data = self.cv, inputs()
        floats, square, page = (self.upload(data[name]) for name in ("floats", "bytes", "page"))
        table, mask = self.upload(TABLE), self.upload(np.full((3000, 4000), 255, np.uint8))

        def blend(photo: Any) -> Any:
            blender = cv.detail.MultiBandBlender()
            blender.prepare((0, 0, 10000, 5200))
            for index in range(6):
                blender.feed(photo, mask, (3000 * (index % 3), 2200 * (index // 3)))
            return blender.blend(cv.UMat(), cv.UMat())

        def scale(frame: Any) -> Any:
            return cv.resize(frame, (1920, 1620), interpolation=cv.INTER_LANCZOS4)

        warped, backward = self.upload(data["photo"]), cv.INTER_LINEAR | cv.WARP_INVERSE_MAP

        def warp(photo: Any) -> Any:
            return cv.warpPerspective(photo, KEYSTONE, (4000, 3000), warped, backward)

        yield "exp", "", data["floats"], lambda image: cv.exp(image, floats)
        yield "log", "", data["floats"], lambda image: cv.log(image, floats)
        yield "chain", ", given the table", data["bytes"], lambda image: cv.LUT(image, table, square)
        yield "histogram", "", data["page"], lambda image: cv.calcHist([image], [0], None, [256], [0, 256])
        yield (
            "otsu",
            ", to bytes",
            data["page"],
            lambda image: cv.threshold(image, 0, 1, cv.THRESH_OTSU, page),
        )
        yield "dilate5", ", on bytes", data["ink"], lambda ink: cv.dilate(ink, BRICKS["dilate5"], page)
        yield (
            "open150",
            ", on bytes",
            data["ink"],
            lambda ink: cv.morphologyEx(ink, cv.MORPH_OPEN, BRICKS["open150"], page),
        )
        yield "scale", ", Lanczos-4 on one plane", data["frame"], scale
        yield "warp", "", data["photo"], warp
        grey = self.upload(data["grey"])
        yield "median5", "", data["grey"], lambda image: cv.medianBlur(image, 5, grey)
        yield "convolve7", "", data["photo"], lambda photo: cv.filter2D(photo, -1, WEIGHTS, warped)
        yield "blend", "", data["photo"], blend


def main() -> None:
    for kind in (Npp, UMat, PyTorch):
        try:
            peer = kind()
        except (ImportError, OSError):
            print(json.dumps({"absent": kind.name}))
            continue
        for case, way, array, work in peer.trials():
            copies = [peer.upload(array) for _ in range(ROTATED_BYTES // array.nbytes + 1)]
            ms = median_ms(work, copies, peer.finish)
            print(json.dumps({"case": case, "peer": peer.name + way, "version": peer.version, "ms": ms}))


if __name__ == "__main__":
    main()
