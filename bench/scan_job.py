"""Times `scan` beside Leptonica, from file to file, on tilted A4 pages of grey LZW."""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

WORDS = "the quick brown fox jumps over a lazy dog while five boxing wizards judge my vow of quartz".split()


def draw_page(dpi: int) -> Image.Image:
    random = np.random.default_rng(1)
    page = Image.new("L", (round(8.267 * dpi), round(11.693 * dpi)), 235)
    font = ImageFont.truetype("DejaVuSerif.ttf", dpi * 10 // 72)
    for top in range(dpi, page.height - dpi, dpi // 5):
        ImageDraw.Draw(page).text((dpi, top), " ".join(random.choice(WORDS, 16)), fill=30, font=font)
    tilted = page.rotate(2, Image.Resampling.BILINEAR, fillcolor=235).filter(
        ImageFilter.GaussianBlur(dpi / 500)
    )
    lit = np.asarray(tilted) * np.linspace(0.7, 1, page.width) + random.normal(0, 2, page.size[::-1])
    return Image.fromarray(np.clip(lit, 0, 255).astype(np.uint8))


def median_seconds(commands: list[list[str | Path]], runs: int) -> float:
    """Of the commands side by side."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        running = [subprocess.Popen(command) for command in commands]
        if any(process.wait() for process in running):
            raise SystemExit(f"{commands[0][0]} failed")
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=8)
    parser.add_argument("--dpi", type=int, default=600)
    options = parser.parse_args()
    cores = len(os.sched_getaffinity(0))
    with tempfile.TemporaryDirectory() as scratch:
        pages = [Path(scratch, f"{number}.tif") for number in range(options.pages)]
        draw_page(options.dpi).save(pages[0], compression="tiff_lzw", dpi=(options.dpi, options.dpi))
        for page in pages[1:]:
            page.write_bytes(pages[0].read_bytes())
        ours = median_seconds([["pixkiln", "scan", *pages, "-o", f"{scratch}/out/", "--quiet"]], 5)
        theirs = median_seconds([["leptonica_scan", *pages[core::cores]] for core in range(cores)], 3)
    print(f"scan job: {ours:.2f} s; Leptonica on {cores} cores: {theirs:.2f} s; ratio {theirs / ours:.2f}")


if __name__ == "__main__":
    main()
