"""The rarer formats against other programs' decoders, pipes, and what `run` keeps besides pixels."""

import itertools
import json
import os
import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageCms

COARSE = np.random.default_rng(1).integers(30, 256, (4, 5, 4), np.uint8)
CLEAR = Image.merge(
    "RGBA", [band.resize((67, 49), Image.BICUBIC) for band in Image.fromarray(COARSE).split()]
)
PHOTO = CLEAR.convert("RGB")
CMYK_PROFILE = Path("/usr/share/color/icc/ghostscript/default_cmyk.icc")

# How each is made of photo.png or clear.png, and the mean difference that its loss explains.
FILES = {
    "lossy.webp": ("convert photo.png -quality 95", 4),
    "exact.webp": ("convert clear.png -define webp:lossless=true -define webp:exact=true", 0),
    "a.heic": ("heif-enc -q 95 photo.png -o", 4),
    "clear.avif": ("heif-enc -A -q 95 clear.png -o", 4),
    "deep.heic": ("convert photo.png PNG48:deep.png && heif-enc -b 10 -q 95 deep.png -o", 4),
    "clear.jp2": ("convert clear.png", 0),
    "deep.j2k": ("convert photo.png -depth 12", 0.5),
    "a.bmp": ("convert photo.png -define bmp:format=bmp3", 0),
    "os2.bmp": ("convert photo.png -define bmp:format=bmp2", 0),
    "clear.bmp": ("convert clear.png", 0),
    "565.bmp": ("convert photo.png -define bmp:subtype=RGB565", 4),
    "runs.bmp": ("convert photo.png +dither -colors 200 -compress RLE", 8),
    "woven.gif": ("convert photo.png +dither -interlace GIF", 8),
}


@pytest.fixture(autouse=True)
def _sources(_in_fresh_folder):
    PHOTO.save("photo.png")
    CLEAR.save("clear.png")


def difference(path, wanted):
    found = Image.open(path)
    assert (found.mode, found.size) == (wanted.mode, wanted.size)
    return np.abs(np.asarray(found, float) - np.asarray(wanted)).mean()


