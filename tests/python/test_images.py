import inspect
import io
import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import PIL.Image
import pytest

import pixkiln as pk

GREY = np.random.default_rng(1).integers(0, 256, (37, 53), np.uint8)
COLOUR = np.dstack([GREY, GREY[::-1], 255 - GREY])


@pytest.mark.parametrize("dtype", ["?", "u1", "i1", "u2", ">u2", "i2", "i4", "f4", "f8"])
def test_arrays_of_any_stride_come_back_as_they_went(dtype):
    whole = (COLOUR % 2 if dtype == "?" else COLOUR).astype(dtype)
    plane = whole[:, :, 0]
    views = [plane, plane.T, plane[::-1], plane[:1], plane[:, :1], np.broadcast_to(plane[0], (4, 53))]
    if dtype != "?":
        views += [whole, whole[3:20:2, 5:40], whole[:, ::-1, ::-1], np.asfortranarray(whole)]
    for view in views:
        image = pk.Image(view)
        assert (image.shape, image.dtype) == (view.shape, view.dtype.newbyteorder("="))
        assert np.array_equal(np.asarray(image), view)
    assert np.array_equal(np.from_dlpack(pk.Image(plane)), plane)


def test_an_image_does_not_change_with_its_array():
    array = GREY.copy()
    image = pk.Image(array)
    array[:] = 0
    assert np.array_equal(image, GREY)


def test_pillow_images_keep_their_look_and_resolution():
    picture = PIL.Image.fromarray(COLOUR)
    picture.info["dpi"] = (300, 150)
    assert pk.Image(picture).resolution == (300, 150)
    for mode in ("P", "CMYK", "RGB"):
        assert np.array_equal(pk.Image(picture.convert(mode)), picture.convert(mode).convert("RGB"))
    assert np.array_equal(pk.Image(picture.convert("1")), np.asarray(picture.convert("1").convert("L")) == 0)


@pytest.mark.parametrize(
    ("pixels", "clear"), [(COLOUR, tuple(map(int, COLOUR[0, 0]))), (GREY, int(GREY[0, 0]))]
)
def test_a_transparent_colour_is_alpha_from_pillow_as_from_the_file(pixels, clear):
    PIL.Image.fromarray(pixels).save("keyed.png", transparency=clear)
    image = pk.Image(PIL.Image.open("keyed.png"))
    assert image.alpha
    assert np.array_equal(image, pk.read("keyed.png"))


def test_every_operation_of_the_catalog_is_a_documented_typed_function():
    listed = subprocess.check_output([Path(sys.executable).with_name("pixkiln"), "ops", "--json"])
    for operation in json.loads(listed)["operations"]:
        function = getattr(pk, operation["name"])
        assert function.__doc__
        assert pickle.loads(pickle.dumps(function)) is function
        keywords = {parameter["name"] for parameter in operation["parameters"]}
        assert keywords - {"file"} <= set(inspect.signature(function).parameters)


def test_operations_take_arrays_and_keywords():
    ink = np.zeros((9, 40), bool)
    ink[4, [5, 30]] = True
    grown = pk.dilate(ink, width=3, height=1)
    assert np.flatnonzero(np.asarray(grown)[4]).tolist() == [4, 5, 6, 29, 30, 31]
    assert pk.components(grown) == [(4, 4, 3, 1, 3), (29, 4, 3, 1, 3)]
    assert np.array_equal(pk.subtract(grown, ink), np.asarray(grown) & ~ink)
    assert np.asarray(pk.seed_fill(grown, seeds=ink & (np.arange(40) < 9), connectivity=4)).sum() == 3


def test_operators_fuse_into_one_launch():
    floats = GREY.astype(np.float32)
    image = pk.Image(floats)
    result = pk.select(
        image > 100, floats - image / 4, pk.expression(1 - image, code="a * k", scalars={"k": 2})
    )
    assert len(result.explain().splitlines()) == 1
    assert np.array_equal(result, np.where(floats > 100, floats - floats / 4, (1 - floats) * 2))


