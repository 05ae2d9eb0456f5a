"""A sheet that is being printed, with the truth about each of its pixels."""

import colorsys
from dataclasses import dataclass

import cv2
import numpy as np
from chance import Chance, Floats, brightness, floats, grown, mixed

# What lies under the ink, in the order of the model's outputs.
GROUNDS = ("picture", "tint", "written_tint", "outside")
PICTURE, TINT, WRITTEN_TINT, OUTSIDE = (1 << bit for bit in range(len(GROUNDS)))
GROUND_UNKNOWN = 1 << len(GROUNDS)

# How much a mistake about ink costs, by a pixel's grade.
WEIGHTS = (0.1, 1.0, 2.5)
LOOSE, USUAL, HARD = range(len(WEIGHTS))
GRADE_SHIFT = len(GROUNDS) + 1

# A hairline that covers this much of its pixels is still a whole line.
_THINNEST = 0.4
# A gap between strokes that is so much lighter than they are is easily closed, and weighs more.
_LEAST_GAP = 0.2
# Ink with less contrast than this is easily lost. It weighs more, and so do tints.
_FAINT_CONTRAST = 0.35
# Strokes wider than this many pixels cannot be told from bands. They count as both ink and tint.
_WIDEST_STROKE = 25


def _narrow(cover: Floats, hat: int) -> Floats:
    """The ridges or the valleys that are less than three pixels wide, or high."""
    across, down = (cv2.morphologyEx(cover, hat, np.ones(shape, np.uint8)) for shape in ((1, 3), (3, 1)))
    return floats(np.maximum(across, down))


@dataclass
class Box:
    left: int
    top: int
    width: int
    height: int

    def inset(self, across: int, down: int) -> "Box":
        return Box(self.left + across, self.top + down, self.width - 2 * across, self.height - 2 * down)


class Sheet:
    def __init__(self, side: int, dpi: float, least_contrast: float) -> None:
        self.side, self.dpi, self.least_contrast = side, dpi, least_contrast
        # The share of the light that is reflected, where bare paper is 1.
        self.rgb = np.ones((side, side, 3), np.float32)
        self.ink: Floats = np.zeros((side, side), np.float32)
        self.ground = np.zeros((side, side), np.uint8)
        self.grade = np.full((side, side), USUAL, np.uint8)

    def points(self, count: float) -> float:
        return count * self.dpi / 72

    def overlap(self, shape: tuple[int, ...], left: int, top: int) -> tuple[tuple[slice, ...], ...]:
        """Where something of this shape lies on the sheet, and which part of it that is."""
        on_sheet, own = [], []
        for start, length in ((top, shape[0]), (left, shape[1])):
            first = min(max(start, 0), self.side)
            count = max(min(start + length, self.side) - first, 0)
            on_sheet.append(slice(first, first + count))
            own.append(slice(max(first - start, 0), max(first - start, 0) + count))
        return tuple(on_sheet), tuple(own)

    def colour_at(self, box: Box) -> Floats:
        area = self.rgb[self.overlap((box.height, box.width), box.left, box.top)[0]][::4, ::4]
        return floats(area.mean((0, 1)) if area.size else [1, 1, 1])

    def write(self, mask: Floats, left: int, top: int, colour: Floats, flow: Floats | None = None) -> None:
        """Ink. `flow` weakens it, and it is ink all the same."""
        area, own = self.overlap(mask.shape, left, top)
        cover = np.ascontiguousarray(mask[own])
        if not cover.size:
            return
        under = self.colour_at(Box(left, top, mask.shape[1], mask.shape[0]))
        contrast = float(brightness(under) - brightness(colour))
        painted = mixed(self.rgb[area], floats(colour), cover if flow is None else cover * flow[own])
        self.rgb[area] = painted if contrast < 0 else np.minimum(painted, self.rgb[area])
        gaps = _narrow(cover, cv2.MORPH_BLACKHAT)
        # Tesseract misreads small print if its hairlines break, and if its gaps close.
        truth = cover / np.maximum(grown(cover, 3), _THINNEST) + _narrow(cover, cv2.MORPH_TOPHAT) - gaps
        self.ink[area] = np.maximum(self.ink[area], np.minimum(truth, 1))
        self.grade[area][gaps > _LEAST_GAP] = HARD
        near = grown(cover, 5) > 0.1
        self.grade[area][near] = np.maximum(
            self.grade[area][near], HARD if contrast < _FAINT_CONTRAST else USUAL
        )
        self.ground[area] |= (near & (self.ground[area] & TINT > 0)) * np.uint8(WRITTEN_TINT)
        if min(cover.shape) > 5 * _WIDEST_STROKE:
            wide = cv2.morphologyEx(cover, cv2.MORPH_OPEN, np.ones((_WIDEST_STROKE,) * 2, np.uint8))
            self.ground[area] |= (wide > 0.5) * np.uint8(TINT)

    def cover(self, mask: Floats, left: int, top: int, colours: Floats, ground: int) -> None:
        """Something that hides what was there. `colours` is one colour, or one for each pixel of the mask."""
        area, own = self.overlap(mask.shape, left, top)
        if not mask[own].size:
            return
        self.rgb[area] = mixed(
            self.rgb[area], floats(colours[own] if colours.ndim > 1 else colours), mask[own]
        )
        self.grade[area][mask[own] > 0] = HARD if ground == TINT else USUAL
        self.ink[area] *= 1 - mask[own]
        self.ground[area][mask[own] > 0.5] = ground

    def highlight(self, mask: Floats, left: int, top: int, colour: Floats) -> None:
        """A tint through which the ink shows."""
        area, own = self.overlap(mask.shape, left, top)
        self.rgb[area] *= 1 - mask[own][..., None] * (1 - colour)
        marked = mask[own] > 0.3
        self.ground[area] |= marked * np.uint8(TINT) | (marked & (self.ink[area] > 0.3)) * np.uint8(
            WRITTEN_TINT
        )


def any_colour(chance: Chance, least_saturation: float = 0.3, least_value: float = 0.25) -> Floats:
    hue = chance.choice([0, 0, 0.6, 0.6, 0.66, 0.33, 0.14, 0.08, 0.76]) + chance.gauss(0, 0.03)
    hue = hue % 1 if chance.happens(0.6) else chance.random()
    return floats(
        colorsys.hsv_to_rgb(hue, chance.uniform(least_saturation, 1), chance.uniform(least_value, 1))
    )


def black(chance: Chance) -> Floats:
    return floats(np.clip([chance.gauss(0, 0.015) for _ in range(3)] + floats(chance.uniform(0, 0.25)), 0, 1))


def ink_on(chance: Chance, under: Floats, least_contrast: float) -> Floats:
    """Any colour that can be read on this one."""
    ground = float(brightness(under))
    if ground < 0.9:
        least_contrast = max(least_contrast, 0.2)
    while True:
        kind = chance.random()
        if ground < 0.75 and chance.happens(0.65):
            colour = floats([chance.uniform(0.9, 1)] * 3) if kind < 0.75 else any_colour(chance, 0, 0.8)
        elif kind < (0.15 if ground > 0.9 else 0.6):
            colour = black(chance)
        else:
            full = black(chance) if kind < 0.55 else any_colour(chance)
            colour = floats(under + (full - under) * min(chance.scaled(least_contrast, 2), 1))
        if abs(brightness(colour) - ground) >= least_contrast:
            return colour


def tint_colour(chance: Chance) -> Floats:
    full = black(chance) if chance.happens(0.35) else any_colour(chance)
    strength = 1 if chance.happens(0.45) else chance.scaled(0.1, 1)
    return floats(1 + (full - 1) * strength)
