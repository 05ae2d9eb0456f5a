"""Whole kernels of the user's."""

import numbers
from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike

from pixkiln import _arrays, _core
from pixkiln._devices import current_context
from pixkiln._image import Image, Operand, native, wrapped


def _argument(given: object, context: _core.Context) -> object:
    """An image, or a number with the name of its type. The library converts it to its parameter's."""
    if isinstance(given, np.int32 | np.uint32 | np.int64 | np.float32 | np.float64):
        return given.dtype.name, given.item()
    if isinstance(given, int | np.integer | np.bool_):
        for dtype in (np.int32, np.int64):
            if np.iinfo(dtype).min <= int(given) <= np.iinfo(dtype).max:
                return np.dtype(dtype).name, int(given)
    return ("float", float(given)) if isinstance(given, numbers.Real) else native(given, context)


@dataclass(frozen=True)
class Kernel:
    """The kernel `name` of your own OpenCL C 1.2 `source`, compiled at first use and cached.

    Its first parameter is its result. PK_IMAGE(type, name) declares an image, PK_ROW(name, y) points to the
    samples of a row, and name_width and name_height are its size.
    """

    name: str
    source: str

    def __call__(
        self,
        *arguments: Operand,
        shape: tuple[int, ...],
        dtype: DTypeLike,
        items: tuple[int, int] | None = None,
        group: tuple[int, int] | None = None,
        zeroed: bool = False,
    ) -> Image:
        """Starts the kernel on a new image of that shape and dtype.

        arguments: Images, which must have their parameter's type, and numbers, which are converted to it.
        items: Work-items in x and y, by default the result's size. They are rounded up to whole groups.
        group: By default 32 by 8, or less where the device needs it.
        zeroed: Clear the result first, for a kernel that does not write all of it.
        """
        context = (
            next((native(each).context() for each in arguments if isinstance(each, Image)), None)
            or current_context()
        )
        given = [_argument(each, context) for each in arguments]
        sizes, name = _arrays.sizes_of(shape), _arrays.type_name(np.dtype(dtype))
        return wrapped(
            _core.launch(context, self.name, self.source, sizes, name, given, items, group, zeroed)
        )
