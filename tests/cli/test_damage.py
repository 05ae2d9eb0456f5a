"""Damage that takes several pages, frames or files. tests/io/damage_test.cpp has that of single images."""

import os
from pathlib import Path

import pytest
from video_tools import make

CLIP = "testsrc2=s=160x96:d=2"


def refused(pixkiln, name, content, arguments):
    Path(name).write_bytes(content)
    before = sorted(os.listdir())
    assert f"pixkiln: {name}" in pixkiln(arguments, 1).stderr
    assert sorted(os.listdir()) == before


def zeroed(data, at, count):
    return data[:at] + bytes(count) + data[at + count :]


@pytest.mark.usefixtures("_page")
@pytest.mark.parametrize("job", ["run", "scan --threshold otsu", "blend"])
def test_a_broken_later_page_fails_the_whole_file(pixkiln, shell, job):
    shell("convert page.png -compress lzw one.tif && tiffcp one.tif one.tif one.tif book.tif")
    data = Path("book.tif").read_bytes()
    # A page's directory starts with the tag of its width, and follows its pixels.
    last = data.rindex(b"\0\1\3\0\1\0\0\0") - 2
    for content in (
        data[: len(data) // 2],
        data[: last + 20],
        data[:-1],
        zeroed(data, last, 40),
        zeroed(data, last - 900, 512),
    ):
        refused(pixkiln, "bad.tif", content, f"{job} bad.tif -o out.tif")


@pytest.mark.usefixtures("_page")
def test_a_damaged_mask_or_list_is_named(pixkiln):
    layers = "blend page.png page.png 200,0"
    pixkiln(f"{layers} -o first.tif --save-masks=mask.png")
    data = Path("mask.png").read_bytes()
    for content in (data[:-20], zeroed(data, len(data) - 40, 8)):
        refused(pixkiln, "mask.png", content, f"{layers} --load-masks=mask.png")
    for content in (b"", b"page.png\n\0\0", b"10,10\npage.png", b"@list"):
        refused(pixkiln, "list", content, "blend @list")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("in.mkv", "-c:v ffv1 -level 3"),
        ("in.mp4", "-c:v libx264 -movflags faststart"),
        ("in.mov", "-c:v mjpeg -movflags faststart"),
        ("in.ts", "-c:v mpeg2video -q 2"),
    ],
)
def test_a_damaged_container_fails_unless_that_is_allowed(pixkiln, name, options):
    make(CLIP, name, f"-g 10 -threads 1 {options}")
    data = Path(name).read_bytes()
    for content in (data[: len(data) // 3 | 1], data[:-2001], zeroed(data, len(data) // 2, 4096)):
        refused(pixkiln, name, content, f"video {name} -o out.y4m")
        assert "damaged or cut short" in pixkiln(f"video {name} -o taken.y4m --allow-damage").stderr
        assert Path("taken.y4m").read_bytes().count(b"FRAME\n") > 5


@pytest.mark.parametrize("codec", ["mpeg2video -bf 2", "libx264 -x264-params open-gop=1"])
def test_a_recording_may_start_between_key_frames(pixkiln, codec):
    make(CLIP, "whole.ts", f"-g 10 -c:v {codec}")
    data = Path("whole.ts").read_bytes()
    for share in (3, 4, 5):
        Path("in.ts").write_bytes(data[len(data) // share // 188 * 188 :])
        pixkiln("video in.ts -o out.y4m")
        assert Path("out.y4m").read_bytes().count(b"FRAME\n") >= 20


def test_frames_that_are_cut_or_shifted_are_refused(pixkiln):
    make("testsrc2=s=32x16:d=0.12", "in.y4m")
    data = Path("in.y4m").read_bytes()
    second = data.index(b"FRAME", data.index(b"FRAME") + 1)
    for content in (data[:20], data[: second + 3], data[: second + 6], data[:-1], data[:99] + data[100:]):
        refused(pixkiln, "bad.y4m", content, "video bad.y4m -o out.y4m")
    refused(pixkiln, "bad.yuv", bytes(769), "video bad.yuv --raw nv12:32x16 -o out.y4m")
