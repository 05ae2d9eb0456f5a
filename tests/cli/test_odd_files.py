"""Files that hold whole pictures in an unusual way."""

import re
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

RGB = np.random.default_rng(1).integers(0, 256, (23, 37, 3), np.uint8)
GREY = RGB[..., 0]
ZEROS = np.zeros_like(GREY)


def pages(path):
    return [np.asarray(page) for page in ImageSequence.Iterator(Image.open(path))]


def decoded(pixkiln, name, operations=""):
    assert pixkiln(f"run {name} {operations} -o out.tif").stderr == ""
    (pixels,) = pages("out.tif")
    return pixels


def write_tiff(*images):
    """Writes in.tif. An image is its samples and a dictionary of further tags, each of one or two shorts."""
    data = bytearray(b"II*\0\0\0\0\0")
    link = 4
    for samples, more in images:
        height, width, channels = np.atleast_3d(samples).shape
        tags = {256: [width], 257: [height], 258: [8 * samples.itemsize], 262: [1 if channels < 3 else 2]}
        tags |= {273: [len(data)], 277: [channels], 279: [samples.nbytes]} | more
        data += samples.tobytes() + bytes(samples.nbytes % 2)
        struct.pack_into("<I", data, link, len(data))
        data += struct.pack("<H", len(tags))
        for tag, values in sorted(tags.items()):
            data += struct.pack("<HHI2H", tag, 3, len(values), *(*values, 0)[:2])
        link = len(data)
        data += bytes(4)
    Path("in.tif").write_bytes(data)


KIND, PHOTOMETRIC, EXTRA_SAMPLES, SAMPLE_FORMAT = 254, 262, 338, 339


@pytest.mark.parametrize(
    ("stored", "meanings", "expected"),
    [
        ([GREY, ZEROS], [0], [GREY]),
        ([RGB, GREY], [0], [RGB]),
        ([RGB, ZEROS, GREY], [0, 2], [RGB, GREY]),
        ([RGB, GREY, ZEROS], [2, 0], [RGB, GREY]),
        ([GREY, ZEROS], None, [GREY]),
        ([RGB, GREY], None, [RGB, GREY]),
        ([RGB, ZEROS], None, [RGB, ZEROS + 255]),
    ],
)
def test_an_extra_sample_is_alpha_only_if_it_is_meant_to_be(pixkiln, stored, meanings, expected):
    write_tiff((np.dstack(stored), {EXTRA_SAMPLES: meanings} if meanings else {}))
    assert np.array_equal(np.atleast_3d(decoded(pixkiln, "in.tif")), np.dstack(expected))


@pytest.mark.parametrize(
    "options",
    [
        "-depth 24",
        "-depth 24 -define tiff:endian=msb -compress lzw",
        "-depth 32 -compress zip -interlace plane",
        "-depth 32 -define tiff:endian=msb -define tiff:tile-geometry=16x16",
        "-depth 16 -define quantum:format=floating-point -compress zip",
    ],
)
def test_deep_and_half_float_tiffs_open(pixkiln, shell, options):
    Image.fromarray(RGB).save("in.png")
    shell(f"convert in.png {options} in.tif")
    assert np.array_equal(decoded(pixkiln, "in.tif", "eight_bit"), RGB)


def test_deep_samples_keep_their_small_values_and_their_polarity(pixkiln):
    write_tiff((GREY.astype("<u4"), {}))
    assert np.array_equal(np.rint(decoded(pixkiln, "in.tif").astype(float) * 2**32), GREY)
    write_tiff(((GREY / 256).astype("<f2"), {SAMPLE_FORMAT: [3], PHOTOMETRIC: [0]}))
    assert np.array_equal(decoded(pixkiln, "in.tif"), 1 - GREY / 256)


@pytest.mark.parametrize("first_is_flagged", [0, 1])
def test_a_whole_page_is_no_thumbnail_whatever_its_flag(pixkiln, first_is_flagged):
    write_tiff((GREY, {KIND: [first_is_flagged]}), (GREY[::4, ::4], {KIND: [1]}), (GREY[:, 1:], {KIND: [3]}))
    pixkiln("run in.tif -o out.tif")
    assert [page.shape for page in pages("out.tif")] == [(23, 37), (23, 36)]


def test_every_image_of_a_pnm_is_a_page(pixkiln):
    # The first has pixels that look like a header.
    Path("in.pnm").write_bytes(
        b"P5 3 1 255 P5 P2 2 1 255\r\n7 # P1 \r\n8\n\n# next\nP1 1 2 01P6 1 1 255 abc\n"
    )
    assert pixkiln("run in.pnm -o out.tif").stderr == ""
    expected = [[[80, 53, 32]], [[7, 8]], [[True], [False]], [[[97, 98, 99]]]]
    assert [page.tolist() for page in pages("out.tif")] == expected
    assert "one page" in pixkiln("run in.pnm -o in.pnm", 2).stderr
    assert "limit of 3 pages" in pixkiln("run in.pnm -o out.tif --max-pages 3", 1).stderr

    Path("in.pnm").write_bytes(b"P5 1 1 255 aP5 2 1 255 b")
    assert "cut short" in pixkiln("run in.pnm -o out.tif", 1).stderr
    Path("in.pnm").write_bytes(b"P5 1 1 255 abcd")
    assert "last 3 bytes" in pixkiln("run in.pnm -o out.tif").stderr


