"""An image, as NumPy's users expect it."""

import pickle
import weakref

import numpy as np
import PIL.Image
import pytest

import pixkiln as pk

RANDOM = np.random.default_rng(1)
COLOUR = RANDOM.integers(0, 256, (37, 53, 3), np.uint8)
GREY = np.ascontiguousarray(COLOUR[..., 1])


@pytest.fixture
def _native():
    before = pk.device().name
    if not any(device.name == "native" for device in pk.devices()):
        pytest.skip("needs the native device")
    pk.use_device("native")
    yield
    pk.use_device(before)


def random_part(size):
    if RANDOM.random() < 0.2:
        return int(RANDOM.integers(-size, size))
    ends = [int(RANDOM.integers(-size - 2, size + 2)) if RANDOM.random() < 0.5 else None for _ in range(2)]
    return slice(*ends, [None, None, 1, -1, 2, -3][RANDOM.integers(6)])


@pytest.mark.parametrize("array", [COLOUR, GREY > 99, GREY / np.float32(3)], ids=["colour", "bits", "floats"])
def test_any_key_gives_numpys_answer(array):
    image = pk.Image(array)
    keys = [tuple(map(random_part, array.shape[: RANDOM.integers(1, 4)])) for _ in range(150)]
    for key in [*keys, ..., (..., 0), (3, ...), None, [1, 5], GREY > 99, (GREY > 99).nonzero()]:
        found, wanted = image[key], array[key]
        if isinstance(found, pk.Image) and wanted.shape[2:] == (1,):
            wanted = wanted[..., 0]
        assert (found.shape, found.dtype) == (wanted.shape, wanted.dtype), key
        assert np.array_equal(found, wanted), key
    for key in (37, (0, -54), (0, 0, 0, 0), (..., ...), 1.5):
        with pytest.raises(IndexError):
            image[key]


def test_slices_are_views_and_nothing_is_assigned():
    image = pk.Image(COLOUR, position=(10, 10))
    assert (image[5:9, 2:].explain(), image[5:9, 2:].position) == ("", (12, 15))
    assert (image.ndim, image.size, len(image), image[..., 0].ndim) == (3, COLOUR.size, 37, 2)
    assert np.array_equal(list(image), COLOUR)
    assert np.array_equal(image[image > 99], COLOUR[COLOUR > 99])
    with pytest.raises(TypeError, match="never changes"):
        image[0, 0] = 1
    image.copy()[:] = 0
    assert np.array_equal(image, COLOUR)


@pytest.mark.parametrize("source", ["?", "u1", "i2", "i4", "f4", "f8"])
def test_astype_gives_numpys_values(source):
    signed = (GREY / 2 - 63.75).astype(source) if source[0] in "if" else GREY.astype(source)
    for target in ("?", "u1", np.int8, "uint16", np.dtype("i4"), np.float32, float):
        # NumPy leaves a negative float undefined in a type without sign.
        array = abs(signed) if source[0] == "f" and np.dtype(target).kind == "u" else signed
        found = pk.Image(array, resolution=72).astype(target)
        assert (found.dtype, found.resolution) == (np.dtype(target), (72, 72))
        assert np.array_equal(found, array.astype(target)), target


def test_a_type_may_be_numpys_in_any_option():
    for name in (np.float32, np.dtype("f4"), "float32", "f32"):
        assert pk.convert(GREY, to=name).dtype == pk.Image(GREY).astype(name).dtype == np.float32
    assert pk.convert(GREY, to="i8").dtype == np.int8


def test_constants_for_each_channel_and_grey_against_colour():
    floats, grey = COLOUR.astype("f4"), GREY.astype("f4")
    image = pk.Image(floats, resolution=72)
    assert np.array_equal((image - (1, 2, 3)) * np.array([0.5, 2, 4]), (floats - (1, 2, 3)) * (0.5, 2, 4))
    assert np.array_equal([1, 2, 3] - image, (1, 2, 3) - floats)
    assert np.array_equal(image == (floats[0, 0, 0], -1, -1), (floats == (floats[0, 0, 0], -1, -1)) * 255)
    assert np.array_equal(pk.multiply(COLOUR, (2, 1, 0)), np.minimum(floats * (2, 1, 0), 255))
    for result in (image * grey, pk.Image(grey) * image, pk.multiply(grey[..., None], image)):
        assert np.array_equal(result, floats * grey[..., None])
        assert (result.resolution, len(result.explain().splitlines())) in [((72, 72), 0), ((72, 72), 1)]
    assert np.array_equal(
        pk.select(GREY > 99, (255, 0, 0), COLOUR), np.where(GREY[..., None] > 99, (255, 0, 0), COLOUR)
    )
    assert (pk.Image(np.dstack([COLOUR, GREY]), alpha=True) * (1, 1, 1, 0.5)).alpha
    with pytest.raises(pk.ArgumentError, match="one for each channel"):
        image + np.ones(2)


