"""The tutorial's five programs, and PNG files, beside OpenCV. Each pair's results must agree.

python bench/tutorial.py [--cpu-time]
"""

import argparse
import importlib
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import chdir
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import pixkiln as pk

sys.path.append(str(Path(__file__).resolve().parents[1] / "examples/tutorial"))
cv2, samples = map(importlib.import_module, ("cv2", "samples"))
MEAN, STD = np.array([(0.485, 0.456, 0.406), (0.229, 0.224, 0.225)], np.float32)


class Case(NamedTuple):
    name: str
    ours: Callable[[], Any]
    theirs: Callable[[], Any]
    agree: Callable[[Any, Any], Any]


def mean_difference(ours: Any, theirs: Any) -> float:
    return float(np.abs(np.asarray(ours, np.float32) - theirs).mean())


def opencv_thumbnail(flags: int) -> None:
    photo = cv2.imread("photo.jpg", flags)
    scale = 256 / max(photo.shape[:2])
    small = cv2.resize(photo, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    cv2.imwrite("theirs.jpg", small, [cv2.IMWRITE_JPEG_QUALITY, 85])


def opencv_cells(image: Any) -> Any:
    _, bright = cv2.threshold(cv2.GaussianBlur(image, (0, 0), 1.5), 0, 255, cv2.THRESH_OTSU)
    mask = bright.astype(np.uint8)
    outside = cv2.copyMakeBorder(mask, 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    cv2.floodFill(outside, None, (0, 0), 255)
    depth = cv2.distanceTransform(mask | ~outside[1:-1, 1:-1], cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    _, labels, facts, centroids = cv2.connectedComponentsWithStats((depth > 9).view(np.uint8))
    means = np.bincount(labels.ravel(), image.ravel()) / facts[:, cv2.CC_STAT_AREA]
    return np.column_stack([centroids, means])[1:]


def opencv_edges(photo: Any) -> Any:
    return cv2.Canny(cv2.GaussianBlur(cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY), (0, 0), 1.4), 30, 80)


def opencv_straighten(photo: Any, corners: Any) -> Any:
    upright = np.array([(0, 0), (1919, 0), (1919, 1079), (0, 1079)], np.float32)
    return cv2.warpPerspective(photo, cv2.getPerspectiveTransform(corners, upright), (1920, 1080))


def opencv_batch(paths: list[str]) -> Any:
    pictures = [cv2.imread(path) for path in paths]
    batch = cv2.dnn.blobFromImages(
        pictures, 1 / 255, (224, 224), tuple(map(float, MEAN * 255)), swapRB=True, crop=True
    )
    batch /= STD[:, None, None]
    return batch


def cases() -> Iterator[Case]:
    samples.village(4000, 3000).save("photo.jpg", quality=90)
    for name, flags in (("", cv2.IMREAD_COLOR), (", OpenCV told to reduce by 8", cv2.IMREAD_REDUCED_COLOR_8)):
        yield Case(
            f"thumbnail of 4000x3000{name}",
            lambda: samples.thumbnail("photo.jpg", "ours.jpg"),
            partial(opencv_thumbnail, flags),
            lambda *_: mean_difference(cv2.imread("ours.jpg"), cv2.imread("theirs.jpg")) < 3,
        )
    slide, _ = samples.cells(1920, 1080)
    yield Case(
        "cells in 1920x1080 u16",
        lambda: samples.find_cells(slide),
        lambda: opencv_cells(slide),
        lambda ours, theirs: len(ours) == len(theirs),
    )
    photo = np.array(samples.village(1920, 1080))
    yield Case(
        "edges in 1920x1080",
        lambda: np.asarray(samples.edges(photo)),
        lambda: opencv_edges(photo),
        lambda ours, theirs: (ours != (theirs > 0)).mean() < 0.002,
    )
    corners = np.array([(310, 140), (1690, 250), (1810, 960), (170, 820)], np.float32)
    yield Case(
        "perspective of 1920x1080",
        lambda: np.asarray(samples.straighten(photo, corners, 1920, 1080)),
        lambda: opencv_straighten(photo, corners),
        lambda *both: mean_difference(*both) < 0.2,
    )
    paths = [f"{number}.jpg" for number in range(64)]
    for number, path in enumerate(paths):
        samples.village(500, 375, number).save(path, quality=90)
    yield Case(
        "64 JPEGs of 500x375 to a batch",
        lambda: samples.network_input(paths),
        lambda: opencv_batch(paths),
        lambda *both: mean_difference(*both) < 0.06,
    )
    yield Case(
        "writing a PNG of 1920x1080, no larger",
        lambda: pk.encode(photo, "png"),
        lambda: cv2.imencode(".png", photo)[1],
        lambda ours, theirs: len(ours) <= len(theirs),
    )
    png = cv2.imencode(".png", photo[..., ::-1])[1]
    yield Case(
        "reading it",
        lambda: np.asarray(pk.read(png.ravel())),
        lambda: cv2.imdecode(png, cv2.IMREAD_COLOR),
        lambda ours, theirs: np.array_equal(ours, theirs[..., ::-1]),
    )


def median_ms(case: Case, clock: Callable[[], float], rounds: int = 9) -> list[float]:
    """They take turns, so that a busy machine slows both."""
    times: list[list[float]] = [[], []]
    for _ in range(rounds):
        for own, work in zip(times, (case.ours, case.theirs), strict=True):
            start = clock()
            work()
            own.append(1e3 * (clock() - start))
    return [statistics.median(own) for own in times]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--cpu-time", action="store_true", help="count the time of all threads, not the clock's"
    )
    clock = time.process_time if parser.parse_args().cpu_time else time.perf_counter
    print(f"On {pk.device().name}, beside OpenCV {cv2.__version__}\n")
    print("| Program | pixkiln, ms | OpenCV, ms | Times as fast |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for case in cases():
            if not case.agree(case.ours(), case.theirs()):
                sys.exit(f"{case.name}: the results differ")
            ours, theirs = median_ms(case, clock)
            print(f"| {case.name} | {ours:.1f} | {theirs:.1f} | {theirs / ours:.2f} |", flush=True)


if __name__ == "__main__":
    main()
