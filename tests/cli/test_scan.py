import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps, ImageSequence

pytestmark = pytest.mark.usefixtures("_page")

BILEVEL = "convert page.png -threshold 50%"
INK_ALONE = "convert page.png -negate -background black -alpha shape"
SAME_PAGE = {
    "transparent": f"{INK_ALONE} PNG32:in",
    "grey and alpha": "convert page.png -alpha set -type GrayscaleAlpha TIFF:in",
    "premultiplied": f"{INK_ALONE} TIFF:in && tiffset -s ExtraSamples 1 1 in",
    "rgb": "convert page.png PNG24:in",
    "16 bits, interlaced": "convert page.png -interlace PNG PNG48:in",
    "palette": "convert page.png -define png:color-type=3 PNG:in",
    "12 bits": "convert page.png -depth 12 TIFF:in",
    "float": "convert page.png -define quantum:format=floating-point -depth 32 -compress zip TIFF:in",
    "cmyk": "convert page.png -type TrueColor -colorspace CMYK TIFF:in",
    "tiles in planes": "convert page.png -type TrueColor a.tif && tiffcp -p separate -t -w 48 -l 32 a.tif in",
    "big-endian bigtiff": "convert page.png -depth 16 a.tif && tiffcp -8 -B -c zip a.tif in",
    "plain pgm": "convert page.png -compress none PGM:in",
}


def pixels(path):
    return np.asarray(Image.open(path))


def test_the_result_is_group_4_with_the_inputs_resolution(pixkiln):
    assert pixkiln("scan page.png --threshold otsu -o out.tif").stderr == ""
    out = Image.open("out.tif")
    assert (out.info["compression"], out.info["dpi"], out.tag_v2[262]) == ("group4", (300, 300), 0)
    assert pixels("out.tif")[pixels("page.png") == 255].all()
    assert not pixels("out.tif")[pixels("page.png") == 0].any()
    pixkiln("scan page.png --dpi 150 -o out.tif")
    assert Image.open("out.tif").info["dpi"] == (150, 150)


@pytest.mark.parametrize("kind", SAME_PAGE)
def test_a_page_saved_another_way_gives_the_same_bits(pixkiln, shell, kind):
    shell(SAME_PAGE[kind])
    pixkiln("scan page.png --threshold otsu -o clean.pbm")
    pixkiln("scan in --threshold otsu -o out.pbm")
    assert np.array_equal(pixels("out.pbm"), pixels("clean.pbm"))


@pytest.mark.parametrize(
    "saved",
    [
        "-type bilevel -compress Group4 TIFF:in",
        "-type bilevel -compress Fax -define tiff:fill-order=lsb TIFF:in",
        "-depth 1 -compress LZW -define quantum:polarity=min-is-black TIFF:in",
        "-define png:color-type=3 -define png:bit-depth=1 PNG:in",
    ],
)
def test_black_stays_black_in_bilevel_files(pixkiln, shell, saved):
    shell(f"{BILEVEL} clean.pbm && {BILEVEL} {saved}")
    pixkiln("scan in -o out.tif")
    assert np.array_equal(pixels("out.tif"), pixels("clean.pbm"))


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize(("name", "mode"), [("in.jpg", "L"), ("in.tif", "RGB"), ("in.tif", "1")])
def test_rotation_tags_are_applied(pixkiln, orientation, name, mode):
    exif = Image.Exif()
    exif[274] = orientation
    page = Image.open("page.png").convert(mode)
    page.save(name, exif=exif)
    stored = Image.open(name) if name == "in.jpg" else page
    stored.info["exif"] = exif.tobytes()
    pixkiln(f"run {name} -o out.png")
    assert np.array_equal(pixels("out.png"), ImageOps.exif_transpose(stored))


def test_pages_keep_their_order_and_sizes(pixkiln, shell):
    shell("convert page.png a.tif && convert -size 300x200 xc:white -alpha set -type GrayscaleAlpha b.tif")
    shell("mkdir in && tiffcp a.tif b.tif in/p2.tif")
    shell("convert page.png -crop 50x60+0+0 in/P10.JPG && echo a > in/notes.txt")
    pixkiln("scan in page.png -o out.tif")
    pages = [np.asarray(page) for page in ImageSequence.Iterator(Image.open("out.tif"))]
    assert [page.shape for page in pages] == [(121, 401), (200, 300), (60, 50), (121, 401)]
    assert pages[1].all()


def test_a_batch_into_a_folder_goes_on_past_a_bad_file(pixkiln):
    Path("bad.png").write_text("no")
    shutil.copy("page.png", "other.png")
    assert "bad.png" in pixkiln("scan page.png bad.png other.png -o out/ --report report", 1).stderr
    assert sorted(os.listdir("out")) == ["other.tif", "page.tif"]

    shutil.copy("page.png", "bad.png")
    Path("out/page.tif").write_text("done before")
    pixkiln("scan page.png bad.png other.png -o out/ --report report --skip-existing")
    assert Path("out/page.tif").read_text() == "done before"
    lines = [json.loads(line) for line in Path("report").read_text().splitlines()]
    assert [line["file"] for line in lines] == ["page.png", "bad.png", "other.png", "bad.png"]
    assert ["error" in line for line in lines] == [False, True, False, False]


def test_a_bad_file_stops_a_single_output_and_is_reported(pixkiln):
    Path("scan.pdf").write_text("%PDF-1.4")
    done = pixkiln("scan page.png scan.pdf -o out.pdf --report -", 1)
    assert "PDF is damaged" in done.stderr
    assert "PDF is damaged" in json.loads(done.stdout.splitlines()[1])["error"]
    assert sorted(os.listdir()) == ["page.png", "scan.pdf"]


def test_a_pdf_has_group_4_pages_at_their_true_size(pixkiln, shell):
    shell("convert page.png -units PixelsPerInch -density 150 coarse.png")
    pixkiln("scan page.png coarse.png -o out.PDF")
    pixkiln("scan page.png -o out.pbm")
    shell("qpdf --check out.PDF && pdfimages out.PDF image")
    assert np.array_equal(pixels("image-000.pbm"), pixels("out.pbm"))
    assert shell("pdfimages -list out.PDF").count(b"ccitt") == 2
    sizes = shell("pdfinfo -l 2 out.PDF")
    assert b"96.24 x 29.04 pts" in sizes
    assert b"192.48 x 58.08 pts" in sizes

    for output in ("grey.pdf", "grey.pgm"):
        pixkiln(f"scan page.png --keep-grey -o {output}")
    shell("qpdf --check grey.pdf && pdfimages -png grey.pdf grey")
    assert np.array_equal(pixels("grey-000.png"), pixels("grey.pgm"))


def test_names_in_any_script_work_for_input_output_and_report(pixkiln):
    name = 'скан 页 é "1"'
    shutil.copy("page.png", f"{name}.png")
    done = pixkiln(f"scan '{name}.png' -o '{name}/' --report -")
    assert json.loads(done.stdout)["file"] == f"{name}.png"
    assert os.listdir(name) == [f"{name}.tif"]


def test_a_batch_that_would_lose_a_file_is_refused(pixkiln, shell):
    shell("convert page.png page.tif")
    assert "would both become" in pixkiln("scan page.png page.tif -o out/", 2).stderr
    assert "would be replaced" in pixkiln("scan page.tif -o .", 2).stderr
    assert "would replace" in pixkiln("scan page.tif -o out.tif --report page.png", 2).stderr
