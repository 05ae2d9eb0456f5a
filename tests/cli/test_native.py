"""Every job works without a driver, and gives the bytes that one gives."""

import json
from pathlib import Path

import pytest

JOBS = [
    "scan page.png -o out.tif",
    "scan page.png --keep-grey -o out.png",
    "video clip.y4m --width 320 -o out.y4m",
    "blend layer0.tif layer1.tif layer2.tif -o out.png",
]


@pytest.fixture
def bare():
    Path("none").mkdir()
    Path("file").touch()
    nowhere = str(Path("file/home").resolve())
    homeless = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "PIXKILN_CACHE_DIR"), nowhere)
    return {"OCL_ICD_VENDORS": "none", "PIXKILN_DEVICE": ""} | homeless


@pytest.mark.parametrize("job", JOBS)
def test_a_job_needs_no_driver_and_no_home_and_gives_a_drivers_bytes(pixkiln, shell, bare, job):
    shell("make_samples")
    output = Path(job.split()[-1])
    assert "0 compiled and 0 from" in pixkiln(f"{job} --verbose", **bare).stderr
    native = output.read_bytes()
    output.unlink()
    pixkiln(f"{job} --device 0")
    assert output.read_bytes() == native


def test_native_is_the_last_platform_and_shifts_no_index(pixkiln):
    platforms = json.loads(pixkiln("devices --json").stdout)["platforms"]
    devices = [device for platform in platforms for device in platform["devices"]]
    assert [device["name"] for device in platforms[-1]["devices"]] == ["native"]
    assert [device["index"] for device in devices] == list(range(len(devices)))


def test_selftest_without_a_driver_skips_only_ones_own_code(pixkiln, bare):
    assert "All checks passed, but for 2 skipped" in pixkiln("selftest", **bare).stdout


@pytest.mark.usefixtures("_page")
def test_own_code_runs_beside_a_driver_and_otherwise_names_its_package(pixkiln, bare):
    job = "run page.png 'expression:code=255-a' -o out.png --device native"
    assert "pocl-opencl-icd" in pixkiln(job, 1, **bare).stderr
    pixkiln(job)
    pixkiln("run page.png convert:scale=-1,offset=255 -o expected.png")
    assert Path("out.png").read_bytes() == Path("expected.png").read_bytes()
