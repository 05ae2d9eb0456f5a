import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

pytestmark = pytest.mark.usefixtures("_page")


def test_devices_lists_platforms_and_marks_one_default(pixkiln):
    platforms = json.loads(pixkiln("devices --json").stdout)["platforms"]
    assert {"name", "vendor", "version", "profile", "extensions", "devices"} <= platforms[0].keys()
    (default,) = (device for platform in platforms for device in platform["devices"] if device["default"])
    assert default["memory_bytes"] > 0
    assert f"{default['name']} [default" in pixkiln("devices").stdout


@pytest.mark.parametrize("command", ["scan page.png -o out.tif", "bench copy"])
def test_a_gpu_without_a_driver_says_what_to_install(pixkiln, command):
    os.mkdir("none")
    done = pixkiln(f"{command} --device gpu", 1, OCL_ICD_VENDORS=os.path.abspath("none"))
    assert "nvidia-opencl-icd" in done.stderr


def test_a_missing_device_is_an_error(pixkiln):
    assert "abacus" in pixkiln("run page.png -o out.tif --device abacus", 1).stderr
    assert "PIXKILN_DEVICE" in pixkiln("run page.png -o out.tif", 1, PIXKILN_DEVICE="abacus").stderr
    assert not Path("out.tif").exists()


@pytest.mark.usefixtures("_pocl")
def test_the_second_run_comes_from_the_cache(pixkiln):
    def report(flags=""):
        command = f"run page.png threshold -o out.pbm --verbose {flags}"
        return pixkiln(command, PIXKILN_CACHE_DIR="Jörg 页").stderr

    assert "1 compiled and 0 from" in report("--no-cache")
    assert not Path("Jörg 页").exists()
    assert "1 compiled and 0 from" in report()
    assert "0 compiled and 1 from" in report()
    (entry,) = Path("Jörg 页").iterdir()
    entry.write_bytes(entry.read_bytes()[:-9])
    assert "1 compiled and 0 from" in report()


@pytest.mark.usefixtures("_pocl")
def test_a_cache_that_cannot_be_made_is_no_error(pixkiln):
    assert pixkiln("run page.png threshold -o out.pbm", PIXKILN_CACHE_DIR="page.png/cache").stderr == ""


def test_ops_describes_what_run_takes(pixkiln):
    (resize,) = json.loads(pixkiln("ops resize --json").stdout)["operations"]
    assert {each["name"]: each["default"] for each in resize["parameters"]} == {
        "width": 0,
        "height": 0,
        "filter": "lanczos",
        "fit": "stretch",
    }
    assert "otsu" in pixkiln("ops").stdout


def test_run_applies_operations_in_order(pixkiln):
    pixkiln("run page.png crop:x=33,y=20,width=99 convert:scale=-1,offset=255 -o out.png")
    assert np.array_equal(Image.open("out.png"), 255 - np.asarray(Image.open("page.png"))[20:, 33:132])


def test_an_own_expression_fuses_and_shows_its_source(pixkiln):
    shown = pixkiln(
        "run page.png 'expression:code=a == 255 ? 7 : max((int)a, 99)' add:value=1 "
        "-o out.png --verbose --show-source"
    ).stderr
    page = np.asarray(Image.open("page.png"))
    assert np.array_equal(Image.open("out.png"), np.where(page == 255, 7, np.maximum(page, 99)) + 1)
    assert "launch 1 x tabulated: expression, add -> 401x121 u8" in shown
    assert "a == 255 ? 7 : max((int)a, 99)" in shown
    assert "expression:1:" in pixkiln("run page.png expression:code=a+oops -o out.png", 1).stderr


def test_floats_pass_through_tiff(pixkiln):
    values = np.array([[0, -1, 1, 89, -110]], np.float32)
    Image.fromarray(values).save("in.tif")
    pixkiln("run in.tif log -o out.tif")
    np.testing.assert_allclose(Image.open("out.tif"), [[-np.inf, np.nan, 0, np.log(89), np.nan]], rtol=3e-7)


@pytest.mark.parametrize("name", ["opencv_mat", "leptonica_pix", "opencl_host"])
def test_an_example_gets_the_result_that_it_expects(shell, name):
    assert shell(name)


def test_the_output_may_be_the_input(pixkiln):
    shutil.copy("page.png", "скан é.png")
    pixkiln("run 'скан é.png' crop:width=10 -o 'скан é.png'")
    assert Image.open("скан é.png").size == (10, 121)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("", "Usage"),
        ("paint", "'paint' is not a subcommand"),
        ("run page.png", "--output"),
        ("run page.png blurr -o out.png", "blurr"),
        ("run page.png crop:x=999 -o out.png", "401x121"),
        ("run page.png -o out.gif", ".tif"),
        ("scan page.png -o out.tif --threshold magic", "otsu"),
        ("scan page.png -o out.tif --dpi 0", "dpi"),
        ("scan page.png page.png -o out.png", "one page"),
        ("blend page.png -o out.tif --compression zip", "lzw"),
        ("bench nothing", "histogram"),
    ],
)
def test_a_wrong_call_is_status_2(pixkiln, arguments, words):
    assert words in pixkiln(arguments, 2).stderr
    assert os.listdir() == ["page.png"]


@pytest.mark.parametrize(
    ("job", "output"), [("run", "a.tif"), ("scan", "a.tif"), ("blend", "a.tif"), ("video", "a.y4m")]
)
@pytest.mark.parametrize(
    ("bad", "cause"), [("missing.png", "No such file"), ("text.png", "is not"), ("cut.png", "")]
)
def test_an_unreadable_input_leaves_the_output_untouched(pixkiln, job, output, bad, cause):
    Path("text.png").write_text("not a picture")
    Path("cut.png").write_bytes(Path("page.png").read_bytes()[:900])
    Path(output).write_text("earlier")
    message = pixkiln(f"{job} {bad} -o {output}", 1).stderr
    assert bad in message
    assert cause in message
    assert Path(output).read_text() == "earlier"
    assert len(os.listdir()) == 4


@pytest.mark.parametrize("extension", ["tif", "png", "jpg", "pgm"])
def test_a_full_disk_is_reported(pixkiln, extension):
    os.symlink("/dev/full", f"out.{extension}")
    assert "No space left" in pixkiln(f"run page.png -o out.{extension}", 1).stderr


def test_bench_reports_json(pixkiln):
    report = json.loads(pixkiln("bench --json threshold").stdout)
    assert report["device"]["type"] in {"cpu", "gpu"}
    assert [(case["name"], case["ms"] > 0) for case in report["cases"]] == [("threshold", True)]


def test_scripts_run_does_the_three_jobs(shell, root):
    shutil.rmtree(root / "build/samples", ignore_errors=True)
    assert b"The results are" in shell(f"'{root}/scripts/run'")
    assert Image.open(root / "build/samples/page-ink.tif").mode == "1"
    assert Image.open(root / "build/samples/panorama.png").size == (920, 268)
    assert (root / "build/samples/clip-small.y4m").read_bytes().startswith(b"YUV4MPEG2 W320 H180")
