"""Marks that are not type: pen strokes, drawings and codes, and what pens and printers do to a mark."""

import cv2
import numpy as np
from chance import Chance, Floats, blurred, floats, resized
from sources import Sources

# OpenCV takes points with this many bits of fraction.
_FRACTION_BITS = 4


def polylines(height: int, width: int, paths: list[Floats], thickness: float) -> Floats:
    """Each path has a row of x and y for each point."""
    # Whole thicknesses at twice the size give halves.
    canvas = np.zeros((2 * height, 2 * width), np.uint8)
    points = [(path * (2 << _FRACTION_BITS)).astype(np.int32) for path in paths]
    cv2.polylines(canvas, points, False, 255, max(round(2 * thickness), 1), cv2.LINE_AA, _FRACTION_BITS)
    return floats(resized(canvas, height, width) / 255)


def scrawl(chance: Chance, height: int, width: int, thickness: float) -> Floats:
    """A signature."""
    turns = chance.randint(6, 40)
    wander = resized(chance.noise(turns, 2), 12 * turns, 2, cv2.INTER_CUBIC)
    across = np.linspace(0.1, 0.9, len(wander)) * width + wander[:, 0] * height / 7
    return polylines(
        height, width, [floats(np.stack([across, (wander[:, 1] / 6 + 0.5) * height], 1))], thickness
    )


def ellipse(height: int, width: int, inset: float) -> Floats:
    angles = np.linspace(0, 2 * np.pi, 90)
    across, down = width / 2 + (width / 2 - inset) * np.cos(angles), (height / 2 - inset) * np.sin(angles)
    return floats(np.stack([across, height / 2 + down], 1))


def frame(height: int, width: int, inset: float) -> Floats:
    right, bottom = width - inset, height - inset
    return floats([[inset, inset], [right, inset], [right, bottom], [inset, bottom], [inset, inset]])


def real_writing(chance: Chance, sources: Sources, height: int, width: int) -> Floats:
    """A piece of the ground truth of a real page."""
    ink, scale = chance.choice(sources.pages).ink, chance.uniform(0.45, 1.1)
    rows, columns = min(int(height / scale), ink.shape[0]), min(int(width / scale), ink.shape[1])
    top, left = chance.randint(0, ink.shape[0] - rows), chance.randint(0, ink.shape[1] - columns)
    piece = blurred(floats(ink[top : top + rows, left : left + columns]) / 255, 0.7)
    return resized(piece, int(rows * scale), int(columns * scale))


def drawing(chance: Chance, height: int, width: int, thickness: float) -> Floats:
    """Hatching as in an engraving, contours as on a map, or the straight lines of a plan."""
    if chance.happens(0.4):
        corners = [floats([[chance.uniform(0, width), chance.uniform(0, height)] for _ in range(3)])]
        circles = [ellipse(side := chance.randint(20, 300), side, 0) + point for point in corners[0]]
        boxes = [frame(chance.randint(9, 200), chance.randint(9, 300), 0) + point for point in corners[0]]
        return polylines(height, width, corners + circles + boxes, thickness)
    period = thickness * chance.uniform(3, 9) + 1.5
    waves = np.cos(
        (chance.ramp(height, width) + 12 * chance.clouds(height, width, 90)) * (2 * np.pi / period)
    )
    tone = chance.clouds(height, width, chance.scaled(25, 120))
    return floats(np.clip((waves - 0.9 + 0.8 * tone) * period / 5 + 0.5, 0, 1))


def code(chance: Chance, height: int, width: int, module: float) -> Floats:
    """A bar code or a square one."""
    columns = int(width / module) + 1
    modules = chance.noise(int(height / module) + 1 if chance.happens(0.5) else 1, columns) > 0
    return resized(modules.astype(np.float32), height, width)


def shaken(chance: Chance, mask: Floats, size: float) -> Floats:
    """Type as a hand would write it."""
    height, width = mask.shape
    down, across = (floats(axis) for axis in np.indices(mask.shape))
    slant = chance.uniform(-0.1, 0.35) * (down - height / 2)
    across += slant + 0.05 * size * chance.clouds(height, width, max(size / 2, 4))
    down += 0.05 * size * chance.clouds(height, width, max(size, 4))
    return floats(cv2.remap(mask, across, down, cv2.INTER_LINEAR))


def dotted(mask: Floats, pitch: float) -> Floats:
    """As a dot-matrix printer gives it."""
    down, across = (np.cos(np.arange(side) * (2 * np.pi / pitch)) for side in mask.shape)
    return floats(mask * np.clip(1.2 + 0.7 * (down[:, None] + across), 0, 1))


def ragged(chance: Chance, mask: Floats, size: float) -> Floats:
    """With the rough edges of old type."""
    height, width = mask.shape
    rough = blurred(mask, 0.8) * (1 + 0.3 * chance.clouds(height, width, max(size / 12, 1.5)))
    return floats(np.clip((rough - 0.4) * 3 + 0.5, 0, 1))


def pressure(chance: Chance, height: int, width: int, size: float) -> Floats:
    """How much of a pencil's, a pen's or a stamp's ink reaches each pixel."""
    flow = 1 + chance.uniform(0.05, 0.25) * chance.clouds(height, width, max(size * chance.scaled(0.2, 4), 2))
    grain = chance.uniform(0, 0.25) * chance.clouds(height, width, chance.uniform(1.2, 3))
    return floats(np.clip(flow + grain - 0.1, 0.3, 1.1))
