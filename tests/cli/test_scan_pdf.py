"""PDFs as inputs, and what stays of them in a PDF output."""

import json
import os
import re
import shutil
import zlib
from pathlib import Path

import numpy as np
import pytest
from pdfs import BOX, HIDDEN, SCAN, SIZE, TYPESET, Pdf, encoded, printed, save_page, shown, structure, words
from PIL import Image

STILL = "scan --no-deskew"
TILTED = "q 215.7 11.3 -5.65 107.85 3 -5 cm /Scan Do Q "


def read(pixkiln, name="in.pdf"):
    pixkiln(f"run {name} -o read.tif")
    return Image.open("read.tif")


def same_ink(a, b):
    """Whether two pictures of one size have nearly all their dark pixels in common."""
    a, b = (np.asarray(each.convert("L")) < 128 for each in (a, b))
    return a.shape == b.shape and (a & b).sum() > 0.7 * (a | b).sum()


def noise(mode, size=SIZE):
    levels = np.random.default_rng(1).integers(0, 256, (size[1], size[0], 3), np.uint8)
    return Image.fromarray(levels).convert(mode)


def group4(bits):
    tiff = encoded(bits, "TIFF", compression="group4", strip_size=1 << 30)
    Path("fax.tif").write_bytes(tiff)
    tags = Image.open("fax.tif").tag_v2
    settings = f"/DecodeParms << /K -1 /Columns {bits.width} /BlackIs1 true >>"
    return "/CCITTFaxDecode", tiff[tags[273][0] :][: tags[279][0]], settings


def jpeg(image, **options):
    return "/DCTDecode", encoded(image, "JPEG", **options)


@pytest.mark.parametrize(
    ("mode", "coding"),
    [
        ("1", lambda image: ()),
        ("L", lambda image: ()),
        ("RGB", lambda image: ()),
        ("1", group4),
        ("L", lambda image: ("/JPXDecode", encoded(image, "JPEG2000"))),
        ("RGB", lambda image: ("/JPXDecode", encoded(image, "JPEG2000"))),
        (
            "L",
            lambda image: (
                "/FlateDecode",
                zlib.compress(image.point(lambda v: 255 - v).tobytes()),
                "/Decode [1 0]",
            ),
        ),
    ],
)
def test_one_image_is_read_pixel_for_pixel(pixkiln, mode, coding):
    image = noise(mode, (301, 150))
    pdf = Pdf()
    pdf.page(
        "108.36 0 0 54 0 0 cm /Scan Do", "/MediaBox [0 0 108.36 54]", Scan=pdf.image(image, *coding(image))
    )
    pdf.save()
    page = read(pixkiln)
    assert (page.mode, page.info["dpi"]) == (mode, (200, 200))
    assert np.array_equal(page, image)


def test_a_jpegs_own_rotation_tag_does_not_count(pixkiln):
    exif = Image.Exif()
    exif[0x112] = 6
    pdf = Pdf()
    pdf.page(Scan=pdf.image(printed(), *jpeg(printed(), exif=exif)))
    pdf.save()
    assert same_ink(read(pixkiln), printed())


@pytest.mark.parametrize(
    ("content", "entries"),
    [
        *((SCAN, f"{BOX} /Rotate {degrees}") for degrees in (90, 180, -90)),
        ("-216 0 0 108 216 0 cm /Scan Do", BOX),
        ("-216 0 0 108 216 0 cm /Scan Do", f"{BOX} /Rotate 90"),
        ("0 216 108 0 0 0 cm /Scan Do", "/MediaBox [0 0 108 216]"),
        (SCAN, f"{BOX} /CropBox [12 24 180 96] /Rotate 90"),
        (SCAN, "/MediaBox [-24 -12 240 144]"),
        ("108 0 0 54 0 0 cm /Scan Do", "/MediaBox [0 0 108 54] /UserUnit 2"),
        (SCAN + "1 g 0 72 216 36 re f", BOX),
        ("0 0 108 108 re W n " + SCAN, BOX),
    ],
)
def test_a_page_is_read_and_written_as_a_viewer_shows_it(pixkiln, content, entries):
    save_page(content, entries)
    assert same_ink(read(pixkiln), shown("in.pdf"))
    pixkiln("scan in.pdf --threshold otsu -o out.pdf")
    assert structure()["pages"][0]["images"][0]["filter"] == ["/CCITTFaxDecode"]
    assert same_ink(shown(), shown("in.pdf"))


