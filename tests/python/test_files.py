"""Files as bytes and as file objects, the options of reading and writing, and ICC profiles."""

import io
import pickle
from pathlib import Path

import numpy as np
import PIL.Image
import PIL.ImageCms
import pytest

import pixkiln as pk

RANDOM = np.random.default_rng(1)
NOISE = RANDOM.integers(0, 256, (37, 53, 4), np.uint8)
PHOTO = PIL.Image.fromarray(NOISE[:6, :8, :3]).resize((403, 301), PIL.Image.BICUBIC)


def content(picture, format, **options):
    picture.save(file := io.BytesIO(), format, **options)
    return file.getvalue()


@pytest.mark.parametrize("format", ["png", "TIF", ".jpg", "webp", "ppm", "pdf", "exr"])
def test_bytes_and_file_objects_are_as_files(format):
    pixels = NOISE / np.float32(255) if format == "exr" else NOISE
    name = Path(f"a.{format.strip('.')}")
    pk.write(pixels, name, quality=100)
    data = pk.encode(pixels, format, quality=100)
    pk.write(pixels, in_memory := io.BytesIO(), format=format, quality=100)
    with open(f"b{name.suffix}", "wb") as file:
        pk.write(pixels, file, quality=100)
    assert data == name.read_bytes() == in_memory.getvalue() == Path(file.name).read_bytes()
    for source in (
        data,
        bytearray(data),
        memoryview(data),
        np.frombuffer(data, "u1"),
        io.BytesIO(data),
        bytes(name),
    ):
        assert np.array_equal(pk.read(source), pk.read(name))


def test_mistakes_with_bytes_are_named():
    Path("cut.png").write_bytes(pk.encode(NOISE, "png")[:-20])
    with open("cut.png", "rb") as file, pytest.raises(pk.FileError, match="^cut.png: the PNG"):
        pk.read(file)
    for call, error, words in [
        (lambda: pk.read(b""), pk.FileError, "empty"),
        (lambda: pk.read(io.StringIO("P1")), TypeError, "binary"),
        (lambda: pk.encode(NOISE, "gif"), pk.ArgumentError, "webp"),
        (lambda: pk.encode(NOISE, "png", level=13), pk.ArgumentError, "level"),
        (lambda: pk.write(NOISE, io.BytesIO()), pk.ArgumentError, "format="),
    ]:
        with pytest.raises(error, match=words):
            call()


@pytest.mark.parametrize("level", [None, 0, 1, 9])
def test_a_png_of_several_strips_is_whole_for_others(level):
    grainy = np.asarray(PHOTO.resize((701, 600))) // 2 + RANDOM.integers(0, 6, (600, 701, 3), np.uint8)
    grainy[450:] = 200
    data = pk.encode(grainy, "png", level=level)
    assert np.array_equal(PIL.Image.open(io.BytesIO(data)), grainy)
    assert np.array_equal(pk.read(data), grainy)
    assert (
        len(data) > grainy.size
        if level == 0
        else len(data) < 1.15 * len(content(PIL.Image.fromarray(grainy), "PNG"))
    )


@pytest.mark.parametrize("level", [1, 2, 6])
def test_a_level_makes_grain_no_larger_than_the_default_does(level):
    grain = np.random.default_rng(1).normal(128, 2, (300, 400, 3)).astype(np.uint8)
    assert len(pk.encode(grain, "png", level=level)) <= len(pk.encode(grain, "png"))


def test_a_pattern_makes_a_small_png_at_the_quick_level():
    tiles = np.tile(RANDOM.integers(0, 256, (9, 61, 3), np.uint8), (40, 11, 1))
    data = pk.encode(tiles, "png")
    assert np.array_equal(PIL.Image.open(io.BytesIO(data)), tiles)
    assert len(data) < tiles.size / 20


def test_webp_without_loss_keeps_every_channel():
    for pixels in (NOISE, NOISE[..., :3]):
        assert np.array_equal(PIL.Image.open(io.BytesIO(pk.encode(pixels, "webp", lossless=True))), pixels)
    assert np.array_equal(pk.read(pk.encode(NOISE[..., :2], "webp", lossless=True)), NOISE[..., [0, 0, 0, 1]])


@pytest.mark.parametrize("format", ["PNG", "TIFF", "GIF", "BMP"])
@pytest.mark.parametrize("colours", [2, 13, 200])
def test_palette_indices_can_be_kept(format, colours):
    data = content(PHOTO.quantize(colours), format)
    indices = pk.read(data, indices=True)
    assert np.array_equal(indices, PIL.Image.open(io.BytesIO(data)))
    assert np.array_equal(pk.read_palette(data)[indices, :3], pk.read(data))
    assert pk.read_palette(content(PHOTO, "PNG")) is None


def test_a_jpeg_shrinks_as_in_pillow_and_keeps_its_true_size():
    tagged = PIL.Image.Exif()
    tagged[274] = 6
    data = content(PHOTO, "JPEG", dpi=(400, 400))
    for least, divisor in [(50, 8), (51, 4), (201, 2), (202, 1), (999, 1)]:
        wanted = PIL.Image.open(io.BytesIO(data))
        wanted.draft("RGB", (least, 1))
        found = pk.read(data, min_width=least)
        assert np.array_equal(found, wanted)
        assert found.resolution == (400 / divisor,) * 2
    assert pk.read(content(PHOTO, "JPEG", exif=tagged), min_height=100).shape == (101, 76, 3)


def test_exif_and_xmp_follow_an_image_until_it_is_stripped():
    tags = PIL.Image.Exif()
    tags[315] = "Someone"
    image = pickle.loads(pickle.dumps(pk.Image(NOISE, exif=tags.tobytes(), xmp=b"<x/>")))
    assert PIL.Image.open(io.BytesIO(pk.encode(image[::2] + 1, "jpg"))).getexif()[315] == "Someone"
    assert pk.read(pk.encode(image, "webp")).xmp == b"<x/>"
    assert (pk.strip(image).exif, pk.strip(image).xmp) == (None, None)
    with pytest.warns(pk.Notice, match="XMP"):
        pk.encode(pk.Image(NOISE, xmp=b" " * 70_000), "jpg")


def test_profiles_are_converted_as_by_pillow():
    wide = pk.convert_profile(pk.Image(NOISE, alpha=True), to="adobe-rgb")
    Path("wide.icc").write_bytes(wide.icc_profile)
    wanted = PIL.ImageCms.profileToProfile(
        PIL.Image.fromarray(NOISE), PIL.ImageCms.createProfile("sRGB"), "wide.icc"
    )
    assert np.abs(np.asarray(wide, int) - wanted).max() <= 1
    assert np.array_equal(pk.convert_profile(NOISE, to="wide.icc"), wide)
    # The published values of sRGB's red.
    for name, red in (("display-p3", (234, 51, 35)), ("adobe-rgb", (219, 0, 0))):
        assert tuple(pk.convert_profile(np.uint8([[[255, 0, 0]]]), to=name)[0, 0]) == red
    for pixels, bound in (
        (NOISE.astype("u2") * 257, 64),
        (NOISE / np.float32(255), 1e-3),
        (NOISE[..., :2], 2),
    ):
        back = pk.convert_profile(pk.convert_profile(pixels, to="display-p3"))
        assert np.abs(np.asarray(back, float) - pixels).max() <= bound
    with pytest.raises(pk.ArgumentError, match="cannot be used"):
        np.asarray(pk.convert_profile(pk.Image(NOISE, icc_profile=wide.icc_profile[:140])))
