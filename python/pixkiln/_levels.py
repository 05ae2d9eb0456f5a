"""Levels that follow from an image's histogram."""

from collections.abc import Sequence

import numpy as np

from pixkiln import _core
from pixkiln._image import ImageLike, native


def percentiles(image: ImageLike, percents: float | Sequence[float]) -> list[list[float]]:
    """For each channel, the value at each of `percents`, as np.nanpercentile() gives it."""
    wanted = np.ravel(percents)
    return _core.percentiles(native(image), [float(percent) for percent in wanted])


def otsu_levels(image: ImageLike) -> list[float]:
    """For each channel, the brightest value that otsu() counts as dark. It is NaN if all values are equal."""
    return _core.otsu_levels(native(image))
