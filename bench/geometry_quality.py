"""How well `scan --auto` undoes generated distortions: what it decides, and what Tesseract then reads."""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import distorted_pages as make
import numpy as np
from distorted_pages import Random
from PIL import Image, ImageSequence
from scan_quality import error_percent

UNTOUCHED = {"crop": "not needed", "turned": 0, "half": None, "dewarp": "not needed", "blank": False}


@dataclass
class Case:
    picture: Image.Image
    # Of each page of the result, or None where it is not read.
    texts: list[str | None]
    expected: dict[str, object] = field(default_factory=dict)
    aspect: float | None = None


def any_prose(
    random: Random, size: tuple[int, int] = (1400, 2000), columns: int = 1, lines: int = 99
) -> tuple[Image.Image, str]:
    # Tesseract takes the gaps in narrow, justified lines for columns.
    justified = bool(random.integers(2)) and columns == 1
    return make.prose(random, size, columns, lines, str(random.choice(make.FONTS)), justified)


def any_desk(random: Random) -> str:
    return str(random.choice(list(make.DESKS)))


def any_curl(random: Random) -> Callable[[make.Plane], make.Plane]:
    return make.curl(int(random.choice([-1, 1])), random.uniform(0.5, 1))


def flat(random: Random) -> Case:
    page, text = any_prose(random, columns=int(random.integers(1, 3)))
    return Case(make.scanned(random, make.tilted(page, random.uniform(-3, 3))), [text], UNTOUCHED)


def desk(random: Random) -> Case:
    page, text = any_prose(random, lines=int(random.choice([5, 99, 99])))
    picture = make.photographed(random, page, any_desk(random))
    return Case(picture, [text], {"crop": "done", "dewarp": "not needed"}, page.width / page.height)


def curled(random: Random) -> Case:
    page, text = any_prose(random)
    return Case(
        make.photographed(random, page, "dark", any_curl(random), 1.02, 8), [text], {"dewarp": "done"}
    )


def curled_on_desk(random: Random) -> Case:
    page, text = any_prose(random)
    picture = make.photographed(random, page, any_desk(random), any_curl(random))
    return Case(picture, [text], {"crop": "done", "dewarp": "done"})


def wavy(random: Random) -> Case:
    page, text = any_prose(random, columns=int(random.integers(1, 3)))
    lift = make.wave(random.uniform(0.2, 0.4), random.uniform(0, 6))
    return Case(make.photographed(random, page, any_desk(random), lift, 0.85, 10), [text], {"dewarp": "done"})


def curled_table(random: Random) -> Case:
    page = make.table(random, (1700, 2000), bool(random.integers(2)))
    return Case(
        make.photographed(random, page, "dark", any_curl(random), 0.95, 8), [None], {"dewarp": "done"}
    )


def turned(random: Random) -> Case:
    page, text = any_prose(random, lines=int(random.choice([3, 99])))
    degrees = 90 * int(random.integers(1, 4))
    picture = make.scanned(random, make.tilted(page, random.uniform(-4, 4))).rotate(degrees, expand=True)
    return Case(picture, [text], {"turned": degrees})


def spread(random: Random) -> Case:
    (left, first), (right, second) = any_prose(random), any_prose(random)
    tilts = random.uniform(-3, 3, 2)
    shadow, border = random.choice([0, 0.2, 0.8]), int(random.choice([0, 50]))
    picture = make.spread(random, make.tilted(left, tilts[0]), make.tilted(right, tilts[1]), shadow, border)
    return Case(picture.rotate(90 * int(random.integers(4)), expand=True), [first, second], {"split": "done"})


def open_book(random: Random) -> Case:
    (left, first), (right, second) = any_prose(random), any_prose(random)
    both = Image.fromarray(np.hstack([np.asarray(left), np.asarray(right)]))
    steepest = random.uniform(0.6, 1)

    def lift(across: make.Plane) -> make.Plane:
        slope: make.Plane = -np.copysign(1, across) * (steepest * np.exp(-5 * np.abs(across)) - 0.15)
        return slope

    return Case(
        make.photographed(random, both, any_desk(random), lift, 0.85, 10), [first, second], {"split": "done"}
    )


def no_spread(random: Random) -> Case:
    size = (2400, 1700)
    page = (
        any_prose(random, size, 2)[0]
        if random.integers(2)
        else make.table(random, size, bool(random.integers(2)))
    )
    return Case(make.scanned(random, make.tilted(page, random.uniform(-2, 2))), [None], UNTOUCHED)


def blank(random: Random) -> Case:
    back = make.back_of(any_prose(random)[0], random.uniform(0, 0.25), bool(random.integers(2)))
    return Case(make.scanned(random, back), [None], {"blank": True})


def nearly_blank(random: Random) -> Case:
    back = make.back_of(any_prose(random)[0], random.uniform(0, 0.1), bool(random.integers(2)))
    note, grey = (("7", 0), ("112", 0), ("i", 0), ("see over", 160))[random.integers(4)]
    place = (int(random.choice([150, 680, 1150])), int(random.choice([60, 1900])))
    return Case(make.scanned(random, make.with_note(back, note, place, grey)), [None], {"blank": False})


KINDS = (
    flat,
    desk,
    curled,
    curled_on_desk,
    wavy,
    curled_table,
    turned,
    spread,
    open_book,
    no_spread,
    blank,
    nearly_blank,
)


def judge(case: Case, file: Path) -> tuple[bool, list[float], list[float]]:
    """Whether the decisions were right, the percentages of wrong characters, and that of the proportions."""
    case.picture.save(file, quality=88)
    result = file.with_suffix(".tif")
    command = [
        "pixkiln",
        "scan",
        str(file),
        "-o",
        str(result),
        "--auto",
        "--no-colour",
        "--quiet",
        "--report",
        "-",
    ]
    report = [json.loads(line) for line in subprocess.run(command, capture_output=True).stdout.splitlines()]
    # A result without pages adds a line with an error.
    report = [page for page in report if "error" not in page]
    if len(report) != len(case.texts):
        return False, [], []
    is_right = all(page[key] == value for page in report for key, value in case.expected.items())
    if not any(case.texts):
        return is_right, [], []
    errors = []
    with Image.open(result) as pages:
        shape = [100 * abs(pages.width / pages.height / case.aspect - 1)] if case.aspect else []
        for page, text in zip(ImageSequence.Iterator(pages), case.texts, strict=True):
            page.save(file.with_suffix(".png"), dpi=page.info["dpi"])
            errors.append(error_percent(file.with_suffix(".png"), text or ""))
    return is_right, errors, shape


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=8, help="pictures of each kind")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a folder for the pictures and their results")
    arguments = parser.parse_args()
    print(f"{'':16}{'right':>8}{'mean % wrong':>14}{'worst':>8}{'% off shape':>13}")
    with tempfile.TemporaryDirectory() as scratch:
        for number, kind in enumerate(KINDS):
            rights, errors, shapes = 0, [], []
            for index in range(arguments.count):
                case = kind(np.random.default_rng([arguments.seed, number, index]))
                is_right, wrong, shape = judge(
                    case, (arguments.keep or Path(scratch)) / f"{kind.__name__}{index}.jpg"
                )
                rights += is_right
                errors += wrong
                shapes += shape
            read = f"{np.mean(errors):14.2f}{max(errors):8.2f}" if errors else ""
            proportions = f"{max(shapes):13.1f}" if shapes else ""
            print(f"{kind.__name__:16}{rights:6}/{arguments.count}{read}{proportions}", flush=True)


if __name__ == "__main__":
    main()
