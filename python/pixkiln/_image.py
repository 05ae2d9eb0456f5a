"""The image, and its files."""

import numbers
import os
import tempfile
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from pixkiln import _arrays, _core, _numpy_functions
from pixkiln._devices import current_context
from pixkiln._errors import ArgumentError, Notice


class _Picture(Protocol):
    """Such as Pillow's."""

    @property
    def __array_interface__(self) -> Mapping[str, object]: ...


ImageLike: TypeAlias = "Image | _Picture | ArrayLike"
Operand: TypeAlias = "ImageLike | float"
PathLike: TypeAlias = str | os.PathLike[str]

OPERATIONS = _core.operations()
INDEX_OF = {operation["name"]: index for index, operation in enumerate(OPERATIONS)}


def native(image: object, context: _core.Context | None = None) -> _core.Image:
    if isinstance(image, Image):
        return image._native
    return _arrays.upload(image, context or current_context())


def natives(*operands: object) -> list[Any]:
    """Numbers stay numbers, and arrays go to the device that the images among them are on."""
    found: list[Any] = []
    for operand in operands:
        if isinstance(operand, Image):
            found.append(operand._native)
        elif isinstance(operand, float | int | numbers.Real | np.bool_):
            found.append(float(operand))
        else:
            context = next((each._native.context() for each in operands if isinstance(each, Image)), None)
            found.append(native(operand, context))
    return found


def wrapped(image: _core.Image) -> "Image":
    result = object.__new__(Image)
    result._native = image
    return result


def apply(name: str, image: object, options: dict[str, object]) -> "Image":
    return wrapped(_core.apply(INDEX_OF[name], [native(image)], options)[0])


def _operator(name: str, reflected: bool = False) -> Callable[["Image", Operand], "Image"]:
    index = INDEX_OF[name]
    if reflected:
        return lambda self, other: wrapped(_core.apply(index, natives(other, self), {})[0])
    return lambda self, other: wrapped(_core.apply(index, natives(self, other), {})[0])


def _equality(name: str) -> Callable[["Image", object], Any]:
    """What is neither a number nor pixels, such as None, is simply not equal."""
    compare = _operator(name)

    def method(self: "Image", other: Any) -> Any:
        is_operand: bool = isinstance(other, Image | numbers.Real) or np.asarray(other).dtype.kind in "biuf"
        return compare(self, other) if is_operand else NotImplemented

    return method


