"""Makes the inputs of the file-to-file jobs: make_inputs.py pages|frames|layers FOLDER SIZE COUNT."""

import shutil
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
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


def draw_photo(width: int, height: int, seed: int) -> NDArray[np.uint8]:
    """One channel: smooth patches with grain."""
    random = np.random.default_rng(seed)
    patches = Image.fromarray(random.integers(40, 216, (height // 40, width // 40), np.uint8))
    smooth = np.asarray(patches.resize((width, height), Image.Resampling.BILINEAR))
    photo: NDArray[np.uint8] = smooth + random.integers(0, 6, smooth.shape, np.uint8)
    return photo


def write_pages(folder: Path, dpi: int, count: int) -> list[Path]:
    """Tilted A4 pages of grey LZW."""
    pages = [folder / f"{number}.tif" for number in range(count)]
    draw_page(dpi).save(pages[0], compression="tiff_lzw", dpi=(dpi, dpi))
    for page in pages[1:]:
        shutil.copyfile(pages[0], page)
    return pages


def write_frames(folder: Path, width: int, count: int) -> None:
    """Bare NV12, 16:9."""
    frame = draw_photo(width, width * 9 // 16 * 3 // 2, 1).tobytes()
    with (folder / "frames.yuv").open("wb") as file:
        file.writelines([frame] * count)


def write_layers(folder: Path, width: int, count: int) -> None:
    """As nona writes them: RGBA in LZW, each with its place. They overlap, and differ in exposure."""
    height, dpi, x_position, y_position = width * 2 // 3, 150, 286, 287
    step = height * 2 // 3
    scene = np.dstack([draw_photo(width, height + step * (count - 1), channel) for channel in range(3)])
    for number in range(count):
        layer = Image.fromarray(scene[number * step :][:height] + np.uint8(5 * number))
        layer.putalpha(Image.new("L", layer.size, 255).rotate(3 * number - 3))
        place = {x_position: 0.0, y_position: number * step / dpi}
        layer.save(folder / f"{number}.tif", compression="tiff_lzw", dpi=(dpi, dpi), tiffinfo=place)


if __name__ == "__main__":
    kind, folder, size, count = sys.argv[1:]
    write = {"pages": write_pages, "frames": write_frames, "layers": write_layers}[kind]
    write(Path(folder), int(size), int(count))
