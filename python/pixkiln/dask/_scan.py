"""A scan batch, spread over a cluster whose workers see the same files."""

import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from distributed import Client, KilledWorker, as_completed

from pixkiln import _core
from pixkiln._devices import current_context
from pixkiln._errors import ArgumentError, FileError
from pixkiln._image import PathLike
from pixkiln._job_types import ScanOptions
from pixkiln._jobs import Listener, PassedOver, Progress, Report, as_paths, with_warnings
from pixkiln._limits import Limits, limits
from pixkiln.dask._workers import gpus, hold_device, local_client

# Enough to keep a worker's cores busy, and little to do again if it dies.
_MOST_FILES_A_TASK = 64
_TASKS_A_WORKER = 4
_WORKERS_DIED = "every worker that was given it died"


@dataclass
class _Task:
    """Some of the files. If they are `joined`, the output is their part of the PDF, and else the folder."""

    files: list[Path]
    output: Path
    joined: bool
    options: ScanOptions
    allowed: Limits
    name_flags: bool

    def run(self) -> "_Outcome":
        hold_device()
        _core.set_limits(self.allowed._asdict())
        _core.name_flags_in_messages(self.name_flags)
        job, output = (_core.scan_part, str(self.output)) if self.joined else (_core.scan, f"{self.output}/")
        listener = Listener()
        report = listener.finish(job(self.files, output, self.options, current_context(), listener))
        return _Outcome(report, wrote=self.output.exists())


@dataclass
class _Outcome:
    """A part of blank pages is not written. Only its worker can tell that from one that went missing."""

    report: Report
    wrote: bool = False
    died: bool = False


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


@contextmanager
def _folder_for_parts(within: Path, needed: bool) -> Iterator[Path]:
    """Not one of tempfile's, which workers that run as another user could not write to."""
    folder = within / f".pixkiln-parts-{uuid.uuid4().hex}"
    if needed:
        folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _make_tasks(
    files: list[Path], workers: int, output: Path, joined: bool, options: ScanOptions, parts: Path
) -> list[_Task]:
    size = min(max(len(files) // (_TASKS_A_WORKER * max(workers, 1)), 1), _MOST_FILES_A_TASK)
    tasks = []
    for first in range(0, len(files), size):
        # A task that is done again must report the pages that its first run wrote.
        own = options | {"skip_existing": False}
        if options.get("review"):
            own["review"] = parts / f"{first}.html"
        target = parts / f"{first}.pdf" if joined else output
        tasks.append(
            _Task(files[first : first + size], target, joined, own, limits(), _core.messages_name_flags())
        )
    return tasks


def _run_tasks(client: Client, tasks: list[_Task], progress: Progress | None) -> list[_Outcome]:
    """One PDF is given up with its first bad file."""
    futures = client.map(_Task.run, tasks, pure=False)
    waiting = {future.key: number for number, future in enumerate(futures)}
    outcomes: dict[int, _Outcome] = {}
    done, total = 0, sum(len(task.files) for task in tasks)
    try:
        for future in as_completed(futures, loop=client.loop):
            number = waiting[future.key]
            task = tasks[number]
            try:
                outcomes[number] = future.result()
            except KilledWorker:
                lost = Report(failures=[f"{file}: {_WORKERS_DIED}" for file in task.files])
                outcomes[number] = _Outcome(lost, died=True)
            if task.joined and (failures := outcomes[number].report.failures):
                raise FileError(failures[0])
            future.release()
            done += len(task.files)
            if progress:
                progress(done, total)
    finally:
        client.cancel(futures)
    return [outcomes[number] for number in range(len(tasks))]


def _join_parts(ended: list[tuple[_Task, _Outcome]], output: Path) -> list[str]:
    """Gives the notices about that."""
    written = [task for task, outcome in ended if outcome.wrote]
    if not written:
        remedy = "--no-drop-blank" if _core.messages_name_flags() else "drop_blank=False"
        raise FileError(f"{output}: not written, since every page is blank; {remedy} keeps such pages")
    _core.join_pdfs([task.output for task in written], output)
    if not any(file.suffix.lower() == ".pdf" for task in written[1:] for file in task.files):
        return []
    return [
        f"{output}: it has the document information, attachments and restrictions of only its first input"
    ]


def _join_reviews(ended: list[tuple[_Task, _Outcome]], options: ScanOptions) -> None:
    parts = [task.options["review"] for task, outcome in ended if not outcome.died]
    lost = [file for task, outcome in ended if outcome.died for file in task.files]
    _core.join_reviews(parts, lost, _WORKERS_DIED, options["review"], bool(options.get("skip_existing")))


def scan(
    inputs: PathLike | Iterable[PathLike],
    folder: PathLike,
    *,
    scheduler: Client | str | None = None,
    progress: Progress | None = None,
    **options: Unpack[ScanOptions],
) -> Report:
    """pixkiln.scan() into a folder, with the same results. `progress` counts files.

    folder: Or the name of a PDF, which gets all pages in order. A bad file is then a FileError.
    scheduler: A client or a scheduler's address. Else a cluster on loopback has a worker for each GPU.
    """
    return with_warnings(run_batch(inputs, folder, scheduler, progress, options))


def run_batch(
    inputs: PathLike | Iterable[PathLike],
    target: PathLike,
    scheduler: Client | str | None,
    progress: Progress | None,
    options: ScanOptions,
    report_file: Path | None = None,
) -> Report:
    """scan() without its warnings. It only checks the name of `report_file`, which the caller writes."""
    # Workers have other working folders.
    output = Path(target).absolute()
    kind = "" if output.is_dir() or os.fspath(target).endswith("/") else output.suffix.lower()
    if kind in (".tif", ".tiff"):
        raise ArgumentError(
            f"{os.fspath(target)}: a cluster cannot join pages into a TIFF; name a folder, or a .pdf"
        )
    joined = kind == ".pdf"
    paths = [Path(each).absolute() for each in as_paths(inputs)]
    files, passed_over, notices = _core.plan_batch(
        paths, output if joined else f"{output}/", options, report_file
    )
    total = Report(notices=notices, passed_over=[PassedOver(*entry) for entry in passed_over])
    if not files:
        if joined:
            total.notices.append(f"{output} is there already, and is left as it is")
        return total
    # Its worker could not tell that the original is about to be replaced, as a signed one must not be.
    if joined and output.exists() and any(map(output.samefile, files)):
        raise ArgumentError(f"{os.fspath(target)}: a cluster converts no file in place; choose another name")
    reviewed = bool(options.get("review"))
    with _folder_for_parts(output.parent if joined else output, joined or reviewed) as parts:
        with _connected(scheduler) as client:
            tasks = _make_tasks(files, len(client.nthreads()), output, joined, options, parts)
            ended = list(zip(tasks, _run_tasks(client, tasks, progress), strict=True))
        if joined:
            total.notices += _join_parts(ended, output)
        if reviewed:
            _join_reviews(ended, options)
    for report in (outcome.report for _, outcome in ended):
        total.items += report.items
        total.failures += report.failures
        total.notices += report.notices
        total.pages += report.pages
    return total
