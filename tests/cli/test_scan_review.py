"""`scan --review`: what the page shows, and what it may not replace."""

import base64
import os
import shutil
from html.parser import HTMLParser
from pathlib import Path

import pytest

pytestmark = pytest.mark.usefixtures("_page")


class Review(HTMLParser):
    """Each card's group, text and pictures, and the tags of the whole page."""

    def __init__(self, path="review.html"):
        super().__init__()
        self.groups, self.texts, self.pictures, self.tags = [], [], [], set()
        self.in_card = False
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        if tag == "article":
            self.in_card = True
            self.groups.append(dict(attrs)["class"])
            self.texts.append("")
            self.pictures.append([])
        if tag == "img":
            kind, digits = dict(attrs)["src"].split(",")
            assert kind == "data:image/jpeg;base64"
            self.pictures[-1].append(base64.b64decode(digits, validate=True))

    def handle_endtag(self, tag):
        self.in_card &= tag != "article"

    def handle_data(self, data):
        if self.in_card:
            self.texts[-1] += data


def test_failures_and_doubtful_pages_come_first_with_their_findings(pixkiln, shell):
    shell("convert page.png -background white -rotate 25 +repage steep.png")
    shell("convert page.png -background white -rotate 3 +repage -resize 300% -fill yellow -tint 30 large.ppm")
    Path("bad.png").write_text("no")
    pixkiln("scan large.ppm steep.png bad.png -o out/ --review out/review.html", 1)
    review = Review("out/review.html")
    assert review.groups == ["failed", "doubtful", "sure"]
    assert [text.split(", page 1")[0] for text in review.texts] == ["bad.png", "steep.png", "large.ppm"]
    assert "no lines of text found" in review.texts[1]
    assert "Tilt-3." in review.texts[2] or "Tilt-2.9" in review.texts[2]
    assert [len(pair) for pair in review.pictures] == [0, 2, 2]
    for picture, colours in zip(review.pictures[2], ("sRGB", "Gray"), strict=True):
        Path("picture.jpg").write_bytes(picture)
        assert shell("identify -format '%w %[colorspace]' picture.jpg").decode() == f"480 {colours}"


def test_each_step_says_what_it_found_and_a_dropped_page_is_shown(pixkiln, shell):
    shell("convert -size 900x1200 xc:white -units PixelsPerInch -density 150 empty.png")
    pixkiln("scan page.png empty.png -o out.tif --auto --review review.html")
    review = Review()
    texts = {text.split(",")[0]: text for text in review.texts}
    assert all(step in texts["page.png"] for step in ("Crop", "Upright", "Split", "Dewarp", "Blank"))
    assert "yes, so left out" in texts["empty.png"]
    assert [len(pair) for pair in review.pictures] == [2, 2]


def test_the_review_changes_no_result(pixkiln):
    pixkiln("scan page.png -o plain.pdf")
    pixkiln("scan page.png -o reviewed.pdf --review review.html")
    assert Path("plain.pdf").read_bytes() == Path("reviewed.pdf").read_bytes()


def test_names_stay_text(pixkiln):
    Path("in").mkdir()
    shutil.copy("page.png", "in/<script>\"a\" &amp; 'é'.png")
    shutil.copy("page.png", os.fsdecode(b"in/line\n<i>\xff\xed\xa0\x80.png"))
    pixkiln("scan in -o out.tif --review review.html")
    review = Review()
    assert not review.tags & {"script", "i", "link"}
    names = {text.split(", page 1")[0] for text in review.texts}
    assert names == {"in/<script>\"a\" &amp; 'é'.png", "in/line\ufffd<i>" + 4 * "\ufffd" + ".png"}


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("--review page.png", 2, "the review would replace page.png"),
        ("--review link.html", 2, "the review would replace link.html"),
        ("--review out.tif", 2, "has the name of the result"),
        ("--review notes.txt", 2, "ends in .html"),
        ("--review -", 2, "ends in .html"),
        ("--review a.html --report ./a.html", 2, "has the name of the review"),
        ("--review kept.html", 1, "protected"),
        ("--review absent/a.html", 1, "absent/a.html"),
    ],
)
def test_a_wrong_name_is_refused_before_any_work(pixkiln, words, status, message):
    Path("link.html").symlink_to("page.png")
    Path("kept.html").touch(0o444)
    before = {file: file.read_bytes() for file in Path().iterdir()}
    assert message in pixkiln(f"scan page.png -o out.tif {words}", status).stderr
    assert {file: file.read_bytes() for file in Path().iterdir()} == before


def test_a_job_that_fails_leaves_the_earlier_review(pixkiln):
    Path("bad.png").write_text("no")
    Path("review.html").write_text("earlier")
    pixkiln("scan page.png bad.png -o out.tif --review review.html", 1)
    assert Path("review.html").read_text() == "earlier"
    assert len(list(Path().iterdir())) == 3


def test_a_resumed_batch_keeps_the_pages_that_were_done(pixkiln):
    Path("second.png").write_text("no")
    call = "scan page.png second.png -o out/ --skip-existing --review review.html"
    pixkiln(call, 1)
    shutil.copy("page.png", "second.png")
    for _ in range(2):
        pixkiln(call)
        assert [text.split(",")[0] for text in Review().texts] == ["page.png", "second.png"]
