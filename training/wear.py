"""What happens to a sheet and is not ink: its paper, stains, show-through, light, and the camera."""

import cv2
import numpy as np
from chance import Chance, Floats, blurred, brightness, floats, grown, mixed, resized
from sheet import OUTSIDE, Sheet, any_colour
from sources import Bytes

# A smaller black disc could be a bullet.
_LEAST_HOLE_PIXELS = 56


def darken(sheet: Sheet, amount: Floats, colour: Floats | None = None) -> None:
    """Takes away this share of the light, or so much of it in each channel as `colour` says."""
    shares = [1.0] * 3 if colour is None else colour.tolist()
    sheet.rgb *= cv2.merge([1 - amount * share for share in shares])


def brownish(chance: Chance) -> Floats:
    warmth = chance.uniform(0, 0.6)
    return floats([1 - warmth, 1 - warmth * 0.6, 1])


def paper_colour(chance: Chance, old: bool) -> Floats:
    if old or chance.happens(0.15):
        return floats(1 - brownish(chance) * chance.uniform(0.1, 0.65))
    if chance.happens(0.15):
        return floats(1 + (any_colour(chance, 0.5, 0.8) - 1) * chance.uniform(0.1, 0.5))
    return floats(1 - brownish(chance) * chance.uniform(0, 0.12))


def add_fibres(chance: Chance, sheet: Sheet, strength: float) -> None:
    side = sheet.side
    fine = chance.clouds(side, side, chance.scaled(1.3, 5)) * chance.uniform(0.3, 1)
    darken(sheet, (fine + chance.clouds(side, side, chance.scaled(8, 80)) * chance.random()) * strength)


def add_stains(chance: Chance, sheet: Sheet, strength: float) -> None:
    side, size = sheet.side, chance.scaled(15, 260)
    field = (
        chance.clouds(side, side, size) + 0.15 * chance.clouds(side, side, size / 6) - chance.uniform(0, 2)
    )
    stain = np.clip(field * size / chance.scaled(4, 100), 0, 1)
    if size > 80 and chance.happens(0.4):
        # A drying stain leaves its dirt at the rim.
        stain *= 0.5 + 0.5 * np.exp(-np.abs(field) * 5)
    darken(sheet, floats(stain * strength), brownish(chance))


def add_browning(chance: Chance, sheet: Sheet) -> None:
    """Old paper is darker towards its edges, in blotches."""
    side = sheet.side
    inside = chance.ramp(side, side) + chance.clouds(side, side, chance.scaled(15, 120)) * chance.uniform(
        0, 25
    )
    amount = np.exp((inside - inside.max()) / chance.scaled(25, 300)) * chance.uniform(0.2, 0.8)
    darken(sheet, floats(amount), brownish(chance))


def fade(chance: Chance, sheet: Sheet, stroke: int) -> None:
    """In places, dark ink that is up to `stroke` pixels wide has paled, and run or is out of focus."""
    side = sheet.side
    places = np.clip(0.3 + 0.7 * chance.clouds(side, side, chance.scaled(40, 400)), 0, 1)
    soft = blurred(sheet.rgb, chance.uniform(0.6, 0.5 + stroke / 8))
    paper = floats(cv2.blur(cv2.erode(grown(soft, stroke), np.ones((stroke, stroke))), (stroke, stroke)))
    near_ink = blurred(grown(sheet.ink, 5), 1.5)
    sheet.rgb = mixed(sheet.rgb, soft + (paper - soft) * chance.uniform(0.2, 0.65), places * near_ink)


def add_dust(chance: Chance, sheet: Sheet) -> None:
    """Specks that are much smaller than a full stop, or much paler."""
    side = sheet.side
    specks = floats(chance.noise(side, side) > chance.uniform(3.1, 4.3))
    sigma = chance.uniform(0.4, max(sheet.dpi / 300, 0.5))
    darken(sheet, floats(np.minimum(blurred(specks, sigma) * chance.uniform(0.3, 1.6), 0.8)))


def add_ruling(chance: Chance, sheet: Sheet) -> None:
    """The pale blue or green lines of a notebook."""
    pitch = max(int(sheet.points(chance.uniform(12, 26))), 8)
    lines = floats(np.arange(sheet.side) % pitch < max(sheet.dpi / 150, 1))
    grid = np.maximum(lines[:, None], lines * chance.happens(0.4)) * chance.uniform(0.05, 0.3)
    darken(sheet, floats(grid), floats([1, chance.uniform(0.3, 0.7), chance.uniform(0.1, 0.6)]))


