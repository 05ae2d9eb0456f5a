"""A seeded piece of a page, with its truth. Run this file to look at some."""

import argparse
from pathlib import Path

import cuttings
import cv2
import numpy as np
import strokes
import wear
from chance import Chance, Floats, brightness, floats
from layouts import Printer
from pictures import paste_picture
from sheet import GRADE_SHIFT, GROUND_UNKNOWN, OUTSIDE, TINT, Box, Sheet, any_colour, black
from sources import Bytes, Sources, find_fonts, held_out, read_real_pages, read_rgb
from surroundings import add_surroundings

SIDE = 544
# The rest are generated. Old manuscripts alone teach nothing about offices.
_REAL_SHARE = 0.3
# Of the generated ones: modern sheets whose back shows. Nothing else is so like pale ink.
_THIN_PAPER_SHARE = 0.27
# Of the generated manuscripts: those on the paper of a real page, which so bears every script.
_REAL_PAPER_SHARE = 0.35
# Paler ink than this, as a share of the paper's light, is lost in the grain.
_LEAST_CONTRAST = 0.06
# Beyond this blur, in pixels, pale ink looks just like show-through, so such pages get only darker ink.
_CRISP_BLUR = 1.35


def back_of(chance: Chance, sources: Sources, dpi: float, office_share: float = 0.25) -> Floats:
    back = Sheet(SIDE, dpi, 0.5)
    if chance.happens(office_share):
        Printer(chance, sources, back).office_page()
    elif chance.happens(0.3) and dpi > 180:
        back.write(strokes.real_writing(chance, sources, SIDE, SIDE), 0, 0, floats([0, 0, 0]))
    else:
        Printer(chance, sources, back).running_text(old=chance.happens(0.2))
    return floats(1 - brightness(back.rgb))


def print_sheet(chance: Chance, sources: Sources, sheet: Sheet, kind: str) -> None:
    printer = Printer(chance, sources, sheet)
    if kind == "negative":
        dark = black(chance) if chance.happens(0.5) else any_colour(chance) * chance.uniform(0.3, 0.7)
        sheet.cover(np.ones_like(sheet.ink), 0, 0, dark, TINT)
    if kind == "office":
        printer.office_page()
    elif kind == "picture":
        left, top = (chance.choice([0, chance.randint(-200, 200)]) for _ in "xy")
        paste_picture(chance, sources, sheet, Box(left, top, SIDE, SIDE))
    elif kind == "empty":
        for _ in range(chance.choice([0, 0, 1, 2, 4])):
            printer.note()
    elif kind == "large":
        printer.poster()
    else:
        printer.running_text(old=kind == "old")


def put_on_paper(chance: Chance, sheet: Sheet, old: bool) -> Floats:
    """Returns the paper's colour."""
    for _ in range(chance.randint(0, 3) if old else chance.happens(0.2)):
        wear.add_stains(chance, sheet, chance.uniform(0.05, 0.55 if old else 0.3))
    if chance.happens(0.65):
        wear.add_fibres(chance, sheet, chance.scaled(0.003, 0.07 if old else sheet.least_contrast / 5))
    if chance.happens(0.2 if old else 0.04):
        wear.add_streaks(chance, sheet, chance.scaled(0.003, 0.08 if old else sheet.least_contrast / 6))
    if chance.happens(0.2):
        wear.add_dust(chance, sheet)
    if chance.happens(0.4 if old else 0.03):
        wear.add_browning(chance, sheet)
    if old and chance.happens(0.3):
        wear.add_mould(chance, sheet)
    paper = wear.paper_colour(chance, old)
    sheet.rgb *= np.tile(paper, (SIDE, SIDE, 1))
    return paper


