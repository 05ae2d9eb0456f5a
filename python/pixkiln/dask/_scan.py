"""A scan batch, spread over a cluster whose workers see the same files."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Unpack

from distributed import Client, KilledWorker, as_completed

from pixkiln import _core
from pixkiln._devices import current_context
from pixkiln._errors import ArgumentError
from pixkiln._image import PathLike
from pixkiln._job_types import ScanOptions
from pixkiln._jobs import Listener, PassedOver, Progress, Report, as_paths, with_warnings
from pixkiln._limits import Limits, limits
from pixkiln.dask._workers import gpus, hold_device, local_client

# Enough to keep a worker's cores busy, and little to do again if it dies.
_MOST_FILES_A_TASK = 64
_TASKS_A_WORKER = 4


def _scan_files(
    files: list[Path], folder: Path, options: ScanOptions, allowed: Limits, name_flags: bool
) -> Report:
    hold_device()
    _core.set_limits(allowed._asdict())
    _core.name_flags_in_messages(name_flags)
    listener = Listener()
    return listener.finish(_core.scan(files, f"{folder}/", options, current_context(), listener))


@contextmanager
def _connected(scheduler: Client | str | None) -> Iterator[Client]:
    if isinstance(scheduler, Client):
        yield scheduler
    elif scheduler is not None:
        with Client(scheduler, set_as_default=False) as client:
            yield client
    else:
        # A task already uses all cores. The second thread fills the gaps between tasks.
        with local_client(workers=len(gpus()) or 1, threads=2) as client:
            yield client


def scan(
    inputs: PathLike | Iterable[PathLike],
    folder: PathLike,
    *,
    scheduler: Client | str | None = None,
    progress: Progress | None = None,
    **options: Unpack[ScanOptions],
) -> Report:
    """pixkiln.scan() into a folder, with the same results. `progress` counts files.

    scheduler: A client or a scheduler's address. Else a cluster on loopback has a worker for each GPU.
    """
    return with_warnings(run_batch(inputs, folder, scheduler, progress, options))


def run_batch(
    inputs: PathLike | Iterable[PathLike],
    folder: PathLike,
    scheduler: Client | str | None,
    progress: Progress | None,
    options: ScanOptions,
    report_file: Path | None = None,
) -> Report:
    """scan() without its warnings. It only checks the name of `report_file`, which the caller writes."""
    if Path(folder).suffix.lower() in (".tif", ".tiff", ".pdf") and not Path(folder).is_dir():
        raise ArgumentError(f"{os.fspath(folder)}: a cluster writes a file for each input; name a folder")
    # Workers have other working folders.
    output = Path(folder).absolute()
    paths = [Path(each).absolute() for each in as_paths(inputs)]
    files, passed_over, notices = _core.plan_batch(paths, output, options, report_file)
    total = Report(notices=notices, passed_over=[PassedOver(*entry) for entry in passed_over])
    if not files:
        return total
    # A task that is done again must report the pages that its first run wrote.
    options = options | {"skip_existing": False}
    with _connected(scheduler) as client:
        size = min(
            max(len(files) // (_TASKS_A_WORKER * max(len(client.nthreads()), 1)), 1), _MOST_FILES_A_TASK
        )
        parts = [files[first : first + size] for first in range(0, len(files), size)]
        futures = client.map(
            _scan_files,
            parts,
            folder=output,
            options=options,
            allowed=limits(),
            name_flags=_core.messages_name_flags(),
            pure=False,
        )
        waiting = {future.key: number for number, future in enumerate(futures)}
        reports = [Report() for _ in parts]
        done = 0
        try:
            for future in as_completed(futures, loop=client.loop):
                number = waiting[future.key]
                try:
                    reports[number] = future.result()
                except KilledWorker:
                    reports[number].failures = [
                        f"{file}: every worker that was given it died" for file in parts[number]
                    ]
                future.release()
                done += len(parts[number])
                if progress:
                    progress(done, len(files))
        finally:
            client.cancel(futures)
    for report in reports:
        total.items += report.items
        total.failures += report.failures
        total.notices += report.notices
        total.pages += report.pages
    return total
