"""Draws the tutorial's inputs into the working folder. Given a folder, it puts the pictures there.

python examples/tutorial/samples.py [docs]
"""

import sys
from pathlib import Path

import numpy as np
from count_cells import find_cells
from edges import edges
from network_input import network_input
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps
from straighten import straighten
from thumbnail import thumbnail

import pixkiln as pk

POSTER_CORNERS = [[310.0, 140.0], [1090.0, 250.0], [1010.0, 760.0], [170.0, 620.0]]


def with_grain(picture: Image.Image, seed: int) -> Image.Image:
    pixels = np.asarray(picture.filter(ImageFilter.GaussianBlur(0.7)))
    grain = np.random.default_rng(seed).normal(0, 3, (*pixels.shape[:2], 1))
    return Image.fromarray(np.clip(pixels + grain, 0, 255).astype(np.uint8))


def village(width: int, height: int, seed: int = 1) -> Image.Image:
    random = np.random.default_rng(seed)
    sky = np.linspace(random.uniform((50, 100, 190), (110, 150, 230)), (235, 220, 200), height)
    picture = Image.fromarray(np.repeat(sky[:, None], width, axis=1).astype(np.uint8))
    draw = ImageDraw.Draw(picture)
    unit = min(width, height) / 100
    sun = random.uniform(0.2, 0.8) * width
    draw.ellipse((sun - 8 * unit, 10 * unit, sun + 8 * unit, 26 * unit), (255, 244, 190))
    across = np.linspace(0, width, 200)
    for level, colour in ((0.5, (95, 115, 150)), (0.62, (45, 85, 70)), (0.78, (120, 160, 70))):
        ridge = level * height + 6 * unit * np.sin(
            across / unit / random.uniform(12, 25) + random.uniform(0, 6)
        )
        draw.polygon([*zip(across, ridge, strict=True), (width, height), (0, height)], colour)
    for left in np.arange(6 * unit, width - 20 * unit, 27 * unit):
        top = random.uniform(0.68, 0.8) * height
        draw.rectangle((left, top, left + 18 * unit, top + 15 * unit), (240, 228, 205))
        draw.polygon(
            [(left - 2 * unit, top), (left + 9 * unit, top - 9 * unit), (left + 20 * unit, top)],
            (190, 85, 60),
        )
        for window in (left + 3 * unit, left + 11 * unit):
            draw.rectangle((window, top + 4 * unit, window + 4 * unit, top + 9 * unit), (50, 60, 90))
    return with_grain(picture, seed)


def cells(width: int, height: int, seed: int = 1) -> tuple[NDArray[np.uint16], list[tuple[float, float]]]:
    """As a 12-bit camera sees them, with their centres. Some touch, and each has a dark spot."""
    random = np.random.default_rng(seed)
    centres: list[tuple[float, float]] = []
    for x, y in random.uniform(20, (width - 20, height - 20), (width * height // 2500, 2)):
        if all(np.hypot(x - other_x, y - other_y) > 27 for other_x, other_y in centres):
            centres.append((x, y))
    light = np.full((height, width), 200.0)
    for x, y in centres:
        rows, columns = np.ogrid[int(y) - 18 : int(y) + 19, int(x) - 18 : int(x) + 19]
        away = np.hypot(columns - x, rows - y)
        glow = random.uniform(1500, 2200) * np.clip(14.5 - away, 0, 1) * np.clip(away - 2.5, 0.2, 1)
        light[rows, columns] = np.maximum(light[rows, columns], glow)
    return np.clip(random.normal(light, 80), 0, 4095).astype(np.uint16), centres


def poster() -> Image.Image:
    picture = ImageOps.expand(village(1140, 740, seed=4), 30, "white")
    font = ImageFont.truetype("DejaVuSans.ttf", 110)
    ImageDraw.Draw(picture).text((600, 290), "Village fair", (30, 30, 70), font, anchor="mm")
    return picture


def poster_on_a_wall() -> pk.Image:
    matrix = pk.perspective([(0, 0), (1199, 0), (1199, 799), (0, 799)], POSTER_CORNERS)
    return pk.warp(poster(), matrix, width=1280, height=900, value=(130, 105, 90))


def side_by_side(path: Path, *pictures: Image.Image, height: int = 270) -> None:
    shown = [ImageOps.contain(each.convert("RGB"), (9999, min(height, each.height))) for each in pictures]
    sheet = Image.new(
        "RGB", (sum(each.width + 12 for each in shown) - 12, max(each.height for each in shown)), "white"
    )
    left = 0
    for each in shown:
        sheet.paste(each, (left, (sheet.height - each.height) // 2))
        left += each.width + 12
    sheet.save(path, quality=85)


def draw_pictures(folder: Path) -> None:
    photo = Image.open("photo.jpg")
    thumbnail("photo.jpg", "small.jpg")
    side_by_side(folder / "tutorial-thumbnail.jpg", photo, Image.open("small.jpg"), height=330)
    found = Image.fromarray(pk.eight_bit(edges(pk.resize(photo, width=540))))
    side_by_side(folder / "tutorial-edges.jpg", photo, found)
    wall = pk.read("wall.jpg")
    side_by_side(
        folder / "tutorial-straighten.jpg",
        Image.fromarray(wall),
        Image.fromarray(straighten(wall, POSTER_CORNERS, 1200, 800)),
    )

    slide = pk.read("cells.tif")
    seen = Image.fromarray(pk.convert(slide, to="u8", scale=0.1))
    marked = seen.convert("RGB")
    for x, y in (cell.centroid for cell in find_cells(slide)):
        ImageDraw.Draw(marked).ellipse((x - 5, y - 5, x + 5, y + 5), (255, 40, 40))
    side_by_side(folder / "tutorial-cells.jpg", seen, marked)

    batch = np.asarray(network_input(["photo.jpg", "wall.jpg", "tall.jpg"])).transpose(0, 2, 3, 1)
    restored = (batch * (0.229, 0.224, 0.225) + (0.485, 0.456, 0.406)) * 255
    side_by_side(folder / "tutorial-batch.jpg", *map(Image.fromarray, restored.round().astype(np.uint8)))


if __name__ == "__main__":
    village(2400, 1600).save("photo.jpg", quality=90)
    village(600, 800, seed=2).save("tall.jpg", quality=90)
    pk.write(cells(480, 320)[0], "cells.tif")
    pk.write(poster_on_a_wall(), "wall.jpg")
    if len(sys.argv) > 1:
        draw_pictures(Path(sys.argv[1]))
