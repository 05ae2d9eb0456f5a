"""Draws a photo of a bent page on a desk, and shows it beside what `pixkiln scan --auto` makes of it.

python examples/bent_page.py docs/scan.png
"""

import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

import pixkiln as pk

SHEET = (1748, 2100)
PHOTO = (2400, 2600)
SHOWN_HEIGHT = 620
STORY = """\
This sheet lay on a desk, under a lamp, and would not stay flat. Someone held a phone above it, a little to
one side, and took a picture. The lines now sag towards the fold, the far edge is shorter than the near one,
and the paper is in shadow on the left.

First the four edges are found, which gives the sheet its true proportions again. Then the lines of text
show how the paper curves, since each of them was straight when it was printed. Both corrections become one
coarse mesh, so the pixels are moved only once.

Last, the light is evened out. The paper turns white, the ink keeps its colour, and a program that reads
text can make the page searchable."""


def draw_sheet() -> Image.Image:
    sheet = Image.new("RGB", SHEET, (244, 238, 222))
    pen = ImageDraw.Draw(sheet)
    pen.text(
        (170, 170), "A page that was bent", (150, 35, 30), ImageFont.truetype("DejaVuSerif-Bold.ttf", 100)
    )
    font = ImageFont.truetype("DejaVuSerif.ttf", 54)
    lines = [line for paragraph in STORY.split("\n\n") for line in [*textwrap.wrap(paragraph, 50), ""]]
    for number, line in enumerate(lines):
        pen.text((170, 380 + 82 * number), line, (35, 32, 38), font)
    return sheet


def photograph(sheet: Image.Image) -> Image.Image:
    # From -1 to 1 across the photo, and then across the sheet as it is seen at an angle.
    x, y = np.meshgrid(np.linspace(-1, 1, PHOTO[0]), np.linspace(-1, 1, PHOTO[1]))
    depth = 1 + 0.13 * y + 0.03 * x
    across, down = (1.36 * x - 0.12 * y + 0.02) / depth, (0.09 * x + 1.27 * y + 0.1) / depth
    # The paper rises from a fold at its left edge, and sinks again towards the right one.
    along = np.clip((across + 1) / 2, 0, 1)
    lift = 6.75 * along * (1 - along) ** 2
    down += lift * (0.075 - 0.035 * down)
    places = np.dstack([(across + 1) / 2 * SHEET[0], (down + 1) / 2 * SHEET[1]]).astype(np.float32)
    seen = np.asarray(pk.remap(pk.with_alpha(sheet), places)).astype(float)

    wood = 1 + 0.07 * np.sin(90 * y + 3 * np.sin(4 * x)) + 0.05 * np.sin(23 * y + 2 * x)
    cover = seen[..., 3:] / 255
    paper = seen[..., :3] * (1 - 0.3 * np.exp(-9 * along))[..., None]
    scene = cover * paper + (1 - cover) * wood[..., None] * (112, 76, 48)
    light = 0.8 + 0.15 * x - 0.05 * y
    grain = np.random.default_rng(1).normal(0, 3, scene.shape)
    return Image.fromarray(np.clip(scene * light[..., None] + grain, 0, 255).astype(np.uint8))


def side_by_side(pictures: list[Image.Image]) -> Image.Image:
    gap = 16
    small = [
        ImageOps.contain(each.convert("RGB"), (2 * SHOWN_HEIGHT, SHOWN_HEIGHT), Image.Resampling.LANCZOS)
        for each in pictures
    ]
    before, after = (ImageOps.expand(each, 1, "grey") for each in small)
    both = Image.new("RGB", (before.width + gap + after.width, before.height), "white")
    both.paste(before)
    both.paste(after, (before.width + gap, 0))
    return both


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        photo, page = Path(folder, "photo.jpg"), Path(folder, "page.png")
        photograph(draw_sheet()).save(photo, quality=90)
        subprocess.run(["pixkiln", "scan", photo, "--auto", "-o", page], check=True)
        side_by_side([Image.open(photo), Image.open(page)]).quantize(128).save(sys.argv[1], optimize=True)


if __name__ == "__main__":
    main()
