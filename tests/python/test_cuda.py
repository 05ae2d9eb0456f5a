"""The exchange with CUDA, against a stand-in for its driver. bench/cuda_exchange.py uses a real card."""

import ctypes
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import pixkiln as pk

CUDA_HEADERS = Path("/usr/local/cuda/include")
ROOT = Path(__file__).resolve().parents[2]
COLOUR = np.random.default_rng(1).integers(0, 200, (37, 53, 3), np.uint8)


def device_in(capsule):
    """DLPack's struct starts with an address, and then the kind and number of its device."""
    pointer_in = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    start = pointer_in(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
    return (ctypes.c_int * 2).from_address(start + 8)


class OnCard:
    """The stand-in's memory is the host's, so any array can pass for one on its card."""

    def __init__(self, array):
        self.array = array

    def __dlpack_device__(self):
        return (2, 1)

    def __dlpack__(self, stream):
        capsule = self.array.__dlpack__()
        device_in(capsule)[:] = [2, 1]
        return capsule


class OffCard:
    def __init__(self, tensor):
        assert (tensor.device, tensor.__dlpack_device__()) == ("cuda:1", (2, 1))
        self.capsule = tensor.__dlpack__(stream=1, max_version=(1, 0))
        assert list(device_in(self.capsule)) == [2, 1]
        device_in(self.capsule)[:] = [1, 0]

    def __dlpack__(self, **_):
        return self.capsule


def exchange():
    planes = np.ascontiguousarray(COLOUR.transpose(2, 0, 1))
    for array in (
        COLOUR,
        COLOUR[3:20, 5:37],
        COLOUR[:1, :1],
        planes.transpose(1, 2, 0),
        planes[0] / 7,
        planes[0] > 99,
    ):
        image = pk.Image(OnCard(array))
        assert np.array_equal(image, array)
        assert np.array_equal(np.from_dlpack(OffCard(image.tensor())), array)
    image = pk.Image(OnCard(COLOUR))
    held = [(image + step)[2:30, 7:40].tensor() for step in range(3)]
    assert all(np.array_equal(tensor, COLOUR[2:30, 7:40] + step) for step, tensor in enumerate(held))
    assert np.array_equal(image.tensor(channels_first=True), planes)
    assert np.array_equal(pk.Image(image.tensor()), COLOUR)
    with pytest.raises(ValueError, match="contiguous"):
        pk.Image(OnCard(COLOUR[:, ::2]))

    files = [pk.encode(np.roll(COLOUR, shift, 1), "png") for shift in range(7)]
    batch = np.from_dlpack(OffCard(pk.load_batch(files, 500)))
    descriptors = len(os.listdir("/proc/self/fd"))
    del held
    pk.release_memory()
    assert len(os.listdir("/proc/self/fd")) <= descriptors - 3
    pk.use_device("cpu")
    assert np.array_equal(batch, pk.load_batch(files, 500))


def pass_through_the_host():
    with pytest.warns(pk.Notice, match="CUDA reads 0x0 where OpenCL wrote"):
        tensor = pk.Image(COLOUR).tensor()
    assert tensor.device == "cpu"
    assert np.array_equal(np.from_dlpack(tensor), COLOUR)


@pytest.mark.skipif(not (CUDA_HEADERS / "cuda.h").exists(), reason="needs CUDA's headers")
@pytest.mark.usefixtures("_pocl")
def test_arrays_stay_on_a_card_that_shares_its_memory(shell):
    shell(
        f"c++ -shared -fPIC -Wl,-soname,libcuda.so.1 "
        f"-I'{ROOT}' -I{CUDA_HEADERS} '{ROOT}/tests/drivers/fake_cuda.cpp' -o libcuda.so.1"
    )
    for name, settings in (("exchange", {}), ("pass_through_the_host", {"FAKE_CUDA_APART": "1"})):
        preloading = {"LD_PRELOAD": str(Path("libcuda.so.1").resolve())}
        subprocess.run([sys.executable, __file__, name], env=os.environ | preloading | settings, check=True)


if __name__ == "__main__":
    globals()[sys.argv[1]]()
