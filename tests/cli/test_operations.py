"""Operations through `pixkiln run`, where the file or a flag has a part in the result."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image


@pytest.mark.parametrize("name", ["logo.png", "logo.tif"])
def test_a_file_declares_its_alpha_and_plain_channels_takes_that_back(pixkiln, name):
    y, x = np.mgrid[:400, :400]
    disc = np.where(np.hypot(x - 200, y - 200) <= 150, 255, 0).astype("uint8")
    Image.fromarray(np.dstack([disc] * 4)).save(name)

    def darkest(operations):
        pixkiln(f"run {name} {operations} over_white -o out.png")
        return np.asarray(Image.open("out.png")).min()

    assert darkest("resize:width=50") >= 254
    assert darkest("plain_channels resize:width=50") == 191
    assert darkest("plain_channels declare_alpha resize:width=50") >= 254


@pytest.mark.parametrize("operation", ["rotate:degrees=45,size=expand", "pyramid_up"])
def test_max_pixels_stops_an_operation_that_enlarges(pixkiln, operation):
    Image.new("L", (100, 100)).save("in.png")
    refusal = pixkiln(f"run in.png {operation} --max-pixels 10000 -o out.png", status=2)
    assert "past the limit of 10000 pixels" in refusal.stderr
    assert not Path("out.png").exists()


def test_otsu_uses_sixteen_bits_and_scan_keeps_to_the_high_byte(pixkiln):
    pixels = np.full((64, 64), 100, "uint16")
    pixels[8:24, 8:24] = pixels[40:56, 40:56] = 200
    Image.fromarray(pixels).save("deep.tif")
    pixkiln("run deep.tif otsu -o run.tif")
    pixkiln("scan deep.tif --threshold otsu -o scan.tif")
    np.testing.assert_array_equal(np.asarray(Image.open("run.tif")), pixels == 100)
    assert np.asarray(Image.open("scan.tif")).all()
