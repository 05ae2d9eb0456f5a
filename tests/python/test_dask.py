import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import dask.array as da
import numpy as np
import pytest

import pixkiln as pk
import pixkiln.dask
from pixkiln import _system
from pixkiln.dask import _workers


@pytest.fixture(scope="module")
def client():
    with _workers.local_client(workers=2, threads=1) as client:
        yield client


@pytest.fixture
def _batch(page):
    Path("in").mkdir()
    for number in range(24):
        page.rotate(number / 4, fillcolor=255).save(f"in/{number}.png", dpi=(300, 300))
    pk.scan("in", "alone/")


def contents(folder):
    return {file.name: file.read_bytes() for file in Path(folder).glob("[0-9]*.tif")}


@pytest.mark.usefixtures("_batch")
def test_a_worker_that_is_killed_loses_no_page(client):
    victims = list(client.run(os.getpid).values())[:1]

    def kill_once(done, total):
        if victims:
            os.kill(victims.pop(), signal.SIGKILL)

    report = pixkiln.dask.scan("in", "out", scheduler=client, progress=kill_once)
    assert not victims
    assert [page.file.name for page in report.pages] == [f"{number}.png" for number in range(24)]
    assert contents("out") == contents("alone")
    client.wait_for_workers(2)


@pytest.mark.usefixtures("_batch")
@pytest.mark.parametrize("has_scheduler", [True, False])
def test_the_command_goes_on_past_a_bad_file(client, has_scheduler):
    Path("in/bad.png").write_text("no")
    command = [
        Path(sys.executable).with_name("pixkiln-dask"),
        "scan",
        "in",
        "-o",
        "out",
        "--report",
        "report",
    ]
    address = ["--scheduler", client.scheduler.address] if has_scheduler else []
    done = subprocess.run([*command, *address], capture_output=True, text=True, timeout=120)
    assert done.returncode == 1
    assert "bad.png" in done.stderr
    assert contents("out") == contents("alone")
    lines = [json.loads(line) for line in Path("report").read_text().splitlines()]
    assert ["error" in line for line in lines] == [False] * 24 + [True]
    assert {"picture_lost", "marks_dropped", "dewarp", "doubtful"} <= set(lines[0])


def test_a_wrong_batch_is_refused_before_a_cluster_is_asked(page):
    page.save("a.png")
    page.save("a.jpg")
    with pytest.raises(ValueError, match="would both become"):
        pixkiln.dask.scan(["a.png", "a.jpg"], "out", scheduler="tcp://127.0.0.1:1")
    with pytest.raises(ValueError, match="name a folder"):
        pixkiln.dask.scan("a.png", "out.tif", scheduler="tcp://127.0.0.1:1")


def test_what_a_batch_passes_over_is_named_and_its_report_replaces_no_input(client, page):
    Path("in").mkdir()
    page.save("in/a.png")
    Path("in/b.psd").write_bytes(b"8BPS")
    command = [
        Path(sys.executable).with_name("pixkiln-dask"),
        "scan",
        "in",
        "-o",
        "out",
        "--threshold",
        "otsu",
    ]
    command += ["--scheduler", client.scheduler.address, "--report"]
    done = subprocess.run([*command, "in/a.png"], capture_output=True, text=True, timeout=120)
    assert (done.returncode, "would replace" in done.stderr) == (2, True)
    done = subprocess.run([*command, "report"], capture_output=True, text=True, timeout=120, check=True)
    assert "b.psd: passed over" in done.stderr
    assert json.loads(Path("report").read_text())["passed_over"][0]["file"].endswith("in/b.psd")
    # Nothing is left to do, so no cluster is needed.
    with pytest.warns(pk.Notice, match="b.psd"):
        report = pixkiln.dask.scan("in", "out", skip_existing=True)
    assert [entry.file.name for entry in report.passed_over] == ["b.psd"]


def test_the_workers_of_a_host_take_its_gpus_in_turn():
    # The other tests' workers must not take part in the count.
    purpose = f"pixkiln-test-{os.getpid()}"

    def with_two_cards():
        chosen = []
        pk.devices = lambda: [pk.Device(number, "card", "gpu", "", "", 0, 0, False) for number in (3, 5)]
        pk.use_device = chosen.append
        os.environ.pop("PIXKILN_DEVICE", None)
        _workers.claim_number = lambda _: _system.claim_number(purpose)
        _workers.hold_device()
        _workers.hold_device()
        return chosen

    with _workers.local_client(workers=2, threads=1) as client:
        chosen = [client.submit(with_two_cards, workers=[name], pure=False) for name in client.nthreads()]
        assert sorted(client.gather(chosen)) == [[3], [5]]


@pytest.mark.parametrize(
    ("function", "options"),
    [
        (pk.grey, {}),
        (pk.close, {"width": 8, "height": 31}),
        (pk.sauvola, {"radius": 30}),
        (pk.gaussian_blur, {"sigma": 2.5}),
    ],
)
def test_chunks_give_what_the_whole_image_gives(client, function, options):
    image = np.random.default_rng(1).integers(0, 256, (150, 203, 3), np.uint8)
    expected = np.asarray(function(image, **options))
    result = pixkiln.dask.apply(function, da.from_array(image, (23, 64, 1)), **options)
    assert (result.shape, result.dtype) == (expected.shape, expected.dtype)
    assert np.array_equal(client.compute(result).result(), expected)


def test_own_functions_need_a_reach_and_global_operations_are_refused(client):
    image = np.random.default_rng(1).integers(0, 256, (90, 70), np.uint8)
    chunks = da.from_array(image, 32)
    twice = pixkiln.dask.apply(lambda chunk: pk.dilate(pk.dilate(chunk)), chunks, reach=2)
    assert np.array_equal(client.compute(twice).result(), pk.dilate(image, width=5, height=5))
    with pytest.raises(ValueError, match="reach="):
        pixkiln.dask.apply(pk.otsu, chunks)


def test_the_command_has_the_flags_of_scan_and_names_them(shell, client, page):
    command = f"{sys.executable} -c 'import sys, pixkiln._dask_command as c; sys.exit(c.main())' scan"
    declared = shell("pixkiln scan --help").decode()
    declared = declared[: declared.index("Common")] + declared[declared.index("Limits") :]
    assert set(re.findall("--[a-z-]+", declared)) <= set(
        re.findall("--[a-z-]+", shell(f"{command} -h").decode())
    )
    page.save("a.png")
    call = f"{command} a.png -o out --scheduler {client.scheduler.address} --max-pixels 9"
    assert b"--max-pixels raises it" in shell(f"! {call} 2>&1")
    call = f"{command} a.png -o out --scheduler {client.scheduler.address}"
    assert b"is assumed" in shell(f"{call} 2>&1")
    assert b"is assumed" not in shell(f"{call} --quiet 2>&1")
