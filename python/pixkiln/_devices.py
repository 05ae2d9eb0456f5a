"""Which device new images and jobs go to. None is opened until one is needed."""

import os
import threading
import warnings
from typing import NamedTuple

from pixkiln import _core
from pixkiln._errors import Notice


class Device(NamedTuple):
    """An OpenCL device, or the native one. The loader decides the numbers, so store names instead."""

    number: int
    name: str
    type: str
    platform: str
    driver: str
    memory_bytes: int
    compute_units: int
    doubles: bool


_opened: dict[str, _core.Context] = {}
_opening = threading.Lock()
_request = ""


def _renew_lock() -> None:
    global _opening
    _opening = threading.Lock()


# A thread that holds the lock is not in the child, which would wait for it for ever.
os.register_at_fork(after_in_child=_renew_lock)


def _context_for(request: str) -> _core.Context:
    if request not in _opened:
        with _opening:
            if request not in _opened:
                _opened[request] = _core.open_context(request)
                if fallback := _opened[request].fallback():
                    warnings.warn(fallback, Notice, stacklevel=2)
    return _opened[request]


def current_context() -> _core.Context:
    return _context_for(_request)


def devices() -> list[Device]:
    """The usable devices of all platforms."""
    return [Device(*fields) for fields in _core.devices()]


def device() -> Device:
    """The device in use: that of use_device(), else PIXKILN_DEVICE, else the best GPU, else `native`."""
    return Device(*current_context().device())


def use_device(request: str | int) -> Device:
    """Sends new images and jobs to "gpu", "cpu", "native", a number, or a device with that in its name.

    It holds for all threads. Images stay where they are, and so does what is made of them.
    """
    global _request
    _context_for(str(request))
    _request = str(request)
    return device()


def finish() -> None:
    """Waits for all work that has been started on the device in use."""
    current_context().finish()


def release_memory() -> None:
    """Frees the buffers that the device in use keeps only to save time. Images keep theirs."""
    current_context().release_memory()
