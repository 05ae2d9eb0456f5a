"""Jobs from file to file, and what `scan` does to one page."""

import os
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias, Unpack

from pixkiln import _core
from pixkiln._devices import current_context
from pixkiln._errors import Notice
from pixkiln._image import ImageLike, PathLike, native, wrapped
from pixkiln._job_types import BlendOptions, CleanPage, PageOptions, ScannedPage, ScanOptions, VideoOptions

# Takes the items so far and their total, or 0 if that is not known.
Progress: TypeAlias = Callable[[int, int], object]


class Skew(NamedTuple):
    """`degrees` are positive where lines rise to the right, and None if there are none within 15."""

    degrees: float | None
    confidence: float


class PassedOver(NamedTuple):
    """A file or folder among a scan's inputs that was not taken for pages."""

    file: Path
    reason: str


@dataclass
class Report:
    """`items` are pages, frames or tiles. `failures` name the inputs that a batch went on without."""

    items: int = 0
    failures: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    pages: list[ScannedPage] = field(default_factory=list)
    passed_over: list[PassedOver] = field(default_factory=list)


class Listener:
    """Hears from a running job, on the caller's thread."""

    def __init__(self, progress: Progress | None = None) -> None:
        self.progress = progress or (lambda done, total: None)
        self.report = Report()

    def notice(self, message: str) -> None:
        self.report.notices.append(message)

    def page(self, file: Path, number: int, facts: list[Any], error: str) -> None:
        self.report.pages.append(ScannedPage._make([file, number, *facts, error or None]))

    def finish(self, outcome: tuple[int, list[str], list[tuple[Path, str]]]) -> Report:
        self.report.items, self.report.failures, passed_over = outcome
        self.report.passed_over = [PassedOver(*entry) for entry in passed_over]
        return self.report


def with_warnings(report: Report) -> Report:
    for message in report.notices + report.failures:
        warnings.warn(message, Notice, stacklevel=3)
    return report


def as_paths(inputs: PathLike | Iterable[PathLike]) -> list[PathLike]:
    return [inputs] if isinstance(inputs, str | os.PathLike) else list(inputs)


def find_skew(image: ImageLike) -> Skew:
    """The tilt of a page's lines. rotate() by as much straightens them."""
    return Skew(*_core.find_skew(native(image)))


def clean_page(image: ImageLike, **options: Unpack[PageOptions]) -> CleanPage:
    """What scan() makes of a page, and what it found out."""
    page, facts = _core.clean_page(native(image), options)
    return CleanPage(wrapped(page), *facts)


def scan(
    inputs: PathLike | Iterable[PathLike],
    output: PathLike,
    *,
    progress: Progress | None = None,
    **options: Unpack[ScanOptions],
) -> Report:
    """Turns image files, or folders of them, into pages that OCR reads.

    The output is one TIFF or PDF, or a folder: one that exists, or a str that ends in a slash. A batch into
    a folder goes on past a bad file, which gives a warning and stands in the report's failures. Whatever a
    folder holds besides images gives a warning too, and stands in the report's passed_over.
    """
    listener = Listener(progress)
    return with_warnings(
        listener.finish(_core.scan(as_paths(inputs), output, options, current_context(), listener))
    )


def video(
    input: PathLike, output: PathLike, *, progress: Progress | None = None, **options: Unpack[VideoOptions]
) -> Report:
    """Detelecines, deinterlaces, crops, scales and converts a clip. `crop` is top, bottom, left and right."""
    listener = Listener(progress)
    return with_warnings(listener.finish(_core.video(input, output, options, current_context(), listener)))


def blend(
    layers: Iterable[PathLike | tuple[PathLike, tuple[int, int]]],
    output: PathLike,
    *,
    progress: Progress | None = None,
    **options: Unpack[BlendOptions],
) -> Report:
    """Blends a panorama. A layer is a file, or one with its x and y. `canvas` is x, y, width and height."""
    listed = [layers] if isinstance(layers, str | os.PathLike) else layers
    placed = [layer if isinstance(layer, tuple) else (layer, None) for layer in listed]
    listener = Listener(progress)
    return with_warnings(listener.finish(_core.blend(placed, output, options, current_context(), listener)))
