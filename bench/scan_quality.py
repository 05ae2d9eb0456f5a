"""How well `scan` binarises pages with a known truth, and how well Tesseract reads its pages."""

import argparse
import os
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import office_pages
from numpy.typing import NDArray
from PIL import Image, ImageFilter

# As in training/sources.py.
HELD_OUT_EVERY = 6
# Of the office pages. The tests have those before it, and so had the tuning.
FIRST_SEED = 3000


def scan(page: Path, result: Path, *options: str) -> Path:
    subprocess.run(["pixkiln", "scan", page, "-o", result, "--quiet", *options], check=True)
    return result


def ink_of(path: Path) -> NDArray[np.bool_]:
    return np.asarray(Image.open(path).convert("L")) < 128


def report_f_measures(title: str, pages: list[Path], scratch: Path) -> None:
    """NAME_gt.png is the truth of each page."""
    scores = []
    for page in pages:
        truth = ink_of(page.with_name(f"{page.stem}_gt.png"))
        found = ink_of(scan(page, scratch / "bits.tif", "--no-deskew"))
        scores.append(200 * (truth & found).sum() / (truth.sum() + found.sum()))
        print(f"{page.stem:32}{scores[-1]:8.1f}")
    print(f"{title:32}{np.mean(scores):8.2f}\n")


def moved_by_a_pixel(page: Path) -> Path:
    """Nothing is lost by that, so it shows how many lines Tesseract loses by chance."""
    moved = page.with_suffix(".moved.tif")
    with Image.open(page) as image:
        image.crop((1, 1, image.width, image.height)).save(moved, dpi=image.info["dpi"])
    return moved


def report_office_lines(count: int, scratch: Path) -> None:
    def outcomes(seed: int) -> list[tuple[office_pages.Line, int, int, int]]:
        page = scratch / f"office{seed}.jpg"
        lines = office_pages.write_page(seed, page)
        versions = page, scan(page, page.with_suffix(".tif")), moved_by_a_pixel(page)
        before, after, moved = (office_pages.mistakes_in(version, lines) for version in versions)
        for version in versions:
            version.unlink()
        return list(zip(lines, before, after, moved, strict=True))

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        pages = dict(enumerate(pool.map(outcomes, range(FIRST_SEED, FIRST_SEED + count)), FIRST_SEED))
    for seed, page in pages.items():
        for line, before, after, _ in page:
            if before == 0 and after > 0:
                print(f"page {seed} has {after} wrong in a line ({line.kind}): {line.text}")
    wrong_before, *versions = np.array([wrong for page in pages.values() for _, *wrong in page]).T
    print(f"Tesseract's reading of {len(wrong_before)} lines of office mail")
    for allowed, title in enumerate(("Without a mistake", "With at most one wrong character")):
        was_read = wrong_before <= allowed
        print(f"{title}: {was_read.sum()} lines before")
        for version, wrong in zip(("after scan", "merely moved by a pixel"), versions, strict=True):
            read = wrong <= allowed
            kept = read[was_read]
            print(f"  {version}: {read.sum()}, and of those read before {kept.sum()}, or {kept.mean():.2%}")
    print()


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
    return 100 * office_pages.edit_distance(as_running_text(read), expected) / len(expected)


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
    parser.add_argument("data", type=Path, help="a folder that holds dibco/, training/ and scans/")
    parser.add_argument("--office-pages", type=int, default=100, help="how many to generate")
    arguments = parser.parse_args()
    data = arguments.data
    held_out = sorted((data / "training").glob("*.jpg"), key=lambda page: page.stem)[::HELD_OUT_EVERY]
    contest = [page for page in sorted((data / "dibco").glob("*.png")) if not page.stem.endswith("_gt")]
    with tempfile.TemporaryDirectory() as scratch:
        report_office_lines(arguments.office_pages, Path(scratch))
        report_f_measures("mean F-measure, held out", held_out, Path(scratch))
        report_f_measures("mean F-measure, dibco/", contest, Path(scratch))
        report_errors(data / "scans", Path(scratch))


if __name__ == "__main__":
    main()
