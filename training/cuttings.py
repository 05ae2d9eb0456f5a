"""Pieces of the real pages: whole, or their paper without its ink."""

import cv2
import numpy as np
from chance import Chance, Floats, floats, grown, mixed, resized
from sheet import Sheet
from sources import Sources


def cut(chance: Chance, sources: Sources, side: int) -> Sheet:
    """Scaled and recoloured."""
    page = chance.choices(sources.pages, [page.ink.size**0.4 for page in sources.pages])[0]
    scale = chance.choice([1, chance.scaled(0.75, 1.3), chance.scaled(0.33, 1.6)])
    lengths = [int(side / scale * (1 if scale == 1 else chance.scaled(0.85, 1.18))) for _ in "yx"]
    rows, columns = (
        (np.arange(length) + chance.randint(min(size - length, 0), max(size - length, 0))) % size
        for size, length in zip(page.ink.shape, lengths, strict=True)
    )
    method = cv2.INTER_AREA if scale <= 1 else cv2.INTER_LINEAR
    sheet = Sheet(side, 300 * scale, 0.3)
    rgb = resized(page.rgb[rows].take(columns, 1), side, side, method) / 255
    sheet.ink = resized(page.ink[rows].take(columns, 1), side, side, method) / 255
    if chance.happens(0.15):
        rgb = rgb[..., chance.sample(range(3), 3)]
    gains = floats([chance.uniform(0.9, 1.1) for _ in range(3)]) * chance.uniform(0.7, 1.1)
    sheet.rgb = np.ascontiguousarray(rgb ** chance.scaled(0.7, 1.5) * gains)
    return sheet


def bare_paper(sheet: Sheet) -> Floats:
    """Where there was ink, it has the colour of the paper nearby and the grain of paper elsewhere."""
    inked = floats(cv2.blur(grown(floats(sheet.ink > 0.05), 7), (3, 3)))
    clear = cv2.merge([1 - inked] * 3)

    def spread(image: Floats) -> Floats:
        # The wide part reaches into the thickest strokes.
        return floats(cv2.blur(image, (21, 21)) + 0.02 * cv2.blur(image, (121, 121)))

    colour = spread(sheet.rgb * clear) / (spread(floats(clear)) + 1e-6)
    grain = np.roll((sheet.rgb - colour) * clear, (37, 53), (0, 1))
    return mixed(sheet.rgb, floats(colour + grain), inked)
