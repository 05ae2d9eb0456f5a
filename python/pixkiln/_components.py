"""The connected parts of the ink, as a list."""

from typing import Literal, NamedTuple

from pixkiln import _core
from pixkiln._image import ImageLike, native, natives


class Component(NamedTuple):
    """A connected part of the ink: its box, and its number of pixels."""

    x: int
    y: int
    width: int
    height: int
    area: int


def components(image: ImageLike, *, connectivity: Literal[4, 8] = 8) -> list[Component]:
    """Of bits or a comparison's result, in the order of label()."""
    return [Component(*fields) for fields in _core.components(native(image), connectivity)]


class Region(NamedTuple):
    """A component with its measures. `centroid` is x and y, and `mean` has a value for each channel."""

    x: int
    y: int
    width: int
    height: int
    area: int
    centroid: tuple[float, float]
    mean: list[float]


def regions(
    mask: ImageLike, image: "ImageLike | None" = None, *, connectivity: Literal[4, 8] = 8
) -> list[Region]:
    """The components of `mask` in the order of label(), each with its mean in `image` if that is given."""
    images = natives(mask) if image is None else natives(mask, image)
    return [Region(*fields) for fields in _core.regions(images, connectivity)]
