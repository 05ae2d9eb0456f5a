"""What `scan` keeps of office mail and what it drops: pale inks, bands, headings, show-through and beds."""

import json
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps
from test_scan_colour import PAPER, PITCH, PRINT, drawn, photo, save_scanned

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "bench"))
import office_pages

BOLD = "DejaVuSans-Bold.ttf"


@pytest.fixture
def scan(pixkiln):
    """The page's line of the report, with what the command said and the result's ink."""

    def run(page, options="--no-deskew"):
        save_scanned(page)
        done = pixkiln(f"scan in.jpg -o out.tif --report - {options}")
        return json.loads(done.stdout) | {"said": done.stderr, "ink": dark(Image.open("out.tif"))}

    return run


def dark(page):
    return np.asarray(page.convert("L")) < 128


def f_measure(found, truth):
    return 200 * (found & truth).sum() / (found.sum() + truth.sum())


def assert_each_line_is_black_on_white(found, lines):
    truth = dark(drawn([(words, "black", None) for words, _, _ in lines]))
    for number, line in enumerate(lines):
        rows = slice(40 + number * PITCH, 40 + (number + 1) * PITCH)
        assert f_measure(found[rows], truth[rows]) > 85, line


@pytest.mark.parametrize("options", ["--no-deskew", "--no-deskew --keep-grey"])
@pytest.mark.parametrize(
    "looks",
    [
        [(ink, None) for ink in ("#181818", "#aaaaaa", "#d0d0d0", "#f07070", "#f08c00", "#00a0e0")],
        [("white", band) for band in ("#101010", "#1f3864", "#2e75b6", "#c00000", "#707070", "#2e8b57")],
        [("#181818", tint) for tint in (None, "#fff04a", "#ff6ec7", "#66e066", "#b0b0b0", None)],
    ],
    ids=["inks", "bands", "tints"],
)
def test_writing_of_any_colour_and_polarity_is_black_on_white(scan, looks, options):
    lines = [(words, *look) for (words, _, _), look in zip(PRINT, looks, strict=True)]
    page = scan(drawn(lines), options)
    assert_each_line_is_black_on_white(page["ink"], lines)
    assert not page["picture_lost"]


def test_a_receipt_that_fades_keeps_every_amount(scan):
    lines = [(f"Coffee 500g {7.98 + step:.2f}", (40 + 35 * step,) * 3, None) for step in range(6)]
    assert_each_line_is_black_on_white(scan(drawn(lines))["ink"], lines)


@pytest.mark.parametrize(("size", "colour"), [(100, "#c00000"), (250, "#2e75b6"), (420, "#555555")])
def test_large_letters_stay_whole(scan, size, colour):
    def with_heading(ink):
        page = drawn(PRINT[:2])
        ImageDraw.Draw(page).text((60, 350), "HE8", ink, ImageFont.truetype(BOLD, size))
        return page

    assert f_measure(scan(with_heading(colour))["ink"][340:], dark(with_heading("black"))[340:]) > 97


def with_picture():
    page = drawn(PRINT[:2])
    page.paste(photo(700, 480), (120, 360))
    return page


def test_flatten_evens_out_the_paper_alone(pixkiln):
    page = with_picture()
    ImageDraw.Draw(page).text((780, 60), "H", "#2e75b6", ImageFont.truetype(BOLD, 220))
    light = np.linspace(0.7, 1, page.width)[None, :, None]
    save_scanned(Image.fromarray((np.asarray(page) * light).astype(np.uint8)))
    pixkiln("run in.jpg flatten -o out.png")
    found = np.asarray(Image.open("out.png"), float)
    on_white = np.asarray(page) * 255.0 / np.asarray(page)[0, 0]
    assert found[300:340].min() == 255
    for part in (np.s_[380:820, 140:800], np.s_[130:240, 810:830]):
        assert np.abs(found[part] - on_white[part]).mean() < 6


def test_a_picture_that_bits_ruin_is_named(scan):
    page = scan(with_picture())
    assert page["picture_lost"]
    assert "in.jpg" in page["said"]
    assert "--colour" in page["said"]
    assert not scan(with_picture(), "--keep-grey")["picture_lost"]


@pytest.mark.parametrize("strength", [0.12, 0.25])
def test_show_through_goes_and_a_pencil_note_on_it_stays(scan, strength):
    back = ImageOps.mirror(drawn(PRINT).convert("L")).filter(ImageFilter.GaussianBlur(2.2))
    shade = 1 - strength * (1 - np.asarray(back)[..., None] / back.getpixel((0, 0)))
    found = scan(Image.fromarray((np.asarray(drawn([])) * shade).astype(np.uint8)))["ink"]
    assert not found.any()
    found = scan(
        Image.fromarray((np.asarray(drawn([("see over", "#999999", None)])) * shade).astype(np.uint8))
    )["ink"]
    assert f_measure(found, dark(drawn([("see over", "black", None)]))) > 85


