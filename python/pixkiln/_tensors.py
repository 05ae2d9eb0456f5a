"""Dense arrays for other libraries. On an NVIDIA card they stay there."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from pixkiln import _core
from pixkiln._errors import Notice

# DLPack's numbers for kinds of devices.
CPU, CUDA = 1, 2


def cuda_device_of(context: _core.Context) -> int | None:
    """CUDA's number of the card, if arrays can pass on it. It warns if they should, and cannot."""
    number, obstacle = _core.cuda_sharing(context)
    if obstacle:
        warnings.warn(obstacle, Notice, stacklevel=3)
    return number


class Tensor:
    """An array that is complete, and yours to change. Image.tensor() and load_batch() make one.

    torch.from_dlpack(), cupy.from_dlpack() and the like take it without a copy. np.asarray() does too,
    unless it is on a card.
    """

    def __init__(self, native: _core.Tensor) -> None:
        self._native = native
        shape, code, self._card, self._address = native.describe()
        self.shape: tuple[int, ...] = tuple(shape)
        self.dtype: np.dtype[Any] = np.dtype(code)

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def device(self) -> str:
        """As PyTorch names it: "cpu" or "cuda:0"."""
        return "cpu" if self._card is None else f"cuda:{self._card}"

    def __len__(self) -> int:
        return self.shape[0]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        array = self._native.on_host().host_bytes().view(self.dtype).reshape(self.shape)
        result = np.array(array, dtype) if copy and self._card is None else np.asarray(array, dtype)
        if copy is False and (self._card is not None or result is not array):
            raise ValueError(
                f"a tensor of {self.dtype} on {self.device} cannot become this array without a copy"
            )
        return result

    def __dlpack_device__(self) -> tuple[int, int]:
        return (CPU, 0) if self._card is None else (CUDA, self._card)

    def __dlpack__(self, **options: Any) -> Any:
        """No stream needs to wait, since the work has ended."""
        wanted = tuple(options.get("dl_device") or self.__dlpack_device__())
        if self._card is None:
            return np.asarray(self).__dlpack__(**options)
        if wanted == (CPU, 0) and options.get("copy") is not False:
            return np.asarray(self).__dlpack__(**options | {"stream": None})
        if wanted != self.__dlpack_device__() or options.get("copy"):
            raise BufferError(f"this tensor is on {self.device}; take it there, and then copy or move it")
        return self._native.capsule()

    @property
    def __cuda_array_interface__(self) -> dict[str, object]:
        if self._card is None:
            raise AttributeError("this tensor is in host memory")
        return {"shape": self.shape, "typestr": self.dtype.str, "data": (self._address, False), "version": 3}

    def __reduce__(self) -> tuple[Any, ...]:
        """It arrives as a NumPy array, as from the worker of a data loader."""
        return np.asarray, (np.asarray(self),)

    def __repr__(self) -> str:
        return f"<pixkiln.Tensor of shape {self.shape} and dtype {self.dtype} on {self.device}>"