@pytest.mark.parametrize("name", FILES)
def test_a_format_is_read_whole_within_the_limit_or_not_at_all(pixkiln, shell, name):
    command, loss = FILES[name]
    shell(f"{command} {name}")
    pixkiln(f"run {name} eight_bit -o out.png")
    assert difference("out.png", CLEAR if "clear.png" in command else PHOTO) <= loss
    assert "--max-pixels" in pixkiln(f"run {name} -o no.png --max-pixels 3000", 1).stderr
    data = Path(name).read_bytes()
    for size in (13, 25, 60, len(data) // 2, len(data) - 9):
        Path("cut").write_bytes(data[:size])
        assert pixkiln("run cut -o no.png", 1).stderr.startswith("pixkiln: cut: ")
    assert not Path("no.png").exists()


def test_every_job_takes_them(pixkiln, shell):
    os.mkdir("in")
    names = ["exact.webp", "a.heic", "clear.jp2", "a.bmp", "woven.gif"]
    for name in names:
        shell(f"{FILES[name][0]} in/{name}")
    assert pixkiln("scan --threshold otsu in -o all.tif").stderr == ""
    assert Image.open("all.tif").n_frames == len(names)
    pixkiln("blend -o wide.webp " + " ".join(f"in/{name} {40 * at},0" for at, name in enumerate(names)))
    assert Image.open("wide.webp").size == (227, 49)


def test_animations_are_mentioned_and_a_heic_has_pages(pixkiln, shell):
    for name in ("a.gif", "a.webp"):
        PHOTO.save(name, save_all=True, append_images=[PHOTO.rotate(180)])
        assert "animation" in pixkiln(f"run {name} over_white -o out.png").stderr
        assert difference("out.png", Image.open(name).convert("RGB")) == 0
    shell("heif-enc photo.png photo.png -o two.heic")
    pixkiln("run two.heic -o out.tif")
    assert Image.open("out.tif").n_frames == 2
    assert "--max-pages" in pixkiln("run two.heic -o out.tif --max-pages 1", 1).stderr


def test_a_gifs_picture_lies_on_its_clear_screen(pixkiln, shell):
    shell("convert -size 4x3 xc:red -fill blue -draw 'point 0,0' -transparent blue -repage 9x8+2+1 a.gif")
    pixkiln("run a.gif -o out.png")
    wanted = np.zeros((8, 9))
    wanted[1:4, 2:6] = 255
    wanted[1, 2] = 0
    assert np.array_equal(np.asarray(Image.open("out.png"))[..., -1], wanted)


def test_a_bmp_may_run_downwards_and_jump(pixkiln):
    def bmp(height, bits, coding, pixels):
        palette = b"".join(bytes([17 * index] * 4) for index in range(16))
        header = struct.pack("<IiiHHIIiiII", 40, 5, height, 1, bits, coding, 0, 11811, 11811, 16, 0)
        Path("a.bmp").write_bytes(b"BM" + struct.pack("<III", 0, 0, 118) + header + palette + pixels)
        pixkiln("run a.bmp -o out.tif")
        assert Image.open("out.tif").info["dpi"] == (300, 300)
        return (np.asarray(Image.open("out.tif")) // 17).tolist()

    assert bmp(-2, 4, 0, bytes.fromhex("12345000 6789a000")) == [[1, 2, 3, 4, 5], [6, 7, 8, 9, 10]]
    runs = bytes.fromhex("0312 0000 0003 4560 0002 0101 0170 0001")
    assert bmp(3, 4, 2, runs) == [[0, 0, 0, 0, 7], [4, 5, 6, 0, 0], [1, 2, 1, 0, 0]]


@pytest.mark.parametrize("format", ["png", "tif", "webp --lossless"])
def test_pipes_are_read_and_written(shell, format):
    shell(f"cat photo.png | pixkiln run - flip -o - --format {format} | cat > piped")
    shell("pixkiln run <(cat piped) flip -o back.png")
    assert difference("back.png", PHOTO) == 0


def test_exif_and_xmp_survive_a_tour_of_the_formats_unless_stripped(pixkiln, shell):
    PHOTO.save("0.jpg", quality=95, dpi=(300, 300))
    PHOTO.resize((8, 8)).save("thumbnail.jpg")
    shell(
        "exiftool -q -n -ExifByteOrder=MM -Make=Maker -Artist=Someone -Orientation=6"
        " -XMP-tiff:Orientation=6 -ExposureTime=0.004"
        " -ExifImageWidth=67 -ExifImageHeight=49 -GPSLatitude=48.5 -GPSLatitudeRef=N"
        " -XMP-dc:Title=Täst '-ThumbnailImage<=thumbnail.jpg' 0.jpg"
    )
    wanted = {
        "IFD0:Make": "Maker",
        "IFD0:Artist": "Someone",
        "ExifIFD:ExposureTime": 0.004,
        "GPS:GPSLatitude": 48.5,
        "XMP-dc:Title": "Täst",
        "XMP-tiff:Orientation": 1,
        "ExifIFD:ExifImageWidth": 24,
        "ExifIFD:ExifImageHeight": 33,
    }
    names = ["0.jpg", "1.jpg", "2.png", "3.webp", "4.tif", "5.tif", "6.jpg"]
    for before, name in itertools.pairwise(names):
        pixkiln(f"run {before} resize:width=24 -o {name}")
        assert Path("thumbnail.jpg").read_bytes()[-40:] not in Path(name).read_bytes()
    for tags in json.loads(shell(f"exiftool -j -n -G1 {' '.join(names[1:])}")):
        assert (tags | wanted, tags.get("IFD0:Orientation", 1), tags.get("ExifTool:Warning")) == (
            tags,
            1,
            None,
        )
    for name in names[1:5]:
        pixkiln(f"run 0.jpg --strip -o {name}")
        assert not any(word in Path(name).read_bytes() for word in (b"Someone", b"xmpmeta"))


def test_each_page_of_a_tiff_keeps_its_own_exif(pixkiln, shell):
    shell("convert photo.png photo.png two.tif")
    shell("exiftool -q -IFD0:Artist=One -IFD1:Artist=Two -ISO=200 two.tif")
    pixkiln("run two.tif flip -o out.tif")
    (tags,) = json.loads(shell("exiftool -j -a -G1 out.tif"))
    assert (tags["IFD0:Artist"], tags["IFD1:Artist"], tags["ExifIFD:ISO"]) == ("One", "Two", 200)


@pytest.mark.skipif(not CMYK_PROFILE.exists(), reason="needs Ghostscript's CMYK profile")
@pytest.mark.parametrize("name", ["inks.jpg", "inks.tif"])
def test_a_cmyk_profile_is_applied_or_said_not_to_be(pixkiln, name):
    inks = Image.merge("CMYK", CLEAR.split())
    inks.save(name, icc_profile=CMYK_PROFILE.read_bytes())
    assert pixkiln(f"run {name} -o out.png").stderr == ""
    wanted = ImageCms.profileToProfile(
        Image.open(name), str(CMYK_PROFILE), ImageCms.createProfile("sRGB"), outputMode="RGB"
    )
    assert difference("out.png", wanted) < 1
    inks.save(name, icc_profile=CMYK_PROFILE.read_bytes()[:999])
    assert "approximate" in pixkiln(f"run {name} -o out.png").stderr
    assert difference("out.png", Image.open(name).convert("RGB")) < 1
