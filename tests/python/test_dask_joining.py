"""One PDF from a cluster whose scheduler and workers were started apart, as on several machines."""

import json
import re
import subprocess
import sys
import time
from pathlib import Path

import distributed
import pikepdf
import pytest

import pixkiln as pk
import pixkiln.dask

PATIENCE_SECONDS = 120


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A client, and the processes of the two workers. No nanny starts one again."""
    folder = tmp_path_factory.mktemp("cluster")
    announced = folder / "scheduler.json"

    def start(*words):
        common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *words, *common, "--scheduler-file", announced]
        return subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)

    scheduler = start("scheduler", "--port", "0")
    workers = [start("worker", "--no-nanny", "--nthreads", "1") for _ in range(2)]
    try:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not announced.exists() and time.monotonic() < deadline:
            time.sleep(0.1)
        assert announced.exists()
        with distributed.Client(scheduler_file=str(announced), set_as_default=False) as client:
            client.wait_for_workers(2, PATIENCE_SECONDS)
            yield client, workers
    finally:
        for process in [*workers, scheduler]:
            process.kill()
            process.wait()


def save_pages(page, count):
    Path("in").mkdir()
    for number in range(count):
        page.crop((0, 0, 1000 + number, 700)).save(f"in/{number}.png", dpi=(300, 300))


def pages_of(path):
    """The size and the compressed pixels of each."""
    with pikepdf.open(path) as document:
        return [
            (
                [float(side) for side in page.mediabox],
                [each.read_raw_bytes() for each in page.Resources.XObject.values()],
            )
            for page in document.pages
        ]


def reviewed(path):
    return re.findall(r"<bdi>[^<]*?([^/<]*)</bdi>", Path(path).read_text())


def test_a_bad_file_leaves_no_pdf_and_no_parts(cluster, page):
    save_pages(page, 3)
    Path("in/1.png").write_text("no")
    Path("out").mkdir()
    with pytest.raises(pk.FileError, match=r"1\.png"):
        pixkiln.dask.scan("in", "out/book.pdf", scheduler=cluster[0], review="out/review.html")
    assert list(Path("out").iterdir()) == []


def test_names_are_checked_before_the_cluster_is_asked(page):
    save_pages(page, 2)
    with pytest.raises(ValueError, match="the review would replace"):
        pixkiln.dask.scan("in", "book.pdf", scheduler="tcp://127.0.0.1:1", review="in/0.png")
    page.save("only.pdf")
    with pytest.raises(ValueError, match="no file in place"):
        pixkiln.dask.scan("only.pdf", "only.pdf", scheduler="tcp://127.0.0.1:1")
    with pytest.raises(pk.FileError, match=r"absent/book\.pdf"):
        pixkiln.dask.scan("in", "absent/book.pdf", scheduler="tcp://127.0.0.1:1")


@pytest.mark.filterwarnings("ignore:.*it is blank")
def test_a_part_that_is_all_blank_is_left_out(cluster, page):
    save_pages(page, 2)
    with pikepdf.new() as empty:
        empty.add_blank_page()
        empty.save("empty.pdf")
    report = pixkiln.dask.scan(
        ["in/1.png", "empty.pdf", "in/0.png"], "book.pdf", scheduler=cluster[0], drop_blank=True
    )
    assert [box[2] for box, _ in pages_of("book.pdf")] == pytest.approx([1001 * 72 / 300, 240])
    assert not any(".pixkiln-parts" in notice for notice in report.notices)
    with pytest.raises(pk.FileError, match=r"none\.pdf: not written, since every page is blank"):
        pixkiln.dask.scan("empty.pdf", "none.pdf", scheduler=cluster[0], drop_blank=True)


def test_the_limit_on_pages_is_for_each_input_and_not_for_a_part(cluster, page, shell):
    save_pages(page, 16)
    command = Path(sys.executable).with_name("pixkiln-dask")
    address = cluster[0].scheduler.address
    shell(f"{command} scan in -o book.pdf --threshold otsu --max-pages 1 --scheduler {address}")
    assert len(pages_of("book.pdf")) == 16


def test_the_command_joins_searchable_pages(cluster, page, shell):
    save_pages(page, 2)
    command = (
        f"{Path(sys.executable).with_name('pixkiln-dask')} scan --scheduler {cluster[0].scheduler.address}"
    )
    shell(f"{command} in -o book.pdf --auto --ocr eng --review review.html --report report")
    assert shell("pdftotext book.pdf -").count(b"quick brown fox") == 8
    assert sorted(reviewed("review.html")) == ["0.png", "1.png"]
    assert [json.loads(line)["page"] for line in Path("report").read_text().splitlines()] == [1, 1]


def test_a_batch_has_one_review_with_its_failures_first(cluster, page):
    save_pages(page, 3)
    Path("in/2.png").write_text("no")
    with pytest.warns(pk.Notice, match=r"2\.png"):
        pixkiln.dask.scan("in", "out", scheduler=cluster[0], review="review.html")
    assert reviewed("review.html") == ["2.png", "0.png", "1.png"]
    assert sorted(file.name for file in Path("out").iterdir()) == ["0.tif", "1.tif"]


def test_a_worker_that_is_killed_midway_leaves_the_pdf_whole_and_in_order(cluster, page):
    client, workers = cluster
    save_pages(page, 24)
    pk.scan("in", "alone.pdf")
    killed_after = []

    def kill_once(done, total):
        if not killed_after:
            killed_after.append(done)
            workers[0].kill()

    report = pixkiln.dask.scan("in", "book.pdf", scheduler=client, progress=kill_once, review="review.html")
    assert killed_after[0] < 24
    assert len(client.nthreads()) == 1
    names = [f"{number}.png" for number in range(24)]
    assert [each.file.name for each in report.pages] == reviewed("review.html") == names
    assert pages_of("book.pdf") == pages_of("alone.pdf")
    assert sorted(file.name for file in Path().iterdir()) == ["alone.pdf", "book.pdf", "in", "review.html"]
