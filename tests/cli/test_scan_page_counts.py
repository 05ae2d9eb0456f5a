"""Pages that `scan` splits, turns or drops, in each kind of output."""

import json
import os

import numpy as np
from pdfs import FONT, HIDDEN, LINES, Pdf, printed, shown, structure, words
from PIL import Image, ImageDraw, ImageSequence


def leaf(heading):
    page = Image.new("L", (900, 1300), 240)
    for number, line in enumerate([heading, *LINES * 5]):
        ImageDraw.Draw(page).text((130, 120 + 64 * number), line, 20, FONT)
    return page


def spread():
    both = np.hstack([leaf("Left"), leaf("Right")])
    gutter = 1 - 0.6 * np.exp(-np.abs(np.arange(1800) - 900) / 25)
    return Image.fromarray((both * gutter).astype(np.uint8))


def test_the_report_has_a_line_for_each_half_and_for_a_dropped_page(pixkiln):
    spread().save("1.png", dpi=(300, 300))
    printed("white").save("2.png", dpi=(300, 300))
    done = pixkiln("scan . --split --drop-blank -o out.tif --report -")
    assert [json.loads(line)["file"] for line in done.stdout.splitlines()] == [
        "./1.png",
        "./1.png",
        "./2.png",
    ]
    assert len(list(ImageSequence.Iterator(Image.open("out.tif")))) == 2


def test_a_spread_does_not_fit_an_output_of_one_page(pixkiln):
    spread().save("in.png", dpi=(300, 300))
    assert "in.png is a spread of two" in pixkiln("scan in.png --split -o out.png", 2).stderr
    assert os.listdir() == ["in.png"]


def test_a_batch_writes_nothing_for_a_blank_file(pixkiln):
    printed("white").save("a.png", dpi=(300, 300))
    printed().save("b.png", dpi=(300, 300))
    assert "a.tif: not written" in pixkiln("scan . --drop-blank -o out/").stderr
    assert os.listdir("out") == ["b.tif"]


def test_each_half_of_a_pdfs_spread_gets_its_own_text_and_fields(pixkiln):
    pdf = Pdf()
    field = pdf.add("/Subtype /Widget /FT /Tx /T (name) /Rect [400 5 420 15]")
    entries = f"/MediaBox [0 0 432 312] /Annots [{field}]"
    pdf.page("q 432 0 0 312 0 0 cm /Scan Do Q " + HIDDEN, entries, Scan=pdf.image(spread()))
    pdf.page(Scan=pdf.image(printed("white")))
    pdf.save(catalog=f"/AcroForm << /Fields [{field}] >>")
    pixkiln("scan in.pdf --split --drop-blank --ocr eng -o out.pdf")
    found = structure()
    assert (len(found["pages"]), found["acroform"]["fields"][0]["pageposfrom1"]) == (2, 2)
    assert [words(page=page)[0][0] for page in (1, 2)] == ["Left", "Right"]


def test_a_pdfs_page_is_turned_upright(pixkiln):
    pdf = Pdf()
    pdf.page("216 0 0 312 0 0 cm /Scan Do", "/MediaBox [0 0 216 312] /Rotate 90", Scan=pdf.image(leaf("Top")))
    pdf.save()
    pixkiln("scan in.pdf --upright --ocr eng -o out.pdf")
    assert shown().size == (900, 1300)
    word, (left, top, _, _) = words()[0]
    assert (word, abs(left - 130) < 10, abs(top - 120) < 15) == ("Top", True, True)
