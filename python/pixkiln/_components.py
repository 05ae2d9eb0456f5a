"""The connected parts of the ink, as a list."""

from typing import Literal, NamedTuple

from pixkiln import _core
from pixkiln._image import ImageLike, native


class Component(NamedTuple):
    """A connected part of the ink: its box, and its number of pixels."""

    x: int
    y: int
    width: int
    height: int
    area: int


def components(image: ImageLike, *, connectivity: Literal[4, 8] = 8) -> list[Component]:
    """Of bits, in the order of label()."""
    return [Component(*fields) for fields in _core.components(native(image), connectivity)]
