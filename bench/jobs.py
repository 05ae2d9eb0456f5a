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
#: FFmpeg's usual filters from HDR with a peak of 1000 nits to SDR.
TONE_MAP = (
    "zscale=t=linear:npl=203,format=gbrpf32le,zscale=p=bt709,"
    "tonemap=hable:peak=4.93:desat=0,zscale=t=bt709:m=bt709:r=tv,format=yuv420p"
)
NLMEANS = "nlmeans=s=5:r=9"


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


def leptonica_on_each_core(pages: Sequence[Path]) -> list[Command]:
    return [["leptonica_scan", *pages[core::CORES]] for core in range(min(CORES, len(pages)))]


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
        peers: dict[str, Sequence[Command]] = {"Leptonica": leptonica_on_each_core(pages)}
        # That baseline gives a core a whole file, and so needs many.
        if count >= 100:
            peers[ONLY_DECODING] = [["libtiff_decode", *pages]]
        ours: Command = ["scan", "-o", "./"]
        return Job(f"{count} tilted A4 pages, {dpi} dpi grey LZW", [*ours, *pages], peers, [*ours, pages[0]])

    def colour_scan(self, kind: str, count: int) -> Job:
        pages = self.inputs(kind.lower(), 300, count)
        workload = f"{count} tilted A4 pages, 300 dpi colour {kind} of {pages[0].stat().st_size / 1e6:.2g} MB"
        ours: Command = ["scan", "-o", "./"]
        return Job(workload, [*ours, *pages], {"Leptonica": leptonica_on_each_core(pages)}, [*ours, pages[0]])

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

    def sdr(self, width: int, count: int) -> Job:
        (frames,) = self.inputs("hdr", width, count)
        size = f"{width}x{width * 9 // 16}"
        ours = ["video", str(frames), "--raw", f"p010:{size}", "--in-transfer", "pq", "--in-peak", "1000"]
        tags = ["-color_trc", "smpte2084", "-color_primaries", "bt2020", "-colorspace", "bt2020nc"]
        raw = ["-f", "rawvideo", "-pix_fmt", "p010le", "-s", size, *tags, "-i", str(frames)]
        return Job(
            f"{count} bare P010 frames of {size} in PQ to BT.709, as Y4M",
            [*ours, "--sdr", "-o", "out.y4m"],
            {"FFmpeg zscale and tonemap": [[*FFMPEG, *raw, "-vf", TONE_MAP, "out.y4m"]]},
        )

    def denoise(self, width: int, count: int) -> Job:
        (frames,) = self.inputs("noisy", width, count)
        size = f"{width}x{width * 9 // 16}"
        raw = ["-f", "rawvideo", "-pix_fmt", "yuv420p", "-s", size, "-i", str(frames)]
        return Job(
            f"{count} noisy 4:2:0 frames of {size}, medium, as Y4M",
            ["video", str(frames), "--raw", f"yuv420p:{size}", "--denoise", "medium", "-o", "out.y4m"],
            {"FFmpeg nlmeans": [[*FFMPEG, *raw, "-vf", NLMEANS, "out.y4m"]]},
        )

    def clip(self, name: str, width: int, count: int) -> Path:
        """From the data's clips/ if it is there, since a small build of FFmpeg cannot make it."""
        if self.data and (ready := self.data / "clips" / name).exists():
            return ready
        return self.inputs(Path(name).stem, width, count)[0]

    def dvd(self) -> Job:
        """FFmpeg is told of the telecine and the bars, which pixkiln must find."""
        clip = self.clip("dvd.mkv", 720, 144)
        ours: Command = ["video", clip, "--auto", "--denoise", "medium", "-o", "out.mkv"]
        film = "fieldmatch,yadif=deint=interlaced,decimate,crop=720:360"
        peers: dict[str, Sequence[Command]] = {
            f"FFmpeg {denoiser.split('=')[0]}": [
                [*FFMPEG, "-i", clip, "-vf", f"{film},{denoiser}", "-c:a", "copy", "out.mkv"]
            ]
            for denoiser in (NLMEANS, "hqdn3d")
        }
        workload = "6 s of grainy, telecined MPEG-2 between bars, `--auto --denoise medium`, to H.264"
        return Job(workload, ours, peers, [*ours, "--end", "1"])

    def web(self) -> Job:
        clip = self.clip("hdr10.mp4", 3840, 36)
        ours: Command = ["video", clip, "--web", "-o", "out.mp4"]
        theirs: Command = ["-i", clip, "-vf", TONE_MAP, "-c:a", "copy", "-movflags", "+faststart", "out.mp4"]
        return Job(
            "1.5 s of 3840x2160 HEVC in PQ, `--web`, to H.264",
            ours,
            {"FFmpeg zscale and tonemap": [[*FFMPEG, *theirs]]},
            [*ours, "--end", "0.04"],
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

    def compare(self, name: str, job: Job, patience: float = 10) -> Row:
        """A first run compiles the kernels, and is not counted. Peers get a third of the patience."""
        run_once([["pixkiln", *(job.warm_up or job.arguments)]], self.output)
        ours: list[Command] = [["pixkiln", *job.arguments]]
        row = {"name": name, "workload": job.workload, **median_run(ours, self.output, patience), "peers": []}
        for peer, commands in job.peers.items():
            if self.has(library_of(peer), program := commands[0][0]):
                timing = median_run(commands, self.output, patience / 3)
                row["peers"].append({"peer": peer, "version": version_of(str(program)), **timing})
        return row

    def standard(self) -> Iterator[Row]:
        yield self.compare("scan", self.scan(600, 8))
        yield self.compare("video", self.video(3840, 60))
        yield self.compare("video-sdr", self.sdr(3840, 20))
        yield self.compare("video-denoise", self.denoise(1920, 30))
        yield self.compare("blend", self.panorama())

    def batch(self) -> Iterator[Row]:
        yield self.compare("scan-batch", self.scan(300, 200))

    def colour(self) -> Iterator[Row]:
        count = min(200, 13 * CORES)
        yield self.compare("scan-jpeg", self.colour_scan("JPEG", count), patience=4)
        yield self.compare("scan-png", self.colour_scan("PNG", count), patience=4)

    def codecs(self) -> Iterator[Row]:
        if self.has("FFmpeg", "ffmpeg"):
            yield self.compare("video-dvd", self.dvd(), patience=2)
            yield self.compare("video-web", self.web(), patience=2)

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
