"""The same wheel, on the system that built it. `scripts/test-systems wheel` runs this."""

import sys
from pathlib import Path

import numpy as np
import pytest

import pixkiln as pk


def test_the_module_loads_the_systems_ffmpeg(shell):
    shell("ffmpeg -v error -f lavfi -i testsrc2=s=64x48:d=0.2 in.mp4")
    pk.video("in.mp4", "python.mkv", codec="ffv1")
    shell(f"'{Path(sys.executable).with_name('pixkiln')}' video in.mp4 --codec ffv1 -o command.mkv")
    decoded = {
        shell(f"ffmpeg -v error -i {name} -f md5 -") for name in ("in.mp4", "python.mkv", "command.mkv")
    }
    assert len(decoded) == 1


def test_the_modules_load_the_systems_poppler_and_tesseract():
    pk.write(np.full((40, 50), 255, np.uint8), "in.pdf")
    pk.scan("in.pdf", "out.pdf", ocr="eng")
    assert pk.read("out.pdf").shape == (40, 50)


def test_its_libtiff_has_every_codec_but_jbig(shell):
    grey = np.random.default_rng(1).integers(0, 256, (31, 45), np.uint8)
    pk.write(grey, "grey.tif")
    for codec in ("zip", "lzma", "zstd", "lerc"):
        shell(f"tiffcp -c {codec} grey.tif {codec}.tif")
        assert np.array_equal(pk.read(f"{codec}.tif"), grey)
    pk.write(grey > 127, "bits.tif")
    shell("tiffcp -c jbig -r -1 bits.tif packed.tif")
    with pytest.raises(pk.FileError, match="JBIG"):
        pk.read("packed.tif")
