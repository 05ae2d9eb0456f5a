"""What scripts/install-packages installed, used from outside the checkout."""

import shutil
from pathlib import Path

import pytest

PROGRAM = """
#include <iostream>
#include <pixkiln/pixkiln.hpp>
int main() {
  pixkiln::write(pixkiln::otsu(pixkiln::read("page.png")), "ink.tif");
  std::cout << pixkiln::video("in.y4m", "out.mkv").items;
  try {
    pixkiln::read("missing.png");
  } catch (const pixkiln::FileError&) {
    std::cout << " caught";
  }
}
"""
PROJECT = """
cmake_minimum_required(VERSION 3.22)
project(user CXX)
find_package(pixkiln 0.1 REQUIRED)
add_executable(user user.cpp)
target_link_libraries(user pixkiln::pixkiln)
"""


@pytest.fixture
def packages(root):
    return root / "build/packages"


@pytest.fixture
def _inputs(_page, shell, pixkiln):
    shell("ffmpeg -v error -f lavfi -i testsrc2=s=64x48:d=0.2 in.y4m")
    pixkiln("run page.png otsu -o expected.tif")


def is_as_expected():
    return Path("ink.tif").read_bytes() == Path("expected.tif").read_bytes() and Path("out.mkv").exists()


@pytest.mark.usefixtures("_inputs")
@pytest.mark.parametrize(
    "build",
    [
        "cmake -DCMAKE_PREFIX_PATH=$PWD/moved -G Ninja . && ninja",
        "g++ -std=c++20 user.cpp -o user $(pkg-config --cflags --libs moved/lib/pkgconfig/pixkiln.pc)",
    ],
)
def test_a_program_builds_against_the_package_wherever_it_lies(packages, shell, build):
    shutil.copytree(packages / "prefix", "moved", symlinks=True)
    Path("user.cpp").write_text(PROGRAM)
    Path("CMakeLists.txt").write_text(PROJECT)
    shell(build)
    assert shell("LD_LIBRARY_PATH=moved/lib ./user") == b"5 caught"
    assert is_as_expected()


def test_the_library_exports_the_public_interface_alone(packages, shell):
    headers = "".join(header.read_text() for header in (packages / "prefix/include/pixkiln").iterdir())
    symbols = shell(f"nm -DC --defined-only -j '{packages}/prefix/lib/libpixkiln.so'").decode().splitlines()
    assert len(symbols) > 150
    for symbol in symbols:
        *_, name = symbol.split("(")[0].split("[")[0].split(" for ")
        scopes = name.split("::")
        assert scopes[0] == "pixkiln", symbol
        assert scopes[1] not in ("graph", "runtime", "io", "jobs"), symbol
        assert scopes[1] in headers, symbol


@pytest.mark.usefixtures("_inputs")
@pytest.mark.parametrize("origin", ["wheel", "git", "prefix", "deb"])
def test_the_installed_command_runs_with_its_kernels_and_containers(packages, root, shell, origin):
    folder = packages / origin
    if origin == "git" and not (root / ".git").exists():
        pytest.skip("this is no git checkout")
    if origin == "deb":
        assert b"pocl-opencl-icd | opencl-icd" in shell(f"dpkg-deb -f '{packages}'/*.deb Recommends")
        shell(f"dpkg-deb -x '{packages}'/*.deb .")
        folder = "usr"
    shell(f"'{folder}/bin/pixkiln' run page.png otsu -o ink.tif")
    shell(f"'{folder}/bin/pixkiln' video in.y4m -o out.mkv")
    assert is_as_expected()
    if origin in ("wheel", "git"):
        code = "import pixkiln as pk; print(pk.otsu(pk.read('page.png')).shape)"
        assert shell(f"'{folder}/bin/python' -c \"{code}\"") == b"(121, 401)\n"


def test_the_man_page_and_completion_know_the_options(packages, shell):
    share = packages / "prefix/share"
    show = f"LC_ALL=C man --warnings -l '{share}/man/man1/pixkiln.1'"
    manual = shell(show).decode()
    assert all(option in manual for option in ("--remove-lines", "--detelecine", "--wrap", "PIXKILN_DEVICE"))
    assert shell(f"{show} 2>&1 >/dev/null") == b""

    def completed(*words):
        line = f"COMP_WORDS=(pixkiln {' '.join(words)}); COMP_CWORD={len(words)}"
        return shell(
            f"source '{share}/bash-completion/completions/pixkiln'; {line}; _pixkiln; echo $COMPREPLY"
        )

    assert completed("sc") == b"scan\n"
    assert completed("scan", "--rem") == b"--remove-lines\n"
    assert completed("run", "in.png", "sauv") == b"sauvola\n"
