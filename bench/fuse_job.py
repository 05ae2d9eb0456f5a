"""Times `pixkiln fuse` beside enfuse, from file to file: fuse_job.py SCRATCH. Both must be on the PATH."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from results import Row

from jobs import Command, Job, Jobs, empty_folder

WIDTH, HEIGHT = 4000, 3000
GAINS = (0.3, 0.6, 1.0, 1.7)


def write_bracket(folder: Path, extension: str) -> None:
    """It runs in a process of its own, which keeps the timing one small."""
    import numpy as np
    from make_inputs import draw_photo
    from PIL import Image

    scene = np.dstack([draw_photo(WIDTH, HEIGHT, channel) for channel in range(3)])
    for number, gain in enumerate(GAINS):
        shot = Image.fromarray(scene).point([min(round(value * gain), 255) for value in range(256)] * 3)
        if extension == "jpg":
            shot.save(folder / f"{number}.jpg", quality=92)
        else:
            shot.save(folder / f"{number}.tif", compression="tiff_lzw")


def fuse_rows(jobs: Jobs) -> Iterator[Row]:
    for name, extension, kind in (("fuse", "jpg", "JPEG"), ("fuse-tiff", "tif", "LZW")):
        folder = empty_folder(jobs.scratch / "inputs")
        subprocess.run([sys.executable, __file__, folder, extension], check=True)
        arguments: Command = ["--compression=LZW", "-o", "out.tif", *sorted(folder.iterdir())]
        workload = f"{len(GAINS)} generated exposures of {WIDTH}x{HEIGHT}, {kind} in and LZW out"
        yield jobs.compare(name, Job(workload, ["fuse", *arguments], {"enfuse": [["enfuse", *arguments]]}))


if __name__ == "__main__":
    if len(sys.argv) == 3:
        write_bracket(Path(sys.argv[1]), sys.argv[2])
    else:
        for row in fuse_rows(Jobs(Path(sys.argv[1]).resolve(), None, set())):
            print(json.dumps(row))
