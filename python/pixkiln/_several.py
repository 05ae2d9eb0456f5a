"""Operations that take or give more than one image."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from pixkiln import _core
from pixkiln._image import Image, ImageLike, Operand, native, natives, wrapped


def expression(
    *images: ImageLike, code: str = "a", to: str = "same", scalars: Mapping[str, float] | None = None
) -> Image:
    """Your own OpenCL expression for each sample. It fuses like any built-in step.

    code: In terms of the samples a, b, c and so on of up to eight images, as in "max(a, b * gain)".
    to: The result's type, such as "u8" or "f32". By default the first image's.
    scalars: Further names for the code. New values compile nothing.
    """
    return wrapped(_core.expression(code, natives(*images), to, dict(scalars or {})))


def select(mask: ImageLike, a: Operand, b: Operand) -> Image:
    """`a` where the mask, of uint8 or bool, is not 0, and else `b`."""
    return wrapped(_core.select(*natives(mask, a, b)))


def lookup(image: ImageLike, table: ImageLike) -> Image:
    """Replaces each sample by that column of `table`: one row, 256 wide for uint8 and 65536 for uint16."""
    return wrapped(_core.lookup(*natives(image, table)))


def split(image: ImageLike) -> list[Image]:
    """Each channel as an image."""
    return [wrapped(channel) for channel in _core.split(native(image))]


def merge(images: Sequence[ImageLike]) -> Image:
    """The channels of all the images in order, four at most."""
    return wrapped(_core.merge(natives(*images)))


def seed_fill(image: ImageLike, *, seeds: ImageLike, connectivity: Literal[4, 8] = 8) -> Image:
    """Of bits: keep the components that hold a pixel of `seeds`."""
    mask, marks = natives(image, seeds)
    return wrapped(_core.seed_fill(mask, marks, connectivity))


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
