"""Times programs from file to file, start-up included.

A child's peak memory starts at its parent's, so this process stays small and another makes the inputs.
"""

import os
import re
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from results import ONLY_DECODING, Row, library_of

Command = Sequence[str | Path]
CORES = len(os.sched_getaffinity(0))
FFMPEG = ("ffmpeg", "-nostdin", "-loglevel", "error")


def empty_folder(path: Path) -> Path:
    shutil.rmtree(path, ignore_errors=True)
    path.mkdir()
    return path


def run_once(commands: Sequence[Command], output: Path, **environment: str) -> tuple[float, float]:
    """Seconds and peak megabytes of the commands side by side, which write to the folder `output`."""
    empty_folder(output)
    with (output.parent / "log").open("w+") as log:
        start = time.perf_counter()
        running = [
            subprocess.Popen(command, cwd=output, stdout=log, stderr=log, env=os.environ | environment)
            for command in commands
        ]
        ends = [os.wait4(process.pid, 0) for process in running]
        seconds = time.perf_counter() - start
        if any(status for _, status, _ in ends):
            raise SystemExit(f"{commands[0][0]} failed:\n{Path(log.name).read_text()}")
    return seconds, sum(usage.ru_maxrss for *_, usage in ends) * 1024 / 1e6


def median_run(commands: Sequence[Command], output: Path, patience: float = 3) -> Row:
    """Of five runs, or as many as start within `patience` seconds."""
    runs: list[tuple[float, float]] = []
    while len(runs) < 5 and sum(seconds for seconds, _ in runs) < patience:
        runs.append(run_once(commands, output))
    seconds, peaks = zip(*runs, strict=True)
    return {"seconds": statistics.median(seconds), "peak_mb": max(peaks), "runs": len(runs)}


def version_of(program: str) -> str:
    flag = "-version" if program == "ffmpeg" else "--version"
    said = subprocess.run([program, flag], capture_output=True, text=True, check=False)
    found = re.search(r"\d+(\.\d+)+", said.stdout + said.stderr)
    return found[0] if found else "of unknown version"


@dataclass
class Job:
    workload: str
    arguments: Command
    #: Each with the commands that run side by side.
    peers: dict[str, Sequence[Command]]
    #: A shorter job with the same kernels.
    warm_up: Command = ()