def generated(chance: Chance, sources: Sources, thin_paper: bool) -> tuple[Sheet, float, float]:
    """With the blur and the noise that it can bear."""
    odds = {"office": 48, "book": 10, "empty": 14}
    if not thin_paper:
        odds |= {"old": 24, "negative": 5, "picture": 8, "large": 10}
    kind = chance.choices(list(odds), list(odds.values()))[0]
    # A page that was never on paper.
    digital = kind != "old" and not thin_paper and chance.happens(0.1)
    dpi = chance.choice(
        [150, 150, 200, 300, chance.uniform(120, 260), chance.uniform(200, 420)]
        if thin_paper
        else [300, 300, 200, 150, chance.uniform(200, 440), chance.scaled(65, 620), chance.scaled(65, 300)]
    )
    blur = chance.scaled(0.45, 1.25) * (dpi / 300) ** 0.6 * (2 if chance.happens(0.15) else 1)
    noise = chance.scaled(0.6, 17)
    least = max(_LEAST_CONTRAST * max(250 / dpi, 1), noise / 110 * max(300 / dpi, 1) ** 0.5)
    sheet = Sheet(SIDE, dpi, min(max(least, 0.33 if blur > _CRISP_BLUR else 0), 0.4))
    print_sheet(chance, sources, sheet, kind)
    if digital:
        if chance.happens(0.5) and not sheet.ground.any():
            sheet.ink = floats(sheet.ink > 0.5)
            sheet.rgb = floats(cv2.merge([1 - sheet.ink * chance.uniform(0.7, 1)] * 3))
        if chance.happens(0.2):
            add_surroundings(chance, sheet, floats([1, 1, 1]))
        if chance.happens(0.4):
            wear.add_light(chance, sheet)
        return sheet, 0, 0
    old = kind == "old" or (kind in ("empty", "book") and chance.happens(0.3))
    if kind in ("old", "book") and sheet.rgb.min() < 0.4 and chance.happens(0.4):
        wear.fade(chance, sheet, int(dpi / 25) | 3)
    if chance.happens(0.07) and kind != "negative":
        wear.add_ruling(chance, sheet)
    if kind == "old" and chance.happens(_REAL_PAPER_SHARE):
        real_paper = cuttings.bare_paper(cuttings.cut(chance, sources, SIDE))
        sheet.rgb *= real_paper
        paper = floats(real_paper[::8, ::8].mean((0, 1)))
    else:
        if thin_paper or chance.happens(0.55 if old or kind == "empty" else 0.15):
            strongest = 0.45 if kind == "old" else float(np.interp(dpi, (150, 280), (0.16, 0.35)))
            back = back_of(chance, sources, dpi, 0.55 if thin_paper else 0.25)
            least_blur = max(dpi / 300, 0.45) * (1 if kind == "old" else 1.5)
            wear.show_through(chance, sheet, back, chance.uniform(0.03, strongest), least_blur)
        paper = put_on_paper(chance, sheet, old)
    if chance.happens(0.45 if kind == "empty" else 0.13):
        add_surroundings(chance, sheet, paper)
    if chance.happens(0.4):
        wear.add_light(chance, sheet)
        noise *= 0.8
    if chance.happens(0.55):
        turn(sheet, chance.gauss(0, 2) if chance.happens(0.7) else chance.uniform(-20, 20))
    floor, gain = (
        chance.uniform(0, 0.1),
        chance.uniform(0.85, 1.08) if chance.happens(0.85) else chance.scaled(0.25, 0.9),
    )
    sheet.rgb = floats((sheet.rgb * (1 - floor) + floor) * gain)
    return sheet, blur * chance.happens(0.95), noise * gain * chance.happens(0.93)


def turn(sheet: Sheet, degrees: float) -> None:
    matrix = cv2.getRotationMatrix2D((SIDE / 2, SIDE / 2), degrees, 1)
    for name in ("rgb", "ink", "ground", "grade"):
        # The truth stays sharp, or small letters would learn to run together.
        method = {"rgb": cv2.INTER_LINEAR, "ink": cv2.INTER_CUBIC}.get(name, cv2.INTER_NEAREST)
        turned = cv2.warpAffine(getattr(sheet, name), matrix, (SIDE, SIDE), None, method, cv2.BORDER_REFLECT)
        setattr(sheet, name, turned)


def add_real_back(chance: Chance, sources: Sources, sheet: Sheet) -> None:
    """Another real page shows through, at most half as dark as this one's ink."""
    grey, inked = brightness(sheet.rgb), sheet.ink > 0.5
    contrast = 1 - grey[inked].mean() / grey[~inked].mean() if 0 < inked.mean() < 1 else 0.3
    back = cuttings.cut(chance, sources, SIDE).ink
    wear.show_through(chance, sheet, back, contrast * chance.uniform(0.15, 0.5), 1.1)


