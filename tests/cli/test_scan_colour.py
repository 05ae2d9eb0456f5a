"""`scan --colour`: the layers of its PDF as two viewers show them, and its other outputs."""

import io
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageFont

FONT = ImageFont.truetype("DejaVuSans.ttf", 42)
PAPER = "#f6f4ee"
# Each line's words, ink and ground.
LINES = [
    ("The tenant shall pay the rent", "#181818", None),
    ("Overdue since March", "#e03030", None),
    ("Signed by Jane Miller", "#3050c0", None),
    ("Amount in pencil 4750", "#909090", None),
    ("Total due 1250", "#ffffff", "#1f3864"),
    ("Mind the notice period", "#181818", "#fff04a"),
]
PRINT = [(words, "#181818", None) for words, _, _ in LINES]
PITCH = 130


def drawn(lines, size=(1001, 901)):
    page = Image.new("RGB", size, PAPER)
    pen = ImageDraw.Draw(page)
    for number, (words, ink, ground) in enumerate(lines):
        top = 60 + number * PITCH
        if ground:
            pen.rectangle((70, top, 800, top + 90), ground)
        pen.text((100, top + 20), words, ink, FONT)
    return page


def save_scanned(page, name="in.jpg", blur=0.8):
    soft = np.asarray(page.filter(ImageFilter.GaussianBlur(blur)))
    grain = np.random.default_rng(1).normal(0, 2, soft.shape)
    Image.fromarray(np.clip(soft + grain, 0, 255).astype(np.uint8)).save(name, dpi=(300, 300), quality=90)


def photo(width, height):
    """Colours that vary at every scale, and less at the finer ones."""
    random = np.random.default_rng(2)
    total = np.full((height, width, 3), 115.0)
    for side, strength in ((4, 0.7), (12, 0.4), (40, 0.2), (120, 0.1)):
        coarse = Image.fromarray(random.integers(0, 256, (side, side, 3), np.uint8))
        total += strength * (np.asarray(coarse.resize((width, height), Image.BICUBIC)) - 128.0)
    return Image.fromarray(np.clip(total, 0, 220).astype(np.uint8))


@pytest.fixture
def codings(shell):
    """Of each image in a PDF: its page, kind and compression."""

    def listed(path="out.pdf"):
        rows = [line.split() for line in shell(f"pdfimages -list {path}").decode().splitlines()[2:]]
        return [(int(row[0]), row[2], row[8]) for row in rows]

    return listed


@pytest.fixture(
    params=["pdftoppm -r 300 -singlefile out.pdf shown", "mutool draw -q -r 300 -o shown.ppm out.pdf"]
)
def shown(request, shell):
    def render():
        shell(f"qpdf --check out.pdf && {request.param}")
        return Image.open("shown.ppm")

    return render


def test_inks_and_tints_keep_their_colours_and_are_read(pixkiln, shell, shown):
    save_scanned(drawn(LINES))
    pixkiln("scan in.jpg --colour -o out.pdf")
    page = shown()
    for number, (_, ink, ground) in enumerate(LINES):
        line = page.crop((85, 70 + number * PITCH, 785, 140 + number * PITCH))
        pixels = np.asarray(line).reshape(-1, 3).astype(int)
        behind = np.median(pixels, axis=0)
        assert behind == pytest.approx(Image.new("RGB", (1, 1), ground or "white").getpixel((0, 0)), abs=30)
        strokes = pixels[np.argsort(np.abs(pixels - behind).sum(axis=1))[-500:]]
        assert np.median(strokes, axis=0) == pytest.approx(
            Image.new("RGB", (1, 1), ink).getpixel((0, 0)), abs=45
        )
        line.save(f"line{number}.png")
    Path("lines.txt").write_text("".join(f"line{number}.png\n" for number in range(len(LINES))))
    read = shell("OMP_THREAD_LIMIT=1 tesseract lines.txt - --psm 7").decode()
    assert read.split() == " ".join(words for words, _, _ in LINES).split()


def test_a_page_with_a_photo_is_under_a_third_of_its_jpeg(pixkiln, shown):
    page = drawn(PRINT, (1501, 2001))
    page.paste(photo(1100, 900), (200, 950))
    save_scanned(page)
    pixkiln("scan in.jpg --colour -o out.pdf")
    pixkiln("scan in.jpg --colour -o out.ppm")
    cleaned, jpeg = Image.open("out.ppm"), io.BytesIO()
    cleaned.save(jpeg, "JPEG", quality=88)
    assert Path("out.pdf").stat().st_size < jpeg.tell() / 3
    inside = (220, 970, 1280, 1830)
    assert np.abs(np.asarray(shown().crop(inside), int) - np.asarray(cleaned.crop(inside))).mean() < 7


