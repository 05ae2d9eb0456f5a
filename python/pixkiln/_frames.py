"""A clip's frames one by one, to look at them or to make a clip of one's own."""

import warnings
from dataclasses import dataclass
from fractions import Fraction
from typing import Self, SupportsFloat, Unpack

from pixkiln import _core
from pixkiln._devices import current_context
from pixkiln._errors import ArgumentError, Notice
from pixkiln._image import Image, ImageLike, PathLike, native, wrapped
from pixkiln._job_types import VideoOptions


@dataclass(frozen=True, eq=False)
class Frame:
    """`time` and `duration` are in seconds. `exact_time` is the file's timestamp times its time base."""

    image: Image
    time: float
    duration: float
    exact_time: Fraction


def _warn_of(file: _core.FrameReader | _core.FrameWriter) -> None:
    for message in file.take_notices():
        warnings.warn(message, Notice, stacklevel=3)


class Frames:
    """What frames() gives: an iterator, which closes its file at the end, or on leaving a `with` block."""

    def __init__(self, reader: _core.FrameReader) -> None:
        self._reader = reader
        self.width, self.height = reader.size()
        self.rate = Fraction(*reader.rate())
        self.time_base = Fraction(*reader.time_base())

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Frame:
        found = self._reader.next()
        _warn_of(self._reader)
        if found is None:
            self.close()
            raise StopIteration
        image, time, duration = found
        return Frame(wrapped(image), time, duration, self._exact(time))

    def _exact(self, time: float) -> Fraction:
        stamped = round(time / self.time_base) * self.time_base
        # A time that is no timestamp was made by bob, detelecine or a rate.
        return stamped if float(stamped) == time else Fraction(time).limit_denominator(10**6)

    def close(self) -> None:
        self._reader.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def frames(path: PathLike, **options: Unpack[VideoOptions]) -> Frames:
    """The clip's frames as upright 8-bit RGB images, each with its time, in constant memory.

    It takes video()'s options for the input and the picture, such as `start`, `rate`, `width` or `sdr`.
    `format` may be "rgb48", "bgr24" or "gray" instead.
    """
    reader = _core.FrameReader(path, options, current_context())
    _warn_of(reader)
    return Frames(reader)


class FrameWriter:
    """Makes a clip without sound from grey or RGB images. It takes video()'s options for the output.

    `rate` is for frames that come without a time; the default is 25. The file appears on commit(), or when a
    `with` block ends without an exception.
    """

    def __init__(self, path: PathLike, **options: Unpack[VideoOptions]) -> None:
        self._writer = _core.FrameWriter(path, options)
        self._open = True

    def write(self, image: ImageLike, time: SupportsFloat | None = None, duration: SupportsFloat = 0) -> None:
        """Times are in seconds, and must rise. Without one, the frame follows the last."""
        if not self._open:
            raise ArgumentError("this FrameWriter is closed")
        if time is None and float(duration) != 0:
            raise ArgumentError("a frame with a duration needs a time too")
        self._writer.write(native(image), None if time is None else float(time), float(duration))
        _warn_of(self._writer)

    def commit(self) -> None:
        if not self._open:
            raise ArgumentError("this FrameWriter is closed")
        self._open = False
        self._writer.commit()
        _warn_of(self._writer)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *exception: object) -> None:
        if kind is None and self._open:
            self.commit()
        self._open = False
        self._writer.close()
