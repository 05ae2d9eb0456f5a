import io
from pathlib import Path

import numpy as np
import PIL.Image
import pytest

import pixkiln as pk

MEAN, STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def photo(width, height, mode="RGB"):
    coarse = np.random.default_rng(width).integers(0, 256, (5, 7, 3), np.uint8)
    return PIL.Image.fromarray(coarse).resize((width, height), PIL.Image.BICUBIC).convert(mode)


def content(picture, format="PNG", **options):
    picture.save(file := io.BytesIO(), format, **options)
    return file.getvalue()


def planes(picture):
    return np.asarray(picture.convert("RGB")).transpose(2, 0, 1) / 255


def test_a_batch_is_what_torchvision_makes_with_pillow():
    pictures = [photo(100, 75), photo(41, 90, "L"), photo(20, 21, "P"), photo(32, 32), photo(300, 40, "1")]
    pictures[0].save("0.png")
    sources = ["0.png", io.BytesIO(content(pictures[1])), *map(content, pictures[2:])]
    batch = np.asarray(pk.load_batch(iter(sources), size=32, mean=MEAN, std=STD))
    assert (batch.shape, batch.dtype) == ((5, 3, 32, 32), np.float32)
    for found, picture in zip(batch[:4], pictures, strict=False):
        width, height = (32 * side // min(picture.size) for side in picture.size)
        left, top = round((width - 32) / 2), round((height - 32) / 2)
        wanted = (
            picture.convert("RGB")
            .resize((width, height), PIL.Image.BILINEAR)
            .crop((left, top, left + 32, top + 32))
        )
        assert (
            np.abs(found * np.reshape(STD, (3, 1, 1)) + np.reshape(MEAN, (3, 1, 1)) - planes(wanted)).max()
            < 2.5 / 255
        )


def test_stretching_padding_grey_and_half_floats():
    picture = photo(60, 20)
    files = [content(picture)]
    stretched = np.asarray(pk.load_batch(files, (24, 40), fit="stretch"))
    assert np.array_equal(
        stretched[0],
        np.asarray(pk.resize(picture, width=40, height=24, filter="bilinear")).transpose(2, 0, 1)
        / np.float32(255),
    )
    assert np.array_equal(
        pk.load_batch(files, (24, 40), fit="stretch", dtype=np.float16), stretched.astype("f2")
    )
    padded = np.asarray(pk.load_batch(files, (31, 60), fit="pad", background=0.75, mean=0.5))[0]
    assert np.allclose(
        padded, np.pad(planes(picture), ((0, 0), (5, 6), (0, 0)), constant_values=0.75) - 0.5, atol=1e-6
    )
    assert np.allclose(
        np.asarray(pk.load_batch(files, (20, 60), channels=1))[0, 0] * 255, pk.colour(picture, to="grey")
    )


def test_depth_alpha_rotation_and_long_strips_are_as_they_look():
    deep = np.arange(64, dtype=np.uint16).reshape(8, 8) * 1001
    tagged = PIL.Image.Exif()
    tagged[274] = 6
    strip = np.zeros((1, 200_000), np.uint8)
    strip[0, 99_990:100_010] = 255
    files = [
        pk.encode(deep, "png"),
        pk.encode(deep / np.float32(65535), "tif"),
        content(PIL.Image.new("RGBA", (8, 8))),
        pk.encode(strip, "png"),
        content(photo(8, 8), exif=tagged),
    ]
    batch = np.asarray(pk.load_batch(files, 8))
    assert np.allclose(batch[:2], deep / 65535)
    assert (batch[2:4] == 1).all()
    assert np.allclose(batch[4], np.rot90(planes(photo(8, 8)), -1, (1, 2)))


@pytest.mark.parametrize("fit", ["crop", "pad"])
def test_shrinking_while_decoding_changes_little(fit):
    files = [content(photo(640, 480), "JPEG", quality=95)]
    exact, fast = (np.asarray(pk.load_batch(files, 48, fit=fit, shrink=shrink)) for shrink in (False, True))
    assert 0 < np.abs(exact - fast).mean() < 0.01


def test_the_first_bad_file_is_named():
    good = content(photo(30, 30), "JPEG")
    Path("cut.jpg").write_bytes(good[:-99])
    for sources, words in [
        ([good] * 9 + ["cut.jpg", "missing.jpg"], "^cut.jpg"),
        ([good, b"text"], "index 1"),
        (["missing.jpg"], "^missing.jpg"),
        ([pk.encode(np.zeros((2, 2), "i2"), "tif")], "index 0.*i16"),
    ]:
        with pytest.raises(pk.FileError, match=words):
            pk.load_batch(sources)
    with pytest.warns(pk.Notice, match="animation"):
        pk.load_batch([content(photo(9, 9), "GIF", save_all=True, append_images=[photo(8, 8)])])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"std": 0}, "std"),
        ({"mean": (1, 2)}, "each channel"),
        ({"dtype": "u1"}, "float16"),
        ({"size": (0, 5)}, "height"),
        ({"fit": "zoom"}, "stretch"),
        ({"channels": 2}, "1 or 3"),
    ],
)
def test_wrong_options_are_refused_before_any_file_is_opened(options, words):
    with pytest.raises(pk.ArgumentError, match=words):
        pk.load_batch(["missing.jpg"], **options)
