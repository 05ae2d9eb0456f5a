"""What Python derives from the declarations: functions, keywords, messages and their advice."""

import inspect
import re
from pathlib import Path

import numpy as np
import pytest

import pixkiln as pk
from pixkiln import _arrays, _core

REFERENCE = Path(__file__).parents[2] / "docs/operations.md"


def example_images(operation):
    for width, height, channels, name in operation["example_images"]:
        shape = (height or 13, width or 45, channels)
        yield (np.random.default_rng(1).integers(0, 2, shape) * 200).astype(_arrays.DTYPES[name])


def test_the_reference_shows_calls_that_are_accepted(pixkiln):
    for operation in _core.operations():
        section = REFERENCE.read_text().split(f"\n## {operation['name']}\n")[1].split("\n## ")[0]
        call = compile(re.search("^    (pk.*)", section, re.MULTILINE)[1], "example", "eval")
        images = dict(zip(call.co_names[2:], example_images(operation), strict=True))
        assert isinstance(eval(call, {"pk": pk}, images), pk.Image | list)
        # Operations are read before the input is opened, so the status tells that they were understood.
        if command := re.search("^    pixkiln (run .*)", section, re.MULTILINE):
            missing = re.match(r"pixkiln: (\S+): cannot open", pixkiln(command[1], 1).stderr)
            assert missing[1] in command[1]


def test_inputs_go_by_position_or_name():
    a, b = np.uint8([[1, 9]]), np.uint8([[4, 4]])
    assert np.asarray(pk.select(b=0, a=b, mask=a > 5)).tolist() == [[0, 4]]
    assert np.asarray(pk.subtract(10, value=a)).tolist() == [[9, 1]]
    assert np.asarray(pk.multiply(a)).tolist() == [[1, 9]]
    assert np.asarray(pk.expression(a, b, code="a > b", to="bit")).tolist() == [[False, True]]
    assert [np.asarray(each).tolist() for each in pk.split(pk.merge([a, b]))] == [[[1, 9]], [[4, 4]]]
    assert str(inspect.signature(pk.lookup)) == "(image: 'ImageLike', table: 'ImageLike') -> 'Image'"
    with pytest.raises(TypeError, match="missing its input 'table'"):
        pk.lookup(a)
    with pytest.raises(ValueError, match="table cannot be a number"):
        pk.lookup(a, 3)


def test_warp_takes_its_matrix_by_position_or_name_and_remap_a_mesh():
    row, shift = np.uint8([[10, 20, 30]]), np.float32([[1, 0, 1], [0, 1, 0]])
    assert np.asarray(pk.warp(row, shift, value=7)).tolist() == [[7, 10, 20]]
    assert np.asarray(pk.warp(row, matrix=shift, width=2, border="wrap")).tolist() == [[30, 10]]
    assert np.asarray(pk.remap(row, np.float32([[[2, 0], [0, 0]]]), width=5)).tolist() == [
        [30, 25, 20, 15, 10]
    ]
    with pytest.raises(TypeError, match="takes an image, its matrix"):
        pk.warp(row)
    with pytest.raises(ValueError, match="matrix"):
        pk.warp(row, shift * np.nan)


def test_a_bound_that_clamp_is_not_given_does_not_apply():
    values = np.int16([[-50, 1000]])
    assert np.asarray(pk.clamp(values, low=100)).tolist() == [[100, 1000]]
    assert np.asarray(pk.clamp(values, low=None, high=100)).tolist() == [[-50, 100]]
    assert np.array_equal(pk.clamp(values), values)


@pytest.mark.parametrize(
    ("image", "function", "condition", "expected"),
    [
        (np.uint8([[200, 0, 200]]), pk.remove_lines, "for a mask", [True, False, True]),
        (np.uint16([[9, 0, 300]]), pk.label, "for the values above 0", [1, 0, 2]),
        (np.float32([[100, 100]]), lambda image: pk.bitwise_and(image, 15), "for whole", [4, 4]),
        (np.array([[True, False]]), lambda image: pk.add(image, 1), "", [1, 255]),
        (np.int16([[-300, 7]]), lambda image: pk.colour(image, to="grey"), "", [-300, 7]),
        (np.uint8([[1]]), lambda image: pk.add(image, np.uint16([[300]])), "", [301]),
    ],
)
def test_advice_is_python_that_keeps_the_values(image, function, condition, expected):
    with pytest.raises(pk.ArgumentError) as refusal:
        function(image)
    advice = re.search(f"{condition}[^`]*`(.*?)`", str(refusal.value))[1]
    assert np.asarray(function(eval(advice, {"pixkiln": pk, "image": image})))[0].tolist() == expected


def test_jobs_and_limits_name_keywords_and_no_flags():
    Path("bare.yuv").write_bytes(bytes(96))
    calls = [
        (lambda: pk.video("bare.yuv", "out.y4m"), "raw="),
        (lambda: pk.video("bare.yuv", "out.y4m", raw="nv12:8"), "raw is 'nv12:8'"),
        (lambda: pk.video("bare.yuv", "out.y4m", raw="nv12:8x10"), "raw="),
        (lambda: pk.video("bare.yuv", "out.y4m", crop=(1, 2)), "(top, bottom, left, right)"),
        (lambda: pk.scan("a.png", "b.tif", keep_gray=True, threshold="otsu"), "keep_grey=True"),
        (lambda: pk.resize(np.uint8([[1]]), width=10**6), "set_limits(pixels=...)"),
        (lambda: pk.set_limits(pages=0), "pages is '0'"),
        (lambda: pk.write(np.uint8([[1]]), "a.jpg", quality=0), "quality is '0'"),
    ]
    for call, words in calls:
        with pytest.raises(pk.Error, match=re.escape(words)) as refusal:
            call()
        assert "--" not in str(refusal.value)
    with pytest.warns(pk.Notice, match="bob=True does nothing; give field_order="):
        pk.video("bare.yuv", "out.y4m", raw="nv12:8x8", bob=True)


def test_a_damaged_container_advises_the_keyword_that_reads_it(shell):
    shell("ffmpeg -v error -f lavfi -i testsrc2=s=64x48:d=2 -c:v ffv1 whole.mkv")
    whole = Path("whole.mkv").read_bytes()
    Path("cut.mkv").write_bytes(whole[: len(whole) // 2])
    with pytest.raises(pk.FileError, match="allow_damage=True takes"):
        pk.video("cut.mkv", "out.y4m")
    with pytest.warns(pk.Notice):
        assert pk.video("cut.mkv", "out.y4m", allow_damage=True).items > 0