def test_layers_are_rendered_at_the_resolution_of_the_finest(pixkiln):
    pdf = Pdf()
    stencil = pdf.add("/Subtype /Image /Width 900 /Height 450 /ImageMask true", printed(mode="1").tobytes())
    ground = pdf.image(Image.new("RGB", (90, 45), "yellow"))
    pdf.page("216 0 0 108 0 0 cm /Ground Do 1 0 0 rg /Ink Do", Ground=ground, Ink=stencil)
    pdf.save()
    page = read(pixkiln)
    assert page.info["dpi"] == (300, 300)
    assert np.array_equal(page.getchannel("G"), printed(mode="1").convert("L"))


def test_an_odd_page_size_stays(pixkiln):
    save_page("2160 0 0 1080 0 0 cm /Scan Do", "/MediaBox [0 0 2160 1080]")
    for job in (STILL, "run"):
        pixkiln(f"{job} in.pdf -o out.pdf")
        assert b"/MediaBox [ 0 0 2160 1080 ]" in Path("out.pdf").read_bytes()


def save_book(name="in.pdf", title="Lease"):
    """A scan with a field and a link, an empty page, and a typeset one. A bookmark leads to each."""
    pdf = Pdf()
    look = pdf.add("/Subtype /Form /BBox [0 0 20 10]", b"0 0 20 10 re f")
    field = pdf.add(
        f"/Subtype /Widget /FT /Tx /T (name) /V (Ann) /F 4 /Rect [180 5 200 15] /AP << /N {look} >>"
    )
    link = pdf.add("/Subtype /Link /Rect [10 10 50 20] /Border [0 0 0] /Dest (end)")
    pages = [pdf.page(SCAN, f"{BOX} /Annots [{field} {link}]"), pdf.page(""), pdf.page(TYPESET)]
    root = len(pdf.objects) + 1
    pdf.add(f"/First {root + 1} 0 R /Last {root + 3} 0 R /Count 3")
    for number, place in enumerate((f"[{pages[0]} /Fit]", f"[{pages[1]} /Fit]", "(end)"), 1):
        following = f"/Next {root + number + 1} 0 R" if number < 3 else ""
        pdf.add(f"/Title ({title} {number}) /Parent {root} 0 R /Dest {place} {following}")
    pdf.save(
        name,
        f"/Outlines {root} 0 R /AcroForm << /Fields [{field}] >> /PageLabels << /Nums [0 << /S /r >>] >> "
        f"/Names << /Dests << /Names [(end) [{pages[2]} /Fit]] >> >>",
        f"/Info {pdf.add(f'/Title ({title})')}",
    )


def bookmarks(found):
    return [(mark["title"], mark["destpageposfrom1"]) for mark in found["outlines"]]


def test_all_but_the_scans_stays(pixkiln, shell):
    save_book()
    done = pixkiln(f"{STILL} in.pdf -o out.pdf --report -")
    assert [json.loads(line)["resolution"] for line in done.stdout.splitlines()] == [300, None, None]
    assert done.stderr.count("copied as they are") == 1
    found = structure()
    assert bookmarks(found) == [("Lease 1", 1), ("Lease 2", 2), ("Lease 3", 3)]
    assert [field["value"] for field in found["acroform"]["fields"]] == ["u:Ann"]
    assert re.search(rb"Title: +Lease", shell("pdfinfo out.pdf"))
    assert TYPESET.encode() in Path("out.pdf").read_bytes()
    assert b"/Dest (end)" in Path("out.pdf").read_bytes()
    # The field is shown, and is not also in the pixels.
    shell("pdfimages -png out.pdf image")
    assert (shown().getpixel((790, 410)), Image.open("image-000.png").getpixel((790, 410))) == (0, 255)


def test_an_image_output_shows_fields_and_real_text(pixkiln):
    save_book()
    assert "only as pixels" in pixkiln("run in.pdf -o out.tif").stderr
    pages = Image.open("out.tif")
    assert pages.getpixel((790, 410)) == 0
    pages.seek(2)
    assert (pages.size, pages.getextrema()) == (SIZE, (0, 255))


def test_a_bookmark_to_a_dropped_page_leads_to_the_next(pixkiln):
    save_book()
    assert len(pixkiln(f"{STILL} in.pdf --drop-blank -o out.pdf --report -").stdout.splitlines()) == 3
    found = structure()
    assert bookmarks(found) == [("Lease 1", 1), ("Lease 2", 2), ("Lease 3", 2)]
    assert [page["label"]["/St"] for page in found["pages"]] == [1, 3]


