"""How well `scan` binarises the DIBCO pages, and how well Tesseract reads its pages."""

import argparse
import os
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter


def scan(page: Path, result: Path, *options: str) -> Path:
    subprocess.run(["pixkiln", "scan", page, "-o", result, "--quiet", *options], check=True)
    return result


def ink_of(path: Path) -> NDArray[np.bool_]:
    return np.asarray(Image.open(path).convert("L")) < 128


def report_f_measures(folder: Path, scratch: Path) -> None:
    scores = []
    for truth_file in sorted(folder.glob("*_gt.png")):
        page = truth_file.with_name(truth_file.name.replace("_gt", ""))
        truth, found = ink_of(truth_file), ink_of(scan(page, scratch / "dibco.tif", "--no-deskew"))
        scores.append(200 * (truth & found).sum() / (truth.sum() + found.sum()))
        print(f"{page.stem:24}{scores[-1]:8.1f}")
    print(f"{'mean F-measure':24}{np.mean(scores):8.1f}\n")


def edit_distance(a: str, b: str) -> int:
    codes = np.array([ord(letter) for letter in b])
    steps = np.arange(len(b) + 1)
    row = steps
    for letter in a:
        without_insertions = np.append(row[0] + 1, np.minimum(row[1:] + 1, row[:-1] + (codes != ord(letter))))
        row = np.minimum.accumulate(without_insertions - steps) + steps
    return int(row[-1])


def as_running_text(text: str) -> str:
    plain_quotes = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")
    return " ".join(text.replace("-\n", "").translate(plain_quotes).split())


def error_percent(page: Path, truth: str) -> float:
    # A long s gives away Fraktur.
    language = "frk" if "\u017f" in truth else "eng"
    read = subprocess.run(
        ["tesseract", page, "-", "-l", language],
        capture_output=True,
        text=True,
        check=True,
        env=os.environ | {"OMP_THREAD_LIMIT": "1"},
    ).stdout
    expected = as_running_text(truth)
    return 100 * edit_distance(as_running_text(read), expected) / len(expected)


def spoiled(page: Image.Image) -> Image.Image:
    """Tilted by 4 degrees, blurred, shaded to 35% on the left, and noisy."""
    tilted = page.convert("L").rotate(4, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    blurred = np.asarray(tilted.filter(ImageFilter.GaussianBlur(1.2)))
    shaded = (25 + 0.85 * blurred) * np.linspace(0.35, 1, tilted.width)
    noise = np.random.default_rng(1).normal(0, 10, shaded.shape)
    return Image.fromarray(np.clip(shaded + noise, 0, 255).astype(np.uint8))


def pages_with_text(folder: Path, scratch: Path) -> list[tuple[Path, str]]:
    """NAME.txt is the text of NAME.tif, and NAME.p2.txt that of a book's second page."""
    pages = []
    for text in sorted(folder.glob("*.txt")):
        book, _, number = text.stem.rpartition(".p")
        if number.isdigit():
            with Image.open(folder / f"{book}.tif") as image:
                image.seek(int(number) - 1)
                for name, version in {text.stem: image, f"{text.stem} spoiled": spoiled(image)}.items():
                    version.save(scratch / f"{name}.png")
                    pages.append((scratch / f"{name}.png", text.read_text()))
        elif text.with_suffix(".tif").exists():
            pages.append((text.with_suffix(".tif"), text.read_text()))
    return pages


def report_errors(folder: Path, scratch: Path) -> None:
    def line(page: Path, truth: str) -> str:
        after = error_percent(scan(page, scratch / f"{page.stem}.out.tif"), truth)
        return f"{page.stem:32}{error_percent(page, truth):8.2f}{after:8.2f}"

    print(f"{'% of characters wrong':32}{'before':>8}{'after':>8}")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        print(*pool.map(lambda pair: line(*pair), pages_with_text(folder, scratch)), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder that holds dibco/ and scans/")
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as scratch:
        report_f_measures(data / "dibco", Path(scratch))
        report_errors(data / "scans", Path(scratch))


if __name__ == "__main__":
    main()
