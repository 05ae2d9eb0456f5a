"""`scan --auto` on generated photos and scans: sheets on desks, curls, turns, spreads and empty backs."""

import json
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from test_scan_colour import photo

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "bench"))
import distorted_pages as make
from scan_quality import error_percent

SIZE = (900, 1200)
STEPS = ("crop", "upright", "split", "dewarp", "drop_blank")
MOST_PERCENT_WRONG = 1.5


@pytest.fixture
def random():
    return np.random.default_rng(1)


@pytest.fixture
def scan(pixkiln):
    """The report's lines, each with what the command said."""

    def run(picture, options="--auto --no-colour", output="out.tif"):
        picture.save("in.jpg", quality=90)
        done = pixkiln(f"scan in.jpg -o {output} --report - {options}")
        return [json.loads(line) | {"said": done.stderr} for line in done.stdout.splitlines()]

    return run


def steps_of(page):
    return {step: page[step] for step in STEPS if page[step] not in ("not needed", None)}


def result(index=0):
    with Image.open("out.tif") as pages:
        pages.seek(index)
        return pages.copy()


def percent_wrong(text, index=0):
    result(index).save("page.png")
    return error_percent(Path("page.png"), text)


@pytest.mark.parametrize("desk", make.DESKS)
def test_a_sheet_on_a_desk_gets_its_true_proportions(scan, random, desk):
    page, text = make.prose(random, SIZE)
    [found] = scan(make.photographed(random, page, desk))
    assert steps_of(found) == {"crop": "done"}
    assert result().width / result().height == pytest.approx(page.width / page.height, rel=0.02)
    assert percent_wrong(text) <= MOST_PERCENT_WRONG


def test_a_sheet_whose_corners_no_lens_explains_keeps_near_its_proportions(scan, random):
    page = make.prose(random, SIZE)[0]
    corners = [(310, 230), (1090, 270), (1250, 1500), (120, 1450)]
    flat = [(0, 0), (page.width, 0), page.size, (0, page.height)]
    equations = [
        row
        for (x, y), (u, v) in zip(corners, flat, strict=True)
        for row in ([x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y])
    ]
    to_page = np.linalg.solve(equations, np.ravel(flat))
    seen = page.transform((1350, 1800), Image.PERSPECTIVE, tuple(to_page), Image.BILINEAR, fillcolor=50)
    [found] = scan(make.scanned(random, seen), "--crop")
    assert found["crop"] == "done"
    assert result().width / result().height == pytest.approx(page.width / page.height, rel=0.04)


def test_a_cropped_page_in_colour_shows_no_desk(scan, random):
    scan(make.photographed(random, make.prose(random, SIZE)[0], "wood"), "--crop --colour")
    margins = np.array(result().convert("L"))
    margins[80:-80, 80:-80] = 255
    assert (margins < 200).mean() < 0.001


@pytest.mark.parametrize("side", [-1, 1])
def test_a_curled_page_is_flattened(scan, random, side):
    page, text = make.prose(random, SIZE, justified=True)
    [found] = scan(make.photographed(random, page, "dark", make.curl(side, 0.9), 1.02, 8))
    assert found["dewarp"] == "done"
    assert found["bend"] > 10
    assert percent_wrong(text) <= MOST_PERCENT_WRONG


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_turned_page_is_set_upright(scan, random, degrees):
    page, text = make.prose(random, SIZE, lines=6)
    [found] = scan(make.scanned(random, make.tilted(page, 3)).rotate(degrees, expand=True))
    assert (found["turned"], found["skew"]) == (degrees, pytest.approx(3, abs=0.15))
    assert percent_wrong(text) <= MOST_PERCENT_WRONG


def test_cyrillic_is_not_turned_over(scan):
    page = Image.new("L", SIZE, 255)
    # Many of its letters hang below the line, as those of Latin do when it is upside down.
    line = "\u0434\u0440\u0443\u0437\u044c\u044f \u0443\u0442\u0440\u043e\u043c, " * 2
    ImageDraw.Draw(page).text((90, 90), f"{line}\n" * 20, font=ImageFont.truetype("DejaVuSerif.ttf", 36))
    [found] = scan(page)
    assert (found["upright"], found["turned"], found["doubtful"]) == ("unsure", 0, True)
    assert "not turned" in found["said"]


