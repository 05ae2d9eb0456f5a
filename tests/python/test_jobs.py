import os
import pickle
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import pixkiln as pk


def python(code, **environment):
    return subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, timeout=60, env=os.environ | environment
    )


def test_scan_gives_the_commands_pages_and_reports_on_them(page, pixkiln):
    page.rotate(3, fillcolor=255).save("page.png")
    Path("bad.png").write_text("no")
    options = pickle.loads(pickle.dumps(pk.ScanOptions(dpi=300)))
    steps = []
    with pytest.warns(pk.Notice, match="bad.png"):
        report = pk.scan(
            ["page.png", Path("bad.png")], "out/", progress=lambda *step: steps.append(step), **options
        )
    assert (report.items, len(report.failures), steps) == (1, 1, [(1, 2)])
    assert report.pages[0].skew == pytest.approx(3, abs=0.1)
    assert report.pages[1].error == report.failures[0]
    pixkiln("scan page.png --dpi 300 -o command.tif")
    assert Path("out/page.tif").read_bytes() == Path("command.tif").read_bytes()
    assert np.array_equal(pk.clean_page(pk.read("page.png"), dpi=300).image, pk.read("command.tif"))


def test_facts_that_came_later_are_attributes_and_do_not_lengthen_the_tuples(page):
    page.save("page.png")
    scanned = pk.scan("page.png", "out.pdf", colour=True, despeckle="off", dpi=300).pages[0]
    cleaned = pk.clean_page(pk.read("page.png"), colour=False)
    assert (len(scanned), len(cleaned)) == (7, 5)
    for found in (pickle.loads(pickle.dumps(scanned)), cleaned):
        assert vars(found).items() >= {"picture_lost": False, "marks_dropped": 0, "crop": None}.items()


def test_a_pdf_is_made_searchable_read_and_joined(page, shell):
    page.convert("1").save("in.pdf", resolution=300)
    assert np.array_equal(pk.read("in.pdf"), ~np.asarray(page.convert("1")))
    pk.scan("in.pdf", "out/", ocr="eng")
    pk._core.join_pdfs(["out/in.pdf", "out/in.pdf"], "both.pdf")
    assert (
        shell("pdftotext both.pdf -").count(b"Pack") == 2 * shell("pdftotext out/in.pdf -").count(b"Pack") > 0
    )
    with pytest.raises(pk.ArgumentError, match="ocr="):
        pk.scan("in.pdf", "out.tif", ocr="eng")


def test_scan_reports_what_it_passed_over_and_read_warns_of_an_animation(page):
    Path("in").mkdir()
    page.save("in/a.png", save_all=True, append_images=[page.rotate(180)])
    Path("in/b.psd").write_bytes(b"8BPS")
    with pytest.warns(pk.Notice) as caught:
        report = pk.scan("in", "all.tif", threshold="otsu")
    assert [page.file for page in report.pages] == [Path("in/a.png")]
    ((file, reason),) = report.passed_over
    assert (file, "PSD" in reason) == (Path("in/b.psd"), True)
    assert [str(warning.message).split(":")[0] for warning in caught] == ["in/b.psd", "in/a.png"]
    with pytest.warns(pk.Notice, match="animation"):
        pk.read("in/a.png")


def test_video_gives_the_commands_frames_and_writes_containers(pixkiln, shell):
    shell("ffmpeg -v error -f lavfi -i testsrc2=s=320x180:d=0.2 in.y4m")
    assert pk.video("in.y4m", "out.y4m", crop=(0, 20, 0, 0), width=160).items == 5
    pixkiln("video in.y4m --crop 0:20:0:0 --width 160 -o command.y4m")
    assert Path("out.y4m").read_bytes() == Path("command.y4m").read_bytes()
    pk.video("out.y4m", "out.mkv", codec="ffv1", codec_options={"level": 3})
    assert shell("ffmpeg -v error -i out.mkv -f md5 -") == shell("ffmpeg -v error -i out.y4m -f md5 -")


def test_blend_places_layers():
    picture = np.random.default_rng(1).integers(0, 256, (60, 200, 3), np.uint8)
    pk.write(picture[:, :120], "left.png")
    pk.write(picture[:, 80:], "right.png")
    pk.blend(["left.png", ("right.png", (80, 0))], "out.tif", compression="none")
    assert np.array_equal(np.asarray(pk.read("out.tif"))[:, :, :3], picture)


def test_ctrl_c_stops_a_job_and_leaves_nothing(page):
    page.save("page.png", dpi=(300, 300))
    started = threading.Event()

    def interrupt():
        started.wait()
        os.kill(os.getpid(), signal.SIGINT)

    # That thread runs only if the job leaves it the interpreter.
    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        pk.scan(["page.png"] * 100000, "out.tif", progress=lambda *_: started.set())
    assert os.listdir() == ["page.png"]


