"""Prints the table of docs/video-pictures.md: denoise_quality.py CLIP...

Noise is added to the middle of each clip's first frames. pixkiln then runs as it comes, and FFmpeg's filters
with the settings that bring them nearest to the clean frames. Both programs must be on the PATH.
"""

import functools
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from jobs import FFMPEG

Samples = NDArray[np.uint8]
WIDTH, HEIGHT, FRAMES = 256, 144, 20
BARE = ("-f", "rawvideo", "-pix_fmt", "yuv420p")
BARE_INPUT = (*BARE, "-s", f"{WIDTH}x{HEIGHT}", "-i", "-")
STRENGTHS = [round(1.25**step, 2) for step in range(21)]
#: For each filter and option, the values to try and where to start among them.
SETTINGS: dict[str, dict[str, tuple[Sequence[float], int]]] = {
    "hqdn3d": dict.fromkeys(("luma_spatial", "luma_tmp", "chroma_spatial", "chroma_tmp"), (STRENGTHS, 11)),
    "nlmeans": {"s": (STRENGTHS[:16], 7), "p": ((3, 5, 7, 9, 11), 1), "r": ((3, 5, 7, 9, 15, 21), 2)},
}


def output_of(command: Sequence[str | Path], given: Samples | None = None) -> Samples:
    data = None if given is None else given.tobytes()
    made = subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True).stdout
    return np.frombuffer(made, np.uint8)


def filtered(frames: Samples, steps: str) -> Samples:
    return output_of([*FFMPEG, *BARE_INPUT, "-filter_threads", "1", "-vf", steps, *BARE, "-"], frames)


def denoised(frames: Samples) -> Samples:
    options = ("--raw", f"yuv420p:{WIDTH}x{HEIGHT}", "--denoise", "medium", "--deinterlace", "off")
    y4m = output_of(["pixkiln", "video", "-", *options, "-o", "-"], frames)
    return output_of([*FFMPEG, "-i", "-", *BARE, "-"], y4m)


def with_noise(frames: Samples, deviation: float) -> Samples:
    noise = np.random.default_rng(1).normal(0, deviation, frames.shape)
    return np.clip(np.rint(frames + noise), 0, 255).astype(np.uint8)


def through_mpeg2(frames: Samples) -> Samples:
    """As on a DVD, which makes noise coarser, and carries some of it from frame to frame."""
    stream = output_of([*FFMPEG, *BARE_INPUT, "-q:v", "5", "-bf", "2", "-f", "mpeg2video", "-"], frames)
    return output_of([*FFMPEG, "-i", "-", *BARE, "-"], stream)


def psnr(frames: Samples, clean: Samples) -> float:
    error = np.mean((frames.astype(float) - clean) ** 2)
    return float(10 * np.log10(255**2 / error)) if error else np.inf


def best_psnr(name: str, noisy: Samples, clean: Samples) -> float:
    """Changes one option at a time, until no step improves the result."""
    options = SETTINGS[name]

    @functools.cache
    def score(places: tuple[int, ...]) -> float:
        chosen = list(zip(options.items(), places, strict=True))
        if not all(0 <= place < len(values) for (_, (values, _)), place in chosen):
            return 0
        settings = ":".join(f"{key}={values[place]}" for (key, (values, _)), place in chosen)
        return psnr(filtered(noisy, f"{name}={settings}"), clean)

    best, before = tuple(start for _, start in options.values()), None
    while best != before:
        before = best
        for index in range(len(best)):
            for step in (1, -1):
                while score(tried := (*best[:index], best[index] + step, *best[index + 1 :])) > score(best):
                    best = tried
    return score(best)


NOISES: dict[str, Callable[[Samples], Samples]] = {
    "4": lambda frames: with_noise(frames, 4),
    "10": lambda frames: with_noise(frames, 10),
    "8, then MPEG-2": lambda frames: through_mpeg2(with_noise(frames, 8)),
}


def main(clips: Sequence[Path]) -> None:
    print("| Clip | Noise | Noisy | `hqdn3d` | `nlmeans` | `medium` |\n|---|---|---|---|---|---|")
    middle = f"scale='max(iw,{WIDTH})':-2,crop={WIDTH}:{HEIGHT}"
    for clip in clips:
        clean = output_of([*FFMPEG, "-i", clip, "-vf", middle, "-frames:v", str(FRAMES), *BARE, "-"])
        print(f"| {clip.stem} | none | | | | {psnr(denoised(clean), clean):.1f} |")
        for kind, spoil in NOISES.items():
            noisy = spoil(clean)
            peers = [best_psnr(name, noisy, clean) for name in SETTINGS]
            figures = (psnr(noisy, clean), *peers, psnr(denoised(noisy), clean))
            print(f"| | {kind} |", *(f"{figure:.1f} |" for figure in figures), flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        raise SystemExit(__doc__)
    main([Path(name) for name in sys.argv[1:]])
