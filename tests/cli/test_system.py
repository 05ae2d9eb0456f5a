"""Modules, and the POSIX alternatives to what only Linux has."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from video_tools import make, video_of

MODULE = "libpixkiln_ffmpeg.so"


@pytest.fixture
def module():
    return Path(shutil.which("pixkiln")).with_name(MODULE).read_bytes()


@pytest.fixture
def _clip():
    make("testsrc2=s=64x48:d=0.2", "in.y4m")


@pytest.fixture
def refusal(_clip):
    """What a copy of the command in this folder says when asked for a container."""
    shutil.copy(shutil.which("pixkiln"), "alone")

    def run():
        done = subprocess.run(["./alone", "video", "in.y4m", "-o", "out.mp4"], capture_output=True, text=True)
        assert (done.returncode, Path("out.mp4").exists()) == (1, False)
        return done.stderr

    return run


def test_y4m_needs_no_module_and_a_container_names_its_packages(refusal):
    subprocess.run(["./alone", "video", "in.y4m", "-o", "out.y4m"], check=True)
    assert re.search(f"{MODULE}.*Install libavformat-dev and libavcodec-dev", refusal())


def test_a_missing_library_is_named_with_its_package(refusal, module):
    Path(MODULE).write_bytes(module.replace(b"libavformat.so", b"libavabsent.so"))
    assert re.search(r"libavabsent\.so.*Install the package ffmpeg.*from source", refusal())


def test_a_module_of_another_version_is_refused(refusal, module):
    Path(MODULE).write_bytes(module.replace(b"pixkiln_container_module", b"pixkiln_container_former"))
    assert "another version of pixkiln" in refusal()


def test_the_posix_command_imports_no_call_of_linux(shell):
    imports = shell(f"nm -Du '{shutil.which('pixkiln_posix')}'").decode()
    assert set(re.findall(r"\b(?:dladdr1?|madvise)\b", imports)) == {"dladdr"}


@pytest.mark.usefixtures("_clip")
@pytest.mark.parametrize("command", ["pixkiln_posix", "./link"])
def test_the_posix_command_finds_its_modules(command):
    os.symlink(shutil.which("pixkiln_posix"), "link")
    subprocess.run([command, "video", "in.y4m", "-o", "out.mkv"], check=True)
    assert video_of("out.mkv", "nb_read_packets") == ["5"]
    assert sorted(os.listdir()) == ["in.y4m", "link", "out.mkv"]


def test_the_posix_command_writes_a_hidden_file_and_a_signal_removes_it():
    Path("out.mkv").write_text("earlier")
    with subprocess.Popen(["pixkiln_posix", "video", "-", "-o", "out.mkv"], stdin=subprocess.PIPE) as job:
        while not list(Path().glob(".pixkiln-*.part")):
            assert job.poll() is None
            time.sleep(0.01)
        job.terminate()
        assert job.wait(60) == -signal.SIGTERM
    assert (sorted(os.listdir()), Path("out.mkv").read_text()) == (["out.mkv"], "earlier")


@pytest.mark.parametrize("function", ["claim_number", "_claim_by_file_lock"])
def test_processes_claim_the_lowest_free_number(root, function):
    claim = f"runpy.run_path(sys.argv[1])['{function}']('pixkiln-test-{os.getpid()}')"
    program = f"import runpy, sys; print({claim}, flush=True); sys.stdin.read()"
    command = [sys.executable, "-c", program, root / "python/pixkiln/_system.py"]
    holders = []

    def start():
        environment = os.environ | {"TMPDIR": os.getcwd()}
        holders.append(
            subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
        )
        return int(holders[-1].stdout.readline())

    try:
        assert [start(), start(), start()] == [0, 1, 2]
        holders[1].kill()
        holders[1].wait()
        assert [start(), start()] == [1, 3]
    finally:
        for holder in holders:
            holder.communicate()