def test_despeckle_chooses_how_much_dust_goes(scan):
    page = drawn(PRINT[:3])
    for number in range(60):
        left, top, side = 60 + 14 * number, 500 + 37 * (number % 9), 1 + number % 4
        ImageDraw.Draw(page).rectangle((left, top, left + side - 1, top + side - 1), "#606060")
    kept = {
        level: scan(page, f"--no-deskew --despeckle {level}")["ink"] for level in ("off", "normal", "strong")
    }
    assert kept["off"][480:].sum() > kept["normal"][480:].sum() > kept["strong"][480:].sum()
    assert_each_line_is_black_on_white(kept["strong"], PRINT[:3])


def test_straightening_cuts_off_nothing_at_a_narrow_margin(scan):
    tilted = drawn(PRINT).rotate(-3, Image.BICUBIC, fillcolor=PAPER)
    left, top, _, _ = Image.fromarray(dark(tilted)).getbbox()
    page = tilted.crop((left - 6, top - 6, *tilted.size))
    found = scan(page, "")
    assert found["skew"] == pytest.approx(-3, abs=0.2)
    assert found["ink"].shape == page.size[::-1]
    assert not found["ink"][:, 0].any()
    assert not found["ink"][0].any()
    assert found["ink"].sum() == pytest.approx(scan(tilted, "")["ink"].sum(), rel=0.03)


def test_a_grainy_black_bed_becomes_white(scan):
    grain = np.random.default_rng(3).normal(20, 9, (1101, 1201)).clip(0, 255).astype(np.uint8)
    bed = Image.fromarray(grain).convert("RGB")
    bed.paste(drawn(PRINT), (100, 100))
    found = scan(bed)["ink"].copy()
    assert_each_line_is_black_on_white(found[100:-100, 100:-100], PRINT)
    found[120:-120, 120:-120] = False
    assert not found.any()


def test_tesseract_still_reads_the_lines_of_office_mail(pixkiln):
    outcomes = []
    for seed in range(5):
        lines = office_pages.write_page(seed, Path("in.jpg"), office_pages.FONTS[:5])
        pixkiln("scan in.jpg -o out.tif")
        read = [office_pages.lines_read(Path(name), lines) for name in ("in.jpg", "out.tif")]
        outcomes += zip(lines, *read, strict=True)
    lost = [line for line, before, after in outcomes if before and not after]
    # Tesseract misreads a flawless line now and then.
    assert len(lost) <= 1, lost
    assert sum(after for _, _, after in outcomes) > sum(before for _, before, _ in outcomes) > 50


def test_a_coarse_scan_keeps_its_hairlines(pixkiln):
    page = Image.new("L", (1600, 600), 240)
    for row in range(6):
        ImageDraw.Draw(page).line([(100, 60 + 90 * row), (1500, 70 + 90 * row)], 20, 2)
        words = "Amount overdue 7,221.78 " * 2
        ImageDraw.Draw(page).text((100, 85 + 90 * row), words, 20, ImageFont.truetype("DejaVuSerif.ttf", 48))
    inked = {}
    for dpi in (150, 300):
        page.reduce(2).save("in.png", dpi=(dpi, dpi))
        pixkiln("scan in.png -o out.tif --no-deskew")
        inked[dpi] = dark(Image.open("out.tif"))
    assert inked[150].sum() > inked[300].sum()
    for row in range(6):
        assert inked[150][27 + 45 * row : 39 + 45 * row, 55:745].any(axis=0).all()


@pytest.mark.parametrize("top", [102, 106])
def test_the_empty_end_of_a_narrow_band_is_white(pixkiln, top):
    page = Image.new("RGB", (900, 300), "#efece0")
    pen, font = ImageDraw.Draw(page), ImageFont.truetype(BOLD, 22)
    for y in (30, 200):
        pen.text((60, y), "The tenant shall pay the rent", "#181818", font)
    pen.rectangle((50, top, 870, top + 34), "#1f3864")
    pen.text((60, top + 3), "Total due within thirty days", "white", font)
    page.save("in.png", dpi=(150, 150))
    pixkiln("scan in.png -o out.tif")
    band = dark(Image.open("out.tif"))[top : top + 34]
    assert band[:, :400].any()
    assert not band[:, 500:].any()


def test_heavy_print_on_a_small_page_is_not_taken_for_a_fine_scan(pixkiln):
    drawn(PRINT).convert("L").filter(ImageFilter.MinFilter(3)).save("in.pgm")
    assert json.loads(pixkiln("scan in.pgm -o out.tif --report -").stdout)["resolution"] == 300
