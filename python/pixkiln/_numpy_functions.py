"""NumPy's functions and methods, given images."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

# These change their first argument, which for an image would be a copy that nobody sees.
_IN_PLACE = (np.copyto, np.fill_diagonal, np.place, np.put, np.put_along_axis, np.putmask)


def call_on_arrays(
    function: Callable[..., Any], arguments: Sequence[Any], keywords: Mapping[str, Any], image_type: type
) -> Any:
    """Calls it with an array in the place of each image."""

    def with_arrays(value: Any) -> Any:
        if isinstance(value, image_type):
            return np.asarray(value)
        if isinstance(value, Sequence) and not isinstance(value, str | bytes):
            items = [with_arrays(item) for item in value]
            if any(new is not old for new, old in zip(items, value, strict=True)):
                return tuple(items) if isinstance(value, tuple) else items
        return value

    target = arguments[0] if function in _IN_PLACE and arguments else keywords.get("out")
    if isinstance(target, image_type):
        raise TypeError(f"an image never changes; give {function.__name__}() np.asarray(image) to write to")
    return function(*with_arrays(arguments), **{key: with_arrays(value) for key, value in keywords.items()})


def _on_a_copy(name: str) -> Callable[..., Any]:
    def method(self: object, *arguments: Any, **keywords: Any) -> Any:
        return getattr(np.asarray(self), name)(*arguments, **keywords)

    method.__name__, method.__doc__ = name, f"NumPy's {name}(), of a copy in host memory."
    return method


class ArrayMethods:
    """What an array has, and no operation gives."""

    __slots__ = ()

    @property
    def T(self) -> NDArray[Any]:
        return np.asarray(self).T

    def copy(self) -> NDArray[Any]:
        """An array, since a copy is made in order to change it."""
        return np.asarray(self)

    all = _on_a_copy("all")
    any = _on_a_copy("any")
    argmax = _on_a_copy("argmax")
    argmin = _on_a_copy("argmin")
    flatten = _on_a_copy("flatten")
    nonzero = _on_a_copy("nonzero")
    ravel = _on_a_copy("ravel")
    reshape = _on_a_copy("reshape")
    round = _on_a_copy("round")
    squeeze = _on_a_copy("squeeze")
    std = _on_a_copy("std")
    tolist = _on_a_copy("tolist")
    transpose = _on_a_copy("transpose")
    var = _on_a_copy("var")
    __floordiv__ = _on_a_copy("__floordiv__")
    __mod__ = _on_a_copy("__mod__")
    __lshift__ = _on_a_copy("__lshift__")
    __rshift__ = _on_a_copy("__rshift__")
