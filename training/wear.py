"""What happens to a sheet and is not ink: its paper, stains, show-through, light, and the camera."""

import cv2
import numpy as np
from chance import Chance, Floats, blurred, brightness, floats, grown, mixed, resized
from sheet import Sheet, any_colour
from sources import Bytes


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


def add_mould(chance: Chance, sheet: Sheet) -> None:
    """Dark, ragged patches, most often along an edge. Writing under them stays darker still."""
    side = sheet.side
    field = chance.fractal(side, chance.scaled(40, 250)) + chance.ramp(side, side) / chance.scaled(60, 600)
    cover = np.clip((field - field.max()) / chance.scaled(1, 4) + chance.uniform(1, 1.8), 0, 1)
    darken(sheet, floats(cover**2 * chance.uniform(0.3, 0.85)), brownish(chance))


def add_streaks(chance: Chance, sheet: Sheet, strength: float) -> None:
    """The veins of a palm leaf or papyrus, the lines of laid paper, or a copier's banding."""
    across, along = int(sheet.side / chance.scaled(1.5, 8)), chance.randint(3, 40)
    shape = (across, along) if chance.happens(0.7) else (along, across)
    darken(sheet, resized(chance.noise(*shape), sheet.side, sheet.side, cv2.INTER_LINEAR) * strength)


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
    places = np.clip(chance.uniform(0.2, 0.8) + 0.7 * chance.clouds(side, side, chance.scaled(15, 400)), 0, 1)
    soft = blurred(sheet.rgb, chance.scaled(0.4, 0.5 + stroke / 8))
    paper = floats(cv2.blur(cv2.erode(grown(soft, stroke), np.ones((stroke, stroke))), (stroke, stroke)))
    near_ink = blurred(grown(sheet.ink, 5), 1.5)
    sheet.rgb = mixed(sheet.rgb, soft + (paper - soft) * chance.uniform(0.2, 0.72), places * near_ink)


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
