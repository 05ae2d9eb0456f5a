"""The programs of docs/tutorial.md, on inputs whose right answers are known."""

import importlib
import inspect
import runpy
import sys
from pathlib import Path

import numpy as np
import PIL.Image
import pytest

import pixkiln as pk


@pytest.fixture
def samples(root, monkeypatch):
    monkeypatch.syspath_prepend(root / "examples/tutorial")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    return importlib.import_module("samples")


@pytest.fixture
def run(root, monkeypatch, capsys):
    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *arguments])
        runpy.run_path(str(root / "examples/tutorial" / name), run_name="__main__")
        return capsys.readouterr().out

    return run


def difference(found, wanted):
    return np.abs(np.asarray(found, float) - np.asarray(wanted)).mean()


def test_the_page_shows_the_programs_as_they_are(samples, root):
    page = (root / "docs/tutorial.md").read_text()
    for name in ("thumbnail", "find_cells", "edges", "straighten", "network_input"):
        assert inspect.getsource(getattr(samples, name)) in page


def test_a_thumbnail_is_upright_in_srgb_and_tells_nothing(samples, run):
    photo = samples.village(900, 600)
    tags = PIL.Image.Exif()
    tags[274], tags[315] = 6, "Someone"
    wide = pk.convert_profile(photo.rotate(90, expand=True), to="adobe-rgb")
    PIL.Image.fromarray(wide).save("photo.jpg", exif=tags, icc_profile=wide.icc_profile, quality=95)
    run("thumbnail.py", "photo.jpg", "small.jpg")
    assert difference(PIL.Image.open("small.jpg"), photo.resize((256, 171), PIL.Image.LANCZOS)) < 3
    assert b"Someone" not in Path("small.jpg").read_bytes()


@pytest.mark.parametrize("seed", [2, 3])
def test_each_cell_is_found_at_its_place(samples, run, seed):
    slide, centres = samples.cells(400, 300, seed)
    pk.write(slide, "cells.tif")
    assert run("count_cells.py", "cells.tif").startswith(f"{len(centres)} cells")
    for cell in samples.find_cells(slide):
        assert np.hypot(*(np.array(centres) - cell.centroid).T).min() < 1.5


def test_the_edge_of_a_grainy_disc_is_its_circle(samples, run):
    away = np.hypot(*(np.mgrid[:100, :100] - 50))
    samples.with_grain(PIL.Image.fromarray(np.uint8(np.where(away < 30, 180, 70))).convert("RGB"), 1).save(
        "disc.png"
    )
    run("edges.py", "disc.png", "edges.png")
    found = away[np.asarray(pk.read("edges.png"))]
    assert len(found) > 170
    assert np.abs(found - 30).max() < 1.5


def test_a_poster_is_flat_again(samples, run):
    pk.write(samples.poster_on_a_wall(), "wall.png")
    run("straighten.py", "wall.png", "flat.png", *(f"{x},{y}" for x, y in samples.POSTER_CORNERS))
    assert difference(pk.read("flat.png"), samples.poster()) < 3


def test_photos_become_a_batch(samples, run):
    photo = samples.village(224, 224)
    photo.save("photo.png")
    assert "(2, 3, 224, 224)" in run("network_input.py", "photo.png", "photo.png")
    wanted = (np.asarray(photo) / 255 - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225)
    assert difference(samples.network_input(["photo.png"]), wanted.transpose(2, 0, 1)) < 1e-6
