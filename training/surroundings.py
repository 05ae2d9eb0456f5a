"""What lies beside a sheet: a scanner's bed, a desk or cloth, the rest of a book, and fingers."""

import math

import cv2
import numpy as np
from chance import Chance, Floats, blurred, floats, resized
from sheet import OUTSIDE, Sheet, any_colour
from wear import brownish, darken

# A smaller black disc could be a bullet.
_LEAST_HOLE_PIXELS = 56


def _coloured(shade: Floats, colour: Floats) -> Floats:
    return floats(np.clip(cv2.merge([floats(shade * share) for share in colour]), 0, 1))


def _dark_colour(chance: Chance) -> Floats:
    hue = 1 - 0.6 * brownish(chance) if chance.happens(0.6) else any_colour(chance, 0.1, 0.9)
    return floats(hue / hue.max() * chance.scaled(0.05, 0.4))


def _cloth(chance: Chance, side: int) -> Floats:
    """Its brightness, about 1: threads both ways, uneven light, and lint."""
    threads, length = int(side / chance.uniform(1.2, 4)), chance.randint(20, 200)
    weave = sum(resized(chance.noise(*shape), side, side) for shape in ((threads, length), (length, threads)))
    lint = blurred(floats(chance.noise(side, side) > chance.uniform(3.2, 4.5)), chance.uniform(0.6, 1.5))
    shade = 1 + weave * chance.scaled(0.01, 0.15) + chance.fractal(side, 150) * chance.scaled(0.01, 0.15)
    return floats(shade + lint * chance.uniform(0, 10))


def _bed(chance: Chance, side: int) -> Floats:
    if chance.happens(0.35):
        colour = _dark_colour(chance) if chance.happens(0.8) else any_colour(chance, 0) * 0.7
        return _coloured(_cloth(chance, side), colour)
    colour = floats([chance.scaled(0.01, 0.25)] * 3) if chance.happens(0.55) else any_colour(chance, 0) * 0.7
    if chance.happens(0.15):
        colour = floats([chance.uniform(0.8, 1)] * 3)
    # The grain of wood, or a scanner's streaks.
    rows, columns = chance.sample([chance.randint(20, 300), chance.randint(2, 30)], 2)
    streaks = resized(chance.noise(rows, columns), side, side, cv2.INTER_LINEAR) * chance.scaled(0.005, 0.25)
    shade = 1 + streaks + chance.clouds(side, side, 200) * chance.uniform(0, 0.2)
    grain = chance.noise(side, side)[..., None] * chance.scaled(0.002, 0.08)
    return floats(np.clip(_coloured(floats(shade), colour) + grain, 0, 1))


def _white_lid(chance: Chance, side: int, centre: tuple[int, int], radius: int) -> Floats:
    """As it shows through a hole, with the shadow of the rim."""
    shifted = [place + chance.randint(-4, 4) for place in centre]
    lit = blurred(floats(cv2.circle(np.zeros((side, side), np.float32), shifted, radius, 1, -1)), 1.5)
    return _coloured(1 - (1 - lit) * chance.uniform(0, 0.5), floats([chance.uniform(0.88, 1)] * 3))


def _rest_of_book(chance: Chance, beyond: Floats, paper: Floats) -> list[tuple[float, Floats]]:
    """The other leaves, then the cover, each with its width. `beyond` is the distance from the sheet."""
    side = len(beyond)
    leaves = chance.noise(1, 1000)[0][(np.abs(beyond) / chance.uniform(1.2, 5)).astype(int)]
    shade = 1 + blurred(floats(leaves), 0.7) * chance.uniform(0.04, 0.25)
    shade += chance.fractal(side, 60) * chance.uniform(0, 0.08)
    edges = _coloured(shade, floats(paper * (1 - brownish(chance) * chance.uniform(0.05, 0.6))))
    scuffs = np.clip(chance.fractal(side, chance.scaled(10, 60)) - chance.uniform(1, 3), 0, 1)
    cover = _coloured(_cloth(chance, side) + scuffs * chance.uniform(0.5, 3), _dark_colour(chance))
    layers = [(chance.scaled(10, 130), edges), (chance.scaled(10, 90), cover)]
    return layers[: chance.choice([1, 2, 2])]


def _add_finger(chance: Chance, sheet: Sheet, beyond: Floats) -> None:
    """It reaches in from outside, and holds the sheet down."""
    side, radius = sheet.side, max(int(sheet.points(chance.uniform(18, 28))), 20)
    edge = np.argwhere(np.abs(beyond) < 1)
    if not len(edge):
        return
    rise = beyond[-1].mean() - beyond[0].mean(), beyond[:, -1].mean() - beyond[:, 0].mean()
    angle = math.atan2(*rise) + chance.gauss(0, 0.4)
    outward, centre = floats([math.cos(angle), math.sin(angle)]), edge[chance.randrange(len(edge))][::-1]
    tip, root = (
        (centre + outward * way).astype(int).tolist() for way in (-radius * chance.uniform(0, 2), 2 * side)
    )
    mask = floats(cv2.line(np.zeros((side, side), np.float32), tip, root, 1, 2 * radius))
    rounded = floats(cv2.blur(mask, (radius, radius)))
    darken(sheet, rounded * chance.uniform(0.2, 0.8))
    shade = (
        1 - (1 - rounded) * chance.uniform(0.4, 1.2) + chance.fractal(side, 40) * chance.scaled(0.01, 0.06)
    )
    skin = floats([1, chance.uniform(0.6, 0.82), chance.uniform(0.5, 0.7)]) * chance.uniform(0.35, 0.95)
    sheet.cover(blurred(mask, chance.uniform(1, 3)), 0, 0, _coloured(floats(shade), skin), OUTSIDE)


def add_surroundings(chance: Chance, sheet: Sheet, paper: Floats) -> None:
    """Beside the sheet, or through a punched hole."""
    side, bed = sheet.side, _bed(chance, sheet.side)
    mask = np.zeros((side, side), np.float32)
    hole = int(sheet.points(chance.uniform(15, 20)))
    edges = []
    if hole >= _LEAST_HOLE_PIXELS and chance.happens(0.35):
        centre = (chance.randint(0, side), chance.randint(0, side))
        if chance.happens(0.45):
            bed = _white_lid(chance, side, centre, hole // 2)
        sheet.cover(cv2.circle(mask.copy(), centre, hole, 1, -1), 0, 0, paper, 0)
        sheet.cover(cv2.circle(mask, centre, hole // 2, 1, -1), 0, 0, bed, OUTSIDE)
    else:
        for _ in range(chance.choice([1, 1, 2])):
            distance = chance.ramp(side, side) + chance.clouds(side, side, 30) * chance.scaled(0.1, 3)
            reach = chance.scaled(6, 550) if chance.happens(0.6) else chance.uniform(100, 550)
            edges.append(floats(distance - distance.max() + reach))
        beyond = np.maximum.reduce(edges)
        start, softness = 0.0, chance.scaled(0.4, 8)
        book = _rest_of_book(chance, beyond, paper) if chance.happens(0.35) else []
        for width, colours in [*book, (0, bed)]:
            sheet.cover(np.clip((beyond - start) / softness, 0, 1), 0, 0, colours, OUTSIDE)
            start += width
        mask = np.clip(beyond / softness, 0, 1)
    if chance.happens(0.4):
        shadow = blurred(mask, chance.uniform(1, 5))
        darken(sheet, floats(shadow * (1 - shadow) * chance.uniform(0.3, 2)))
    if edges and chance.happens(0.1):
        _add_finger(chance, sheet, edges[0])
