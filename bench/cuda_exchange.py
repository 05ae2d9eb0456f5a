"""Checks the exchange with PyTorch and CuPy on an NVIDIA card, and times load_batch beside torchvision.

python bench/cuda_exchange.py

It makes its own inputs, goes on after a check fails, and ends with a table. The status is 1 if any failed.
"""

import ctypes
import faulthandler
import importlib
import io
import os
import statistics
import sys
import tempfile
import time
import traceback
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

import pixkiln as pk

torch = importlib.import_module("torch")
RANDOM = np.random.default_rng(1)
MEAN, STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
SUMMARY: list[str] = []


def noise(*shape: int, dtype: str = "u1") -> Any:
    return RANDOM.integers(0, 2 if dtype == "?" else 120, shape).astype(dtype)


def expect_same(what: str, found: Any, wanted: Any) -> None:
    found = found.cpu().numpy() if torch.is_tensor(found) else np.asarray(found)
    assert (found.shape, found.dtype) == (
        wanted.shape,
        wanted.dtype,
    ), f"{what}: {found.shape} {found.dtype} for {wanted.shape} {wanted.dtype}"
    wrong = np.argwhere(found != wanted)
    if len(wrong):
        first = tuple(wrong[0])
        raise AssertionError(
            f"{what}: {len(wrong)} of {found.size} differ, "
            f"from {first} ({found[first]} for {wanted[first]}) to {wrong[-1]}; "
            f"{np.mean(found == 0):.0%} are 0"
        )


def describe_import() -> str:
    """Imports CUDA's memory into OpenCL without pixkiln, in each way that a driver might want."""
    cuda, cl = ctypes.CDLL("libcuda.so.1"), ctypes.CDLL("libOpenCL.so.1")
    pointer, word, ref = ctypes.c_void_p, ctypes.c_uint64, ctypes.byref
    torch.zeros(1, device="cuda")
    platforms, count, device = (pointer * 8)(), ctypes.c_uint(), pointer()
    cl.clGetPlatformIDs(8, platforms, ref(count))
    gpu = word(4)
    if not any(
        cl.clGetDeviceIDs(pointer(each), gpu, 1, ref(device), None) == 0 for each in platforms[: count.value]
    ):
        return "OpenCL has no GPU; does /etc/OpenCL/vendors/nvidia.icd name libnvidia-opencl.so.1?"
    cl.clCreateContext.restype = cl.clCreateBufferWithProperties.restype = pointer
    context = pointer(cl.clCreateContext(None, 1, ref(device), None, None, None))
    size, lines = word(2 << 20), []
    for name, flags, more in (
        ("as pixkiln does", 1, []),
        ("no flags", 0, []),
        ("with a list of devices", 1, [0x2051, device.value or 0, 0]),
    ):
        handle, descriptor, status = word(), ctypes.c_int(-1), ctypes.c_int()
        made = cuda.cuMemCreate(ref(handle), size, (ctypes.c_int * 8)(1, 1, 1, 0), word(0))
        exported = cuda.cuMemExportToShareableHandle(ref(descriptor), handle, 1, word(0))
        properties = (word * 8)(0x2060, descriptor.value, *more)
        cl.clCreateBufferWithProperties(context, properties, word(flags), size, None, ref(status))
        lines.append(
            f"{name}: cuMemCreate {made}, export {exported}, clCreateBufferWithProperties {status.value}"
        )
    return "\n".join(lines)


def memory_is_shared() -> None:
    with warnings.catch_warnings(record=True) as notices:
        warnings.simplefilter("always")
        tensor = pk.Image(noise(4, 4)).tensor()
    assert tensor.device.startswith(
        "cuda"
    ), f"{tensor}; notices: {[str(each.message) for each in notices]}\n{describe_import()}"