class Image:
    """Pixels on a device, or the recipe for them. An image never changes.

    Image(pixels) copies a NumPy array or a Pillow image there, and np.asarray(image) brings it back. The
    shape is (height, width) or (height, width, channels). One bit a pixel is bool, with True for ink.

    Operators keep the type, so integers saturate, and a chain of them runs as one kernel.
    """

    __slots__ = ("_native",)
    # Makes `array + image` come to us, and stay on the device.
    __array_priority__ = 100
    __hash__ = None  # type: ignore[assignment]

    def __init__(
        self,
        pixels: ImageLike,
        resolution: float | tuple[float, float] | None = None,
        position: tuple[int, int] | None = None,
        icc_profile: bytes | None = None,
        alpha: bool | None = None,
    ) -> None:
        if isinstance(resolution, int | float):
            resolution = (resolution, resolution)
        if resolution is not None and not all(0 < side < np.inf for side in resolution):
            raise ArgumentError(f"the resolution is {resolution}, and must be above 0")
        image = native(pixels)
        if alpha and image.shape()[2] not in (2, 4):
            raise ArgumentError(f"alpha=True needs 2 or 4 channels, and the image has {image.shape()[2]}")
        known = image.metadata()
        self._native: _core.Image = image.with_metadata(
            resolution or known[0],
            position or known[1],
            icc_profile or known[2],
            known[3] if alpha is None else bool(alpha),
        )

    @property
    def width(self) -> int:
        return self._native.shape()[0]

    @property
    def height(self) -> int:
        return self._native.shape()[1]

    @property
    def channels(self) -> int:
        return self._native.shape()[2]

    @property
    def shape(self) -> tuple[int, ...]:
        width, height, channels, _ = self._native.shape()
        return (height, width) if channels == 1 else (height, width, channels)

    @property
    def dtype(self) -> np.dtype[Any]:
        return _arrays.DTYPES[self._native.shape()[3]]

    @property
    def resolution(self) -> tuple[float, float] | None:
        """Pixels per inch, across and down."""
        return self._native.metadata()[0]

    @property
    def position(self) -> tuple[int, int] | None:
        """The x and y of the top left pixel on a larger canvas."""
        return self._native.metadata()[1]

    @property
    def icc_profile(self) -> bytes | None:
        return self._native.metadata()[2]

    @property
    def alpha(self) -> bool:
        """Whether the last channel is known to be alpha. For an array, say so with alpha=True."""
        return self._native.metadata()[3]

    def evaluate(self) -> Self:
        """Starts the work, and keeps the result for all later uses."""
        self._native.evaluate()
        return self

    def explain(self, source: bool = False) -> str:
        """A line for each launch that the image still needs, and with `source` its program."""
        return self._native.explain(source)

    def sum(self) -> list[float]:
        """Of each channel, as are mean(), min() and max()."""
        return self._native.sum()

    def mean(self) -> list[float]:
        return self._native.mean()

    def min(self) -> list[float]:
        return self._native.min()

    def max(self) -> list[float]:
        return self._native.max()

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("an image is on its device, and cannot become an array without a copy")
        return np.asarray(_arrays.download(self._native), dtype)

    def __array_function__(
        self,
        function: Callable[..., Any],
        types: object,
        arguments: Sequence[Any],
        keywords: Mapping[str, Any],
    ) -> Any:
        """np.mean(image) is NumPy's mean of all samples, where image.mean() has one for each channel."""
        return _numpy_functions.call_on_arrays(function, arguments, keywords, Image)

    def __dlpack__(self, **options: Any) -> Any:
        """Of a copy in host memory."""
        if options.get("copy") is False:
            raise BufferError("an image is on its device, and cannot be exported without a copy")
        return _arrays.download(self._native).__dlpack__(**options)

    def __dlpack_device__(self) -> tuple[int, int]:
        return np.empty(0).__dlpack_device__()

    def __reduce__(self) -> tuple[type["Image"], tuple[object, ...]]:
        return Image, (np.asarray(self), *self._native.metadata())

    def __bool__(self) -> bool:
        raise ValueError("an image is neither true nor false; look at its min() or max()")

    def __repr__(self) -> str:
        return f"<pixkiln.Image of shape {self.shape} and dtype {self.dtype}>"

    def _repr_png_(self) -> bytes:
        shown = apply("eight_bit", self, {})
        if (shrink := max(self.width, self.height) / 1200) > 1:
            shown = apply(
                "resize",
                shown,
                {"width": round(self.width / shrink) or 1, "height": round(self.height / shrink) or 1},
            )
        with tempfile.TemporaryDirectory() as folder:
            write(shown, Path(folder, "shown.png"))
            return Path(folder, "shown.png").read_bytes()

    def __neg__(self) -> "Image":
        return apply("negate", self, {})

    def __abs__(self) -> "Image":
        return apply("abs", self, {})

    def __invert__(self) -> "Image":
        return apply("bitwise_not", self, {})

    __add__ = __radd__ = _operator("add")
    __mul__ = __rmul__ = _operator("multiply")
    __and__ = __rand__ = _operator("bitwise_and")
    __or__ = __ror__ = _operator("bitwise_or")
    __xor__ = __rxor__ = _operator("bitwise_xor")
    __sub__ = _operator("subtract")
    __rsub__ = _operator("subtract", reflected=True)
    __truediv__ = _operator("divide")
    __rtruediv__ = _operator("divide", reflected=True)
    __pow__ = _operator("pow")
    __rpow__ = _operator("pow", reflected=True)
    __lt__ = _operator("less")
    __le__ = _operator("less_equal")
    __gt__ = _operator("greater")
    __ge__ = _operator("greater_equal")
    __eq__ = _equality("equal")
    __ne__ = _equality("not_equal")


def read(path: PathLike, page: int = 0) -> Image:
    """A page of a TIFF, PNG, JPEG, OpenEXR or PNM file, upright. Pages count from 0.

    It warns if the file shows more than can be read, as an animation does.
    """
    image, notices = _core.read(path, page, current_context())
    for message in notices:
        warnings.warn(message, Notice, stacklevel=2)
    return wrapped(image)


def count_pages(path: PathLike) -> int:
    """Of an image file. It needs no device."""
    return _core.count_pages(path)


def write(
    image: ImageLike, path: PathLike, *, compression: str | None = None, quality: int | None = None
) -> None:
    """Writes the format that the extension names, whole or not at all.

    compression: Of TIFF: none, lzw (the default), deflate or packbits. Bits are always Group 4.
    quality: Of JPEG, 1 to 100.
    """
    _core.write(native(image), path, {"compression": compression, "quality": quality})
