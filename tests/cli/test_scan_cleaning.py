"""What `scan` makes of poor pages, judged by Tesseract and against the clean page."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

TEXT = """The quick brown fox jumps over the dog
Pack my box with five dozen liquor jugs
How vexingly quick daft zebras jump
Sphinx of black quartz judge my vow
Invoice 12345 total 678 paid in full"""
SHADED = r"\( -size 401x801 gradient:gray35-white -rotate 90 \) -compose multiply -composite"
NOISY = "-seed 1 -attenuate 0.4 +noise Gaussian -colorspace Gray -depth 8"
RULES = "line 10,73 790,73 line 10,260 790,260 line 32,10 32,390 line 770,10 770,390"


@pytest.fixture(autouse=True)
def _five_lines(shell):
    shell(
        f"convert -size 801x401 xc:white -font DejaVu-Sans -pointsize 32 -annotate +40+70 '{TEXT}' "
        "-depth 8 -units PixelsPerInch -density 300 page.png"
    )


@pytest.fixture
def scan(pixkiln, shell):
    def run(changes, options="", name="in.png"):
        shell(f"convert page.png {changes} {name}")
        done = pixkiln(f"scan {name} -o out.tif --report - {options}")
        return json.loads(done.stdout) | {"said": done.stderr}

    return run


@pytest.fixture
def read(shell):
    return lambda: shell("OMP_THREAD_LIMIT=1 tesseract out.tif - --psm 6").decode().strip()


@pytest.fixture
def count_marks(pixkiln):
    def count():
        pixkiln("run out.tif label -o labels.tif")
        return np.asarray(Image.open("labels.tif")).max()

    return count


def ink(path):
    return np.asarray(Image.open(path).convert("L")) < 128


@pytest.mark.parametrize(
    "changes",
    [
        SHADED,
        "-negate +level 10%,80%",
        "-negate -threshold 50%",
        "-negate -background black -alpha shape",
        "-bordercolor gray10 -shave 20x20 -border 20x20",
        *(
            f"-depth 16 -evaluate divide {by} -define png:bit-depth=16 -define png:color-type=0"
            for by in (257, 17)
        ),
    ],
)
def test_light_and_polarity_do_not_change_the_ink(scan, changes):
    assert scan(changes)["skew"] == 0
    assert not ink("out.tif")[np.asarray(Image.open("page.png")) == 255].any()
    assert (ink("out.tif") != ink("page.png")).sum() < 0.12 * ink("page.png").sum()


def test_a_clean_page_keeps_every_pixel_of_hairlines_headlines_and_bars(scan):
    scan(
        "-font DejaVu-Sans-Bold -pointsize 170 -annotate +30+380 HE -draw 'rectangle 400,280 520,380' "
        "-draw 'line 550,300 750,300' -alpha off -threshold 50% -define png:bit-depth=8"
    )
    assert np.array_equal(ink("out.tif"), ink("in.png"))


def test_pale_words_beside_black_ones_survive(scan, read):
    scan("-fill gray65 -font DejaVu-Sans -pointsize 32 -annotate +40+330 'Pale footnote'")
    assert read().split() == [*TEXT.split(), "Pale", "footnote"]


def test_grain_stays_paper_and_the_assumed_resolution_is_named(scan):
    report = scan(f"+level 20%,85% {NOISY}", name="in.pgm")
    assert not ink("out.tif")[250:].any()
    # Letters of 32 pixels are then 11.5 points.
    assert (report["resolution"], report["resolution_assumed"]) == (200, True)
    assert "200 dpi is assumed" in report["said"]
    report = scan("", "--dpi 300", name="in.pgm")
    assert (report["resolution"], report["resolution_assumed"], report["said"]) == (300, False, "")


@pytest.mark.parametrize("options", ["", "--keep-grey", "--threshold Sauvola --deskew"])
def test_a_shaded_blurred_noisy_tilted_page_is_read(scan, read, options):
    report = scan(
        f"-background white -rotate 7 -gravity center -extent 801x401 {SHADED} -blur 0x0.8 {NOISY}", options
    )
    assert report["skew"] == pytest.approx(-7, abs=0.1)
    assert Image.open("out.tif").size == (801, 401)
    assert Image.open("out.tif").mode == ("L" if options == "--keep-grey" else "1")
    assert read().split() == TEXT.split()


def test_a_tilt_beyond_the_range_is_not_reported_as_none(scan):
    report = scan("-background white -rotate 25 +repage")
    assert report["skew"] is None
    assert "15 degrees" in report["said"]
    assert scan("-rotate 25 +repage", "--no-deskew")["said"] == ""


@pytest.mark.parametrize("changes", ["", f"+level 0,85% {SHADED} {NOISY}", "-negate"])
def test_a_blank_page_comes_out_white(scan, changes):
    report = scan(f"-fill white -colorize 100 {changes}")
    assert (report["skew"], report["confidence"]) == (0, 0)
    assert not ink("out.tif").any()


def test_dots_and_accents_survive_alone_on_a_dirty_page(scan, count_marks):
    words = "-fill black -font DejaVu-Sans -pointsize 28 -annotate +60+100 'i. é' -annotate +700+300 'j:'"
    scan(f"-fill white -colorize 100 {words} +level 15%,85% {SHADED} {NOISY}", "--no-deskew")
    assert count_marks() == 9


def test_specks_go_even_where_they_outnumber_the_letters(scan):
    scan("-threshold 50% -seed 1 -attenuate 0.15 +noise Impulse -threshold 50% -type bilevel", name="in.pbm")
    assert ink("in.pbm")[250:].sum() > 500
    assert ink("out.tif")[250:].sum() < 0.05 * ink("in.pbm")[250:].sum()


def test_rules_go_and_the_tails_that_cross_them_stay(scan, read, count_marks):
    scan("")
    letters, unruled_marks = ink("out.tif"), count_marks()
    scan(f"-stroke black -strokewidth 2 -draw '{RULES}'", "--remove-lines")
    assert read() == TEXT
    assert (letters & ~ink("out.tif")).sum() < 0.01 * letters.sum()
    assert (ink("out.tif") & ~letters).sum() < 0.02 * letters.sum()
    assert count_marks() == unruled_marks


def test_a_fax_gets_square_pixels(scan, read):
    scan("-resize 801x193! -threshold 50% -units PixelsPerInch -density 204x98 -compress fax", name="in.tif")
    assert Image.open("out.tif").size == (801, 402)
    assert Image.open("out.tif").info["dpi"] == (204, 204)
    assert read() == TEXT


def test_the_catalog_takes_rules_out_step_by_step(pixkiln, shell):
    shell(f"convert page.png -stroke black -draw '{RULES}' -threshold 50% ruled.pbm")
    pixkiln("run ruled.pbm open:width=150,height=1 -o rules.tif")
    pixkiln("run ruled.pbm subtract:file=rules.tif -o text.pbm")
    pixkiln("run ruled.pbm seed_fill:seeds=rules.tif -o frame.pbm")
    assert ink("rules.tif").any(axis=1).nonzero()[0].tolist() == [73, 260]
    assert np.array_equal(ink("text.pbm"), ink("ruled.pbm") & ~ink("rules.tif"))
    assert ink("frame.pbm")[300:, 32].any()
    assert not ink("frame.pbm")[100:250, 40:760].any()
    assert "seeds=" in pixkiln("run ruled.pbm seed_fill -o none.pbm", 2).stderr
    assert not Path("none.pbm").exists()
