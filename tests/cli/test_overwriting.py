"""No job writes over one of its inputs, one of its other outputs, or a protected file."""

import os
from pathlib import Path

import pytest
from PIL import Image

SCAN = "scan --threshold otsu"


@pytest.fixture(autouse=True)
def _inputs(_in_fresh_folder):
    os.mkdir("s")
    os.mkdir("links")
    for name in ("s/p1.tif", "s/p2.tif", "mask-1.tif"):
        Image.new("L", (20, 9), 200).save(name)
    os.symlink("s", "alias")
    os.symlink("s/p1.tif", "soft.tif")
    os.link("s/p1.tif", "hard.tif")
    os.symlink("../s/p2.tif", "links/p1.tif")
    Path("list.tif").write_text("s/p1.tif\ns/p2.tif\n")
    Path("s/damaged").write_text("no image")
    Path("clip.y4m").write_bytes(b"YUV4MPEG2 W2 H2 Cmono\nFRAME\nabcd")


def everything():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.mark.parametrize(
    "call",
    [
        *(
            f"scan s -o {name}"
            for name in ("s/p1.tif", "alias/p1.tif", "s/../s/p2.tif", "soft.tif", "hard.tif")
        ),
        "scan soft.tif s/p2.tif -o s/p1.tif",
        "scan s -o alias/",
        "scan s -o new/../s/",
        "scan s -o links/",
        "scan s -o all.tif --report ./all.tif",
        "scan s -o . --report alias/../p2.tif",
        "scan s/p1.tif s/damaged -o . --report alias/damaged",
        "run s/p2.tif subtract:file=s/p1.tif -o soft.tif",
        "blend s/p1.tif s/p2.tif -o soft.tif",
        "blend s/p1.tif s/p2.tif --save-masks=%p",
        "blend s/p1.tif s/p2.tif --seams hard.tif",
        "blend s/p1.tif s/p2.tif -o s/new.tif --seams alias/new.tif",
        "blend s/p1.tif s/p2.tif --save-masks=m.tif --seams ./m.tif",
        "blend s/p1.tif s/p2.tif --load-masks -o mask-1.tif",
        "blend s/p1.tif s/p2.tif --load-masks --save-masks",
        "blend @list.tif -o list.tif",
    ],
)
def test_a_call_that_would_lose_a_file_is_refused_before_any_work(pixkiln, call):
    before = everything()
    assert "replace" in pixkiln(call, 2).stderr
    assert everything() == before


@pytest.mark.parametrize(
    ("call", "protected"),
    [
        ("run s/p1.tif -o kept.png", "kept.png"),
        ("run s/p1.tif -o soft.tif", "s/p1.tif"),
        ("scan s -o kept.pdf", "kept.pdf"),
        ("scan s -o .", "p2.tif"),
        ("scan s -o . --report kept", "kept"),
        ("scan s -o . --report kept --skip-existing", "kept"),
        ("video clip.y4m -o kept.y4m", "kept.y4m"),
        ("video clip.y4m -o kept.mkv", "kept.mkv"),
        ("blend s/p1.tif s/p2.tif -o kept.tif", "kept.tif"),
        ("blend s/p1.tif s/p2.tif --seams kept.png", "kept.png"),
        ("blend s/p1.tif s/p2.tif --save-masks", "mask-1.tif"),
    ],
)
def test_a_write_protected_file_is_refused_before_any_work(pixkiln, call, protected):
    Path(protected).touch()
    Path(protected).chmod(0o444)
    before = everything()
    assert "write-protected" in pixkiln(call, 1).stderr
    assert everything() == before


@pytest.mark.parametrize("inputs", ["s", "s/p1.tif s/p2.tif alias/{}"])
@pytest.mark.parametrize("name", ["all.tif", "all.pdf"])
def test_an_earlier_result_is_left_out_with_a_notice(pixkiln, inputs, name):
    pixkiln(f"{SCAN} s -o s/{name}")
    first = Path("s", name).read_bytes()
    done = pixkiln(f"{SCAN} {inputs.format(name)} -o s/{name}")
    assert done.stderr.count(f"{name}: passed over") == 1
    assert "earlier result" in done.stderr
    assert Path("s", name).read_bytes() == first


@pytest.mark.parametrize("job", [SCAN, "run"])
def test_one_file_is_converted_in_place(pixkiln, shell, job):
    shell("tiffcp s/p1.tif s/p2.tif book.tif")
    assert pixkiln(f"{job} book.tif -o ./book.tif").stderr == ""
    result = Image.open("book.tif")
    assert result.n_frames == 2
    assert result.info["compression"] != "raw"


CLIP = "ffmpeg -v error -f lavfi -i testsrc2=s=64x48:d=0.2"


@pytest.mark.parametrize(
    ("making", "job", "name"),
    [
        ("tiffcp s/p1.tif s/p2.tif", "blend", "layers.tif"),
        ("convert s/p1.tif -alpha set -define tiff:alpha=unspecified", "run", "infrared.tif"),
        (f"{CLIP} -map 0 -map 0", "video", "two.mkv"),
        (f"{CLIP} -c:v ffv1 -pix_fmt yuva420p", "video", "alpha.mkv"),
    ],
)
def test_a_file_is_not_converted_in_place_if_part_of_it_would_be_lost(pixkiln, shell, making, job, name):
    shell(f"{making} {name}")
    before = everything()
    assert "give the result another name" in pixkiln(f"{job} {name} -o ./{name}", 1).stderr
    assert everything() == before
    pixkiln(f"{job} {name} -o another-{name}")


def test_a_batch_in_the_folder_of_its_inputs_can_be_resumed(pixkiln):
    os.mkdir("d")
    Image.new("L", (20, 9), 200).save("d/a.png")
    pixkiln(f"{SCAN} d -o d/")
    Image.new("L", (20, 9), 200).save("d/b.png")
    assert "d/a.tif: passed over" in pixkiln(f"{SCAN} d -o d/ --skip-existing").stderr
    assert sorted(os.listdir("d")) == ["a.png", "a.tif", "b.png", "b.tif"]


def test_a_kept_file_of_all_pages_is_named_since_it_may_lack_new_ones(pixkiln):
    pixkiln(f"{SCAN} s/p1.tif -o all.tif")
    assert "all.tif is there already" in pixkiln(f"{SCAN} s -o all.tif --skip-existing").stderr


def test_a_name_that_would_be_too_long_is_found_before_any_work(pixkiln):
    os.link("s/p1.tif", "s/" + "q" * 253)
    assert "too long" in pixkiln(f"{SCAN} s -o out/", 1).stderr
    assert not Path("out").exists()


@pytest.mark.parametrize("call", ["-o out", "-o out.exr", "--keep-grey -o out.pbm"])
def test_an_output_that_cannot_hold_a_page_is_told_the_ones_that_can(pixkiln, call):
    assert ".tif" in pixkiln(f"scan s/p1.tif {call}", 2).stderr


def test_two_names_that_turn_out_to_be_one_file_lose_no_result(pixkiln):
    os.symlink("p1.tif", "p2.tif")
    Image.new("L", (33, 9)).save("s/p2.tif")
    assert "s/p2.tif: ./p2.tif is another name" in pixkiln(f"{SCAN} s -o .", 1).stderr
    assert Image.open("p1.tif").width == 20
