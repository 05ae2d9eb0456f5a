"""Pixels between NumPy or Pillow and the device."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixkiln import _core
from pixkiln._errors import ArgumentError

DTYPES: dict[str, np.dtype[Any]] = {name: np.dtype(code) for name, code in _core.sample_types().items()}
_TYPES = {dtype: name for name, dtype in DTYPES.items()}


def type_name(dtype: np.dtype[Any]) -> str:
    if (name := _TYPES.get(dtype.newbyteorder("="))) is None:
        names = ", ".join(known.name for known in _TYPES)
        raise TypeError(f"an image cannot be {dtype}; convert it with astype() to one of {names}")
    return name


def sizes_of(shape: tuple[int, ...]) -> tuple[int, int, int]:
    """Width, height and channels."""
    if len(shape) not in (2, 3) or 0 in shape:
        raise ArgumentError(f"an image is (height, width) or (height, width, channels), not {shape}")
    return shape[1], shape[0], shape[2] if len(shape) == 3 else 1


def _upload_array(array: NDArray[Any], context: _core.Context) -> _core.Image:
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
    return _core.upload(array.reshape(height, -1).view(np.uint8), width, channels, name, context)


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
    return image.with_metadata(known, None, profile, picture.mode in ("LA", "RGBA"))


def upload(pixels: object, context: _core.Context) -> _core.Image:
    pillow = sys.modules.get("PIL.Image")
    if pillow and isinstance(pixels, pillow.Image):
        return _upload_pillow(pixels, context)
    if isinstance(pixels, str | bytes) or hasattr(pixels, "__fspath__"):
        raise TypeError(f"{pixels!r} is no image; pixkiln.read() opens a file")
    return _upload_array(np.asarray(pixels), context)


def download(image: _core.Image) -> NDArray[Any]:
    width, height, channels, name = image.shape()
    if name == "bit":
        words = np.empty((height, -(-width // 32)), np.uint32)
        image.download(words.view(np.uint8))
        return np.unpackbits(words.astype(">u4").view(np.uint8), axis=1, count=width).view(np.bool_)
    samples = np.empty((height, width * channels), DTYPES[name])
    image.download(samples.view(np.uint8))
    return samples if channels == 1 else samples.reshape(height, width, channels)
