"""Image files: by name, as bytes, or as file objects."""

import os
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pixkiln import _core
from pixkiln._devices import current_context
from pixkiln._errors import ArgumentError, Notice
from pixkiln._image import Image, ImageLike, PathLike, native, wrapped


class _Readable(Protocol):
    def read(self) -> bytes: ...


class _Writable(Protocol):
    def write(self, content: memoryview, /) -> int | None: ...


Source: TypeAlias = PathLike | bytes | bytearray | memoryview | NDArray[np.uint8] | _Readable


def path_or_content(source: Source) -> str | bytes:
    if isinstance(source, str | os.PathLike):
        return os.fsdecode(source)
    if isinstance(source, bytes):
        # Python allows bytes for a name too. Hardly an image is this short, and without a zero.
        is_name = len(source) < 4096 and b"\0" not in source and os.path.exists(source)
        return os.fsdecode(source) if is_name else source
    if isinstance(source, bytearray | memoryview) or (isinstance(source, np.ndarray) and source.ndim == 1):
        return bytes(source)
    if isinstance(source, np.ndarray) or not hasattr(source, "read"):
        raise TypeError(f"an image file is a path, bytes or a file object, not {type(source).__name__}")
    if not isinstance(content := source.read(), bytes):
        raise TypeError("the file object gives no bytes; open it in binary mode")
    return content


def warn_of(notices: Iterable[str]) -> None:
    """For a function that the user calls."""
    for message in notices:
        warnings.warn(message, Notice, stacklevel=3)


def _name_of(file: object) -> str:
    name = getattr(file, "name", None)
    return name if isinstance(name, str) else ""


def _reader(source: Source) -> _core.Reader:
    return _core.Reader(path_or_content(source), _name_of(source) or "the bytes")


def read(
    path: Source, page: int = 0, *, min_width: int = 0, min_height: int = 0, indices: bool = False
) -> Image:
    """A page of an image file or a PDF, upright. Pages count from 0.

    It warns if the file shows more than can be read, as an animation does.

    path: The name of a file or a pipe, a file's content as bytes, or a binary file object.
    min_width, min_height: With either, a JPEG is decoded at a half, a quarter or an eighth of its size, if it
        is then still at least this large.
    indices: A page with a palette gives its indices, and not their colours. See read_palette().
    """
    reader = _reader(path)
    image = reader.read(page, min_width, min_height, indices, current_context())
    warn_of(reader.notices())
    return wrapped(image)


def read_palette(path: Source, page: int = 0) -> NDArray[np.uint8] | None:
    """A row of red, green, blue and alpha for each index, or None if the page has no palette."""
    palette = _reader(path).palette(page)
    return np.array(palette, np.uint8) if palette else None


def count_pages(path: Source) -> int:
    """Of an image file. It needs no device."""
    return _reader(path).pages()


def encode(
    image: ImageLike,
    format: str,
    *,
    compression: str | None = None,
    quality: int | None = None,
    lossless: bool = False,
    level: int | None = None,
) -> bytes:
    """The content of a file with the extension `format`, such as "png". The options are those of write()."""
    options = {"compression": compression, "quality": quality, "lossless": lossless, "level": level}
    content, notices = _core.encode(native(image), format, options)
    warn_of(notices)
    return content


def write(
    image: ImageLike,
    path: PathLike | _Writable,
    *,
    compression: str | None = None,
    quality: int | None = None,
    lossless: bool = False,
    level: int | None = None,
    format: str | None = None,
) -> None:
    """Writes the format that the extension names, whole or not at all. Exif and XMP are kept: see strip().

    path: The name of a file or a pipe, or a binary file object.
    compression: Of TIFF: none, lzw (the default), deflate or packbits. Bits are always Group 4.
    quality: Of JPEG and WebP, 1 to 100.
    lossless: Of WebP.
    level: Of PNG, 0 to 12. Higher is smaller and slower. By default it is fast, and suits the picture.
    format: Such as "png", in place of the extension.
    """
    options = {"compression": compression, "quality": quality, "lossless": lossless, "level": level}
    if isinstance(path, str | bytes | os.PathLike):
        warn_of(_core.write(native(image), path, options | {"format": format}))
        return
    if not (format := format or Path(_name_of(path)).suffix):
        raise ArgumentError('the file object has no extension; give format=, such as "png"')
    content, notices = _core.encode(native(image), format, options)
    rest = memoryview(content)
    while rest:
        # A file without a buffer may take only a part.
        rest = rest[path.write(rest) or len(rest) :]
    warn_of(notices)