def show_through(chance: Chance, sheet: Sheet, back: Floats, strength: float, least_blur: float) -> None:
    """`back` is the darkness of the other side. It is mirrored, and the paper blurs it."""
    seen = blurred(np.ascontiguousarray(back[:, ::-1]), least_blur * chance.scaled(1, 2.2)) * strength
    if chance.happens(0.5):
        seen *= np.clip(0.85 + 0.25 * chance.clouds(sheet.side, sheet.side, chance.scaled(2, 60)), 0, 1.3)
    darken(sheet, seen, brownish(chance) if chance.happens(0.5) else None)


def add_surroundings(chance: Chance, sheet: Sheet, paper: Floats) -> None:
    """A scanner's bed or a desk beside the sheet, and through its punched holes."""
    side = sheet.side
    colour = floats([chance.scaled(0.01, 0.25)] * 3) if chance.happens(0.55) else any_colour(chance, 0) * 0.7
    if chance.happens(0.15):
        colour = floats([chance.uniform(0.8, 1)] * 3)
    # Wood, cloth, or the edges of a book's other leaves.
    rows, columns = chance.sample([chance.randint(20, 300), chance.randint(2, 30)], 2)
    streaks = resized(chance.noise(rows, columns), side, side, cv2.INTER_LINEAR) * chance.scaled(0.005, 0.25)
    shade = 1 + streaks + chance.clouds(side, side, 200) * chance.uniform(0, 0.2)
    grain = chance.noise(side, side) * chance.scaled(0.002, 0.08)
    bed = floats(np.clip(cv2.merge([floats(shade * share + grain) for share in colour]), 0, 1))
    mask = np.zeros((side, side), np.float32)
    hole = int(sheet.points(chance.uniform(15, 20)))
    if hole >= _LEAST_HOLE_PIXELS and chance.happens(0.25):
        centre = (chance.randint(0, side), chance.randint(0, side))
        sheet.cover(cv2.circle(mask.copy(), centre, hole, 1, -1), 0, 0, paper, 0)
        cv2.circle(mask, centre, hole // 2, 1, -1)
    else:
        for _ in range(chance.choice([1, 1, 2])):
            distance = chance.ramp(side, side) + chance.clouds(side, side, 30) * chance.scaled(0.1, 3)
            beyond = distance - distance.max() + chance.scaled(6, 550)
            mask = np.maximum(mask, np.clip(beyond / chance.scaled(1, 8), 0, 1))
    sheet.cover(mask, 0, 0, bed, OUTSIDE)
    if chance.happens(0.4):
        shadow = blurred(mask, chance.uniform(1, 5))
        darken(sheet, floats(shadow * (1 - shadow) * chance.uniform(0.3, 2)))


def add_light(chance: Chance, sheet: Sheet) -> None:
    side = sheet.side
    light = np.exp(chance.ramp(side, side) * (chance.scaled(0.05, 1.3) / side))
    light /= light.max()
    if chance.happens(0.45):
        edge = chance.ramp(side, side) + chance.clouds(side, side, 200) * chance.uniform(0, 80)
        light *= 1 - chance.uniform(0.1, 0.55) * (0.5 + 0.5 * np.tanh(edge / chance.scaled(5, 90)))
    if chance.happens(0.3):
        # The gutter of a book, or a fold.
        width = chance.scaled(3, 70)
        light *= 1 - chance.uniform(0.1, 0.8 if width > 15 else 0.2) * np.exp(
            -abs(chance.ramp(side, side)) / width
        )
    darken(sheet, floats(1 - light), floats([1, 1, chance.uniform(0.85, 1.1)]))


def photograph(chance: Chance, rgb: Floats, blur: float, noise: float) -> Bytes:
    """`noise` is on the scale of 255."""
    side = len(rgb)
    if chance.happens(0.25):
        rgb = cv2.merge([brightness(rgb)] * 3)
    coloured = rgb[::8, ::8].std(2).max() > 0 and chance.happens(0.5)
    image = (blurred(rgb, blur) if blur else rgb) * 255
    if noise:
        size = chance.uniform(1.2, 2.2) if chance.happens(0.3) else 0
        planes = [
            chance.clouds(side, side, size) * 0.7 if size else chance.noise(side, side) for _ in range(3)
        ]
        image += cv2.merge(planes if coloured else planes[:1] * 3) * noise
    if chance.happens(0.2):
        image += (image - blurred(image, chance.uniform(0.8, 2.5))) * chance.uniform(0.3, 1.2)
    pixels: Bytes = cv2.convertScaleAbs(np.maximum(image, 0))
    if chance.happens(0.6):
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(100 - chance.scaled(4, 60))]
        pixels = cv2.imdecode(
            cv2.imencode(".jpg", cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR), quality)[1], cv2.IMREAD_COLOR_RGB
        )
    return pixels