@pytest.mark.parametrize(
    "habit",
    [
        lambda a: a.transpose(2, 0, 1).reshape(3, -1),
        lambda a: (a.nbytes, a.any(), a.std(), a.argmax()),
        lambda a: a.mean(axis=2) + a.max(2) + a[..., 0].T.T,
        lambda a: a.clip(50, 99) // 32 + (+a % 7),
        lambda a: a - np.float32([[[1, 2, 3]]]),
        lambda a: a[..., 0] * np.arange(53, dtype="f4") + np.arange(37, dtype="f4")[:, None],
        lambda a: a * (GREY > 99)[..., None],
    ],
)
def test_a_habit_gives_numpys_answer(habit):
    floats = COLOUR.astype("f4")
    assert np.array_equal(habit(pk.Image(floats)), habit(floats))


def test_true_is_one_as_a_factor_and_equals_a_comparison():
    bits = pk.Image(GREY > 99)
    assert np.array_equal(bits * 255, (GREY > 99) * 255)
    assert np.array_equal(bits * 0.5, (GREY > 99) * 0.5)
    assert np.array_equal(COLOUR * bits, COLOUR * (GREY > 99)[..., None])
    assert (bits == (pk.Image(GREY) > 99)).all()
    assert not (bits != bits).any()


@pytest.mark.parametrize(
    "array", [COLOUR, GREY, GREY > 99, GREY.astype("u2"), GREY.astype("f4"), COLOUR[..., :2]]
)
def test_pillow_takes_an_image_as_it_takes_the_array(array):
    found, wanted = PIL.Image.fromarray(pk.Image(array)[1:, 3:]), PIL.Image.fromarray(array[1:, 3:])
    assert (found.mode, found.size, found.tobytes()) == (wanted.mode, wanted.size, wanted.tobytes())


def test_what_speaks_only_dlpack_is_taken():
    class Foreign:
        __dlpack__, __dlpack_device__ = COLOUR.__dlpack__, COLOUR.__dlpack_device__

    assert np.array_equal(pk.flip(Foreign()), COLOUR[:, ::-1])


def test_a_tensor_is_a_dense_copy():
    image = pk.Image(COLOUR)
    tensor = image[2:, 3:].tensor()
    assert (tensor.shape, tensor.dtype, len(tensor)) == ((35, 50, 3), np.uint8, 35)
    assert np.array_equal(pickle.loads(pickle.dumps(tensor)), COLOUR[2:, 3:])
    np.asarray(tensor)[:] = 0
    assert np.array_equal(image.tensor(channels_first=True), COLOUR.transpose(2, 0, 1))
    assert np.array_equal(np.asarray(pk.Image(GREY > 99).tensor()).view("u1"), GREY > 99)


@pytest.mark.usefixtures("_native")
def test_on_request_nothing_is_copied_and_the_memory_lives_on():
    array = COLOUR.copy()
    alive = weakref.ref(array)
    brighter = pk.Image(array, copy=False) + 0
    array[0, 0] = COLOUR[0, 0] ^ 1
    del array
    pk.Image(GREY, copy=False)
    assert alive() is not None
    view = np.asarray(brighter, copy=False)
    assert np.shares_memory(view, np.asarray(brighter, copy=False))
    assert not view.flags.writeable
    del brighter
    np.asarray(pk.Image(COLOUR) * 0)
    assert alive() is None
    assert np.array_equal(view[1:], COLOUR[1:])
    assert np.array_equal(view[0, 0], COLOUR[0, 0] ^ 1)


@pytest.mark.usefixtures("_native")
def test_a_large_array_may_change_once_the_call_has_returned():
    for call in (pk.gaussian_blur, pk.flip, pk.grey, pk.crop, lambda array: pk.crop(array, x=1)):
        array = np.tile(GREY, (30, 20))
        wanted, found = np.asarray(call(pk.Image(array))), call(array)
        array[:] = 0
        assert np.array_equal(found, wanted)


def test_perspective_takes_each_point_to_its_place():
    source, result = RANDOM.uniform(0, 4000, (2, 4, 2))
    moved = pk.perspective(source, result) @ np.vstack([source.T, np.ones(4)])
    assert np.allclose((moved[:2] / moved[2]).T, result)
    with pytest.raises(pk.ArgumentError, match="one line"):
        pk.perspective([(0, 0), (1, 1), (2, 2), (5, 0)], result)
