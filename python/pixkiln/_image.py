"""The image."""

import numbers
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Protocol, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from pixkiln import _arrays, _core, _indexing, _numpy_functions, _operands
from pixkiln._devices import current_context
from pixkiln._errors import ArgumentError
from pixkiln._operands import INDEX_OF as INDEX_OF, OPERATIONS as OPERATIONS
from pixkiln._tensors import Tensor, cuda_device_of


class _Picture(Protocol):
    """Such as Pillow's."""

    @property
    def __array_interface__(self) -> Mapping[str, object]: ...


class _Exporter(Protocol):
    """Such as PyTorch's tensor."""

    def __dlpack_device__(self) -> tuple[int, int]: ...


ImageLike: TypeAlias = "Image | _Picture | _Exporter | ArrayLike"
Operand: TypeAlias = "ImageLike | float"
PathLike: TypeAlias = str | os.PathLike[str]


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
    index = INDEX_OF[name]
    if isinstance(image, np.ndarray):
        return wrapped(_operands.on_array(index, image, current_context(), options))
    return wrapped(_core.apply(index, [native(image)], options)[0])


def combine(index: int, operands: Sequence[object], options: Mapping[str, object]) -> "Image":
    """Calls arithmetic, a comparison or select()."""
    if images := [each for each in operands if isinstance(each, Image)]:
        operands = [_operands.spread_over(each, images[0].height, images[0].width) for each in operands]
    constants = [_operands.constants_in(operand) for operand in operands]
    others = iter(natives(*(each for each, row in zip(operands, constants, strict=True) if row is None)))
    return wrapped(_operands.broadcast(index, [row or next(others) for row in constants], options))


def _operator(name: str, reflected: bool = False) -> Callable[["Image", Operand], "Image"]:
    index = INDEX_OF[name]

    def method(self: "Image", other: Operand) -> "Image":
        operands = (other, self) if reflected else (self, other)
        if isinstance(other, float | int) and self.dtype != bool:
            return wrapped(_core.apply(index, natives(*operands), {})[0])
        return combine(index, operands, {})

    return method


def _equality(name: str) -> Callable[["Image", object], Any]:
    """What is neither a number nor pixels, such as None, is simply not equal."""
    compare = _operator(name)

    def method(self: "Image", other: Any) -> Any:
        is_operand: bool = (
            isinstance(other, numbers.Real)
            or (hasattr(other, "__dlpack__") and not isinstance(other, np.ndarray))
            or np.asarray(other).dtype.kind in "biuf"
        )
        return compare(self, other) if is_operand else NotImplemented

    return method