def images_go_to_torch() -> None:
    for dtype in ("u1", "i1", "u2", "i2", "i4", "f4", "f8", "?"):
        for shape in ((1, 1), (37, 53), (64, 128), (301, 517, 3), (33, 16, 4))[: 3 if dtype == "?" else 5]:
            array = noise(*shape, dtype=dtype)
            expect_same(f"{dtype} {shape}", torch.from_dlpack(pk.Image(array).tensor()), array)
    array = noise(301, 517, 3)
    image = pk.Image(array)
    expect_same("a view", torch.from_dlpack(image[5:200, 7:100].tensor()), array[5:200, 7:100])
    expect_same("a lazy result", torch.from_dlpack((image + 9).tensor()), array + 9)
    expect_same("planes", torch.from_dlpack(image.tensor(channels_first=True)), array.transpose(2, 0, 1))
    expect_same("to NumPy", image.tensor(), array)
    assert torch.from_dlpack(image).device.type == "cpu", "an image's own __dlpack__ must give host memory"


def images_come_from_torch() -> None:
    for dtype in ("u1", "i2", "i4", "f4", "f8", "?"):
        array = noise(37, 53, dtype=dtype)
        expect_same(dtype, pk.Image(torch.from_numpy(array).cuda()), array)
    array = noise(301, 517, 3)
    tensor = torch.from_numpy(array).cuda()
    expect_same("through a kernel", pk.Image(tensor) + 9, array + 9)
    expect_same("through resize", pk.resize(tensor, width=200), np.asarray(pk.resize(array, width=200)))
    expect_same("a view", pk.Image(tensor[5:200, 7:100]), array[5:200, 7:100])
    expect_same("planes", pk.Image(tensor.permute(2, 0, 1).contiguous().permute(1, 2, 0)), array)
    image = pk.Image(tensor)
    tensor.zero_()
    expect_same("after its tensor has changed", image, array)


def cupy_does_both() -> None:
    cupy = importlib.import_module("cupy")
    array = noise(301, 517, 3, dtype="f4")
    tensor = (pk.Image(cupy.asarray(array) * 2) + 1).tensor()
    expect_same("from_dlpack", cupy.from_dlpack(tensor).get(), array * 2 + 1)
    expect_same("asarray", cupy.asarray(tensor).get(), array * 2 + 1)


def queued_work_is_waited_for() -> None:
    first, second = noise(1000, 1000, dtype="f4"), noise(1000, 1000, dtype="f4")
    images = pk.Image(first), pk.Image(second)
    with torch.cuda.stream(torch.cuda.Stream()):
        for _ in range(3):
            tensor = torch.from_dlpack(images[0].tensor())
            torch.cuda._sleep(50_000_000)
            late = tensor * 2
            del tensor
            images[1].tensor()
            expect_same("memory was lent again while PyTorch still read it", late, first * 2)
            torch.cuda._sleep(50_000_000)
            expect_same("a tensor was read before PyTorch had written it", pk.Image(late + 1), first * 2 + 1)


def threads_share_the_card() -> None:
    def round_trip(array: Any) -> None:
        result = pk.Image(torch.from_numpy(array).cuda()) + 1
        expect_same("on a thread", torch.from_dlpack(result.tensor()), array + 1)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(round_trip, [noise(200 + number, 300) for number in range(40)]))


def memory_comes_back() -> None:
    image = pk.Image(noise(2048, 4096, dtype="f4"))
    states = []
    for _ in range(12):
        torch.from_dlpack(image.tensor())
        pk.release_memory()
        states.append((torch.cuda.mem_get_info()[0] >> 20, len(os.listdir("/proc/self/fd"))))
    advice = "if descriptors grow, the driver does not take them over: close each after its import"
    assert states[1][0] - states[-1][0] < 64, f"free MiB and descriptors: {states}; {advice}"
    assert states[-1][1] - states[1][1] < 5, f"free MiB and descriptors: {states}; {advice}"


def median_ms(work: Callable[[], object], runs: int = 15) -> float:
    times = []
    for _ in range(runs + 2):
        start = time.perf_counter()
        work()
        torch.cuda.synchronize()
        times.append(1e3 * (time.perf_counter() - start))
    return statistics.median(times[2:])


def time_the_exchange() -> None:
    image = pk.Image(noise(1080, 1920, 3))
    tensor = torch.from_dlpack(image.tensor())
    for name, work in {
        "to PyTorch": lambda: torch.from_dlpack(image.tensor()),
        "to PyTorch through the host": lambda: torch.from_dlpack(image).cuda(),
        "from PyTorch": lambda: pk.Image(tensor),
    }.items():
        SUMMARY.append(f"{median_ms(work):8.2f} ms  1920x1080 RGB {name}")


