"""Lines of made-up words, as coverage from 0 to 1."""

import functools
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from chance import Chance, Floats, floats, resized
from PIL import Image, ImageDraw, ImageFont
from sources import Bytes, Sources

# Each about as often as in English.
_CONSONANTS = "ttttnnnssshhhrrrddllccmmwffggyppbvkjxqz"
_VOWELS = "eeeeaaaoooiiiu"
_SCRIPTS = {
    "arabic": range(0x627, 0x63B),
    "hebrew": range(0x5D0, 0x5EB),
    "devanagari": range(0x915, 0x949),
    "thai": range(0xE01, 0xE3A),
    "balinese": range(0x1B13, 0x1B3F),
    "tamil": range(0xBAE, 0xBBA),
    "greek": range(0x3B1, 0x3CA),
    "cyrillic": range(0x430, 0x450),
    "chinese": range(0x4E00, 0x7000),
}
# The height of a line's picture, in units of the font's size.
LINE_HEIGHT = 1.6
# Drawing letters is slow, so ribbons of words are drawn at these sizes, kept, and scaled down.
_RIBBON_SIZES = (28, 56, 112)
_RIBBONS_A_FONT = 3
_WORDS_A_RIBBON = 40


def word(chance: Chance, kind: str) -> str:
    if kind in _SCRIPTS:
        return "".join(chr(chance.choice(_SCRIPTS[kind])) for _ in range(chance.randint(2, 7)))
    if chance.happens(0.2):
        return chance.choice(["", "", "$", "-", "#"]) + f"{chance.scaled(1, 1e5):,.{chance.choice([0, 2])}f}"
    letters = "".join(
        chance.choice(_VOWELS if chance.happens(0.7 if place % 2 else 0.2) else _CONSONANTS)
        for place in range(chance.randint(1, 9))
    )
    if chance.happens(0.4 if kind == "bold" else 0.08):
        letters = letters.upper()
    elif chance.happens(0.2):
        letters = letters.capitalize()
    return letters + (chance.choice("...,,,:;-'!?/%") if chance.happens(0.22) else "")


def _drawn(text: str, path: Path, size: int) -> Bytes:
    font = ImageFont.truetype(path, size)
    image = Image.new("L", (int(font.getlength(text)) + size // 2, int(size * LINE_HEIGHT)))
    ImageDraw.Draw(image).text((size // 8, 1.12 * size), text, 255, font, anchor="ls")
    return np.asarray(image)


@functools.cache
def _ribbon(path: Path, kind: str, size: int, number: int) -> Bytes:
    chance = Chance(f"{path.name} {size} {number}")
    return _drawn(" ".join(word(chance, kind) for _ in range(_WORDS_A_RIBBON)), path, size)


@dataclass
class Style:
    kind: str
    font: Path
    # In pixels.
    size: float
    stretch: float = 1
    # Ink that spreads, in units of the size.
    spread: float = 0


def choose_style(chance: Chance, sources: Sources, kind: str, size: float) -> Style:
    if kind == "foreign":
        kind = chance.choice([*_SCRIPTS, "arabic", "arabic", "arabic", "chinese"])
    spread = chance.uniform(0, 0.06) if chance.happens(0.25) else 0
    return Style(kind, chance.choice(sources.fonts[kind]), max(size, 8), chance.uniform(0.88, 1.15), spread)


def line(chance: Chance, style: Style, width: int) -> Floats:
    """At most `width` pixels long."""
    size = next((size for size in _RIBBON_SIZES if size >= 1.1 * style.size), int(style.size))
    needed = max(int(width * size / style.size / style.stretch), 2)
    if size in _RIBBON_SIZES:
        words = _ribbon(style.font, style.kind, size, chance.randrange(_RIBBONS_A_FONT))
    else:
        words = _drawn(word(chance, style.kind) + word(chance, style.kind), style.font, size)
    start = chance.randint(0, max(words.shape[1] - needed, 0))
    piece = words[:, start : start + needed]
    if side := int(style.spread * size):
        piece = cv2.dilate(piece, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side + 1, side + 1)))
    scale = style.size / size
    return floats(
        resized(piece, int(piece.shape[0] * scale), int(piece.shape[1] * scale * style.stretch)) / 255
    )
