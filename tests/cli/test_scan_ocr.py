"""`scan --ocr`: the invisible text layer."""

import os

import numpy as np
import pytest
from pdfs import BOX, FONT, HIDDEN, LINES, SCAN, TYPESET, Pdf, printed, shown, structure, words
from PIL import ImageDraw

WORDS = " ".join(LINES).split()
# In pixels. Tesseract gives the last letter's width to the space after a word.
LETTER = 24


def assert_each_word_lies_over_its_picture(name="out.pdf", page=1):
    found = words(name, page)
    assert [word for word, _ in found] == WORDS
    ink = np.asarray(shown(name, page)) < 128
    left_over = ink.copy()
    for _, box in found:
        left, top, right, bottom = map(round, box)
        columns = np.flatnonzero(ink[top:bottom, left:right].any(axis=0))
        assert columns[0] < 4
        left_over[top - 4 : bottom + 12, left - 4 : right + LETTER] = False
    assert left_over.sum() < 0.02 * ink.sum()


@pytest.mark.parametrize("options", ["", "--keep-grey", "--colour"])
def test_a_tilted_page_becomes_searchable(pixkiln, options):
    printed("#b02020", mode="RGB").rotate(3, 3, fillcolor="white").save("in.png", dpi=(300, 300))
    os.mkdir("temporary")
    done = pixkiln(f"scan in.png in.png --ocr eng {options} -o out.pdf", TMPDIR="temporary")
    assert (done.stderr, os.listdir("temporary")) == ("", [])
    assert len(structure()["pages"]) == 2
    assert_each_word_lies_over_its_picture(page=2)


def test_light_letters_on_a_coloured_band_are_read(pixkiln):
    page = printed(mode="RGB")
    pen = ImageDraw.Draw(page)
    pen.rectangle((40, 335, 700, 425), "#1f3864")
    pen.text((60, 355), "Total due today", "white", FONT)
    page.save("in.png", dpi=(300, 300))
    pixkiln("scan in.png --colour --ocr eng -o out.pdf")
    assert [word for word, _ in words()] == [*WORDS, "Total", "due", "today"]


def test_in_a_pdf_only_scans_without_fitting_text_are_read(pixkiln):
    pdf = Pdf()
    pdf.page("0 216 -108 0 118 20 cm /Scan Do", "/MediaBox [10 20 118 236] /Rotate 90")
    pdf.page(SCAN + HIDDEN)
    pdf.page("q 215.7 11.3 -5.65 107.85 3 -5 cm /Scan Do Q " + HIDDEN)
    pdf.page(TYPESET, BOX)
    pdf.save()
    assert "keep their old text layer" in pixkiln("scan in.pdf --ocr eng -o out.pdf").stderr
    assert_each_word_lies_over_its_picture(page=1)
    assert words(page=2) == words("in.pdf", 2)
    assert_each_word_lies_over_its_picture(page=3)
    assert words(page=4) == words("in.pdf", 4)


def test_a_batch_writes_pdfs(pixkiln):
    printed().save("a.png", dpi=(300, 300))
    printed("white").save("empty.png", dpi=(300, 300))
    pixkiln("scan . --ocr eng -o out/")
    assert_each_word_lies_over_its_picture("out/a.pdf")
    assert words("out/empty.pdf") == []


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ("--ocr eng+xyz_old -o out/", 1, "package tesseract-ocr-xyz-old,"),
        ("--ocr xyz -o out.pdf", 1, "package tesseract-ocr-xyz,"),
        ("--ocr eng,deu -o out.pdf", 2, "such as eng or eng+deu"),
        ("--ocr eng -o out.tif", 2, "out.tif cannot hold the text of --ocr"),
    ],
)
def test_what_cannot_work_is_refused_before_any_page(pixkiln, options, status, message):
    printed().save("a.png")
    done = pixkiln(f"scan a.png {options} --report -", status)
    assert message in done.stderr
    assert (done.stdout, done.stderr.count("\n"), os.listdir()) == ("", 1, ["a.png"])
