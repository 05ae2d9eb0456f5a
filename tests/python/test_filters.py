"""Python's side of the filters: arrays as options, and results that are numbers. tests/peers has the rest."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

import pixkiln as pk

PIXELS = np.random.default_rng(1).integers(0, 256, (23, 37), np.uint8)


def test_weights_are_an_array_and_are_not_flipped():
    weights = np.arange(-7, 8).reshape(3, 5)
    windows = sliding_window_view(np.pad(PIXELS, ((1, 1), (2, 2)), "reflect"), (3, 5))
    assert np.array_equal(pk.convolve(PIXELS, weights, to="f32"), (windows * weights).sum((2, 3)))
    row, column = np.float32([1, 2, 3, 4, 5]), np.float32([1, 0, -2])
    assert np.array_equal(
        pk.convolve(PIXELS, row, down=column, to="i16"), (windows * np.outer(column, row)).sum((2, 3))
    )
    assert np.array_equal(
        pk.convolve(PIXELS, row, down=column[:, None]), pk.convolve(PIXELS, row, down=column)
    )
    assert np.array_equal(pk.convolve(PIXELS, weights > 0, to="f32"), (windows * (weights > 0)).sum((2, 3)))


@pytest.mark.parametrize("operation", [pk.bilateral, pk.canny, pk.dilate, pk.median])
def test_numpys_own_floats_are_taken(operation):
    floats = np.float32(PIXELS / 255)
    assert np.array_equal(operation(floats.astype(float)), operation(floats))


def test_a_mask_may_be_bool_and_is_stamped_as_it_is():
    mask = np.array([[True, True, False], [False, True, False], [False, False, False]])
    dot = np.zeros((3, 3), bool)
    dot[1, 1] = True
    assert np.array_equal(pk.dilate(dot, mask=mask), mask)
    assert np.array_equal(pk.erode(mask, mask=mask), dot)
    assert np.asarray(pk.dilate(dot)).all()


def test_regions_measure_a_comparison():
    image = pk.Image(np.float32([[0.5, 1, 0, 0], [0, 0, 0, 0.25]]))
    assert pk.regions(image > 0, image) == [
        pk.Region(0, 0, 2, 1, 2, (0.5, 0), [0.75]),
        pk.Region(3, 1, 1, 1, 1, (3, 1), [0.25]),
    ]
    assert [each.mean for each in pk.regions(image > 0.9)] == [[]]
    with pytest.raises(ValueError, match="must be 4 or 8"):
        pk.regions(image > 0, connectivity=6)


@pytest.mark.parametrize("dtype", ["u1", "u2", "f4"])
def test_levels_and_histograms_are_numpys(dtype):
    values = PIXELS.astype(dtype)
    assert pk.percentiles(values, [1, 42.5])[0] == pytest.approx(np.percentile(values, [1, 42.5]))
    counts = pk.histogram(values, bins=8, low=16, high=240)
    assert np.array_equal(np.asarray(counts)[0], np.histogram(values, 8, (16, 240))[0])
    (level,) = pk.otsu_levels(values)
    assert np.array_equal(pk.otsu(values, ink="bright"), values > level)
    assert np.array_equal(pk.threshold(values, level=99.5), values <= 99.5)


def test_rules_come_out_of_a_comparison_but_a_grey_page_is_refused():
    page = np.full((60, 200), 230, np.uint8)
    page[30, 5:195] = page[5:15, 20:24] = 20
    left = np.asarray(pk.remove_lines(pk.Image(page) < 128, dpi=100))
    assert left[5:15, 20:24].all()
    assert not left[30].any()
    with pytest.raises(pk.ArgumentError, match="threshold"):
        pk.remove_lines(page)
