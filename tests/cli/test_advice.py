"""Messages speak the command line's language, and what they advise works."""

import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image


def save(name, values, dtype):
    Image.fromarray(np.array([values], dtype)).save(name)


def row(name):
    return np.asarray(Image.open(name))[0].tolist()


@pytest.mark.parametrize(
    ("values", "dtype", "before", "operation", "condition", "expected"),
    [
        ([200, 0, 200], "u1", "", "remove_lines label", "for a mask", [1, 0, 2]),
        ([200, 0, 200], "u1", "", "remove_lines label", "for dark marks", [0, 1, 0]),
        ([0.5, 0, 0.25], "f4", "", "label", "for the values above 0", [1, 0, 2]),
        ([100, 100], "f4", "", "lookup:table=same.tif", "for whole values", [100] * 2),
        ([0.2, 0.2], "f4", "", "lookup:table=same.tif", "for values from 0 to 1", [13107] * 2),
        ([-5, -5], "i4", "", "lookup:table=same.tif", "for values from -32768", [32763] * 2),
        ([0, 1000], "u2", "", "exp", "", [1, np.inf]),
        ([7, 1000], "f4", "", "bitwise_and:value=15", "for whole values", [7, 8]),
    ],
)
def test_advice_on_types_keeps_the_values(pixkiln, values, dtype, before, operation, condition, expected):
    save("in.tif", values, dtype)
    save("same.tif", range(65536), "u2")
    message = pixkiln(f"run in.tif {before} {operation} -o out.tif", 2).stderr
    advice = re.search(f"{condition}[^`]*put `(.*?)` before it", message)[1]
    pixkiln(f"run in.tif {before} {advice} {operation} -o out.tif")
    assert row("out.tif") == expected


def test_further_inputs_are_files_and_can_be_made_alike(pixkiln):
    save("a.tif", [1, 2, 3], "u1")
    save("b.tif", [1000, 2000], "u2")
    for _difference in ("size", "type"):
        advice = re.search("`(.*?)`", pixkiln("run a.tif add:file=b.tif -o out.tif", 2).stderr)[1]
        for name in ("a.tif", "b.tif"):
            pixkiln(f"run {name} {advice} -o alike.tif")
            Path("alike.tif").rename(name)
    pixkiln("run a.tif add:file=b.tif -o out.tif")
    assert row("out.tif") == [1001, 2002]
    pixkiln("run a.tif greater:value=1 select:a=b.tif,b=7 -o out.tif")
    assert row("out.tif") == [7, 2000]
    assert "lookup:table=a.tif" in pixkiln("run a.tif lookup -o out.tif", 2).stderr


def test_a_bound_that_clamp_is_not_given_does_not_apply(pixkiln):
    save("in.tif", [5, 1000], "u2")
    pixkiln("run in.tif clamp:low=100 -o out.tif")
    assert row("out.tif") == [100, 1000]


def test_numbers_with_a_leading_zero_are_decimal(pixkiln):
    Path("in.yuv").write_bytes(bytes(64))
    pixkiln("video in.yuv --raw gray:08x08 --width 0720 --height 010 --max-pixels 07200 -o out.y4m")
    assert Path("out.y4m").read_bytes().startswith(b"YUV4MPEG2 W720 H10 ")
    save("in.tif", [0] * 9, "u1")
    pixkiln("run in.tif --max-pixels 09 --max-pages 08 -o out.tif")
    pixkiln("blend in.tif --max-canvas 09 -l 08 -o out.tif")
    pixkiln("scan in.tif --threshold otsu --dpi 0300 -o out.tif")
    assert Image.open("out.tif").info["dpi"] == (300, 300)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("video a.y4m --width 0x10", "--width is '0x10', and must be a whole number from 1 to"),
        ("video a.y4m --height 0", "--height is '0'"),
        ("video a.y4m --size 2x2 --width 2", "excludes"),
        ("video a.y4m --in-rotation 45", "--in-rotation is '45'"),
        ("blend a.tif -l many", "--levels is 'many'"),
        ("run a.tif --max-pages 0", "--max-pages is '0'"),
        ("scan a.tif --keep-gray --threshold otsu", "leave out --keep-grey or --threshold"),
    ],
)
def test_mistakes_name_the_flag(pixkiln, call, words):
    assert words in pixkiln(f"{call} -o out.tif", 2).stderr