def real(chance: Chance, sources: Sources) -> tuple[Sheet, float, float]:
    sheet = cuttings.cut(chance, sources, SIDE)
    if chance.happens(0.1):
        Printer(chance, sources, sheet).stamp()
    if chance.happens(0.27):
        wear.fade(chance, sheet, int(sheet.dpi / 20) | 3)
    elif chance.happens(0.15):
        add_real_back(chance, sources, sheet)
    elif chance.happens(0.15):
        wear.show_through(chance, sheet, back_of(chance, sources, sheet.dpi), chance.uniform(0.05, 0.25), 1.5)
    if chance.happens(0.12):
        wear.add_browning(chance, sheet)
    if chance.happens(0.12):
        wear.add_mould(chance, sheet)
    if chance.happens(0.15):
        wear.add_fibres(chance, sheet, chance.uniform(0.01, 0.06))
    if chance.happens(0.06):
        wear.add_streaks(chance, sheet, chance.uniform(0.01, 0.05))
    if chance.happens(0.2):
        wear.add_stains(chance, sheet, chance.uniform(0.1, 0.5))
    if chance.happens(0.07):
        add_surroundings(chance, sheet, floats(sheet.rgb[::8, ::8].mean((0, 1))))
    if chance.happens(0.2):
        wear.add_light(chance, sheet)
    if chance.happens(0.3):
        turn(sheet, chance.gauss(0, 10))
    return sheet, chance.uniform(0.4, 1.2) * chance.happens(0.2), chance.scaled(0.7, 7) * chance.happens(0.35)


def piece(seed: int, sources: Sources) -> Bytes:
    """Five planes: red, green, blue, the share of ink, and the bits of the ground and the grade."""
    chance = Chance(seed)
    if chance.happens(_REAL_SHARE):
        sheet, blur, noise = real(chance, sources)
    else:
        sheet, blur, noise = generated(chance, sources, chance.happens(_THIN_PAPER_SHARE))
    if (sheet.ground & OUTSIDE > 0).mean() > 0.95:
        sheet.ground |= GROUND_UNKNOWN
    ink = np.clip(sheet.ink * 255 + 0.5, 0, 255).astype(np.uint8)
    layers = [
        *cv2.split(wear.photograph(chance, sheet.rgb, blur, noise)),
        ink,
        sheet.ground | sheet.grade << GRADE_SHIFT,
    ]
    planes = np.rot90(np.stack(layers), chance.choice([0] * 12 + [1, 2, 3]), (1, 2)).copy()
    # The library repeats a page's last row and column up to the model's coarsest cell.
    for view in (planes, planes.transpose(0, 2, 1)):
        if chance.happens(0.12):
            last = SIDE - chance.randint(16, 90)
            view[:, last:] = view[:, last : last + 1]
    return planes


def add_source_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--pages", type=Path, required=True, help="real pages, NAME.jpg with NAME_gt.png")
    parser.add_argument("--photos", type=Path, required=True, help="a folder of JPEG photos")
    parser.add_argument("--fonts", type=Path, default=Path("/usr/share/fonts"))
    parser.add_argument("--hold-out", nargs="*", default=[], help="collections that are not to be trained on")


def load_sources(arguments: argparse.Namespace) -> tuple[Sources, Sources]:
    """For training, and with the pages that are held out."""
    fonts, pages = find_fonts(arguments.fonts), read_real_pages(arguments.pages)
    photos = [read_rgb(path) for path in sorted(arguments.photos.glob("*.jpg"))]
    unseen = held_out([page.name for page in pages], tuple(arguments.hold_out))
    return (
        Sources(fonts, photos, [page for page in pages if page.name not in unseen]),
        Sources(fonts, photos, [page for page in pages if page.name in unseen]),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_source_arguments(parser)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("output", type=Path, help="gets pieces, and under each its ink and ground")
    arguments = parser.parse_args()
    sources, _ = load_sources(arguments)

    def shown(planes: Bytes) -> Bytes:
        ground = np.dstack([255 - 70 * (planes[4] & bits > 0) for bits in (1, 2 | 8, 4 | 8)])
        return np.vstack([np.dstack(list(planes[2::-1])), ground * (1 - planes[3, ..., None] / 255)]).astype(
            np.uint8
        )

    rows = [[shown(piece(arguments.seed + 8 * row + i, sources)) for i in range(8)] for row in range(3)]
    cv2.imwrite(str(arguments.output), np.vstack([np.hstack(row) for row in rows]))


if __name__ == "__main__":
    main()
