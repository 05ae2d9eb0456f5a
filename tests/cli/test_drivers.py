"""selftest, and the cache of compiled kernels."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.usefixtures("_page")

THRESHOLD = "run page.png threshold -o out.pbm --verbose"


@pytest.fixture
def _pocl(pixkiln, monkeypatch):
    if "Portable Computing Language" not in pixkiln("devices").stdout:
        pytest.skip("needs PoCL")
    monkeypatch.setenv("PIXKILN_DEVICE", "portable")


@pytest.fixture
def expected(pixkiln):
    pixkiln("run page.png threshold -o expected.pbm")
    return Path("expected.pbm").read_bytes()


def test_selftest_passes_and_names_the_driver(pixkiln):
    report = pixkiln("selftest").stdout
    platforms = json.loads(pixkiln("devices --json").stdout)["platforms"]
    (device,) = (device for platform in platforms for device in platform["devices"] if device["default"])
    for fact in (device["name"], device["driver"], pixkiln("--version").stdout.split()[1], "schedule:"):
        assert fact in report
    assert re.search(r"^panorama +ok$", report, re.MULTILINE)
    assert "panorama" in pixkiln("selftest nothing", 2).stderr


@pytest.mark.usefixtures("_pocl")
def test_selftest_notices_a_driver_that_miscompiles(pixkiln):
    done = pixkiln(
        "selftest components copy --no-cache", 1, POCL_EXTRA_BUILD_FLAGS="-D_cl_atomic_add=_cl_atomic_or"
    )
    assert re.search(r"^components +FAILED: filter_components: .*\d+, ?\d+", done.stdout, re.MULTILINE)
    assert re.search(r"^copy +ok$", done.stdout, re.MULTILINE)
    assert "1 of 2 checks failed" in done.stderr


def test_the_shim_stands_before_every_opencl_function(shell, root):
    passed_by = re.findall(r" (cl[A-Z]\w+)", shell(f"nm -u '{root}/build/pixkiln_fault_tests'").decode())
    assert set(passed_by) == {"clRetainDevice", "clReleaseDevice"}


@pytest.mark.usefixtures("_pocl")
def test_an_entry_of_another_device_is_not_used(pixkiln, expected):
    for driver, origin in (("pthread", "1 compiled"), ("basic", "1 compiled"), ("pthread", "0 compiled")):
        assert origin in pixkiln(THRESHOLD, PIXKILN_CACHE_DIR="cache", POCL_DEVICES=driver).stderr
        assert Path("out.pbm").read_bytes() == expected


def test_a_damaged_or_missing_cache_changes_no_result(pixkiln, expected):
    pixkiln("run page.png threshold:ink=bright flip -o other.pbm", PIXKILN_CACHE_DIR="other")
    foreign = max(Path("other").iterdir(), key=os.path.getmtime).read_bytes()
    pixkiln(THRESHOLD, PIXKILN_CACHE_DIR="cache")
    (entry,) = Path("cache").iterdir()
    sound = entry.read_bytes()
    for content in (b"", sound[:99] + bytes(500) + sound[599:], foreign, None):
        if content is None:
            shutil.rmtree("cache")
        else:
            entry.write_bytes(content)
        assert "1 compiled" in pixkiln(THRESHOLD, PIXKILN_CACHE_DIR="cache").stderr
        assert Path("out.pbm").read_bytes() == expected
    assert "0 compiled" in pixkiln(THRESHOLD, PIXKILN_CACHE_DIR="cache").stderr


@pytest.mark.parametrize(("limit", "entries"), [("1", 1), ("0", 0)])
def test_many_processes_share_a_cache(expected, limit, entries):
    environment = os.environ | {"PIXKILN_CACHE_DIR": "cache", "PIXKILN_CACHE_MIB": limit}
    runs = [
        subprocess.Popen(["pixkiln", "run", "page.png", "threshold", "-o", f"{i}.pbm"], env=environment)
        for i in range(8)
    ]
    assert [run.wait(120) for run in runs] == [0] * 8
    assert {Path(f"{i}.pbm").read_bytes() for i in range(8)} == {expected}
    assert len(os.listdir("cache")) == entries


def test_a_wrong_cache_limit_is_named(pixkiln):
    assert "PIXKILN_CACHE_MIB is '1G'" in pixkiln(THRESHOLD, 2, PIXKILN_CACHE_MIB="1G").stderr


@pytest.mark.usefixtures("_pocl")
def test_without_a_home_it_works_or_says_what_pocl_needs(pixkiln, expected, monkeypatch):
    for name in ("PIXKILN_CACHE_DIR", "POCL_CACHE_DIR"):
        monkeypatch.delenv(name, raising=False)
    homeless = {"HOME": os.path.abspath("page.png"), "XDG_CACHE_HOME": os.path.abspath("page.png/cache")}
    assert "set POCL_CACHE_DIR" in pixkiln(THRESHOLD, 1, **homeless).stderr
    pixkiln(THRESHOLD, POCL_CACHE_DIR=os.path.abspath("pocl"), **homeless)
    assert Path("out.pbm").read_bytes() == expected


def test_an_accented_home_holds_the_cache(pixkiln, monkeypatch):
    for name in ("PIXKILN_CACHE_DIR", "POCL_CACHE_DIR", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    home = Path("Jörg Mäki").resolve()
    home.mkdir()
    for origin in ("1 compiled", "0 compiled and 1 from"):
        assert origin in pixkiln(THRESHOLD, HOME=str(home)).stderr
    assert any((home / ".cache/pixkiln").iterdir())