@pytest.mark.parametrize("job", ["run", "scan --threshold otsu", "blend"])
def test_an_animation_gets_a_notice_and_is_not_replaced_by_its_first_picture(pixkiln, job):
    Image.fromarray(GREY).save("in.png", save_all=True, append_images=[Image.fromarray(ZEROS)])
    assert "in.png: this is an animation" in pixkiln(f"{job} in.png -o out.tif").stderr
    assert "would be lost" in pixkiln(f"{job} in.png -o in.png", 1).stderr
    assert Image.open("in.png").n_frames == 2


def chunk(kind, data, damage=0):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data) ^ damage)


@pytest.mark.parametrize(
    "extra",
    [
        chunk(b"tEXt", b"key\0value") * 1100,
        chunk(b"owNs", b"") * 1100,
        chunk(b"tEXt", b"key\0value", damage=1),
        chunk(b"zTXt", b"key\0\0not deflated"),
        chunk(b"tIME", bytes(7), damage=1),
    ],
    ids=["many texts", "many unknown", "checksum of a text", "broken text", "checksum of the time"],
)
def test_chunks_that_do_not_bear_on_a_png_cannot_spoil_it(pixkiln, extra):
    Image.fromarray(RGB).save("in.png", dpi=(200, 200))
    data = Path("in.png").read_bytes()
    header, end = 33, -12
    Path("in.png").write_bytes(data[:header] + extra + data[header:end] + extra + data[end:])
    assert np.array_equal(decoded(pixkiln, "in.png"), RGB)
    assert Image.open("out.tif").info["dpi"] == (200, 200)


@pytest.mark.parametrize("progressive", [False, True])
def test_a_jpeg_needs_all_its_scans_but_not_its_end_marker(pixkiln, progressive):
    Image.fromarray(RGB).save("in.jpg", progressive=progressive)
    data = Path("in.jpg").read_bytes()
    whole = decoded(pixkiln, "in.jpg")
    Path("in.jpg").write_bytes(data[:-2])
    assert np.array_equal(decoded(pixkiln, "in.jpg"), whole)
    for content in (data[:-3], data[:-40] + bytes(500), data[: data.rindex(b"\xff\xc4")]):
        Path("in.jpg").write_bytes(content)
        assert "the JPEG is damaged" in pixkiln("run in.jpg -o out.tif", 1).stderr


@pytest.mark.parametrize(
    ("tags", "size", "written"),
    [("XYSCSS=422", 16, "C422"), ("XYSCSS=444P10", 48, "C444p10"), ("C444 XYSCSS=422", 24, "C444")],
)
def test_y4m_may_give_its_format_in_the_older_tag(pixkiln, tags, size, written):
    frame = b"FRAME\n" + bytes([2]) * size
    Path("in.y4m").write_bytes(f"YUV4MPEG2 W4 H2 {tags}\n".encode() + frame * 2)
    pixkiln("video in.y4m -o out.y4m")
    header, frames = Path("out.y4m").read_bytes().split(b"\n", 1)
    assert written in header.decode().split()
    assert frames == frame * 2


@pytest.mark.parametrize(
    ("dpi", "job", "inches"),
    [
        (1, "run in.tif", 2),
        (20000, "run in.tif", 2),
        (1, "scan in.tif --threshold otsu", 2),
        (1, "scan in.tif --threshold otsu --dpi 20", 30),
        (100, "run in.tif", 6),
        (100, "run in.tif resize:width=30", 6),
    ],
)
def test_a_pdfs_page_follows_only_a_plausible_resolution(pixkiln, shell, dpi, job, inches):
    Image.new("L", (600, 300), 255).save("in.tif", dpi=(dpi, dpi))
    done = pixkiln(f"{job} -o out.pdf")
    assert ("not plausible" in done.stderr) == (inches == 2)
    assert int(re.search(rb"Page size: +(\d+) x", shell("pdfinfo out.pdf"))[1]) == 72 * inches


@pytest.mark.parametrize("output", ["out.exr", "out.pbm"])
@pytest.mark.parametrize("before", ["", "with_alpha", "convert:to=u16,scale=257"])
def test_the_advice_for_a_format_of_another_type_keeps_the_picture(pixkiln, before, output):
    paper = GREY > 50
    Image.fromarray(paper).convert("L").save("in.png")
    (advice,) = re.findall("`(.*)`", pixkiln(f"run in.png {before} -o {output}", 2).stderr)
    pixkiln(f"run in.png {before} {advice} -o {output}")
    back = decoded(pixkiln, output, "" if output == "out.pbm" else "reorder:order=0")
    assert np.allclose(back, paper)
