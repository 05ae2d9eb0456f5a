"""image[...], with NumPy's answers."""

import operator
from typing import Any

import numpy as np

from pixkiln import _arrays, _core
from pixkiln._operands import call, pick_channels


def _is_integer(part: object) -> bool:
    return isinstance(part, int | np.integer) and not isinstance(part, bool)


def _for_each_axis(key: Any, axes: int) -> list[Any] | None:
    """None for a key that is more than slices and integers, or is wrong."""
    parts = list(key) if isinstance(key, tuple) else [key]
    if not all(part is ... or isinstance(part, slice) or _is_integer(part) for part in parts):
        return None
    if ... not in parts:
        parts.append(...)
    if parts.count(...) > 1 or len(parts) - 1 > axes:
        return None
    at = parts.index(...)
    return [*parts[:at], *[slice(None)] * (axes - len(parts) + 1), *parts[at + 1 :]]


def _chosen(part: Any, size: int, axis: int) -> range:
    if isinstance(part, slice):
        return range(size)[part]
    if not -size <= (index := operator.index(part)) < size:
        raise IndexError(f"index {index} is out of bounds for axis {axis} with size {size}")
    return range(index % size, index % size + 1)


def select(image: _core.Image, shape: tuple[int, ...], key: Any) -> Any:
    """An image if rows and columns are both sliced. Anything else is NumPy's array or number."""
    if (parts := _for_each_axis(key, len(shape))) is None:
        return _arrays.download(image)[key]
    ranges = [_chosen(part, size, axis) for axis, (part, size) in enumerate(zip(parts, shape, strict=True))]
    if not all(ranges):
        kept = [len(chosen) for chosen, part in zip(ranges, parts, strict=True) if isinstance(part, slice)]
        return np.empty(kept, _arrays.DTYPES[image.shape()[3]])

    rows, columns = ranges[:2]
    top, bottom = sorted((rows[0], rows[-1]))
    left, right = sorted((columns[0], columns[-1]))
    view = call("crop", image, x=left, y=top, width=right - left + 1, height=bottom - top + 1)
    is_picture = isinstance(parts[0], slice) and isinstance(parts[1], slice)
    if not is_picture or abs(rows.step) > 1 or abs(columns.step) > 1:
        steps = [slice(None, None, part.step) if isinstance(part, slice) else 0 for part in parts[:2]]
        array = _arrays.download(view)[(*steps, *parts[2:])]
        if not is_picture:
            return array
        resolution, _, profile, alpha, exif, xmp = image.metadata()
        sparser = resolution and (resolution[0] / abs(columns.step), resolution[1] / abs(rows.step))
        alpha = alpha and ranges[2][-1] == shape[2] - 1
        return _arrays.upload(array, image.context()).with_metadata(sparser, None, profile, alpha, exif, xmp)
    for chosen, axis in ((rows, "vertical"), (columns, "horizontal")):
        if chosen.step < 0:
            view = call("flip", view, axis=axis)
    return view if len(shape) == 2 or ranges[2] == range(shape[2]) else pick_channels(view, ranges[2])