class Jobs:
    def __init__(self, scratch: Path, data: Path | None, absent: set[str]) -> None:
        self.scratch, self.data, self.absent = scratch, data, absent
        self.output = scratch / "output"

    def inputs(self, kind: str, size: int, count: int) -> list[Path]:
        """In place of the last ones, which the disk is then spared."""
        folder = empty_folder(self.scratch / "inputs")
        maker = Path(__file__).with_name("make_inputs.py")
        subprocess.run([sys.executable, maker, kind, folder, str(size), str(count)], check=True)
        return sorted(folder.iterdir())

    def has(self, name: str, program: str | Path) -> bool:
        if not (found := shutil.which(program)):
            self.absent.add(name)
        return bool(found)

    def scan(self, dpi: int, count: int) -> Job:
        pages = self.inputs("pages", dpi, count)
        shares: list[Command] = [["leptonica_scan", *pages[core::CORES]] for core in range(min(CORES, count))]
        peers: dict[str, Sequence[Command]] = {"Leptonica": shares}
        # That baseline gives a core a whole file, and so needs many.
        if count >= 100:
            peers[ONLY_DECODING] = [["libtiff_decode", *pages]]
        ours: Command = ["scan", "-o", "./"]
        return Job(f"{count} tilted A4 pages, {dpi} dpi grey LZW", [*ours, *pages], peers, [*ours, pages[0]])

    def video(self, width: int, count: int) -> Job:
        (frames,) = self.inputs("frames", width, count)
        size, half = f"{width}x{width * 9 // 16}", f"{width // 2}x{width * 9 // 32}"
        ours = ["video", str(frames), "--raw", f"nv12:{size}", "--size", half, "--format", "yuv420p"]
        raw = ["-f", "rawvideo", "-pix_fmt", "nv12", "-s", size, "-i", str(frames)]
        return Job(
            f"{count} bare NV12 frames of {size} to {half}, Lanczos, as Y4M",
            [*ours, "--filter", "lanczos", "-o", "out.y4m"],
            {"FFmpeg zscale": [[*FFMPEG, *raw, "-vf", f"zscale=s={half}:f=lanczos", "out.y4m"]]},
        )

    def blend(self, layers: list[Path], source: str) -> Job:
        arguments: Command = ["--compression=LZW", "-o", "out.tif", *layers]
        peers: dict[str, Sequence[Command]] = {
            name: [[name, *arguments]] for name in ("enblend", "multiblend")
        }
        return Job(f"{len(layers)} {source}, LZW in and out", ["blend", *arguments], peers)

    def panorama(self) -> Job:
        if not (self.data and self.has("nona", "nona")):
            return self.blend(self.inputs("layers", 3000, 3), "generated layers of 3000x2000")
        project = self.data / "pano/petra/petra.pto"
        subprocess.run(["nona", "-m", "TIFF_m", "-o", self.scratch / "layer", project], check=True)
        return self.blend(sorted(self.scratch.glob("layer0*.tif")), "of nona's layers of a real panorama")

    def compare(self, name: str, job: Job) -> Row:
        """A first run compiles the kernels, and is not counted."""
        run_once([["pixkiln", *(job.warm_up or job.arguments)]], self.output)
        ours: list[Command] = [["pixkiln", *job.arguments]]
        row = {"name": name, "workload": job.workload, **median_run(ours, self.output, 10), "peers": []}
        for peer, commands in job.peers.items():
            if self.has(library_of(peer), program := commands[0][0]):
                timing = median_run(commands, self.output)
                row["peers"].append({"peer": peer, "version": version_of(str(program)), **timing})
        return row

    def standard(self) -> Iterator[Row]:
        yield self.compare("scan", self.scan(600, 8))
        yield self.compare("video", self.video(3840, 60))
        yield self.compare("blend", self.panorama())

    def batch(self) -> Iterator[Row]:
        yield self.compare("scan-batch", self.scan(300, 200))

    def small_jobs(self) -> Iterator[Job]:
        """Little is left of them but start-up."""
        yield self.scan(100, 1)
        yield self.video(640, 2)
        yield self.blend(self.inputs("layers", 300, 3), "layers")

    def start_up(self) -> Iterator[Row]:
        for job in self.small_jobs():
            ours: list[Command] = [["pixkiln", *job.arguments]]
            caches = {
                name: str(self.scratch / f"{name}-{job.arguments[0]}")
                for name in ("PIXKILN_CACHE_DIR", "POCL_CACHE_DIR", "CUDA_CACHE_PATH")
            }
            cold, *warm = (run_once(ours, self.output, **caches)[0] for _ in range(4))
            without_ours, _ = run_once([[*ours[0], "--no-cache"]], self.output, **caches)
            times = {"cold": cold, "driver_cache": without_ours, "warm": statistics.median(warm)}
            yield {"name": job.arguments[0], **times}

    def bwdif(self) -> Iterator[Row]:
        """FFmpeg's filter alone: a run with it, less one without."""
        if not self.has("FFmpeg", "ffmpeg"):
            return
        (frames,) = self.inputs("frames", 1920, 50)
        raw = [
            "-stream_loop",
            "3",
            "-f",
            "rawvideo",
            "-pix_fmt",
            "yuv420p",
            "-s",
            "1920x1080",
            "-i",
            str(frames),
        ]
        filtered, plain = (
            median_run([[*FFMPEG, *raw, "-vf", step, "-f", "null", "-"]], self.output)["seconds"]
            for step in ("bwdif=send_frame", "null")
        )
        ms = 1000 * (filtered - plain) / (4 * 50)
        yield {"case": "bwdif", "peer": "FFmpeg bwdif", "version": version_of("ffmpeg"), "ms": ms}