def test_only_the_pages_that_need_them_have_layers(pixkiln, shell, codings):
    save_scanned(drawn(PRINT), "1.jpg")
    save_scanned(drawn(LINES), "2.jpg")
    save_scanned(drawn([(words, "#403020", None) for words, _, _ in LINES]), "3.jpg", blur=1.4)
    save_scanned(drawn(LINES[:4]), "4.jpg")
    drawn(PRINT).convert("L").convert("1", dither=Image.NONE).save("5.png", dpi=(300, 300))
    save_scanned(drawn([]), "6.jpg")
    pixkiln("scan . --color -o out.pdf")
    shell("qpdf --check out.pdf")
    found = codings()
    assert [each for each in found if each[0] not in (2, 4)] == [
        (page, "image", "ccitt") for page in (1, 3, 5, 6)
    ]
    assert {each[1:] for each in found if each[0] == 2} == {("image", "jpeg"), ("stencil", "ccitt")}
    assert {each[1:] for each in found if each[0] == 4} == {("stencil", "ccitt")}


@pytest.mark.parametrize(("dpi", "coding"), [(60, "jpeg"), (120, "ccitt")])
def test_print_that_is_too_small_for_bits_keeps_its_greys(pixkiln, codings, dpi, coding):
    page = drawn(PRINT * 2, (1000, 1700))
    page.resize((1000 * dpi // 300, 1700 * dpi // 300), Image.BOX).save("in.png", dpi=(dpi, dpi))
    pixkiln("scan in.png --colour -o out.pdf")
    assert codings() == [(1, "image", coding)]


def test_a_grey_page_has_layers_too(pixkiln, shown):
    save_scanned(drawn(LINES).convert("L"))
    pixkiln("scan in.jpg --colour -o out.pdf")
    assert shown().getpixel((750, 105 + 4 * PITCH)) == pytest.approx((56, 56, 56), abs=20)


@pytest.mark.parametrize(
    ("output", "name"), [("a.tif",) * 2, ("a.png",) * 2, ("a.jpg",) * 2, ("out/", "out/in.tif")]
)
def test_other_formats_get_the_cleaned_page(pixkiln, output, name):
    save_scanned(drawn(LINES))
    pixkiln(f"scan in.jpg --colour -o {output}")
    page = Image.open(name)
    assert (page.mode, page.size, round(page.info["dpi"][0])) == ("RGB", (1001, 901), 300)
    assert min(page.getpixel((900, 30))) >= 253
    assert page.getpixel((750, 105 + 4 * PITCH)) == pytest.approx((32, 58, 107), abs=20)
    assert Path(name).stat().st_size < 1001 * 901


def test_no_colour_is_the_default_and_the_report_says_that_nothing_was_lost(pixkiln):
    save_scanned(drawn(PRINT))
    report = json.loads(pixkiln("scan in.jpg --no-colour -o a.tif --report -").stdout)
    assert (report["picture_lost"], repr(report["marks_dropped"])) == (False, "0")
    pixkiln("scan in.jpg --despeckle normal -o b.tif")
    assert Path("a.tif").read_bytes() == Path("b.tif").read_bytes()


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ("--colour --keep-grey -o a.tif", "leave out --colour or --keep-grey"),
        ("--colour --threshold otsu -o a.tif", "leave out --colour or --threshold"),
        ("--despeckle off --threshold sauvola -o a.tif", "leave out --despeckle or --threshold"),
        ("--despeckle some -o a.tif", "strong"),
        ("--colour -o a.pbm", "cannot hold a colour page"),
    ],
)
def test_options_that_contradict_each_other_are_refused(pixkiln, options, advice):
    drawn([]).save("in.png")
    assert advice in pixkiln(f"scan in.png {options}", 2).stderr


def test_untagged_pages_of_one_size_share_the_first_ones_resolution(pixkiln, shell):
    drawn(PRINT).save("1.ppm")
    drawn(PRINT, (2002, 1802)).reduce(2).save("2.ppm")

    def resolutions(call):
        done = pixkiln(f"scan {call} --report -")
        assumed = [json.loads(line)["resolution"] for line in done.stdout.splitlines()]
        assert done.stderr.count("dpi is assumed") == len(set(assumed))
        return assumed

    first, second = resolutions("1.ppm 2.ppm -o apart/")
    assert first != second
    assert resolutions("2.ppm 1.ppm -o out.tif") == [second, second]
    assert shell("tiffinfo out.tif").decode().count(f"Resolution: {second:g}, {second:g}") == 2
    assert resolutions("1.ppm 2.ppm -o out.pdf") == [first, first]
    assert shell("pdfinfo -l 2 out.pdf").decode().count(f" {1001 * 72 / first:g} x ") == 2


@pytest.mark.parametrize("degrees", [0.7, -4])
def test_shaded_paper_is_whitened_beside_the_corners_that_straightening_left(pixkiln, degrees):
    light = np.linspace(0.5, 0.95, 1001)[:, None]
    shaded = Image.fromarray((np.asarray(drawn(LINES)) * light).astype(np.uint8))
    save_scanned(shaded.rotate(degrees, Image.BICUBIC, fillcolor="white"))
    pixkiln("run in.jpg flatten -o out.png")
    flat = np.asarray(Image.open("out.png").rotate(-degrees, fillcolor="white"))
    for margin in (flat[:, :50], flat[:45], flat[:, 830:], flat[830:]):
        assert (margin.min(axis=2) > 245).mean() > 0.95
    assert np.abs(flat[750, 700] - np.array([255, 250, 79])).max() < 25