def test_own_kernels_run_and_name_their_wrong_lines():
    source = """kernel void shift(PK_IMAGE(uchar, out), PK_IMAGE(const uchar, in), int by, float gain) {
      const int x = get_global_id(0), y = get_global_id(1);
      if (x < out_width && y < out_height) PK_ROW(out, y)[x] = PK_ROW(in, y)[(x + by) % in_width] * gain;
    }"""
    shifted = pk.Kernel("shift", source)(GREY, 10, 0.5, shape=GREY.shape, dtype=np.uint8)
    assert np.array_equal(shifted, np.roll(GREY, -10, 1) // 2)
    with pytest.raises(pk.DeviceError, match="shift:2:"):
        pk.Kernel("shift", source.replace("(1)", "(one)"))(GREY, 10, 0.5, shape=GREY.shape, dtype=np.uint8)


def test_files_pickles_and_notebooks_keep_the_picture():
    image = pk.Image(COLOUR, resolution=300, position=(4, 5))
    pk.write(image, Path("é.tif"), compression="deflate")
    assert pk.count_pages("é.tif") == 1
    for copy in (pk.read("é.tif"), pickle.loads(pickle.dumps(image))):
        assert np.array_equal(copy, COLOUR)
        assert (copy.resolution, copy.position) == ((300, 300), (4, 5))
    assert np.array_equal(PIL.Image.open(io.BytesIO(image._repr_png_())), COLOUR)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: pk.dilate(GREY, width=0), ValueError, "width"),
        (lambda: pk.dilate(GREY, size=3), TypeError, "boundary"),
        (lambda: pk.grey(GREY.astype(np.int64)), TypeError, "astype"),
        (lambda: pk.grey("page.png"), TypeError, "read"),
        (lambda: pk.grey(GREY[0]), ValueError, "height, width"),
        (lambda: pk.grey(np.zeros((2, 2, 5), np.uint8)), ValueError, "channels"),
        (lambda: pk.read("missing.png"), OSError, "missing.png"),
        (lambda: pk.use_device("no such"), RuntimeError, "no such"),
        (lambda: pk.scan("a.png", "b.tif", dpy=3), TypeError, "dpi"),
        (lambda: pk.video("a.y4m", "b.y4m", width="wide"), TypeError, "width"),
    ],
)
def test_mistakes_raise_fitting_exceptions(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_numpy_functions_give_numpy_answers():
    image = pk.Image(COLOUR)
    for function in (np.mean, np.sum, np.min, np.max, np.ptp, np.std, np.median, np.ndim):
        assert function(image) == function(COLOUR)
    assert np.array_equal(np.mean(image, axis=(0, 1)), image.mean())
    assert np.array_equal(np.concatenate([image, COLOUR], axis=1), np.hstack([COLOUR, COLOUR]))
    assert np.array_equal(np.rollaxis(image, 2), np.rollaxis(COLOUR, 2))
    with pytest.raises(TypeError, match="never changes"):
        np.copyto(image, 0)


def test_an_image_is_not_equal_to_what_is_no_image():
    image = pk.Image(GREY)
    for other in (None, "text", object()):
        assert (image == other, image != other) == (False, True)
    assert np.array_equal(image == GREY.tolist()[0][0], (GREY[0, 0] == GREY) * 255)


def test_kernel_arguments_are_converted_or_named():
    scale = pk.Kernel(
        "scale",
        """kernel void scale(PK_IMAGE(float, out), PK_IMAGE(const float, in), float gain, uchar offset) {
          if (get_global_id(0) + get_global_id(1) == 0) PK_ROW(out, 0)[0] = PK_ROW(in, 0)[0] * gain + offset;
        }""",
    )

    def call(*arguments, dtype=np.float32):
        return np.asarray(scale(*arguments, shape=(1, 1), dtype=dtype)).item()

    three = np.float32([[3]])
    assert call(three, 2, 1.0) == call(three, np.float64(2), np.uint8(1)) == 7
    for arguments, words in [
        ((np.float64([[3]]), 2, 1), "'in' has pixels of float"),
        ((three, 2, 1.5), "'offset'"),
        ((three, 2, 256), "'offset'"),
        ((three, three, 1), "'gain' is a number"),
    ]:
        with pytest.raises(pk.ArgumentError, match=words):
            call(*arguments)
    with pytest.raises(pk.ArgumentError, match="'out' has pixels of float"):
        call(three, 2, 1, dtype=np.float64)


def test_alpha_is_known_from_pillow_or_declared_and_is_kept():
    pixels = np.dstack([COLOUR, GREY])
    assert not pk.Image(pixels).alpha
    for image in (pk.Image(pixels, alpha=True), pk.Image(PIL.Image.fromarray(pixels))):
        assert pickle.loads(pickle.dumps(pk.Image(image, resolution=300))).alpha
        assert not pk.Image(image, alpha=False).alpha
    with pytest.raises(ValueError, match="2 or 4 channels"):
        pk.Image(COLOUR, alpha=True)
