"""Photos, paintings and printers' screens."""

import cv2
import numpy as np
from chance import Chance, Floats, blurred, brightness, floats, resized
from sheet import LOOSE, PICTURE, Box, Sheet
from sources import Sources

# In bits, a picture is its parts that are darker than this, and those darker than their surroundings.
_DARK = 0.33
_LOCAL_CONTRAST = 0.07


def photo(chance: Chance, sources: Sources, height: int, width: int) -> Floats:
    whole = chance.choice(sources.photos)
    fit = min(whole.shape[0] / height, whole.shape[1] / width)
    scale = min(fit * chance.scaled(0.45, 1.6), fit)
    rows, columns = max(int(height * scale), 1), max(int(width * scale), 1)
    top, left = chance.randint(0, whole.shape[0] - rows), chance.randint(0, whole.shape[1] - columns)
    method = cv2.INTER_AREA if scale > 1 else cv2.INTER_LINEAR
    rgb: Floats = resized(whole[top : top + rows, left : left + columns], height, width, method) / 255
    if chance.happens(0.3):
        rgb = rgb[..., chance.sample(range(3), 3)]
    if chance.happens(0.25):
        rgb = brightness(rgb)[..., None] * floats([1, chance.uniform(0.92, 1), chance.uniform(0.85, 1)])
    return floats(rgb ** chance.scaled(0.5, 1.4))


def painting(chance: Chance, height: int, width: int) -> Floats:
    """Washes of colour at several scales, perhaps with drawn outlines."""
    size, colours = (
        chance.scaled(25, 300),
        floats([[chance.gauss(0, 0.13) for _ in range(3)] for _ in range(4)]),
    )
    washes = np.stack([chance.clouds(height, width, max(size / 2.5**octave, 2)) for octave in range(4)], -1)
    edges = np.tanh(washes * chance.scaled(0.5, 10)) * floats([1.5, 1, 0.6, 0.3])
    rgb = chance.uniform(0.35, 0.8) + edges @ (colours + 0.08)
    if chance.happens(0.4):
        rgb *= np.clip(np.abs(washes[..., 1:2] + washes[..., 2:3] / 2) * 6 + 0.2, 0, 1)
    return floats(np.clip(rgb, 0, 1))


def screened(chance: Chance, rgb: Floats, dpi: float) -> Floats:
    """As dots, if the scan is fine enough to show them."""
    period = dpi / chance.uniform(60, 150)
    if period < 2.2:
        return rgb
    down, across = np.indices(rgb.shape[:2], np.float32) * np.float32(2 * np.pi / period)
    grey = np.ptp(rgb.mean((0, 1))) < 0.05

    def screen(angle: float) -> Floats:
        cos, sin = np.float32(np.cos(angle)), np.float32(np.sin(angle))
        return floats(np.cos(across * cos + down * sin) + np.cos(across * sin - down * cos)) / 4

    screens = np.stack([screen(angle) for angle in ([0.785] if grey else [0.26, 1.31, 0])], -1)
    dots = np.clip((rgb - 0.5 + screens) * period + 0.5, 0, 1)
    return floats(rgb + (dots - rgb) * chance.uniform(0.3, 1))


def paste_picture(chance: Chance, sources: Sources, sheet: Sheet, box: Box) -> None:
    height, width = box.height, box.width
    rgb = photo(chance, sources, height, width) if chance.happens(0.78) else painting(chance, height, width)
    mask = np.ones((height, width), np.float32)
    if chance.happens(0.2):
        down, across = np.ogrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
        edge = 0.8 - np.hypot(down, across) + 0.08 * chance.clouds(height, width, 40)
        mask = floats(np.clip(edge * chance.scaled(8, 200), 0, 1))
    printed = screened(chance, rgb, sheet.dpi) if chance.happens(0.35) else rgb
    sheet.cover(mask, box.left, box.top, printed, PICTURE)
    grey = blurred(brightness(rgb), 1)
    level = np.maximum(cv2.blur(grey, (31, 31)) - _LOCAL_CONTRAST, _DARK)
    area, own = sheet.overlap(mask.shape, box.left, box.top)
    sheet.ink[area] += (mask * np.clip((level - grey) * 15 + 0.5, 0, 1))[own]
    sheet.grade[area][mask[own] > 0.5] = LOOSE
