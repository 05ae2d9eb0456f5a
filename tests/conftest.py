"""pixkiln, run as users run it, in a fresh folder for each test."""

import os
import shlex
import signal
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / os.environ.get("PIXKILN_BUILD", "build")
# Background jobs ignore Ctrl-C, and nohup ignores SIGHUP. Our children would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)
# Only a hang takes this long. On a busy machine, selftest on PoCL compiles for minutes.
PATIENCE_SECONDS = 600


@pytest.fixture(autouse=True)
def _in_fresh_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{BUILD}{os.pathsep}{os.environ['PATH']}")


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def pixkiln():
    def run(arguments, status=0, **environment):
        done = subprocess.run(
            ["pixkiln", *shlex.split(arguments)],
            capture_output=True,
            text=True,
            env=os.environ | environment,
            timeout=PATIENCE_SECONDS,
        )
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture
def _pocl(pixkiln, monkeypatch):
    if "Portable Computing Language" not in pixkiln("devices").stdout:
        pytest.skip("needs PoCL")
    monkeypatch.setenv("PIXKILN_DEVICE", "portable")


@pytest.fixture
def shell():
    def run(command):
        return subprocess.run(
            ["bash", "-o", "pipefail", "-c", command], check=True, stdout=subprocess.PIPE
        ).stdout

    return run


@pytest.fixture
def _page(shell):
    shell(
        "convert -size 401x121 xc:white -font DejaVu-Sans -pointsize 32 -annotate +20+50 "
        "'Sphinx of black quartz\\njudge my vow 12345' -depth 8 -units PixelsPerInch -density 300 page.png"
    )
