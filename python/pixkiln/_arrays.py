"""Pixels between NumPy, Pillow or any DLPack object and the device."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixkiln import _core
from pixkiln._errors import ArgumentError
from pixkiln._tensors import CPU, CUDA, cuda_device_of

DTYPES: dict[str, np.dtype[Any]] = {name: np.dtype(code) for name, code in _core.sample_types().items()}
_TYPES = {dtype: name for name, dtype in DTYPES.items()}


def type_name(dtype: np.dtype[Any]) -> str:
    if (name := _TYPES.get(dtype.newbyteorder("="))) is None:
        names = ", ".join(known.name for known in _TYPES)
        raise TypeError(f"an image cannot be {dtype}; convert it with astype() to one of {names}")
    return name


def sample_name(value: Any) -> Any:
    """Our name for one of NumPy's types. Anything else is left for its option to refuse."""
    if isinstance(value, str):
        # NumPy counts bytes in "u8" and "i8", where we count bits.
        return next((name for name, dtype in DTYPES.items() if dtype.name == value), value)
    return type_name(np.dtype(value)) if isinstance(value, type | np.dtype) else value


def numbers_in(value: Any, is_list: bool) -> Any:
    """For a list or a matrix: bool counts as 0 and 1, and a column is a list. Its option refuses the rest."""
    try:
        array = np.asarray(value)
    except ValueError:
        return value
    if array.dtype.kind not in "biuf":
        return value
    if is_list and array.shape[1:] == (1,):
        array = array[:, 0]
    return (array.astype(int) if array.dtype == bool else array).tolist()


def sizes_of(shape: tuple[int, ...]) -> tuple[int, int, int]:
    """Width, height and channels."""
    if len(shape) not in (2, 3) or 0 in shape:
        raise ArgumentError(f"an image is (height, width) or (height, width, channels), not {shape}")
    if len(shape) == 3 and shape[0] <= 4 < shape[2]:
        raise ArgumentError(f"an image's channels come last, and this is {shape}; transpose it by (1, 2, 0)")
    return shape[1], shape[0], shape[2] if len(shape) == 3 else 1


def _is_frozen(array: NDArray[Any]) -> bool:
    """Whether it lies in a bytes object, as the array of a Pillow image does."""
    while isinstance(array.base, np.ndarray):
        array = array.base
    return isinstance(array.base, bytes) and not array.flags.writeable


def _upload_array(array: NDArray[Any], context: _core.Context, borrow: bool = False) -> _core.Image:
    name = type_name(array.dtype)
    width, height, channels = sizes_of(array.shape)
    if name == "bit":
        if channels != 1:
            raise ArgumentError(f"an image of bool has one channel, and this has {channels}")
        packed = np.zeros((height, -(-width // 32) * 4), np.uint8)
        packed[:, : -(-width // 8)] = np.packbits(array.reshape(height, width), axis=1)
        array = packed.view(">u4").astype(np.uint32)
    elif not (array.dtype.isnative and array[0].flags.c_contiguous and array.strides[0] >= array[0].nbytes):
        array = np.ascontiguousarray(array, DTYPES[name])
    take = _core.borrow if borrow or _is_frozen(array) else _core.upload
    return take(array.reshape(height, -1).view(np.uint8), width, channels, name, context)


def _upload_pillow(picture: Any, context: _core.Context) -> _core.Image:
    profile = picture.info.get("icc_profile")
    resolution = tuple(map(float, picture.info.get("dpi", (0, 0))))
    # Pillow keeps a transparent colour beside the pixels.
    if picture.mode == "La" or (picture.mode in ("L", "RGB") and "transparency" in picture.info):
        picture = picture.convert("RGBA" if picture.mode == "RGB" else "LA")
    if picture.mode not in ("1", "L", "LA", "RGB", "RGBA", "F", "I") and not picture.mode.startswith("I;16"):
        picture = picture.convert("RGBA" if picture.has_transparency_data else "RGB")
    # Pillow's True is white, and ours is ink.
    image = _upload_array(~np.asarray(picture) if picture.mode == "1" else np.asarray(picture), context)
    known = (resolution[0], resolution[1]) if min(resolution) > 0 else None
    return image.with_metadata(known, None, profile, picture.mode in ("LA", "RGBA"), None, None)


def _upload_dlpack(tensor: Any, context: _core.Context, borrow: bool) -> _core.Image:
    kind, number = tensor.__dlpack_device__()
    if getattr(tensor, "requires_grad", False):
        tensor = tensor.detach()
    if kind == CUDA and number == cuda_device_of(context):
        # The copy waits for all streams. This is the default one, which every library accepts.
        return _core.upload_from_cuda(tensor.__dlpack__(stream=1), context)
    if kind == CPU:
        array = np.asarray(tensor) if hasattr(tensor, "__array__") else np.from_dlpack(tensor)
    elif to_host := getattr(tensor, "cpu", None) or getattr(tensor, "get", None):
        # PyTorch's and CuPy's ways are older than DLPack's.
        array = np.asarray(to_host())
    else:
        array = np.asarray(tensor) if hasattr(tensor, "__array__") else np.from_dlpack(tensor, device="cpu")
    return _upload_array(array, context, borrow)


def upload(pixels: object, context: _core.Context, borrow: bool = False) -> _core.Image:
    """With `borrow`, the native device reads an array where it is."""
    if isinstance(pixels, np.ndarray):
        return _upload_array(np.asarray(pixels), context, borrow)
    pillow = sys.modules.get("PIL.Image")
    if pillow and isinstance(pixels, pillow.Image):
        return _upload_pillow(pixels, context)
    if isinstance(pixels, str | bytes) or hasattr(pixels, "__fspath__"):
        raise TypeError(f"{pixels!r:.200} is no image; pixkiln.read() opens a file")
    if hasattr(pixels, "__dlpack__"):
        return _upload_dlpack(pixels, context, borrow)
    return _upload_array(np.asarray(pixels), context, borrow)


def in_place(image: _core.Image) -> NDArray[Any] | None:
    """The image's own memory, to read. None if it has no such form."""
    width, height, channels, name = image.shape()
    if name == "bit" or not _core.is_native(image.context()):
        return None
    samples = image.rows_in_place().view(DTYPES[name])
    return samples if channels == 1 else samples.reshape(height, width, channels)


def download(image: _core.Image) -> NDArray[Any]:
    width, height, channels, name = image.shape()
    _core.release_loans()
    if name == "bit":
        words = np.empty((height, -(-width // 32)), np.uint32)
        image.download(words.view(np.uint8))
        return np.unpackbits(words.astype(">u4").view(np.uint8), axis=1, count=width).view(np.bool_)
    samples = np.empty((height, width * channels), DTYPES[name])
    image.download(samples.view(np.uint8))
    return samples if channels == 1 else samples.reshape(height, width, channels)
