"""From image files to the input of a network."""

import os
from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from pixkiln import _core
from pixkiln._devices import current_context
from pixkiln._errors import ArgumentError
from pixkiln._files import Source, path_or_content, warn_of
from pixkiln._tensors import Tensor, cuda_device_of


def _float_name(dtype: DTypeLike) -> str:
    # PyTorch's print as "torch.float16", and NumPy would take our "f16" for 16 bytes.
    name = str(dtype).removeprefix("torch.")
    name = {"f32": "float32", "f16": "float16"}.get(name, name)
    return name if name in ("float32", "float16") else np.dtype(dtype).name


def load_batch(
    paths: Iterable[Source],
    size: int | Sequence[int] = (224, 224),
    *,
    mean: ArrayLike = 0.0,
    std: ArrayLike = 1.0,
    dtype: DTypeLike = "float32",
    fit: Literal["crop", "stretch", "pad"] = "crop",
    filter: str = "bilinear",
    channels: int = 3,
    background: float = 0.0,
    shrink: bool = False,
) -> Tensor:
    """Decodes, scales and normalises images on all cores, into an array of (images, channels, height, width).

    Each is upright, and laid over white if it has alpha. The result is on the card if the device in use is
    NVIDIA's, and else in host memory. A FileError names the first input that is bad.

    paths: Each is the name of a file, its content as bytes, or a binary file object.
    size: (height, width), or the side of a square.
    mean, std: One number, or one for each channel. A sample of 0 to 1 becomes (sample - mean) / std.
    dtype: float32 or float16.
    fit: "crop" scales a picture to cover the size and keeps its centre. "pad" fits all of it in the centre.
    filter: As for resize().
    channels: 3 for RGB, or 1 for grey.
    background: Around a padded picture, from 0 to 1.
    shrink: Lets large JPEGs be decoded at a smaller size. That is faster, and changes the result a little.
    """
    if isinstance(paths, str | bytes | os.PathLike):
        raise TypeError("load_batch() takes a list of files; put a single one in a list")
    sides = np.ravel(size).tolist()
    if len(sides) not in (1, 2):
        raise ArgumentError(f"load_batch: size is {size}, and must be (height, width)")
    if (name := _float_name(dtype)) not in ("float32", "float16"):
        raise ArgumentError(f"load_batch: dtype is {name}, and must be float32 or float16")
    options = {
        "height": sides[0],
        "width": sides[-1],
        "mean": np.asarray(mean, float).ravel().tolist(),
        "std": np.asarray(std, float).ravel().tolist(),
        "dtype": name,
        "fit": fit,
        "filter": filter,
        "channels": channels,
        "background": background,
        "shrink": shrink,
    }
    cuda_device_of(context := current_context())
    batch, notices = _core.load_batch([path_or_content(path) for path in paths], options, context)
    warn_of(notices)
    return Tensor(batch)
