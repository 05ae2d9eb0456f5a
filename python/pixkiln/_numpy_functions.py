"""NumPy's functions, given images."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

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
