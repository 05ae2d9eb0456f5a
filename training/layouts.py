"""Fills a sheet with what pages hold: a block at a time from top to bottom, then stamps and signatures."""

from typing import Any

import cv2
import lettering
import numpy as np
import strokes
from chance import Chance, Floats, floats
from pictures import paste_picture, screened
from sheet import TINT, Box, Sheet, any_colour, black, ink_on, tint_colour
from sources import Sources

_MARKERS = ([1, 0.95, 0.3], [1, 1, 0.6], [1, 0.45, 0.8], [0.4, 0.9, 0.4], [1, 0.7, 0.3], [0.5, 0.85, 1])
# No block is much larger than the piece of a page that the model is trained on.
_LARGEST = 680


class Printer:
    def __init__(self, chance: Chance, sources: Sources, sheet: Sheet) -> None:
        self.chance, self.sources, self.sheet = chance, sources, sheet
        kind = chance.choices(["print", "foreign", "bold"], [6, 1, 1])[0]
        self.body = self.style(kind, chance.uniform(6.5, 13))
        self.body_ink = black(chance)
        self.plain_share = chance.choice([1, 0.7, 0.4, 0])

    def style(self, kind: str, points: float) -> lettering.Style:
        return lettering.choose_style(self.chance, self.sources, kind, self.sheet.points(points))

    def ink(self, box: Box, plain_share: float = 0) -> Floats:
        under = self.sheet.colour_at(box)
        if under.min() > 0.9 and self.chance.happens(plain_share):
            return self.body_ink
        return ink_on(self.chance, under, self.sheet.least_contrast)

    def length(self, low_points: float, high_points: float) -> int:
        return int(np.clip(self.sheet.points(self.chance.scaled(low_points, high_points)), 12, _LARGEST))

    def pen(self) -> float:
        return max(self.sheet.points(self.chance.scaled(0.3, 1.5)), 0.9)

    def write_by_hand(self, mask: Floats, box: Box, colour: Floats) -> None:
        height, width = mask.shape
        flow = strokes.pressure(self.chance, height, width, self.body.size)
        self.sheet.write(mask, box.left, box.top, colour, flow if self.chance.happens(0.75) else None)

    def text(self, box: Box, style: lettering.Style, colour: Floats | None, lines: int) -> int:
        """Without a colour, each line has its own. Returns the height, as all blocks do."""
        chance, pitch = self.chance, int(style.size * self.chance.uniform(1.1, 1.9))
        fades, full = chance.happens(0.12), chance.happens(0.6)
        pins = style.size / chance.uniform(8, 12) if chance.happens(0.04) else 0
        for top in range(box.top, min(box.top + lines * pitch, self.sheet.side), pitch):
            mask = lettering.line(chance, style, int(box.width * (1 if full else chance.uniform(0.1, 1))))
            if style.kind == "hand":
                mask = strokes.shaken(chance, mask, style.size)
            if pins > 2.5:
                mask = strokes.dotted(mask, pins)
            place = Box(box.left, top, mask.shape[1], mask.shape[0])
            own = self.ink(place, self.plain_share) if colour is None else colour
            if style.kind == "hand":
                self.write_by_hand(mask, place, own)
                continue
            fading = np.linspace(1, self.sheet.least_contrast + 0.05, mask.shape[1], dtype=np.float32)
            flow = np.broadcast_to(fading, mask.shape) if fades and own.max() < 0.3 else None
            self.sheet.write(mask, box.left, top, own, flow)
        return lines * pitch + int(style.size / 3)

    def paragraph(self, box: Box) -> int:
        chance = self.chance
        style = self.body if chance.happens(0.7) else self.style("print", chance.uniform(6, 14))
        colour = self.ink(box, self.plain_share) if chance.happens(0.7) else None
        height = self.text(box, style, colour, int(chance.scaled(1, 14)))
        if chance.happens(0.15) and colour is self.body_ink:
            self.marker(Box(box.left, box.top, box.width, height), style.size)
        return height

    def marker(self, box: Box, size: float) -> None:
        chance = self.chance
        mask = np.ones(
            (int(size * chance.uniform(1, 1.5)), int(box.width * chance.uniform(0.2, 1)) + 8), np.float32
        )
        if chance.happens(0.5):
            mask = strokes.shaken(chance, np.pad(mask, 4), size) * chance.uniform(0.6, 1)
        top = box.top + (int(size / 5) if chance.happens(0.5) else chance.randint(0, box.height // 2))
        self.sheet.highlight(mask, box.left + chance.randint(-20, 80), top, floats(chance.choice(_MARKERS)))

    def heading(self, box: Box) -> int:
        kind = self.chance.choice(["bold", "bold", "bold", "print", "old", "foreign"])
        style = self.style(kind, self.chance.scaled(14, min(110, 420 / self.sheet.points(1))))
        return self.text(box, style, self.ink(box, 0.3), 1)

    def poster(self) -> None:
        """Letters that are nearly as high as the piece, perhaps on a band."""
        chance, side, top = self.chance, self.sheet.side, self.chance.randint(-200, 0)
        while top < side:
            style = self.style(
                chance.choice(["bold", "bold", "print"]), chance.scaled(90, 600) / self.sheet.points(1)
            )
            left = chance.randint(-150, 100)
            box = Box(left, top, side + 150, min(int(style.size * chance.uniform(1.3, 1.7)), _LARGEST))
            if chance.happens(0.5):
                self.fill(Box(left - 40, top, box.width, box.height), tint_colour(chance))
            self.text(box, style, self.ink(box, 0.2), 1)
            top += box.height

    def shape(self, box: Box) -> int:
        """A pie chart, or a logo."""
        side, start = self.length(25, 160), 0.0
        while start < 360:
            end, radius = start + self.chance.choice([360, self.chance.uniform(40, 200)]), side // 2
            slice_ = cv2.ellipse(
                np.zeros((side, side), np.float32),
                (radius,) * 2,
                (radius,) * 2,
                0,
                start,
                min(end, 360),
                1,
                -1,
            )
            self.sheet.cover(floats(slice_), box.left, box.top, tint_colour(self.chance), TINT)
            start = end
        return side

    def handwriting(self, box: Box) -> int:
        if self.chance.happens(0.4) and self.sheet.dpi > 180:
            mask = strokes.real_writing(self.chance, self.sources, self.length(30, 120), box.width)
            self.write_by_hand(mask, box, self.ink(box))
            return len(mask)
        style = self.style("hand", self.chance.uniform(12, 26))
        return self.text(box, style, self.ink(box), self.chance.randint(1, 4))

    def fill(self, box: Box, colour: Floats) -> None:
        chance, mask = self.chance, np.ones((box.height, box.width), np.float32)
        if chance.happens(0.15):
            side = min(box.height, box.width) // 2 | 1
            mask = floats(np.clip((cv2.blur(mask, (side, side), borderType=0) - 0.53) * side, 0, 1))
        colours = np.tile(colour, (*mask.shape, 1))
        if chance.happens(0.2):
            colours = np.clip(colours + chance.ramp(*mask.shape)[..., None] / 4000, 0, 1)
        if chance.happens(0.15):
            colours = screened(chance, colours, self.sheet.dpi)
        self.sheet.cover(mask, box.left, box.top, floats(colours), TINT)

    def band(self, box: Box) -> int:
        chance = self.chance
        style = self.style(
            chance.choice(["print", "print", "bold"]), chance.scaled(7, chance.choice([14, 36]))
        )
        lines, margin = chance.choice([1, 1, 1, 2, 4, 8]), int(style.size * chance.scaled(0.05, 1))
        height = min(int(style.size * (1.9 * lines - 0.4)) + 2 * margin, _LARGEST)
        box = Box(box.left, box.top, box.width, height)
        self.fill(box, tint_colour(chance))
        inner = box.inset(min(int(style.size / 2), box.width // 4), margin)
        if chance.happens(0.85):
            self.text(inner, style, self.ink(inner), min(lines, max(int(height / style.size / 1.9), 1)))
        if chance.happens(0.15):
            self.outline(box, self.pen())
        return height

    def striped_lines(self, box: Box) -> int:
        """Single lines close together, some on a ground that is hardly higher than they are."""
        chance, top = self.chance, box.top
        style = self.style(chance.choice(["print", "bold"]), chance.scaled(8, chance.choice([14, 24])))
        for _ in range(chance.randint(1, 5)):
            above, below = (int(style.size * chance.uniform(-0.22, 0.3)) for _ in range(2))
            height = int(style.size * lettering.LINE_HEIGHT) + above + below
            place = Box(box.left, top, int(box.width * chance.choice([1, chance.uniform(0.3, 1)])), height)
            if chance.happens(0.65):
                self.fill(place, black(chance) if chance.happens(0.2) else tint_colour(chance))
            margin = min(int(style.size * chance.uniform(0.15, 0.8)), place.width // 4)
            self.text(place.inset(margin, above), style, self.ink(place, 0.6), 1)
            top += height + int(style.size * chance.uniform(0, 0.7))
        return top - box.top

    def outline(self, box: Box, thickness: float) -> None:
        mask = strokes.polylines(
            box.height, box.width, [strokes.frame(box.height, box.width, thickness)], thickness
        )
        self.sheet.write(mask, box.left, box.top, self.body_ink)

    def table(self, box: Box) -> int:
        chance, pitch = self.chance, int(self.body.size * self.chance.uniform(1.55, 2.6))
        rows, columns = min(chance.randint(2, 12), _LARGEST // pitch), chance.randint(1, 4)
        shade, width = tint_colour(chance) if chance.happens(0.5) else None, box.width // columns
        rule_colour, rule_width = self.ink(box, 0.6), self.pen() * 0.8
        for row in range(rows):
            cell = Box(box.left, box.top + row * pitch, box.width, pitch)
            if shade is not None and row % 2 == 0 and (row == 0 or shade.mean() > 0.6):
                self.fill(cell, shade)
            colour = self.ink(cell, 0.8)
            for column in range(columns):
                self.text(
                    Box(cell.left + column * width + 6, cell.top, int(width * 0.8), pitch),
                    self.body,
                    colour,
                    1,
                )
        level = [floats([[0, 2 + row * pitch], [box.width, 2 + row * pitch]]) for row in range(rows + 1)]
        upright = [
            floats([[2 + column * width, 0], [2 + column * width, rows * pitch]]) for column in range(columns)
        ]
        rules = strokes.polylines(
            rows * pitch + 6, box.width, level + upright * chance.happens(0.6), rule_width
        )
        self.sheet.write(rules, box.left, box.top - 2, rule_colour)
        return rows * pitch + 6

    def rule(self, box: Box) -> int:
        thickness = max(int(self.sheet.points(self.chance.scaled(0.25, 4))), 1)
        mask = np.ones((thickness, box.width), np.float32)
        if self.chance.happens(0.35):
            mask *= np.arange(box.width) // (thickness + 1) % self.chance.randint(2, 5) == 0
        self.sheet.write(mask, box.left, box.top + 4, self.ink(box, 0.5))
        return thickness + 8

    def picture(self, box: Box) -> int:
        box = Box(box.left, box.top, box.width, self.length(50, 300))
        paste_picture(self.chance, self.sources, self.sheet, box)
        if self.chance.happens(0.15):
            caption = box.inset(box.width // 8, box.height // 3)
            colour = floats([1, 1, 1]) if self.sheet.colour_at(caption).mean() < 0.5 else self.body_ink
            self.text(caption, self.style("bold", self.chance.scaled(10, 30)), colour, 1)
        return box.height

    def chart(self, box: Box) -> int:
        """Bars, or the countries of a map."""
        chance, height = self.chance, self.length(60, 200)
        if chance.happens(0.5):
            step = max(self.length(12, 45), 24)
            for left in range(box.left, box.left + box.width - step, step + chance.choice([0, step // 2])):
                bar = int(height * chance.uniform(0.2, 1))
                self.fill(Box(left, box.top + height - bar, step, bar), tint_colour(chance))
            return height
        for _ in range(3):
            land = chance.clouds(height, box.width, 140) + 0.12 * chance.clouds(height, box.width, 12)
            self.sheet.cover(floats(np.clip(land * 40, 0, 1)), box.left, box.top, tint_colour(chance), TINT)
        self.sheet.write(floats(np.clip(1.5 - np.abs(land) * 60, 0, 1)), box.left, box.top, self.body_ink)
        return height

    def line_art(self, box: Box) -> int:
        height = self.length(30, 160)
        if self.chance.happens(0.3):
            mask = strokes.code(self.chance, height, min(box.width, 2 * height), max(self.pen() * 3, 2.5))
        else:
            mask = strokes.drawing(self.chance, height, box.width, self.pen())
        self.sheet.write(mask, box.left, box.top, self.ink(box, 0.7))
        return height

    def gap(self, _: Box) -> int:
        return self.length(8, 150)

    def anywhere(self, height: int, width: int) -> Box:
        left, top = (self.chance.randint(-side // 3, self.sheet.side - side // 2) for side in (width, height))
        return Box(left, top, width, height)

    def stamp(self) -> None:
        chance, side = self.chance, self.length(60, 150)
        stamp = Sheet(side, self.sheet.dpi, 1)
        path = strokes.ellipse(side, side, 8) if chance.happens(0.5) else strokes.frame(side, side, side / 6)
        stamp.ink = strokes.polylines(side, side, [path], self.pen() * 2)
        style = self.style(chance.choice(["bold", "print"]), chance.uniform(8, 18))
        Printer(chance, self.sources, stamp).text(
            Box(side // 5, side // 4, side * 3 // 5, 0), style, floats([0] * 3), 2
        )
        turn = cv2.getRotationMatrix2D((side / 2, side / 2), chance.gauss(0, 20), 1)
        colour = 1 + (any_colour(chance, 0.7) * 0.9 - 1) * chance.uniform(
            max(self.sheet.least_contrast * 2, 0.3), 1
        )
        self.write_by_hand(cv2.warpAffine(stamp.ink, turn, (side, side)), self.anywhere(side, side), colour)

    def note(self) -> None:
        box = self.anywhere(self.length(20, 70), self.length(40, 200))
        if self.chance.happens(0.5):
            self.write_by_hand(
                strokes.scrawl(self.chance, box.height, box.width, self.pen()), box, self.ink(box)
            )
        else:
            self.text(box, self.style(self.chance.choice(["hand", "print"]), 13), self.ink(box, 0.4), 1)

    def column(self, left: int, width: int) -> None:
        odds: dict[Any, float] = {
            **{self.paragraph: 8, self.heading: 2.5, self.handwriting: 2, self.band: 3, self.table: 1.2},
            **{self.striped_lines: 3.5, self.shape: 0.6},
            **{self.rule: 1, self.picture: 1.6, self.chart: 0.6, self.line_art: 0.7, self.gap: 2.5},
        }
        top = self.chance.randint(-120, 40)
        while top < self.sheet.side:
            block = self.chance.choices(list(odds), list(odds.values()))[0]
            top += block(Box(left, top, width, self.length(10, 20))) + self.length(2, 20) - 10

    def office_page(self) -> None:
        chance, side = self.chance, self.sheet.side
        if chance.happens(0.3):
            split, gap = chance.randint(side // 4, 3 * side // 4), self.length(6, 30)
            self.column(-20, split)
            self.column(split + gap - 20, side - split + 20)
        else:
            left = chance.choice([-30, chance.randint(0, side // 2)])
            self.column(left, chance.choice([side + 30 - left, chance.randint(side // 3, side)]))
        for mark in (self.stamp, self.note):
            if chance.happens(0.17):
                mark()

    def running_text(self, old: bool) -> None:
        """A page of a book, or a manuscript."""
        chance, side = self.chance, self.sheet.side
        kind = chance.choice(["old", "hand", "foreign", "foreign"]) if old else self.body.kind
        style = self.style(kind, chance.uniform(10, 24)) if old else self.body
        box = Box(chance.choice([-10, chance.randint(0, side // 3)]), -10, side + 10, side)
        if not old:
            self.text(box, style, self.ink(box, 0.75), int(side / style.size))
            return
        proof = Sheet(side, self.sheet.dpi, 1)
        Printer(chance, self.sources, proof).text(box, style, floats([0.4] * 3), int(side / style.size))
        mask = strokes.ragged(chance, strokes.shaken(chance, proof.ink, style.size / 2), style.size)
        if chance.happens(0.3):
            mask = strokes.real_writing(chance, self.sources, side, side)
        if chance.happens(0.25):
            mask = np.maximum(mask, np.roll(mask, int(style.size * 0.7), (0, 1)))
        brown = floats([1, chance.uniform(0.65, 1), chance.uniform(0.5, 1)]) * chance.uniform(0.05, 0.55)
        self.write_by_hand(mask, Box(0, 0, side, side), brown)
