"""What Python adds to a call, and Dask to a page."""

import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from make_inputs import write_pages

import pixkiln as pk
import pixkiln.dask
from pixkiln.dask._workers import local_client


def median_seconds(work: Callable[[], object], runs: int) -> float:
    times = []
    for _ in range(runs + 1):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def report_call() -> None:
    """The `threshold-256` case of `pixkiln bench`."""
    calls = 2000
    image = pk.Image(np.random.default_rng(1).integers(0, 256, (256, 256), np.uint8))

    def batch() -> None:
        for _ in range(calls):
            pk.threshold(image, level=100).evaluate()
        pk.finish()

    in_python = 1e6 * median_seconds(batch, 9) / calls
    in_cpp = (
        1e3
        * json.loads(subprocess.check_output(["pixkiln", "bench", "--json", "threshold-256"]))["cases"][0][
            "ms"
        ]
    )
    # A CPU's launches vary by more than Python adds, and this bounds that from above.
    unlaunched = (
        1e6 * median_seconds(lambda: [pk.threshold(image, level=100) for _ in range(calls)], 9) / calls
    )
    print(f"a call from Python without its launch: {unlaunched:.1f} us")
    print(f"a call on {pk.device().name}: {in_python:.1f} us from Python, {in_cpp:.1f} us from C++")


def report_pages(folder: Path, dpi: int, pages: int) -> None:
    files = write_pages(folder, dpi, pages)
    output = f"{folder}/out/"
    alone = median_seconds(lambda: pk.scan(files, output, dpi=dpi), 3)
    with local_client(workers=1, threads=2) as client:
        spread = median_seconds(lambda: pixkiln.dask.scan(files, output, scheduler=client, dpi=dpi), 3)
    print(f"A4 at {dpi} dpi: {1e3 * alone / pages:.2f} ms alone, {1e3 * spread / pages:.2f} ms with Dask")


def main() -> None:
    report_call()
    # Tiny pages leave the overhead bare.
    for dpi, pages in ((20, 512), (300, 32)):
        with tempfile.TemporaryDirectory() as folder:
            report_pages(Path(folder), dpi, pages)


if __name__ == "__main__":
    main()
