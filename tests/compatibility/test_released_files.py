"""Files that the release wrote keep opening, and mean what they meant."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from released import FILES, HERE, NAMES

import pixkiln as pk

DECODED = dict(np.load(HERE / "decoded.npz"))
CLIPS = sorted(DECODED.keys() - NAMES["metadata"].keys())


@pytest.fixture
def _files():
    shutil.copytree(FILES, ".", dirs_exist_ok=True)


def pages_of(path):
    return np.stack([pk.read(path, page) for page in range(pk.count_pages(path))])


@pytest.mark.parametrize("name", NAMES["metadata"])
def test_an_image_has_its_pixels_and_metadata(name):
    pages = pages_of(FILES / name)
    assert (pages.shape, pages.dtype) == (DECODED[name].shape, DECODED[name].dtype)
    # JPEG leaves the last bit to the decoder.
    np.testing.assert_allclose(pages.astype(float), DECODED[name], rtol=0, atol=name.endswith(".jpg"))

    resolution, position, has_profile = NAMES["metadata"][name]
    image = pk.read(FILES / name)
    assert image.resolution == (resolution and tuple(resolution))
    assert image.position == (position and tuple(position))
    assert (image.icc_profile is not None) == has_profile


@pytest.mark.parametrize("name", CLIPS)
def test_a_clip_has_its_frames_and_tags(pixkiln, name):
    pixkiln(f"video '{FILES / name}' -o out.y4m")
    header, frames = Path("out.y4m").read_bytes().split(b"\n", 1)
    released_header, released_frames = DECODED[name].tobytes().split(b"\n", 1)
    assert set(header.split()) >= set(released_header.split())
    assert frames == released_frames


def test_bare_frames_are_those_of_their_clip(pixkiln):
    pixkiln(f"video '{FILES}/bare.yuv' --raw yuv420p:32x32 -o out.y4m")
    assert Path("out.y4m").read_bytes().split(b"\n", 1)[1] == DECODED["clip.y4m"].tobytes().split(b"\n", 1)[1]


@pytest.mark.parametrize("kind", ["boolx1", "uint8x1", "uint8x3"])
def test_a_pdf_holds_the_same_picture_as_one_written_today(shell, kind):
    pk.write(pk.read(FILES / f"{kind}.tif"), "today.pdf")
    shell(f"pdfimages -png today.pdf today && pdfimages -png '{FILES / kind}.pdf' released")
    np.testing.assert_array_equal(pk.read("today-000.png"), pk.read("released-000.png"))


@pytest.mark.usefixtures("_files")
@pytest.mark.parametrize(
    "layers_and_masks", ["@layers.txt --load-masks", "left.tif right.tif --load-masks=mask-%n.png"]
)
def test_lists_place_the_layers_and_masks_decide_the_seam(pixkiln, layers_and_masks):
    # Without its mask the seam would run midway, through a black patch in the right layer.
    pixkiln(f"blend {layers_and_masks} --no-optimize -o out.tif")
    np.testing.assert_array_equal(pages_of("out.tif"), DECODED["panorama.tif"])


@pytest.mark.usefixtures("_files")
def test_a_batch_resumes_from_its_outputs_and_report(pixkiln):
    shutil.copy("page1.png", "page3.png")
    pixkiln("scan page1.png page2.png page3.png -o scanned/ --skip-existing --report report.jsonl")
    *kept, added = Path("report.jsonl").read_text().splitlines()
    assert kept == (FILES / "report.jsonl").read_text().splitlines()
    assert Path("scanned/page1.tif").read_bytes() == (FILES / "scanned/page1.tif").read_bytes()

    today = json.loads(added)
    assert today["file"] == "page3.png"
    for key, value in json.loads(kept[0]).items():
        assert type(today[key]) is type(value), key
