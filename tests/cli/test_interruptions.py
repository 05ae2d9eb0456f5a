"""Whatever ends a job, the folder is as it was: no half-written output, no temporary file, no damage."""

import contextlib
import json
import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

SIGNALS = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL]


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def _inputs(_in_fresh_folder):
    noise = np.random.default_rng(1).integers(0, 256, (120, 200, 3), np.uint8)
    Image.fromarray(noise).save("in.tif")
    Path("in.y4m").write_bytes(b"YUV4MPEG2 W200 H120 C444\n" + (b"FRAME\n" + noise.tobytes()) * 3)
    for name in ("out.tif", "out.y4m", "report", "seams.png", "mask-1.tif"):
        Path(name).write_text("earlier")


def with_room_for(size, arguments):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    command = ["pixkiln", *arguments.split()]
    return subprocess.run(command, capture_output=True, text=True, preexec_fn=limit, check=False)


@pytest.mark.parametrize(
    "arguments",
    [
        *(f"run in.tif -o {name}" for name in ("in.tif", "a.pdf", "a.png", "a.jpg", "a.ppm")),
        "run in.tif convert:to=f32 -o a.exr",
        "scan in.tif -o out.tif --threshold otsu --report report",
        "video in.y4m -o in.y4m",
        "video in.y4m -o a.mkv --codec ffv1",
        "blend in.tif in.tif 120,0 -o in.tif --seams seams.png --save-masks",
    ],
)
def test_a_full_disk_changes_nothing(pixkiln, arguments):
    before = snapshot()
    # This shows the output's size, and lets the driver write its compiled kernels.
    pixkiln(arguments)
    output = arguments.split("-o ")[1].split()[0]
    size = Path(output).stat().st_size
    for path in snapshot():
        path.write_bytes(before[path]) if path in before else path.unlink()
    for room in (size // 2, size - 1):
        done = with_room_for(room, arguments)
        assert (done.returncode, done.stderr.splitlines()[-1].split(": ")[1:3]) == (
            1,
            [output, "cannot write"],
        )
        assert snapshot() == before


def start(arguments, **streams):
    """Returns once the job has written to a file in this folder."""
    job = subprocess.Popen(["pixkiln", *arguments.split()], **streams)
    while job.poll() is None:
        with contextlib.suppress(FileNotFoundError):
            for link in Path(f"/proc/{job.pid}/fd").iterdir():
                name = link.readlink()
                if name.parent == Path.cwd() and name.name[0] in "#." and link.stat().st_size > 0:
                    return job
        time.sleep(0.005)
    raise AssertionError("the job ended before it could be stopped")


@pytest.mark.parametrize("number", SIGNALS)
@pytest.mark.parametrize(
    "arguments",
    [
        "scan " + "in.tif " * 20_000 + "-o in.tif --threshold otsu --report report",
        "blend in.tif in.tif 120,0 -f60000x60000 -o out.tif --seams seams.png --save-masks",
        "video - -o out.y4m",
    ],
    ids=["scan", "blend", "video on a silent pipe"],
)
def test_a_signal_changes_nothing(arguments, number):
    before = snapshot()
    source, sink = os.pipe()
    feeder = subprocess.Popen(["cat", "in.y4m"], stdout=sink)
    job = start(arguments, stdin=source)
    job.send_signal(number)
    assert job.wait(60) == -number
    for end in (source, sink):
        os.close(end)
    feeder.wait()
    try:
        os.close(os.open(".", os.O_TMPFILE | os.O_RDWR))
    except OSError:
        # On such a file system, a kill may leave hidden files.
        for path in Path().glob(".pixkiln-*.part") if number == signal.SIGKILL else []:
            path.unlink()
    assert snapshot() == before


def test_one_signal_ends_a_job_whose_output_nobody_reads():
    with subprocess.Popen(["pixkiln", "video", "in.y4m", "-o", "-"], stdout=subprocess.PIPE) as job:
        job.stdout.read(1)
        job.terminate()
        assert job.wait(60) == -signal.SIGTERM


@pytest.mark.parametrize(
    "arguments", ["video in.y4m -o -", "scan in.tif -o out.tif --threshold otsu --report -"]
)
@pytest.mark.parametrize("ignored", [False, True])
def test_a_closed_pipe_changes_nothing(arguments, ignored):
    before = snapshot()
    source, sink = os.pipe()
    os.close(source)
    # Python ignores SIGPIPE, and its children do unless signals are restored.
    status = subprocess.call(["pixkiln", *arguments.split()], stdout=sink, restore_signals=not ignored)
    os.close(sink)
    assert (status, snapshot()) == (1 if ignored else -signal.SIGPIPE, before)


def test_a_stopped_batch_leaves_whole_pages_and_whole_lines(pixkiln):
    os.mkdir("in")
    for number in range(300):
        os.link("in.tif", f"in/{number}.tif")
    batch = "scan in -o out/ --threshold otsu --skip-existing --report log"
    pixkiln("scan in.tif -o out.tif --threshold otsu")
    page = Path("out.tif").read_bytes()
    assert "log: cannot write" in with_room_for(len(page), batch).stderr
    done = [json.loads(line)["file"] for line in Path("log").read_text().splitlines()]
    assert 0 < len(done) < 300
    assert {path.name: path.read_bytes() for path in Path("out").iterdir()} == {
        Path(name).name: page for name in done
    }
    pixkiln(batch)
    assert len(Path("log").read_text().splitlines()) == len(os.listdir("out")) == 300
