"""The wheel of scripts/wheel, on a system that has only Python. `scripts/test-systems wheel` runs this."""

import importlib.metadata
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import pixkiln as pk

FILES = importlib.metadata.files("pixkiln")


@pytest.fixture(autouse=True)
def _command_on_path(monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


@pytest.fixture
def _clip():
    Path("in.y4m").write_bytes(b"YUV4MPEG2 W64 H48 F25:1 Cmono\n" + (b"FRAME\n" + bytes([99]) * 64 * 48) * 3)


def test_the_system_has_no_driver_and_no_library_of_ours(shell):
    assert not Path("/etc/OpenCL").exists()
    assert not re.findall(
        rb"lib(?:OpenCL|tiff|jpeg|spng|tbb|fmt|OpenEXR|avcodec)", shell("/sbin/ldconfig -p")
    )


def test_it_holds_licences_and_no_library_under_the_gpl():
    libraries = " ".join(file.name for file in FILES if file.parts[0] == "pixkiln.libs")
    assert "libtiff" in libraries
    assert not re.findall("jbig|exif|libav|x26[45]|OpenCL", libraries)
    licences = {file.name: file.read_text() for file in FILES if file.parent.name == "bundled"}
    assert {"tiff", "libjpeg-turbo", "onetbb", "openexr", "nanobind", "robin-map"} <= licences.keys()
    assert all("copyright" in text.lower() for text in licences.values())


def test_every_kernel_runs(pixkiln):
    assert "All checks passed" in pixkiln("selftest").stdout


@pytest.mark.parametrize("name", ["a.png", "a.tif", "a.ppm"])
def test_python_and_the_command_read_and_write(pixkiln, name):
    pixels = np.random.default_rng(1).integers(0, 256, (31, 45, 3), np.uint8)
    pk.write(pixels, name)
    pixkiln(f"run {name} bitwise_not -o out.png")
    assert np.array_equal(pk.read("out.png"), 255 - pixels)


@pytest.mark.parametrize("name", ["enblend", "enfuse"])
def test_a_link_stands_in_for_hugins_programs(shell, name):
    Path(name).symlink_to(Path(sys.executable).with_name("pixkiln"))
    pk.write(np.full((40, 50, 3), 90, np.uint8), "in.tif")
    shell(f"./{name} -o out.tif in.tif")
    assert (np.asarray(pk.read("out.tif")) == (90, 90, 90, 255)).all()


def test_a_page_becomes_a_pdf(pixkiln):
    page = np.full((300, 400), 230, np.uint8)
    page[100:104, 50:350] = 20
    pk.write(page, "page.jpg")
    pixkiln("scan page.jpg -o out.pdf")
    assert Path("out.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.usefixtures("_clip")
def test_y4m_works_and_a_container_names_its_package(pixkiln):
    pixkiln("video in.y4m --width 32 -o out.yuv")
    assert Path("out.yuv").read_bytes() == bytes([99]) * 32 * 24 * 3
    advice = r"libav\w+\.so.*Install the package ffmpeg.*from source"
    assert re.search(advice, pixkiln("video in.y4m -o out.mp4", 1).stderr)
    with pytest.raises(pk.FileError, match=advice):
        pk.video("in.y4m", "out.mp4")


@pytest.mark.usefixtures("_clip")
def test_a_closed_pipe_ends_the_command_quietly():
    source, sink = os.pipe()
    os.close(source)
    assert subprocess.call(["pixkiln", "video", "in.y4m", "-o", "-"], stdout=sink) == -signal.SIGPIPE
