"""Seeded pages of office mail with their text, and which of its lines Tesseract reads.

They share no code and no font with training/, so the page model has seen nothing like them.
"""

import os
import random
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFilter, ImageFont, ImageOps

# The tests use only the first five, which every machine that runs them has.
FONTS = (
    *("DejaVuSans", "DejaVuSerif", "DejaVuSansMono", "DejaVuSans-Bold", "DejaVuSerif-Bold"),
    *("Carlito-Regular", "Carlito-Italic", "Lato-Regular", "Lato-Black", "FreeSerif", "NotoSerif-Regular"),
)
_WORDS = """account address agreement amount balance between charge company contract credit customer deposit
discount during enclosed expenses February further holder interest journey keep landlord letter market monthly
notice number office order overdue payment period please property quarter receipt received reference rent
service shipping statement tenant total transfer value weekly within your zone""".split()
_INKS = (
    "#555 #777 #999 #b0b0b0 #c4c4c4 #e03030 #f07070 #f08c00 #00a0e0 #40a840 #3050c0 #9a70d0 #c02090".split()
)
_DARK_BANDS = "#101010 #1f3864 #2e75b6 #c00000 #707070 #2e8b57 #5b2c83 #d06000".split()
_PALE_BANDS = "#fff04a #ff8ed0 #7ae67a #b8b8b8 #dde6f5 #ffd9a0 #e4e4e4".split()
_PAPERS = "#ffffff #f6f4ee #efece0 #f4efc8 #e2ecf2".split()
_BLACK = "#1a1a1a"
_WIDTH_INCHES, _HEIGHT_INCHES, _MARGIN_INCHES = 6, 6, 0.4


@dataclass
class Line:
    kind: str
    text: str


def _words(chance: random.Random, font: ImageFont.FreeTypeFont, width: float) -> str:
    words = [chance.choice(_WORDS).capitalize()]
    while True:
        number = f"{chance.uniform(1, 9999):,.2f}"
        longer = [*words, number if chance.random() < 0.25 else chance.choice(_WORDS)]
        if len(longer) > 6 or font.getlength(" ".join(longer)) > width:
            return " ".join(words)
        words = longer


def _printed(chance: random.Random, dpi: int, fonts: tuple[str, ...]) -> tuple[Image.Image, list[Line]]:
    page = Image.new("RGB", (_WIDTH_INCHES * dpi, _HEIGHT_INCHES * dpi), chance.choice(_PAPERS))
    draw, lines, margin = ImageDraw.Draw(page), [], _MARGIN_INCHES * dpi
    body, top = chance.choice(fonts), margin
    while top < page.height - 2.5 * margin:
        kind = chance.choices(["black", "ink", "band", "marker", "heading"], [5, 4, 2, 2, 0.7])[0]
        size = (chance.uniform(18, 44) if kind == "heading" else chance.uniform(9, 13)) * dpi / 72
        font = ImageFont.truetype(
            f"{body if chance.random() < 0.7 else chance.choice(fonts)}.ttf", round(size)
        )
        text, colour = _words(chance, font, page.width - 2.2 * margin), _BLACK
        if kind in ("band", "marker"):
            right = chance.choice([page.width - margin / 2, margin + font.getlength(text) + size / 2])
            ground = chance.choice(_DARK_BANDS if kind == "band" else _PALE_BANDS)
            draw.rectangle((margin - size / 2, top - 0.15 * size, right, top + 1.4 * size), ground)
        if kind in ("ink", "heading", "band"):
            colour = "white" if kind == "band" else chance.choice(_INKS)
        draw.text((margin, top), text, ImageColor.getrgb(colour), font)
        lines.append(Line(kind, text))
        top += 1.3 * size + 0.1 * dpi
    return page, lines


def write_page(seed: int, path: Path, fonts: tuple[str, ...] = FONTS) -> list[Line]:
    """As a JPEG, scanned a little askew, unevenly lit and noisy, perhaps with its back showing through."""
    chance = random.Random(seed)
    dpi = chance.choice([150, 200, 300, 300, 300, 400, 600])
    page, lines = _printed(chance, dpi, fonts)
    light = np.linspace(1, chance.choice([1, 0.9, 0.65]), page.width, dtype=np.float32)[None]
    if chance.random() < 0.3:
        back = ImageOps.mirror(_printed(chance, dpi, fonts)[0].convert("L"))
        darkness = 1 - np.asarray(back.filter(ImageFilter.GaussianBlur(dpi / 130)), np.float32) / 255
        light = np.asarray(light * (1 - chance.uniform(0.04, 0.14) * darkness), np.float32)
    degrees = chance.choice([0, chance.uniform(-2, 2)])
    page = page.rotate(degrees, Image.Resampling.BICUBIC, fillcolor=page.getpixel((0, 0)))
    pixels = (
        np.asarray(page.filter(ImageFilter.GaussianBlur(chance.uniform(0.5, 1) * dpi / 300)))
        * light[..., None]
    )
    pixels += np.random.default_rng(seed).standard_normal(pixels.shape, np.float32) * chance.uniform(1, 7)
    scanned = Image.fromarray(np.clip(pixels, 0, 255).astype(np.uint8))
    scanned.convert("L" if chance.random() < 0.2 else "RGB").save(
        path, quality=chance.randint(70, 92), dpi=(dpi, dpi)
    )
    return lines


def edit_distance(read: str, expected: str, anywhere: bool = False) -> int:
    """With `anywhere`, to the part of `read` that is most like `expected`."""
    codes = np.array([ord(letter) for letter in expected])
    steps = np.arange(len(expected) + 1)
    row, least = steps, len(expected)
    for letter in read:
        first = 0 if anywhere else row[0] + 1
        without_insertions = np.append(first, np.minimum(row[1:] + 1, row[:-1] + (codes != ord(letter))))
        row = np.minimum.accumulate(without_insertions - steps) + steps
        least = min(least, int(row[-1]))
    return least if anywhere else int(row[-1])


def mistakes_in(path: Path, lines: list[Line]) -> list[int]:
    """For each line, how many of its letters and digits Tesseract gets wrong."""

    def bare(text: str) -> str:
        return "".join(filter(str.isalnum, text))

    one_thread = os.environ | {"OMP_THREAD_LIMIT": "1"}
    read = subprocess.run(
        ["tesseract", path, "-"], capture_output=True, text=True, check=True, env=one_thread
    )
    return [edit_distance(bare(read.stdout), bare(line.text), anywhere=True) for line in lines]


def lines_read(path: Path, lines: list[Line]) -> list[bool]:
    return [count == 0 for count in mistakes_in(path, lines)]
