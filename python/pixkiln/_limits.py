"""How much a file or an option may ask for."""

from typing import NamedTuple

from pixkiln import _core


class Limits(NamedTuple):
    """The most `pixels` of a page, layer or frame, `pages` of a file, and pixels of a blend's `canvas`."""

    pixels: int
    pages: int
    canvas: int


def limits() -> Limits:
    """Those in force."""
    return Limits(*_core.limits())


def set_limits(*, pixels: int | None = None, pages: int | None = None, canvas: int | None = None) -> None:
    """Changes those that are given, for all threads."""
    _core.set_limits({"pixels": pixels, "pages": pages, "canvas": canvas})
