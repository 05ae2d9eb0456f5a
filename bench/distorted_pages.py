"""Printed pages, and what a camera or a scanner makes of them. All is drawn from a random generator."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter, ImageFont

Random: TypeAlias = np.random.Generator
Plane: TypeAlias = NDArray[np.floating[Any]]

WORDS = """the of and to in that it was for with his her they from which their would there about little house
river morning window letter garden people country question between through together another because before
under while should always never often walked looked found thought opened carried brought answered remember
bright quiet heavy simple early golden narrow distant kitchen village mountain journey paper table winter
summer children mother father friend doctor market bridge street evening story light water field time"""
FONTS = ("LiberationSerif-Regular.ttf", "LiberationSans-Regular.ttf", "DejaVuSerif.ttf", "DejaVuSans.ttf")
PAPER = (238, 233, 222)
DESKS = {"dark": (35, 35, 38), "wood": (150, 100, 60), "grey": (170, 172, 175), "white": (250, 250, 252)}


def sentences(random: Random, count: int) -> list[str]:
    words = [str(word) for word in random.choice(WORDS.split(), count)]
    for index in range(count - 1):
        words[index] += str(random.choice(["", ",", "."], p=[0.86, 0.07, 0.07]))
        if words[index].endswith("."):
            words[index + 1] = words[index + 1].capitalize()
    return words


def prose(
    random: Random,
    size: tuple[int, int] = (1400, 2000),
    columns: int = 1,
    lines: int = 99,
    font: str = "DejaVuSerif.ttf",
    justified: bool = False,
) -> tuple[Image.Image, str]:
    """A page in grey, and its text."""
    page = Image.new("L", size, 255)
    draw, face = ImageDraw.Draw(page), ImageFont.truetype(font, 36)
    margin, gap = 130, 90
    width = (size[0] - 2 * margin + gap) // columns - gap
    words, text = sentences(random, 2000), []
    for column in range(columns):
        for y in range(margin, size[1] - margin - 36, 54)[:lines]:
            line = [words.pop(0)]
            while face.getlength(" ".join([*line, words[0]])) <= width:
                line.append(words.pop(0))
            spare = (width - face.getlength(" ".join(line))) / max(len(line) - 1, 1) if justified else 0
            x: float = margin + column * (width + gap)
            for word in line:
                draw.text((x, y), word, font=face, fill=0)
                x += face.getlength(word + " ") + spare
            text.append(" ".join(line))
    return page, "\n".join(text)


def table(random: Random, size: tuple[int, int], ruled: bool) -> Image.Image:
    """Six columns, so that a gap lies in the middle."""
    page = Image.new("L", size, 255)
    draw, face = ImageDraw.Draw(page), ImageFont.truetype("DejaVuSans.ttf", 32)
    lefts = np.linspace(120, size[0] - 120, 7)
    tops = range(120, size[1] - 180, 70)
    for y in tops:
        for x in lefts[:-1]:
            draw.text((x + 20, y + 16), str(random.choice(WORDS.split())), font=face, fill=0)
    if ruled:
        for y in [*tops, tops[-1] + 70]:
            draw.line((lefts[0], y, lefts[-1], y), fill=0, width=3)
        for x in lefts:
            draw.line((x, tops[0], x, tops[-1] + 70), fill=0, width=3)
    return page


def tilted(page: Image.Image, degrees: float) -> Image.Image:
    return page.rotate(degrees, Image.Resampling.BICUBIC, fillcolor=255)


def sampled(page: Image.Image, x: Plane, y: Plane) -> tuple[Plane, Plane]:
    """The page at those places from 0 to 1, and how much of each place is on it."""
    source = np.asarray(page.filter(ImageFilter.GaussianBlur(0.7)), np.float32) / 255
    cover = np.clip(
        np.minimum(np.minimum(x, page.width - 1 - x), np.minimum(y, page.height - 1 - y)) + 1, 0, 1
    )
    x, y = np.clip(x, 0, page.width - 1.01), np.clip(y, 0, page.height - 1.01)
    left, top = x.astype(np.int32), y.astype(np.int32)
    across, down = x - np.floor(x), y - np.floor(y)
    upper, lower = (
        source[row, left] * (1 - across) + source[row, left + 1] * across for row in (top, top + 1)
    )
    return upper * (1 - down) + lower * down, cover


def exposed(
    random: Random, print_: Plane, light: Plane | float = 1, cover: Plane | float = 1, desk: str = "dark"
) -> Image.Image:
    """Ink on paper on a desk with a grain, in that light, with a sensor's noise."""
    height, width = print_.shape
    grain = Image.fromarray(random.normal(0, 1, (height // 8, 14)).astype(np.float32))
    wood = 1 + (0.01 if desk == "white" else 0.1) * np.asarray(
        grain.resize((width, height), Image.Resampling.BICUBIC)
    )
    noise = 3 * random.standard_normal((height, width), np.float32)
    channels = [
        ((35 + print_ * (paper - 35)) * cover + wood * under * (1 - cover)) * light + noise
        for paper, under in zip(PAPER, DESKS[desk], strict=True)
    ]
    return Image.fromarray(np.clip(np.dstack(channels), 0, 255).astype(np.uint8))


def plane_of(page: Image.Image) -> Plane:
    return np.asarray(page.filter(ImageFilter.GaussianBlur(0.8)), np.float32) / 255


def scanned(random: Random, page: Image.Image) -> Image.Image:
    return exposed(random, plane_of(page))


def photographed(
    random: Random,
    page: Image.Image,
    desk: str,
    lift: Callable[[Plane], Plane] = np.zeros_like,
    fill: float = 0.72,
    most_degrees: float = 20,
) -> Image.Image:
    """By a pinhole camera. `lift` gives the paper's slope in radians, from its left (-1) to its right (1)."""
    width, height = (int(side * 1.05 / fill) for side in page.size)
    focal = random.uniform(0.75, 1.1) * max(width, height)
    pitch, yaw, roll = np.radians(
        random.uniform(-1, 1, 3) * [most_degrees, most_degrees / 2, most_degrees / 3]
    )
    turn = np.eye(3)
    for angle, (a, b) in ((pitch, (1, 2)), (yaw, (0, 2)), (roll, (0, 1))):
        step = np.eye(3)
        step[[a, a, b, b], [a, b, a, b]] = np.cos(angle), -np.sin(angle), np.sin(angle), np.cos(angle)
        turn = turn @ step
    camera = turn @ [0, 0, -focal / 1.05]

    along = np.arange(-page.width, 2 * page.width, 4, dtype=np.float32)
    slope = lift(np.clip(2 * along / page.width - 1, -1, 1)) * (np.abs(along / page.width - 0.5) < 0.52)
    profile_x, profile_z = (
        4 * (sums - sums[len(sums) // 2]) for sums in np.cumsum([np.cos(slope), np.sin(slope)], 1)
    )
    # Each ray is followed to the profile on a coarse grid, which is then enlarged.
    rows, columns = np.mgrid[: height // 8, : width // 8] + 0.5
    flat_rays = [
        (columns / (width // 8) - 0.5) * width,
        (rows / (height // 8) - 0.5) * height,
        0 * rows + focal,
    ]
    ray_x, ray_y, ray_z = np.tensordot(turn, flat_rays, 1)
    bearings = np.maximum.accumulate((profile_x - camera[0]) / (profile_z - camera[2]))
    x = np.interp(ray_x / ray_z, bearings, along)
    y = camera[1] + ray_y / ray_z * (np.interp(x, along, profile_z) - camera[2]) + page.height / 2

    shadow = np.hypot(columns / (width // 8) - random.uniform(0.6, 1), rows / (height // 8) - 1)
    light = (1 - 0.15 * columns / (width // 8)) * (
        1 - random.uniform(0, 0.4) * np.clip((0.35 - shadow) * 25, 0, 1)
    )
    light *= 0.4 + 0.6 * np.cos(np.interp(x, along, slope))
    x, y, light = (
        np.asarray(
            Image.fromarray(coarse.astype(np.float32)).resize((width, height), Image.Resampling.BILINEAR)
        )
        for coarse in (x, y, light)
    )
    print_, cover = sampled(page, x, y)
    return exposed(random, print_, light, cover, desk)


def curl(side: int, radians: float) -> Callable[[Plane], Plane]:
    """The page falls away towards a spine on the left (-1) or the right (1)."""
    return lambda across: side * radians * np.clip(side * across * 0.8 + 0.2, 0, 1) ** 2


def wave(radians: float, phase: float) -> Callable[[Plane], Plane]:
    return lambda across: radians * np.sin(4 * across + phase)


def spread(
    random: Random, left: Image.Image, right: Image.Image, shadow: float, border: int = 50
) -> Image.Image:
    """An open book on a scanner. `shadow` is the share of the light that its fold takes."""
    both = np.hstack([plane_of(left), plane_of(right)])
    x = np.arange(both.shape[1] + 2 * border, dtype=np.float32) - border - left.width
    light = 1 - shadow * np.exp(-np.abs(x) / 45)
    return exposed(random, np.pad(both, border), light, np.pad(np.ones_like(both), border))


def back_of(front: Image.Image, showing: float, holes: bool) -> Image.Image:
    """The empty back of a page, through which that share of its print shows."""
    mirrored = front.transpose(Image.Transpose.FLIP_LEFT_RIGHT).filter(ImageFilter.GaussianBlur(2.2))
    back = mirrored.point(lambda grey: 255 - showing * (255 - grey))
    for y in (front.height // 2 - 400, front.height // 2 + 400) if holes else ():
        ImageDraw.Draw(back).ellipse((70, y - 32, 134, y + 32), fill=10)
    return back


def with_note(page: Image.Image, note: str, place: tuple[int, int], grey: int = 0) -> Image.Image:
    noted = page.copy()
    ImageDraw.Draw(noted).text(place, note, font=ImageFont.truetype("DejaVuSerif.ttf", 36), fill=grey)
    return noted