class Image(_numpy_functions.ArrayMethods):
    """Pixels on a device, or the recipe for them. An image never changes.

    Image(pixels) copies a NumPy array, a Pillow image or any DLPack object there, and np.asarray(image)
    brings it back. The shape is (height, width) or (height, width, channels). One bit a pixel is bool, with
    True for ink. With copy=False the native device reads an array where it is; leave it unchanged while the
    image, or anything made of it, lives.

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
        exif: bytes | None = None,
        xmp: bytes | None = None,
        *,
        copy: bool = True,
    ) -> None:
        if isinstance(resolution, int | float):
            resolution = (resolution, resolution)
        if resolution is not None and not all(0 < side < np.inf for side in resolution):
            raise ArgumentError(f"the resolution is {resolution}, and must be above 0")
        image = (
            native(pixels)
            if copy or isinstance(pixels, Image)
            else _arrays.upload(pixels, current_context(), True)
        )
        if alpha and image.shape()[2] not in (2, 4):
            raise ArgumentError(f"alpha=True needs 2 or 4 channels, and the image has {image.shape()[2]}")
        known = image.metadata()
        self._native: _core.Image = image.with_metadata(
            resolution or known[0],
            position or known[1],
            icc_profile or known[2],
            known[3] if alpha is None else bool(alpha),
            exif.removeprefix(b"Exif\0\0") if exif else known[4],
            xmp or known[5],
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
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        """The count of samples, as in NumPy."""
        return self.width * self.height * self.channels

    @property
    def nbytes(self) -> int:
        """Of np.asarray(image)."""
        return self.size * self.dtype.itemsize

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

    @property
    def exif(self) -> bytes | None:
        """From its TIFF header on, with the rotation tag reset."""
        return self._native.metadata()[4]

    @property
    def xmp(self) -> bytes | None:
        return self._native.metadata()[5]

    def astype(self, dtype: DTypeLike, *, copy: bool = True) -> "Image":
        """With NumPy's values: floats are cut towards zero, and integers wrap. See also convert()."""
        named = _arrays.DTYPES.get(dtype) if isinstance(dtype, str) else None
        return wrapped(_operands.as_type(self._native, np.dtype(dtype) if named is None else named))

    def tensor(self, channels_first: bool = False) -> Tensor:
        """A copy for torch.from_dlpack() and the like. It is in host memory, or stays on an NVIDIA card.

        channels_first: The shape is (channels, height, width).
        """
        cuda_device_of(self._native.context())
        return Tensor(_core.to_tensor(self._native, channels_first))

    def tobytes(self) -> bytes:
        own = _arrays.in_place(self._native)
        return (np.asarray(self) if own is None else own).tobytes()

    def evaluate(self) -> Self:
        """Starts the work, and keeps the result for all later uses."""
        self._native.evaluate()
        return self

    def explain(self, source: bool = False) -> str:
        """A line for each launch that the image still needs, and with `source` its program."""
        return self._native.explain(source)

    def sum(self, *axis: Any, **options: Any) -> Any:
        """A list with one for each channel, or with any argument NumPy's. So are mean, min and max."""
        return self._total("sum", axis, options)

    def mean(self, *axis: Any, **options: Any) -> Any:
        return self._total("mean", axis, options)

    def min(self, *axis: Any, **options: Any) -> Any:
        return self._total("min", axis, options)

    def max(self, *axis: Any, **options: Any) -> Any:
        return self._total("max", axis, options)

    def _total(self, name: str, axis: Sequence[Any], options: Mapping[str, Any]) -> Any:
        return getattr(np.asarray(self) if axis or options else self._native, name)(*axis, **options)

    def clip(self, min: float | None = None, max: float | None = None) -> "Image":
        return apply("clamp", self, {"low": min, "high": max})

    def __len__(self) -> int:
        return self.height

    def __iter__(self) -> Iterator[NDArray[Any]]:
        return iter(np.asarray(self))

    def __getitem__(self, key: Any) -> Any:
        """Slices of rows and columns give an image, which is a view. Any other key gives what NumPy would."""
        plain = np.asarray(key) if isinstance(key, Image) else key
        if isinstance(key, Image) and key.dtype == np.uint8:
            # A comparison gives 0 or 255, which NumPy would take for the numbers of rows.
            plain = plain != 0
        found = _indexing.select(self._native, self.shape, plain)
        return wrapped(found) if isinstance(found, _core.Image) else found

    def __setitem__(self, key: object, value: object) -> None:
        raise TypeError("an image never changes; use select() or paste(), or write to np.asarray(image)")

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is not False:
            return np.asarray(_arrays.download(self._native), dtype)
        if (own := _arrays.in_place(self._native)) is None or (dtype is not None and dtype != own.dtype):
            raise ValueError("this image cannot become an array without a copy")
        return own

    @property
    def __array_interface__(self) -> dict[str, object]:
        """For Pillow's fromarray(), which then calls tobytes(). NumPy would prefer it to __array__()."""
        if not sys._getframe(1).f_globals.get("__name__", "").startswith("PIL."):
            raise AttributeError("an image has no address in host memory; use np.asarray(image)")
        strides = np.empty(self.shape, self.dtype).strides
        return {"shape": self.shape, "typestr": self.dtype.str, "strides": strides, "version": 3}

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
        """Of a copy in host memory. tensor() stays on a card."""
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
        return _core.encode(shown._native, "png", {})[0]

    def __neg__(self) -> "Image":
        return apply("negate", self, {})

    def __pos__(self) -> Self:
        return self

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
