"""Gives each worker process a device of its own."""

import errno
import itertools
import os
import socket
import threading

import distributed

import pixkiln as pk

_claims: list[socket.socket] = []
_claiming = threading.Lock()


def claim_place() -> int:
    """The lowest number that no living process on this host holds.

    A name in the abstract namespace is a lock that leaves no file and ends with its process, so a restarted
    worker takes the place of the one that died. Nothing listens on it.
    """
    claim = socket.socket(socket.AF_UNIX)
    for place in itertools.count():
        try:
            claim.bind(f"\0pixkiln-worker-{place}")
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise
        else:
            _claims.append(claim)
            break
    return place


def gpus() -> list[pk.Device]:
    """Those to share out: none if PIXKILN_DEVICE names another choice."""
    if os.environ.get("PIXKILN_DEVICE", "").strip().lower() not in ("", "gpu"):
        return []
    return [device for device in pk.devices() if device.type == "gpu"]


def hold_device() -> None:
    """On a worker, takes the host's GPUs in turn. Elsewhere the caller's choice stands."""
    try:
        distributed.get_worker()
    except ValueError:
        return
    with _claiming:
        if not _claims:
            place = claim_place()
            if cards := gpus():
                pk.use_device(cards[place % len(cards)].number)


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