@pytest.mark.parametrize(("shadow", "tilt"), [(0.8, 2.5), (0.2, 0), (0, 2)])
def test_a_spread_is_split_and_each_half_straightened(scan, random, shadow, tilt):
    (left, first), (right, second) = make.prose(random, SIZE), make.prose(random, SIZE)
    found = scan(make.spread(random, make.tilted(left, tilt), make.tilted(right, -tilt), shadow))
    assert [page["half"] for page in found] == ["left", "right"]
    assert [page["skew"] for page in found] == pytest.approx([tilt, -tilt], abs=0.15)
    assert max(percent_wrong(first), percent_wrong(second, 1)) <= MOST_PERCENT_WRONG


def with_stamp(random):
    page = make.prose(random, SIZE, lines=8)[0]
    stamp = make.with_note(Image.new("L", (420, 260), 255), "APPROVED TODAY\n12 MARCH 2024", (30, 80))
    page.paste(make.tilted(stamp, 12), (400, 800))
    return page


@pytest.mark.parametrize(
    "draw",
    [
        lambda random: make.prose(random, (1800, 1200), columns=2)[0],
        lambda random: make.table(random, (1800, 1200), ruled=False),
        lambda random: make.table(random, (1800, 1200), ruled=True),
        with_stamp,
    ],
    ids=["two columns", "wide table", "ruled table", "stamp"],
)
def test_a_flat_page_is_the_same_with_auto(scan, random, draw):
    picture = make.scanned(random, make.tilted(draw(random), 1))
    scan(picture, "")
    plain = result()
    [found] = scan(picture)
    assert steps_of(found) == {}
    assert np.array_equal(result(), plain)


def test_a_steps_own_flag_wins_over_auto(scan, random):
    picture = make.scanned(random, make.prose(random, SIZE)[0]).rotate(180)
    [found] = scan(picture, "--auto --no-upright")
    assert (found["upright"], found["turned"], found["crop"]) == (None, 0, "not needed")


def test_tesseracts_thresholds_are_turned_too(scan, random):
    page, text = make.prose(random, SIZE, lines=6)
    scan(make.scanned(random, page).rotate(90, expand=True), "--upright --threshold otsu")
    assert percent_wrong(text) <= MOST_PERCENT_WRONG


@pytest.mark.parametrize(
    ("showing", "note", "grey"),
    [(0.12, "", 0), (0.25, "", 0), (0.12, "7", 0), (0.12, "see over", 160)],
)
def test_show_through_and_holes_are_blank_but_a_number_or_a_note_is_not(pixkiln, random, showing, note, grey):
    front = make.prose(random, SIZE)[0]
    back = make.with_note(make.back_of(front, showing, holes=True), note, (430, 1120), grey)
    for name, page in (("front.jpg", front), ("back.jpg", back)):
        make.scanned(random, page).save(name, quality=90, dpi=(300, 300))
    done = pixkiln("scan front.jpg back.jpg -o out.tif --drop-blank")
    with Image.open("out.tif") as pages:
        assert pages.n_frames == (2 if note else 1)
    assert ("back.jpg: left out" in done.stderr) == (not note)


@pytest.mark.parametrize("size", [(1, 1), (3, 700), (700, 3), (64, 64)])
def test_noise_of_any_size_is_survived(scan, random, size):
    assert scan(Image.fromarray(random.integers(0, 256, size, np.uint8)), "--auto --no-drop-blank")


def test_a_photo_with_a_dark_line_down_its_middle_is_left_alone(scan):
    picture = photo(1200, 800)
    ImageDraw.Draw(picture).rectangle((596, 0, 604, 800), "#202020")
    (page,) = scan(picture, "--auto")
    assert steps_of(page) == {}
    assert result().size == picture.size
