import os
import subprocess
from pathlib import Path

import false_headers as claim
import pytest
from PIL import Image

MILLION = 10**6
LARGE = 40_000


def refusal(arguments, status=1, stdin=b""):
    """The message of a job that must fail in little memory, and leave nothing."""
    before = os.listdir()
    # A child of this process would start with all of its memory counted.
    command = ["/usr/bin/time", "--quiet", "--format=%M", "pixkiln", *arguments.split()]
    done = subprocess.run(command, input=stdin, capture_output=True, timeout=60, check=False)
    message, kilobytes = done.stderr.decode().rsplit(maxsplit=1)
    assert (done.returncode, os.listdir()) == (status, before), message
    assert int(kilobytes) < 200_000
    return message


def refusals(content):
    Path("false").write_bytes(content)
    messages = [refusal(f"{job} false -o out.tif") for job in ("run", "scan", "blend")]
    assert all(message.startswith("pixkiln: false") for message in messages)
    return messages


PAST_THE_LIMIT = {
    "tiff": claim.tiff(MILLION, MILLION),
    "widest tiff": claim.tiff(2**32 - 1, 2**32 - 1, claim.LZW),
    "tiles": claim.tiff(16, 16, claim.DEFLATE, tile_width=2**20, tile_height=2**20),
    "png": claim.png(MILLION, MILLION),
    "jpeg": claim.jpeg(65500, 65500),
    "widest jpeg": claim.jpeg(65535, 65535),
    "exr": claim.exr(MILLION, MILLION),
    "pnm": claim.pnm(MILLION, MILLION),
    "bmp": claim.bmp(MILLION, MILLION),
    "gif": claim.gif(65535, 65535),
    "webp": claim.webp(60_000, 60_000),
    "widest pnm": claim.pnm(2**62, 2**62),
}


@pytest.mark.parametrize("kind", PAST_THE_LIMIT)
def test_a_header_past_the_limit_names_it(kind):
    for message in refusals(PAST_THE_LIMIT[kind]):
        assert "limit of 2000000000 pixels; --max-pixels" in message


TOO_SMALL = {
    "tiff": claim.tiff(LARGE, LARGE),
    "lzw": claim.tiff(LARGE, LARGE, claim.LZW),
    "fax": claim.tiff(LARGE, LARGE, claim.FAX4, bits=1),
    "jpeg in tiff": claim.tiff(LARGE, LARGE, claim.JPEG),
    "lab": claim.tiff(LARGE, LARGE, claim.DEFLATE, colours=8, samples=3),
    "tiles": claim.tiff(16, 16, claim.LZW, tile_width=LARGE, tile_height=LARGE),
    "circle": claim.tiff(8, 8, pages=3, circle=True),
    "png": claim.png(LARGE, LARGE),
    "jpeg": claim.jpeg(LARGE, LARGE),
    "exr": claim.exr(LARGE, LARGE),
    "exr text": claim.exr(8, 8, b"owner\0string\0\xff\xff\xff\x7f"),
    "pnm": claim.pnm(LARGE, LARGE),
    "bmp": claim.bmp(LARGE, LARGE),
    "bmp of runs": claim.bmp(LARGE, LARGE, runs=True),
    "gif": claim.gif(LARGE, LARGE),
    "webp": claim.webp(LARGE, LARGE),
}


@pytest.mark.parametrize("kind", TOO_SMALL)
def test_a_tiny_file_under_the_limit_takes_no_memory(kind):
    for message in refusals(TOO_SMALL[kind]):
        assert "cut short" in message or "damaged" in message


@pytest.mark.parametrize("header", [claim.y4m, claim.avi])
@pytest.mark.parametrize("name", ["false", "-"])
def test_a_clip_with_a_false_size(header, name):
    for side, words in [(MILLION, "--max-pixels"), (LARGE, "frame")]:
        Path("false").write_bytes(header(side, side))
        assert words in refusal(f"video {name} --width 64 -o out.y4m", stdin=header(side, side))


def test_ten_thousand_pages_are_taken_and_an_endless_chain_is_not(pixkiln):
    for message in refusals(claim.tiff(8, 8, pages=100_001)):
        assert "limit of 100000 pages; --max-pages" in message
    Path("book.tif").write_bytes(claim.tiff(8, 8, pages=10_000))
    assert "--max-pages" in refusal("run book.tif -o out.tif --max-pages 9999")
    assert "pages: 10000 in" in pixkiln("run book.tif -o out.tif --verbose").stderr


@pytest.mark.usefixtures("_page")
@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("run page.png resize:width=1000000,height=1000000", 2, "--max-pixels"),
        ("run page.png resize:width=802 --max-pixels 48521", 2, "limit of 48521"),
        ("run page.png gaussian_blur:radius=1000000", 2, "must be"),
        ("run page.png threshold dilate:width=1e9", 2, "must be"),
        ("scan page.png --max-pixels 48520", 1, "page.png"),
        ("scan page.png --max-pixels 3000000000", 2, "from 1 to 2147483647"),
        ("scan page.png --dpi 1e9", 2, "dpi"),
        ("blend page.png -f1000000x1000000", 2, "--max-canvas"),
        ("blend page.png page.png 1000000,1000000", 1, "--max-canvas"),
        ("blend page.png page.png 2147483647,0", 1, "fixed limit"),
        ("blend page.png page.png 99,0 --max-canvas 60499", 1, "limit of 60499"),
    ],
)
def test_options_have_limits(arguments, status, words):
    assert words in refusal(f"{arguments} -o out.tif", status)


def test_a_clip_has_limits_on_its_options():
    for options in ("--raw gray:1000000x1000000", "--raw gray:8x8 --size 1000000x1000000"):
        assert "--max-pixels" in refusal(f"video - {options} -o out.y4m", 2, bytes(64))


@pytest.mark.usefixtures("_page")
def test_a_limit_that_is_just_met_lets_the_job_run(pixkiln):
    pixkiln("scan page.png -o out.tif --max-pixels 48521 --max-pages 1")
    pixkiln("blend page.png page.png 99,0 -o out.tif --max-pixels 48521 --max-canvas 60500")
    assert Image.open("out.tif").size == (500, 121)


def test_lists_that_multiply_are_refused():
    Path("0").write_text("# nothing\n")
    for level in range(1, 12):
        Path(str(level)).write_text(f"@{level - 1}\n" * 20)
    assert "fixed limit" in refusal("blend @11")
    Path("many").write_text("a.tif\n" * 70_000)
    assert "many: the list is past the fixed limit of 65535 layers" in refusal("blend @many")


def test_an_image_over_two_gibibytes_is_right_to_its_last_pixel(pixkiln):
    side = 27_000
    with open("large.ppm", "wb") as file:
        file.write(f"P6 {side} {side} 255\n".encode())
        # All before the last two pixels is a hole, which takes no disk.
        file.seek(3 * side * side - 6, os.SEEK_CUR)
        file.write(bytes([50] * 3 + [200] * 3))
    pixkiln(f"run large.ppm grey flip:axis=horizontal crop:y={side - 1},width=3 -o end.png")
    assert list(Image.open("end.png").getdata()) == [200, 50, 0]