def test_a_file_of_blank_pages_is_not_written(pixkiln):
    save_page("")
    assert "every page is blank" in pixkiln("scan in.pdf --drop-blank -o out.pdf", 1).stderr
    assert os.listdir() == ["in.pdf"]


def test_pdfs_and_images_are_joined_with_their_bookmarks_links_and_fields(pixkiln):
    os.mkdir("in")
    printed().save("in/1.png", dpi=(300, 300))
    save_book("in/2.pdf")
    save_book("in/3.pdf", "Annex")
    assert "only the first PDF" in pixkiln(f"{STILL} in -o out.pdf").stderr
    found = structure()
    assert [page for _, page in bookmarks(found)] == [2, 3, 4, 5, 6, 7]
    assert [field["pageposfrom1"] for field in found["acroform"]["fields"]] == [2, 5]
    values = [each.get("value") for each in found["qpdf"][1].values()]
    links = [each["/Dest"] for each in values if isinstance(each, dict) and each.get("/Subtype") == "/Link"]
    assert links == ["u:end", [found["pages"][6]["object"], "/Fit"]]
    assert same_ink(shown(page=1), printed())
    assert words(page=7)[0][0] == "Typeset"


@pytest.mark.parametrize("content", [SCAN + HIDDEN, HIDDEN.replace("3 Tr", "") + SCAN, SCAN + "/Form Do"])
def test_an_old_text_layer_stays_in_place_and_unseen(pixkiln, content):
    pdf = Pdf()
    pdf.page(
        content, f"{BOX} /Rotate 90", Form=pdf.add("/Subtype /Form /BBox [0 0 216 108]", HIDDEN.encode())
    )
    pdf.save()
    assert pixkiln("scan in.pdf --threshold otsu -o out.pdf").stderr == ""
    assert words() == words("in.pdf") != []
    assert len(structure()["pages"][0]["images"]) == 1
    assert same_ink(shown(), shown("in.pdf"))


def test_an_old_text_layer_is_dropped_from_a_page_that_moves(pixkiln):
    save_page(TILTED + HIDDEN)
    assert "old text layer is dropped" in pixkiln("scan in.pdf -o out.pdf").stderr
    assert words() == []


@pytest.mark.parametrize(
    ("content", "copied"),
    [
        (SCAN + "BT /F 5 Tf 150 2 Td (Scanned by phone) Tj ET", False),
        (SCAN + TYPESET, True),
        (SCAN + "20 20 m 100 90 l S", True),
        ("50 0 0 25 9 9 cm /Scan Do", True),
    ],
)
def test_a_stamp_in_the_margin_leaves_a_page_a_scan(pixkiln, content, copied):
    save_page(content)
    assert ("copied" in pixkiln(f"{STILL} in.pdf -o out.pdf").stderr) == copied
    assert (content.encode() in Path("out.pdf").read_bytes()) == copied


def test_a_signature_gets_a_notice(pixkiln):
    pdf = Pdf()
    pdf.page(TYPESET)
    field = pdf.add("/FT /Sig /T (signer) /V << /ByteRange [0 1 2 3] /Contents <00> >>")
    pdf.save(catalog=f"/AcroForm << /Fields [{field}] >>")
    assert "signature does not hold" in pixkiln("scan in.pdf -o out.pdf").stderr
    assert "signature" in pixkiln("scan in.pdf -o in.pdf", 1).stderr


def test_only_a_password_for_opening_is_an_error(pixkiln, shell):
    save_page()
    shell(
        "qpdf --encrypt user owner 256 -- in.pdf locked.pdf && qpdf --encrypt '' owner 256 -- in.pdf open.pdf"
    )
    assert "locked.pdf: the PDF needs a password" in pixkiln("scan locked.pdf -o out.pdf", 1).stderr
    pixkiln(f"{STILL} open.pdf -o out.pdf")
    assert structure()["encrypt"]["encrypted"]
    assert same_ink(shown(), printed())