def test_importing_opens_no_device():
    Path("none").mkdir()
    program = "import pixkiln as pk; print(len(pk.devices()), pk.device().name); pk.use_device('gpu')"
    done = python(program, OCL_ICD_VENDORS="none", PIXKILN_DEVICE="")
    assert done.stdout == "1 native\n"
    assert "no OpenCL driver" in done.stderr


FORKING = """
import multiprocessing, numpy as np, pixkiln as pk
def work(number):
    return int(np.asarray(pk.Image(np.full((900, 900), number, np.uint8)) + 1).max())
def old_image(number):
    return int(np.asarray(image + number).max())
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(pool.map(work, [1, 2]))
image = pk.Image(np.zeros((900, 900), np.uint8)) + work(3)
with multiprocessing.get_context("fork").Pool(2) as pool:
    for function in (work, old_image):
        try:
            print(pool.map(function, [1, 2]))
        except pk.DeviceError as error:
            print(error)
print(work(7))
"""


def test_a_forked_child_goes_on_with_the_native_device():
    lines = python(FORKING, PIXKILN_DEVICE="native").stdout.splitlines()
    assert lines == ["[2, 3]", "[2, 3]", "[5, 6]", "8"]


FORKING_DURING_JOBS = """
import os, signal, threading, time, warnings, numpy as np, pixkiln as pk
from pathlib import Path
warnings.simplefilter("ignore")
noise = np.random.default_rng(1).integers(0, 256, (300, 400, 3), np.uint8)
pk.write(noise, "a.tif")
Path("a.y4m").write_bytes(b"YUV4MPEG2 W400 H300 C444\\n" + (b"FRAME\\n" + noise.tobytes()) * 5)
def jobs(name):
    outputs = [Path(name + end) for end in ("-blend.tif", "-scan.tif", ".y4m")]
    pk.blend(["a.tif", ("a.tif", (200, 0))], outputs[0])
    pk.scan(["a.tif"] * 3, outputs[1])
    pk.video("a.y4m", outputs[2], width=200)
    return [output.read_bytes() for output in outputs]
expected = jobs("first")
done = threading.Event()
def keep_busy():
    while not done.is_set():
        jobs("parent")
threading.Thread(target=keep_busy).start()
for _ in range(20):
    time.sleep(0.01)
    if not (child := os.fork()):
        signal.alarm(30)
        os._exit(jobs("child") != expected)
    print(os.waitpid(child, 0)[1])
done.set()
"""


def test_a_child_that_is_forked_during_a_job_does_every_job():
    assert python(FORKING_DURING_JOBS, PIXKILN_DEVICE="native").stdout.split() == ["0"] * 20


def test_without_a_driver_a_forked_child_is_told_the_package_too():
    Path("none").mkdir()
    program = """
import os, numpy as np, pixkiln as pk
image = pk.Image(np.zeros((9, 9), np.uint8))
if child := os.fork():
    os.waitpid(child, 0)
else:
    np.asarray(pk.expression(image, code="a + 1"))
"""
    assert "pocl-opencl-icd" in python(program, OCL_ICD_VENDORS="none", PIXKILN_DEVICE="").stderr


def test_a_forked_child_may_open_a_driver_and_is_told_why_it_cannot_use_its_parents():
    worked, *refusals, parent = python(FORKING, PIXKILN_DEVICE="0").stdout.splitlines()
    assert (worked, parent) == ("[2, 3]", "8")
    assert ["spawn" in refusal for refusal in refusals] == [True, True]


def test_limits_hold_for_reading_and_for_jobs(page):
    page.save("page.png")
    usual = pk.limits()
    pk.set_limits(pixels=100)
    try:
        assert pk.limits() == usual._replace(pixels=100)
        for call in (lambda: pk.read("page.png"), lambda: pk.scan("page.png", "out.tif")):
            with pytest.raises(pk.FileError, match=r"page\.png.*limit of 100 pixels"):
                call()
        with pytest.raises(pk.ArgumentError, match="pages"):
            pk.set_limits(pixels=200, pages=0)
        assert pk.limits().pixels == 100
    finally:
        pk.set_limits(**usual._asdict())
    assert pk.read("page.png").width == page.width


def test_scan_writes_a_review(page):
    page.save("page.png", dpi=(300, 300))
    pk.scan("page.png", "out.tif", review=Path("review.html"))
    assert Path("review.html").read_text().count("data:image/jpeg") == 2


def test_only_clean_pages_changes_the_count():
    empty = np.full((400, 300), 240, np.uint8)
    assert pk.clean_pages(empty, auto=True) == []
    assert len(pk.clean_pages(empty, auto=True, drop_blank=False)) == 1
    page = pk.clean_page(empty, auto=True)
    assert (page.crop, page.drop_blank, page.blank) == ("not needed", None, False)
    with pytest.raises(ValueError, match="clean_pages for split"):
        pk.clean_page(empty, split=True)
