"""Gives each worker process a device of its own."""

import os
import threading

import distributed

import pixkiln as pk
from pixkiln._system import claim_number

_place: int | None = None
_claiming = threading.Lock()


def gpus() -> list[pk.Device]:
    """Those to share out: none if PIXKILN_DEVICE names another choice."""
    if os.environ.get("PIXKILN_DEVICE", "").strip().lower() not in ("", "gpu"):
        return []
    return [device for device in pk.devices() if device.type == "gpu"]


def hold_device() -> None:
    """On a worker, takes the host's GPUs in turn. Elsewhere the caller's choice stands."""
    global _place
    try:
        distributed.get_worker()
    except ValueError:
        return
    with _claiming:
        if _place is None:
            # A restarted worker gets the place of the one that died.
            _place = claim_number("pixkiln-worker")
            if cards := gpus():
                pk.use_device(cards[_place % len(cards)].number)


def local_client(workers: int, threads: int) -> distributed.Client:
    """Of a new cluster that listens on loopback alone, and ends with its client."""
    return distributed.Client(
        n_workers=workers,
        threads_per_worker=threads,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        set_as_default=False,
    )