@pytest.mark.parametrize("content", [SCAN, TILTED])
@pytest.mark.parametrize(
    "coding",
    [
        lambda image: ("/FlateDecode", zlib.compress(image.tobytes())),
        jpeg,
        lambda image: ("/JPXDecode", encoded(image, "JPEG2000")),
    ],
)
def test_an_image_that_is_cut_short_is_an_error(pixkiln, coding, content):
    name, data = coding(printed())
    pdf = Pdf()
    pdf.page(content, Scan=pdf.image(printed(), name, data[: len(data) // 2]))
    pdf.save()
    assert re.fullmatch("pixkiln: in.pdf: .*damaged.*\n", pixkiln("run in.pdf -o out.tif", 1).stderr)


def test_a_batch_goes_on_past_damaged_files(pixkiln):
    os.mkdir("in")
    save_page(name="in/sound.pdf")
    Path("in/short.pdf").write_bytes(Path("in/sound.pdf").read_bytes()[:-200])
    save_page("/Missing Do", name="in/missing.pdf")
    pdf = Pdf()
    pdf.page("/Form Do", Form=pdf.add("/Subtype /Form /BBox [0 0 1 1]", b"/Form Do"))
    pdf.save("in/endless.pdf")
    assert pixkiln("scan in -o out/", 1).stderr.count(".pdf: the PDF is damaged") == 3
    assert os.listdir("out") == ["sound.tif"]


def test_the_limits_come_before_rendering(pixkiln):
    save_book()
    assert "--max-pages" in pixkiln("scan in.pdf --max-pages 2 -o out.pdf", 1).stderr
    assert "--max-pixels" in pixkiln("scan in.pdf --max-pixels 400000 -o out.pdf", 1).stderr
    save_page(TYPESET, "/MediaBox [0 0 14400 14400]")
    assert "60000x60000 is past the limit" in pixkiln("run in.pdf -o out.tif", 1).stderr


def test_an_original_is_not_taken_for_an_earlier_result(pixkiln):
    os.mkdir("in")
    for name in "ab":
        save_page(name=f"in/{name}.pdf")
    before = Path("in/a.pdf").read_bytes()
    for inputs in ("in", "in/a.pdf in/b.pdf"):
        pixkiln(f"{STILL} {inputs} -o in/a.pdf", 2)
    assert Path("in/a.pdf").read_bytes() == before
    pixkiln(f"{STILL} in -o in/all.pdf")
    first = Path("in/all.pdf").read_bytes()
    assert "earlier result" in pixkiln(f"{STILL} in -o in/all.pdf").stderr
    assert Path("in/all.pdf").read_bytes() == first
    pixkiln(f"{STILL} in/a.pdf -o in/a.pdf")
    assert same_ink(shown("in/a.pdf"), printed())


def test_a_batch_passes_over_the_pdf_of_an_image(pixkiln):
    os.mkdir("in")
    printed().save("in/a.png")
    save_page(name="in/a.pdf")
    assert "a.pdf: passed over" in pixkiln("scan in -o out/").stderr


def test_without_the_module_a_pdf_names_its_packages(pixkiln, monkeypatch):
    os.mkdir("in")
    save_page(name="in/a.pdf")
    printed().save("in/b.png")
    shutil.copy(shutil.which("pixkiln"), "pixkiln")
    monkeypatch.setenv("PATH", f"{Path.cwd()}{os.pathsep}{os.environ['PATH']}")
    assert re.search("a.pdf: this is PDF.*libqpdf-dev", pixkiln("scan in/a.pdf -o out.pdf", 1).stderr)
    assert re.search("a.pdf: passed over.*libqpdf-dev", pixkiln("scan in -o out.pdf").stderr)
    assert "libtesseract-dev" in pixkiln("scan in/b.png --ocr eng -o out.pdf", 1).stderr


def test_memory_does_not_grow_with_the_pages(shell):
    def peak_megabytes(pages):
        pdf = Pdf()
        image = noise("L")
        stored = zlib.compress(image.tobytes(), 0)
        for _ in range(pages):
            pdf.page(Scan=pdf.image(image, data=stored))
        pdf.save()
        return (
            int(shell("env time -f %M pixkiln run in.pdf -o out.pdf --device cpu --quiet 2>&1").split()[-1])
            / 1000
        )

    # The further pages have 40 MB, in the input and in the output.
    assert peak_megabytes(140) < peak_megabytes(40) + 20


@pytest.mark.parametrize(
    ("options", "mode"),
    [
        ("-o out.tif", "RGB"),
        ("-o out.pbm", "1"),
        ("--no-colour -o out.png", "1"),
        ("--keep-grey -o out.png", "L"),
    ],
)
def test_auto_keeps_colour_where_the_output_holds_it(pixkiln, options, mode):
    printed("red", mode="RGB").save("in.png", dpi=(300, 300))
    pixkiln(f"scan in.png --auto {options}")
    assert Image.open(options.split()[-1]).mode == mode
