"""Times each filter at 1920x1080, from a NumPy array to a NumPy array, beside OpenCV on the same cores.

Each result is compared with OpenCV's before it is timed. The target is a ratio of at least 1.
"""

import argparse
import statistics
import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

import pixkiln as pk

Pixels = NDArray[Any]
WIDTH, HEIGHT = 1920, 1080
# Together they exceed a core's own caches.
INPUTS = 4


class Case(NamedTuple):
    name: str
    takes: str
    ours: Callable[[Pixels], pk.Image]
    opencv: Callable[[Pixels], Pixels]
    tolerance: float = 0


def photo(seed: int) -> Pixels:
    """Shapes of all sizes, with edges and grain."""
    random = np.random.default_rng(seed)

    def clouds(cell: int) -> Pixels:
        coarse = random.standard_normal((HEIGHT // cell, WIDTH // cell, 3), np.float32)
        return np.asarray(cv2.resize(coarse, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC))

    tones = 110 + 30 * clouds(120) + 8 * clouds(8) + 3 * clouds(1) + 50 * (clouds(30)[..., :1] > 0.5)
    return np.asarray(tones.clip(0, 255), np.uint8)


def window_cases(takes: str) -> Iterator[Case]:
    cone = 6 - np.hypot(*np.mgrid[-3:4, -3:4])
    cone /= cone.sum()
    sharpen = np.array([[0, -1, 0], [-1, 5, -1], [0, -1, 0]], float)
    row = np.hanning(9)[1:-1] / 4
    ellipse = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (11, 11))

    def unsharp(a: Pixels) -> Pixels:
        return np.asarray(cv2.addWeighted(a, 2, cv2.GaussianBlur(a, (13, 13), 2), -1, 0))

    def median(size: int) -> Case:
        return Case(
            f"median {size}", takes, lambda a: pk.median(a, size=size), lambda a: cv2.medianBlur(a, size)
        )

    def box(size: int) -> Case:
        return Case(
            f"box_blur {size}",
            takes,
            lambda a: pk.box_blur(a, width=size, height=size),
            lambda a: cv2.blur(a, (size, size)),
            1,
        )

    def gaussian(sigma: int) -> Case:
        window = (6 * sigma + 1,) * 2
        return Case(
            f"gaussian_blur {sigma}",
            takes,
            lambda a: pk.gaussian_blur(a, sigma=sigma),
            lambda a: cv2.GaussianBlur(a, window, sigma),
            2,
        )

    yield from (*map(gaussian, (1, 3)), *map(box, (5, 15, 51)), *map(median, (3, 5, 9, 31)))
    yield Case(
        "convolve 3x3", takes, lambda a: pk.convolve(a, sharpen), lambda a: cv2.filter2D(a, -1, sharpen)
    )
    yield Case("convolve 7x7", takes, lambda a: pk.convolve(a, cone), lambda a: cv2.filter2D(a, -1, cone), 1)
    yield Case(
        "convolve 7+7",
        takes,
        lambda a: pk.convolve(a, row, down=row.tolist()),
        lambda a: cv2.sepFilter2D(a, -1, row, row),
        1,
    )
    yield Case(
        "bilateral 9",
        takes,
        lambda a: pk.bilateral(a, size=9, sigma_colour=40),
        lambda a: cv2.bilateralFilter(a, 9, 40, 3),
        1,
    )
    yield Case("unsharp 2", takes, lambda a: pk.unsharp(a, sigma=2), unsharp, 2)
    yield Case("sobel", takes, lambda a: pk.sobel(a, dx=1), lambda a: cv2.Sobel(a, cv2.CV_16S, 1, 0))
    yield Case("laplacian", takes, pk.laplacian, lambda a: cv2.Laplacian(a, cv2.CV_16S))
    yield Case("canny", takes, lambda a: pk.canny(a, low=50, high=150), lambda a: cv2.Canny(a, 50, 150))
    yield Case(
        "dilate ellipse 11",
        takes,
        lambda a: pk.dilate(a, shape="ellipse", width=11, height=11),
        lambda a: cv2.dilate(a, ellipse),
    )
    yield Case(
        "resize area",
        takes,
        lambda a: pk.resize(a, width=500, height=281, filter="area"),
        lambda a: cv2.resize(a, (500, 281), interpolation=cv2.INTER_AREA),
        1,
    )


def other_cases() -> Iterator[Case]:
    def converting(code: int) -> Callable[[Pixels], Pixels]:
        return lambda a: cv2.cvtColor(a, code)

    yield Case("colour grey", "rgb", lambda a: pk.colour(a, to="grey"), converting(cv2.COLOR_RGB2GRAY))
    # Hue wraps, and OpenCV has Cr before Cb, so the tests compare those.
    yield Case("colour hsv", "rgb", lambda a: pk.colour(a, to="hsv"), converting(cv2.COLOR_RGB2HSV), np.inf)
    yield Case(
        "colour ycbcr", "rgb", lambda a: pk.colour(a, to="ycbcr"), converting(cv2.COLOR_RGB2YCrCb), np.inf
    )
    yield Case("colour lab", "rgb", lambda a: pk.colour(a, to="lab"), converting(cv2.COLOR_RGB2Lab), 3)
    yield Case("equalise", "grey", pk.equalise, cv2.equalizeHist)
    yield Case("clahe", "grey", pk.clahe, cv2.createCLAHE(2).apply, 1)
    yield Case(
        "distance",
        "mask",
        pk.distance,
        lambda a: cv2.distanceTransform(a, cv2.DIST_L2, cv2.DIST_MASK_PRECISE),
        1e-3,
    )


def compare(case: Case, pixels: Pixels) -> None:
    ours, theirs = np.asarray(case.ours(pixels)), case.opencv(pixels)
    apart = np.abs((255.0 if ours.dtype == bool else 1.0) * ours - theirs).max()
    if apart > case.tolerance:
        raise SystemExit(f"{case.name} of {case.takes} is {apart} away from OpenCV, so it was not timed")


def milliseconds(
    case: Case, inputs: list[Pixels], clock: Callable[[], float], rounds: int
) -> tuple[float, float]:
    """The two take turns, so that a busy machine slows both."""
    times: tuple[list[float], list[float]] = ([], [])
    for _ in range(rounds):
        for own, work in zip(times, (case.ours, case.opencv), strict=True):
            start = clock()
            for pixels in inputs:
                np.asarray(work(pixels))
            own.append(1e3 * (clock() - start) / len(inputs))
    return statistics.median(times[0]), statistics.median(times[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="time only the cases whose names start so")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument(
        "--cpu-time", action="store_true", help="for a busy machine, under taskset with one core"
    )
    given = parser.parse_args()
    colour = [photo(seed) for seed in range(INPUTS)]
    grey = [np.asarray(cv2.cvtColor(each, cv2.COLOR_RGB2GRAY)) for each in colour]
    inputs = {"rgb": colour, "grey": grey, "mask": [(each > 125) * np.uint8(255) for each in grey]}
    clock = time.process_time if given.cpu_time else time.perf_counter
    print(f"{pk.device().name} beside OpenCV {cv2.__version__}, in ms")
    print(f"{'':24} {'pixkiln':>8} {'OpenCV':>8} {'ratio':>6}")
    for case in (*window_cases("grey"), *window_cases("rgb"), *other_cases()):
        if case.name.startswith(tuple(given.names or [""])):
            compare(case, inputs[case.takes][0])
            ours, theirs = milliseconds(case, inputs[case.takes], clock, given.rounds)
            print(
                f"{case.name:18} {case.takes:5} {ours:8.2f} {theirs:8.2f} {theirs / ours:5.1f}x", flush=True
            )


if __name__ == "__main__":
    main()
