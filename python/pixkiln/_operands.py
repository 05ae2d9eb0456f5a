"""Calls of operations, with what NumPy's users expect of their inputs."""

import numbers
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from pixkiln import _arrays, _core
from pixkiln._errors import ArgumentError

OPERATIONS = _core.operations()
INDEX_OF = {operation["name"]: index for index, operation in enumerate(OPERATIONS)}
# Arithmetic, comparisons and select().
TAKES_OPERANDS = [any(each["kind"] == "operand" for each in operation["inputs"]) for operation in OPERATIONS]


def call(name: str, *inputs: _core.Image | float, **options: object) -> _core.Image:
    return _core.apply(INDEX_OF[name], list(inputs), options)[0]


def pick_channels(image: _core.Image, order: Sequence[int]) -> _core.Image:
    return call("reorder", image, order="".join(map(str, order)))


def constants_in(value: Any) -> tuple[float, ...] | None:
    """The numbers of what is no image, but has a constant for each channel."""
    if isinstance(value, np.ndarray):
        is_row = value.ndim < 2 and value.dtype.kind in "biuf" and 1 <= value.size <= 4
        return tuple(map(float, value.ravel())) if is_row else None
    if isinstance(value, list | tuple) and value and all(isinstance(each, numbers.Real) for each in value):
        return tuple(map(float, value))
    return None


def spread_over(value: object, height: int, width: int) -> object:
    """An array of a single pixel, row or column stands for all of them. Anything else stays as it is."""
    if not isinstance(value, np.ndarray) or value.ndim > 3 or constants_in(value):
        return value
    if value.shape[:-1] == (1, 1):
        return value.ravel()
    rows = np.atleast_2d(value)
    fits = rows.shape[0] in (1, height) and rows.shape[1] in (1, width)
    return np.broadcast_to(rows, (height, width, *rows.shape[2:])) if fits else value


def _is_bits(operand: object) -> bool:
    return isinstance(operand, _core.Image) and operand.shape()[3] == "bit"


def _bits_as_numbers(name: str, operands: list[Any]) -> list[Any]:
    """As a factor or in a comparison, True is 1. Beside another comparison's result it is 255, like that."""
    if name not in ("multiply", "equal", "not_equal") or not any(map(_is_bits, operands)):
        return operands
    types = [each.shape()[3] for each in operands if isinstance(each, _core.Image) and not _is_bits(each)]
    has_fraction = any(isinstance(each, float) and not each.is_integer() for each in operands)
    to = types[0] if types else "f32" if has_fraction else "u8"
    scale = 255 if types == ["u8"] and name != "multiply" else 1
    return [call("convert", each, to=to, scale=scale) if _is_bits(each) else each for each in operands]


def _channels_of(operand: object) -> int:
    if isinstance(operand, _core.Image):
        return operand.shape()[2]
    return len(operand) if isinstance(operand, tuple) else 1


def _channel(operand: Any, channel: int) -> Any:
    if isinstance(operand, tuple):
        return operand[channel % len(operand)]
    return pick_channels(operand, [channel]) if _channels_of(operand) > 1 else operand


def broadcast(index: int, operands: list[Any], options: Mapping[str, object]) -> _core.Image:
    """Operands are images, numbers, or tuples with a number for each channel. One channel serves for all."""
    operands = _bits_as_numbers(OPERATIONS[index]["name"], operands)
    counts = [_channels_of(operand) for operand in operands]
    channels = max(counts)
    if any(isinstance(operand, tuple) for operand in operands):
        if not set(counts) <= {1, channels}:
            raise ArgumentError(
                f"{OPERATIONS[index]['name']}: the operands have {' and '.join(map(str, counts))} channels; "
                "give one constant, or one for each channel"
            )
        parts = [
            _core.apply(index, [_channel(each, c) for each in operands], options)[0] for c in range(channels)
        ]
        result = call("merge", *parts)
    else:
        # Bits have one channel at most, and select() spreads its mask by itself.
        narrow = [
            count < channels
            and isinstance(operand, _core.Image)
            and not _is_bits(operand)
            and declared["kind"] == "operand"
            for count, operand, declared in zip(counts, operands, OPERATIONS[index]["inputs"], strict=False)
        ]
        if not any(narrow) or not set(counts) <= {1, channels}:
            return _core.apply(index, operands, options)[0]
        spread = [
            pick_channels(each, [0] * channels) if is_narrow else each
            for each, is_narrow in zip(operands, narrow, strict=True)
        ]
        result = _core.apply(index, spread, options)[0]
    widest = max((each for each in operands if isinstance(each, _core.Image)), key=_channels_of)
    return result.with_metadata(*widest.metadata())


def on_array(index: int, array: Any, context: _core.Context, options: Mapping[str, object]) -> _core.Image:
    """An operation on a NumPy array, which its owner may change once this returns.

    So it is either copied, or read where it is before then. The copy is better before a pointwise operation,
    which can then fuse with the next, and for a few pixels.
    """
    least_bytes = 1 << 20
    if array.nbytes < least_bytes or not _core.is_native(context) or _core.reach(index, options) == (0, 0):
        return _core.apply(index, [_arrays.upload(array, context)], options)[0]
    result = _core.apply(index, [_arrays.upload(array, context, borrow=True)], options)[0].detached()
    _core.release_loans()
    return result


def as_type(image: _core.Image, dtype: np.dtype[Any]) -> _core.Image:
    """With the values of NumPy's astype()."""
    name, own = _arrays.type_name(dtype), _arrays.DTYPES[image.shape()[3]]
    if dtype == own:
        return image
    if dtype.kind == "f" or np.can_cast(own, dtype):
        return call("convert", image, to=name)
    if own.kind == "f" and dtype.kind in "iu":
        # convert() rounds to the nearest, and NumPy towards zero.
        whole = call("convert", call("convert", image, to=name), to=image.shape()[3])
        inner = call(
            "select", call("greater", image, 0.0), call("subtract", whole, 1.0), call("add", whole, 1.0)
        )
        too_far = call("greater", call("abs", whole), call("abs", image))
        result = call("convert", call("select", too_far, inner, whole), to=name)
    else:
        # No operation wraps around.
        result = _arrays.upload(_arrays.download(image).astype(dtype), image.context())
    return result.with_metadata(*image.metadata())
