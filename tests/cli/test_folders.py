"""No page of a folder is dropped or moved without a word."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
from PIL import Image, ImageSequence

SCAN = "scan --threshold otsu"
# Only the start of such a file is looked at.
OTHER_FORMATS = {
    "JPEG XL": b"\xff\x0a",
    "DjVu": b"AT&TFORM",
    "PSD": b"8BPS",
}


def make_pages(*names):
    """Each is a pixel wider than the one before, from 20."""
    for number, name in enumerate(names):
        Path(name).parent.mkdir(exist_ok=True)
        Image.new("L", (20 + number, 9), 255).save(name, "PNG")


def widths(path):
    return [page.width for page in ImageSequence.Iterator(Image.open(path))]


def passed_over(done):
    return dict(re.findall(r"pixkiln: (.*): passed over: (.*)", done.stderr))


@pytest.mark.parametrize("output", ["all.tif", "out/"])
def test_whatever_a_folder_holds_besides_pages_is_named(pixkiln, output):
    make_pages("in/a.png", "in/z.png", "in/more/b.png", "in/.hidden.png")
    for name, start in OTHER_FORMATS.items():
        Path("in", name).write_bytes(start)
    Path("in/notes.txt").write_text("BM is not enough to make this a picture")
    Path("in/._a.png").write_text("what a Mac keeps beside a.png")
    os.mkfifo("in/pipe")
    done = pixkiln(f"{SCAN} in -o {output} --report -")
    reasons = passed_over(done)
    first, second = map(json.loads, done.stdout.splitlines())
    assert {entry["file"]: entry["reason"] for entry in first.pop("passed_over")} == reasons
    assert first | {"file": "in/z.png"} == second
    for name in OTHER_FORMATS:
        assert f"this is {name}," in reasons.pop(f"in/{name}")
    assert "folder" in reasons.pop("in/more")
    assert "hidden" in reasons.pop("in/.hidden.png")
    assert "is not a TIFF" in reasons.pop("in/notes.txt")
    assert list(reasons) == ["in/pipe"]


def test_what_is_named_in_the_call_is_not_passed_over(pixkiln):
    make_pages("in/a.png", "in/more/b.png", "in/.c.png")
    for _ in range(2):
        assert pixkiln(f"{SCAN} in ./in/more/ in/.c.png -o in/out/").stderr == ""
    assert sorted(os.listdir("in/out")) == [".c.tif", "a.tif", "b.tif"]


@pytest.mark.parametrize("name", OTHER_FORMATS)
def test_a_format_that_cannot_be_read_is_named_by_each_job(pixkiln, name):
    os.mkdir("in")
    Path("in/file").write_bytes(OTHER_FORMATS[name])
    for job in ("run in/file", "blend in/file", "scan in/file", "scan in"):
        assert f"in/file: this is {name}," in pixkiln(f"{job} -o out.tif", 1).stderr


def test_pages_come_in_the_order_of_their_numbers(pixkiln):
    names = ["9.png", "10.png", "99999999999999999999.png", "100000000000000000000.png"]
    names += ["img.png", "img (2).png", "IMG (10).png", "p0.png", "p1.png", "p1-2.png", "p1.5.png", "p1a.png"]
    names += ["p02.png", "p2.png", "p3.tif", "p010.png", "page.2", "page.10", "Scan.png", "Scan 1.png"]
    make_pages(*(f"in/{name}" for name in names))
    pixkiln(f"{SCAN} in -o all.tif")
    assert [names[width - 20] for width in widths("all.tif")] == names


@pytest.mark.parametrize("output", ["all.tif", "out/"])
def test_a_mistyped_name_is_found_before_any_work(pixkiln, output):
    make_pages("a.png")
    done = pixkiln(f"{SCAN} a.png b.pgn -o {output} --report -", 1)
    assert "b.pgn: cannot open: No such file" in done.stderr
    assert (done.stdout, os.listdir()) == ("", ["a.png"])


def test_a_broken_link_in_a_folder_is_a_bad_page(pixkiln):
    make_pages("in/b.png")
    os.symlink("gone", "in/a.png")
    assert "in/a.png: cannot open" in pixkiln(f"{SCAN} in -o out/", 1).stderr
    assert os.listdir("out") == ["b.tif"]


def test_resuming_does_not_take_an_empty_file_for_a_result(pixkiln):
    make_pages("in/a.png")
    os.mkdir("out")
    Path("out/a.tif").touch()
    pixkiln(f"{SCAN} in -o out --skip-existing")
    assert widths("out/a.tif") == [20]


def test_a_page_too_large_for_the_device_is_named_and_the_rest_are_done(pixkiln):
    make_pages("in/1.png", "in/3.png")
    Path("in/2.pbm").write_bytes(b"P4 17000 17000\n" + bytes(17000 * 17000 // 8))
    small = {"POCL_MEMORY_LIMIT": "1", "PIXKILN_DEVICE": "portable"}
    assert "in/2.pbm: an image needs" in pixkiln("scan in -o out/", 1, **small).stderr
    assert sorted(os.listdir("out")) == ["1.tif", "3.tif"]
    shutil.rmtree("out")
    pixkiln("scan in -o all.tif --report report", 1, **small)
    assert "an image needs" in json.loads(Path("report").read_text().splitlines()[1])["error"]
    os.remove("report")
    assert "in/2.pbm: an image needs" in pixkiln("run in/2.pbm eight_bit -o all.tif", 1, **small).stderr
    assert os.listdir() == ["in"]
