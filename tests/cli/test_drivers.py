"""selftest, drivers that do not work, and the cache of compiled kernels."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.usefixtures("_page")

THRESHOLD = "run page.png threshold -o out.pbm --verbose"
TOO_MANY_FOR_A_SMALL_JOB = "page.png " * 65


def run_on_pipe(**environment):
    """A pipe's size is not known, so this looks for a GPU."""
    command = THRESHOLD.replace("page.png", "-").split()
    page = Path("page.png").read_bytes()
    done = subprocess.run(
        ["pixkiln", *command], input=page, capture_output=True, env=os.environ | environment
    )
    assert done.returncode == 0, done.stderr
    return done.stderr.decode()


@pytest.fixture
def expected(pixkiln):
    pixkiln("run page.png threshold -o expected.pbm")
    return Path("expected.pbm").read_bytes()


@pytest.mark.usefixtures("_pocl")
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


@pytest.fixture
def _broken_driver(monkeypatch):
    shutil.copytree(os.environ.get("OCL_ICD_VENDORS", "/etc/OpenCL/vendors"), "vendors")
    Path("vendors/broken.icd").write_text(f"{Path(shutil.which('pixkiln')).parent}/libbroken_driver.so\n")
    monkeypatch.setenv("OCL_ICD_VENDORS", os.path.abspath("vendors"))
    monkeypatch.delenv("PIXKILN_DEVICE", raising=False)


@pytest.mark.usefixtures("_broken_driver")
@pytest.mark.parametrize(("fault", "listed"), [("old", [False]), ("mute", [False]), ("deviceless", [])])
def test_an_unusable_driver_is_listed_as_such_and_hides_no_other(pixkiln, expected, fault, listed):
    platforms = json.loads(pixkiln("devices --json", BROKEN_DRIVER=fault).stdout)["platforms"]
    usable = {
        platform["name"]: [device["usable"] for device in platform["devices"]] for platform in platforms
    }
    assert usable["Broken"] == listed
    assert usable["Portable Computing Language"] == [True]
    assert "there is no GPU" in run_on_pipe(BROKEN_DRIVER=fault)
    assert Path("out.pbm").read_bytes() == expected
    assert "matches 'broken'" in pixkiln(f"{THRESHOLD} --device broken", 1, BROKEN_DRIVER=fault).stderr


@pytest.mark.usefixtures("_broken_driver")
@pytest.mark.parametrize(
    ("fault", "cause"), [("context", "clCreateContext"), ("compiler", "does not compile")]
)
def test_a_default_gpu_that_does_not_work_gives_way_to_the_cpu(pixkiln, expected, fault, cause):
    jobs = (f"{job} {TOO_MANY_FOR_A_SMALL_JOB} -o out.tif" for job in ("scan", "blend"))
    notices = [pixkiln(job, BROKEN_DRIVER=fault).stderr for job in jobs]
    for notice in (*notices, run_on_pipe(BROKEN_DRIVER=fault)):
        assert "Broken GPU does not work, so the CPU is used instead" in notice
        assert cause in notice
    assert Path("out.pbm").read_bytes() == expected


@pytest.mark.usefixtures("_broken_driver")
def test_a_small_job_starts_no_driver_and_says_why(pixkiln):
    Path("clip.y4m").write_bytes(b"YUV4MPEG2 W2 H2 F25:1 Cmono\nFRAME\n1234")
    Path("pages").mkdir()
    shutil.copy("page.png", "pages")
    for job in (
        "run page.png threshold -o out.pbm",
        "scan pages -o out.tif",
        "blend page.png -o out.png",
        "fuse page.png page.png -o out.png",
        "video clip.y4m -o out.y4m",
    ):
        said = pixkiln(f"{job} --verbose", BROKEN_DRIVER="context", LD_DEBUG="files").stderr
        assert "device: native (cpu, pixkiln): the job is so small that no GPU was looked for" in said
        assert "libbroken_driver" not in said
    assert "clCreateContext" in pixkiln(THRESHOLD, 1, BROKEN_DRIVER="context", PIXKILN_DEVICE="gpu").stderr


@pytest.mark.usefixtures("_broken_driver")
def test_a_gpu_that_was_asked_for_stays_an_error(pixkiln):
    assert "clCreateContext" in pixkiln(f"{THRESHOLD} --device gpu", 1, BROKEN_DRIVER="context").stderr
    assert not Path("out.pbm").exists()


def test_the_shim_stands_before_every_opencl_function(root):
    def functions_in(path):
        text = (root / path).read_text()
        counted = re.findall(r"^COUNTED\((\w+)", text, re.MULTILINE)
        pairs = {f"cl{verb}{kind}" for kind in counted for verb in ("Retain", "Release")}
        return pairs | set(re.findall(r"^\w+\((cl\w+),", text, re.MULTILINE))

    passed_by = functions_in("src/runtime/opencl/loader.cpp") - functions_in("tests/faults/shim.cpp")
    assert passed_by == {"clRetainDevice", "clReleaseDevice"}


@pytest.mark.usefixtures("_pocl")
def test_an_entry_of_another_device_is_not_used(pixkiln, expected):
    for driver, origin in (("pthread", "1 compiled"), ("basic", "1 compiled"), ("pthread", "0 compiled")):
        assert origin in pixkiln(THRESHOLD, PIXKILN_CACHE_DIR="cache", POCL_DEVICES=driver).stderr
        assert Path("out.pbm").read_bytes() == expected


@pytest.mark.usefixtures("_pocl")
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


@pytest.mark.usefixtures("_pocl")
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


@pytest.mark.usefixtures("_pocl")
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


@pytest.mark.usefixtures("_pocl")
def test_an_accented_home_holds_the_cache(pixkiln, monkeypatch):
    for name in ("PIXKILN_CACHE_DIR", "POCL_CACHE_DIR", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    home = Path("Jörg Mäki").resolve()
    home.mkdir()
    for origin in ("1 compiled", "0 compiled and 1 from"):
        assert origin in pixkiln(THRESHOLD, HOME=str(home)).stderr
    assert any((home / ".cache/pixkiln").iterdir())
