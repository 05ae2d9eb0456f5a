"""Exposure brackets and focus stacks."""

from collections.abc import Iterable
from typing import Unpack

from pixkiln import _core
from pixkiln._devices import current_context
from pixkiln._image import PathLike
from pixkiln._job_types import FuseOptions
from pixkiln._jobs import Listener, Progress, Report, with_positions, with_warnings


def fuse(
    shots: Iterable[PathLike | tuple[PathLike, tuple[int, int]]],
    output: PathLike,
    *,
    progress: Progress | None = None,
    **options: Unpack[FuseOptions],
) -> Report:
    """Fuses an exposure bracket or, with `focus`, a focus stack. A shot is a file, or one with its x and y.

    With `align`, a shot that cannot be aligned gives a warning, and is fused as it lies.
    """
    placed = with_positions(shots)
    listener = Listener(progress)
    return with_warnings(listener.finish(_core.fuse(placed, output, options, current_context(), listener)))
