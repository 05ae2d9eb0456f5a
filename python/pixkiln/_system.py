"""What Linux does better than POSIX. No other file of the package uses what only Linux has."""

import errno
import fcntl
import itertools
import os
import socket
import sys
import tempfile
from pathlib import Path


def claim_number(purpose: str) -> int:
    """The lowest number that no other living process on this host has claimed for the purpose.

    The claim ends with this process, however that ends. A process makes one claim for a purpose.
    """
    return _claim_by_socket(purpose) if sys.platform == "linux" else _claim_by_file_lock(purpose)


def _claim_by_socket(purpose: str) -> int:
    """A name in the abstract namespace is a lock that leaves no file. Nothing listens on it."""
    claim = socket.socket(socket.AF_UNIX)
    for number in itertools.count():
        try:
            claim.bind(f"\0{purpose}-{number}")
            break
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise
    # It stays open until the process ends.
    claim.detach()
    return number


def _claim_by_file_lock(purpose: str) -> int:
    """Locks one byte of an empty file, which all processes of this user share and never close."""
    path = Path(tempfile.gettempdir(), f"{purpose}-{os.getuid()}.lock")
    claims = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
    for number in itertools.count():
        try:
            fcntl.lockf(claims, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, number)
            break
        except OSError as error:
            if error.errno not in (errno.EACCES, errno.EAGAIN):
                raise
    return number
