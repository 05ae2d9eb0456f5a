"""Operations on the chunks of a dask.array."""

from collections.abc import Callable
from typing import Any

import dask.array as da
import numpy as np
from numpy.typing import NDArray

import pixkiln as pk
from pixkiln._catalog import declared_reach
from pixkiln.dask._workers import hold_device


def _on_chunk(
    chunk: NDArray[Any], function: Callable[..., pk.Image], options: dict[str, Any]
) -> NDArray[Any]:
    hold_device()
    result = function(pk.Image(chunk), **options)
    if result.shape[:2] != chunk.shape[:2]:
        raise pk.ArgumentError(f"a chunk of {chunk.shape} became {result.shape}; it must keep its size")
    return np.asarray(result).reshape(result.height, result.width, -1)


def apply(
    function: Callable[..., pk.Image], array: da.Array, *, reach: int | None = None, **options: Any
) -> da.Array:
    """function(array, **options), chunk by chunk and lazily, with the result that the whole image would give.

    function: A pointwise or neighbourhood operation of pixkiln's, or your own function of an Image.
    reach: For your own: how many pixels away from a pixel it looks.
    """
    if array.ndim not in (2, 3):
        raise pk.ArgumentError(f"an image has two or three axes, and the array has {array.ndim}")
    reaches = declared_reach(function, options) if reach is None else (reach, reach)
    if reaches is None:
        name = getattr(function, "__name__", function)
        raise pk.ArgumentError(
            f"{name} is not known to look only near each pixel; if it does, say how far with reach="
        )
    planes = (array if array.ndim == 3 else array[:, :, None]).rechunk({2: -1})
    # This only builds a recipe, which tells the result's type.
    sample = function(pk.Image(np.zeros((8, 8, planes.shape[2]), array.dtype)), **options)
    # Nothing is added at the image's edges, so that each operation keeps its own rule there.
    depth = {0: min(reaches[0], array.shape[0]), 1: min(reaches[1], array.shape[1]), 2: 0}
    padded = da.overlap.overlap(planes, depth, boundary="none")
    made = padded.map_blocks(
        _on_chunk,
        function,
        options,
        chunks=(*padded.chunks[:2], (sample.channels,)),
        meta=np.empty((0, 0, 0), sample.dtype),
    )
    result: da.Array = da.overlap.trim_internal(made, depth, boundary="none")
    return result if sample.channels > 1 else result[:, :, 0]
