"""Jobs from file to file, and what `scan` does to one page."""

import os
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias, TypeVar, Unpack

from pixkiln import _core
from pixkiln._devices import current_context
from pixkiln._errors import Notice
from pixkiln._image import ImageLike, PathLike, native, wrapped
from pixkiln._job_types import BlendOptions, CleanPage, PageOptions, ScannedPage, ScanOptions, VideoOptions

# Takes the items so far and their total, or 0 if that is not known.
Progress: TypeAlias = Callable[[int, int], object]
_Page = TypeVar("_Page", CleanPage, ScannedPage)


class Skew(NamedTuple):
    """`degrees` are positive where lines rise to the right, and None if there are none within 15."""

    degrees: float | None
    confidence: float


class PassedOver(NamedTuple):
    """A file or folder among a job's inputs that was not taken for pages or clips."""

    file: Path
    reason: str


@dataclass(frozen=True)
class FinishedClip:
    """What became of one input of video(). With an `error`, the output was not written."""

    file: Path
    output: Path
    frames: int
    notices: list[str]
    error: str | None


@dataclass
class Report:
    """`items` are pages, frames or tiles. `failures` name the inputs that a batch went on without."""

    items: int = 0
    failures: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    pages: list[ScannedPage] = field(default_factory=list)
    passed_over: list[PassedOver] = field(default_factory=list)
    clips: list[FinishedClip] = field(default_factory=list)


def _page_of(kind: type[_Page], **fields: Any) -> _Page:
    page = kind._make(fields.pop(name) for name in kind._fields)
    vars(page).update(fields)
    return page


class Listener:
    """Hears from a running job, on the caller's thread."""

    def __init__(self, progress: Progress | None = None) -> None:
        self.progress = progress or (lambda done, total: None)
        self.report = Report()

    def notice(self, message: str) -> None:
        self.report.notices.append(message)

    def page(self, file: Path, number: int, facts: dict[str, Any], error: str) -> None:
        self.report.pages.append(_page_of(ScannedPage, file=file, page=number, error=error or None, **facts))

    def clip(self, file: Path, output: Path, frames: int, notices: list[str], error: str) -> None:
        self.report.clips.append(FinishedClip(file, output, frames, notices, error or None))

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


def with_positions(
    layers: Iterable[PathLike | tuple[PathLike, tuple[int, int]]],
) -> list[tuple[PathLike, tuple[int, int] | None]]:
    listed = [layers] if isinstance(layers, str | os.PathLike) else layers
    return [layer if isinstance(layer, tuple) else (layer, None) for layer in listed]


def find_skew(image: ImageLike) -> Skew:
    """The tilt of a page's lines. rotate() by as much straightens them."""
    return Skew(*_core.find_skew(native(image)))


def clean_page(image: ImageLike, **options: Unpack[PageOptions]) -> CleanPage:
    """What scan() makes of a page, and what it found out."""
    page, facts = _core.clean_page(native(image), options)
    return _page_of(CleanPage, image=wrapped(page), **facts)


def clean_pages(image: ImageLike, **options: Unpack[PageOptions]) -> list[CleanPage]:
    """clean_page() with the options that change the count: two pages for a spread, none for a blank one."""
    pages = _core.clean_pages(native(image), options)
    return [_page_of(CleanPage, image=wrapped(page), **facts) for page, facts in pages]


def scan(
    inputs: PathLike | Iterable[PathLike],
    output: PathLike,
    *,
    progress: Progress | None = None,
    **options: Unpack[ScanOptions],
) -> Report:
    """Turns image files, PDFs, or folders of them, into pages that OCR reads.

    The output is one TIFF or PDF, or a folder: one that exists, or a str that ends in a slash. A batch into
    a folder goes on past a bad file, which gives a warning and stands in the report's failures. Whatever a
    folder holds besides images gives a warning too, and stands in the report's passed_over.
    With `ocr`, a folder gets PDFs in place of TIFFs.
    """
    listener = Listener(progress)
    return with_warnings(
        listener.finish(_core.scan(as_paths(inputs), output, options, current_context(), listener))
    )


def video(
    input: PathLike | Iterable[PathLike],
    output: PathLike,
    *,
    progress: Progress | None = None,
    **options: Unpack[VideoOptions],
) -> Report:
    """Cleans up, cuts, scales and converts a clip, with its sound. `crop` is top, bottom, left and right.

    Several clips, or a folder of them, go to a folder: one that exists, or a str that ends in a slash. Such a
    batch goes on past a bad clip, which gives a warning and stands in the report's failures.
    """
    listener = Listener(progress)
    return with_warnings(
        listener.finish(_core.video(as_paths(input), output, options, current_context(), listener))
    )


def blend(
    layers: Iterable[PathLike | tuple[PathLike, tuple[int, int]]],
    output: PathLike,
    *,
    progress: Progress | None = None,
    **options: Unpack[BlendOptions],
) -> Report:
    """Blends a panorama. A layer is a file, or one with its x and y. `canvas` is x, y, width and height."""
    placed = with_positions(layers)
    listener = Listener(progress)
    return with_warnings(listener.finish(_core.blend(placed, output, options, current_context(), listener)))