def photo_bytes(seed: int) -> bytes:
    """About 100 kB, as ImageNet's are."""
    random = np.random.default_rng(seed)
    layers = (Image.fromarray(random.integers(0, 256, (3 * n, 4 * n, 3), np.uint8)) for n in (1, 5, 25))
    scene = sum(
        weight * np.asarray(layer.resize((500, 375)))
        for weight, layer in zip((0.6, 0.25, 0.15), layers, strict=True)
    )
    file = io.BytesIO()
    Image.fromarray(np.clip(scene + random.normal(0, 14, (375, 500, 1)), 0, 255).astype(np.uint8)).save(
        file, "JPEG", quality=92
    )
    return file.getvalue()


def batches_are_right_and_timed() -> None:
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        paths = [f"{folder}/{number}.jpg" for number in range(256)]
        for path, content in zip(paths, pool.map(photo_bytes, range(256)), strict=True):
            Path(path).write_bytes(content)

        def ours(dtype: str = "float32") -> Any:
            return torch.from_dlpack(pk.load_batch(paths, (224, 224), mean=MEAN, std=STD, dtype=dtype)).cuda()

        for dtype in ("float32", "float16"):
            pk.use_device("cpu")
            wanted = ours(dtype).cpu().numpy()
            SUMMARY.append(
                f"{median_ms(partial(ours, dtype)):8.2f} ms  load_batch, {dtype}, on the host, then .cuda()"
            )
            pk.use_device("gpu")
            expect_same(f"a batch of {dtype}", ours(dtype), wanted)
            SUMMARY.append(f"{median_ms(partial(ours, dtype)):8.2f} ms  load_batch, {dtype}")
        time_torchvision(paths, ours)


def time_torchvision(paths: list[str], ours: Callable[[], Any]) -> None:
    files, functions = map(
        importlib.import_module, ("torchvision.io", "torchvision.transforms.v2.functional")
    )

    def theirs(stacked: bool) -> Any:
        pictures = files.decode_jpeg(
            [files.read_file(path) for path in paths], files.ImageReadMode.RGB, "cuda"
        )
        parts = [torch.stack(pictures)] if stacked else [each[None] for each in pictures]
        batch = torch.cat([functions.center_crop(functions.resize(part, 224), 224) for part in parts])
        return functions.normalize(batch / 255, MEAN, STD)

    difference = float((ours() - theirs(False)).abs().mean())
    own = median_ms(ours)
    for stacked, name in ((False, "each picture by itself"), (True, "all at once, which needs one size")):
        peer = median_ms(partial(theirs, stacked), 7)
        SUMMARY.append(
            f"{peer:8.2f} ms  torchvision on the card, resizing {name}: load_batch is {peer / own:.2f}x"
        )
    assert difference < 0.03, f"torchvision's batch differs by {difference} on average"


def main() -> None:
    faulthandler.enable()
    # A hang must still say where it is.
    faulthandler.dump_traceback_later(300, exit=True)
    print(
        pk.devices(), pk.use_device("gpu"), f"PyTorch {torch.__version__}, {os.cpu_count()} cores", sep="\n"
    )
    print(
        "modules:",
        *(
            path.name
            for path in Path(sys.modules["pixkiln._core"].__file__ or "").parent.glob("libpixkiln_*")
        ),
    )
    failed = False
    for check in (
        memory_is_shared,
        images_go_to_torch,
        images_come_from_torch,
        cupy_does_both,
        queued_work_is_waited_for,
        threads_share_the_card,
        memory_comes_back,
        time_the_exchange,
        batches_are_right_and_timed,
    ):
        print(f"--- {check.__name__}", flush=True)
        try:
            check()
            SUMMARY.append(f"passed       {check.__name__}")
        except Exception as error:
            traceback.print_exc(limit=-3, file=sys.stdout)
            SUMMARY.append(f"FAILED       {check.__name__}: {error!r:.600}")
            failed = True
    print("", *SUMMARY, sep="\n")
    sys.exit(failed)


if __name__ == "__main__":
    main()
