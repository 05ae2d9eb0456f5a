"""Makes the inputs of the file-to-file jobs: make_inputs.py KIND FOLDER SIZE COUNT."""

import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter, ImageFont

WORDS = "the quick brown fox jumps over a lazy dog while five boxing wizards judge my vow of quartz".split()


def draw_page(dpi: int) -> Image.Image:
    random = np.random.default_rng(1)
    page = Image.new("L", (round(8.267 * dpi), round(11.693 * dpi)), 235)
    font = ImageFont.truetype("DejaVuSerif.ttf", dpi * 10 // 72)
    for top in range(dpi, page.height - dpi, dpi // 5):
        ImageDraw.Draw(page).text((dpi, top), " ".join(random.choice(WORDS, 16)), fill=30, font=font)
    tilted = page.rotate(2, Image.Resampling.BILINEAR, fillcolor=235).filter(
        ImageFilter.GaussianBlur(dpi / 500)
    )
    lit = np.asarray(tilted) * np.linspace(0.7, 1, page.width) + random.normal(0, 2, page.size[::-1])
    return Image.fromarray(np.clip(lit, 0, 255).astype(np.uint8))


def draw_photo(width: int, height: int, seed: int) -> NDArray[np.uint8]:
    """One channel: smooth patches with grain."""
    random = np.random.default_rng(seed)
    patches = Image.fromarray(random.integers(40, 216, (height // 40, width // 40), np.uint8))
    smooth = np.asarray(patches.resize((width, height), Image.Resampling.BILINEAR))
    photo: NDArray[np.uint8] = smooth + random.integers(0, 6, smooth.shape, np.uint8)
    return photo


def write_pages(folder: Path, dpi: int, count: int) -> list[Path]:
    """Tilted A4 pages of grey LZW."""
    pages = [folder / f"{number}.tif" for number in range(count)]
    draw_page(dpi).save(pages[0], compression="tiff_lzw", dpi=(dpi, dpi))
    for page in pages[1:]:
        shutil.copyfile(pages[0], page)
    return pages


def write_colour_pages(extension: str, folder: Path, dpi: int, count: int) -> None:
    """On tinted paper, with grain in each channel."""
    grey = np.asarray(draw_page(dpi))[..., None]
    grain = np.random.default_rng(1).standard_normal((*grey.shape[:2], 3), np.float32)
    page = Image.fromarray(
        np.clip(grey * np.array([1, 0.96, 0.88], np.float32) + grain, 0, 255).astype(np.uint8)
    )
    first = folder / f"0.{extension}"
    page.save(first, quality=87, compress_level=3, dpi=(dpi, dpi))
    for number in range(1, count):
        first.with_stem(str(number)).hardlink_to(first)


def write_frames(folder: Path, width: int, count: int) -> None:
    """Bare NV12, 16:9."""
    frame = draw_photo(width, width * 9 // 16 * 3 // 2, 1).tobytes()
    with (folder / "frames.yuv").open("wb") as file:
        file.writelines([frame] * count)


def write_hdr(folder: Path, width: int, count: int) -> None:
    """Bare P010, 16:9, with up to 1000 nits in PQ."""
    height = width * 9 // 16
    luma = draw_photo(width, height, 1).astype(np.uint16) * 3 + 64
    chroma = draw_photo(width, height // 2, 2).astype(np.uint16) // 2 + 448
    frame = (np.vstack([luma, chroma]) << 6).astype("<u2").tobytes()
    with (folder / "frames.yuv").open("wb") as file:
        file.writelines([frame] * count)


def draw_pan(width: int, height: int, count: int, speed: int) -> Iterator[NDArray[np.uint8]]:
    """The planes of 4:2:0 frames, one after another. The view moves by `speed` pixels a frame."""
    planes = [
        (scale, draw_photo((width + speed * count) // scale, height // scale, seed))
        for seed, scale in enumerate((1, 2, 2))
    ]
    for frame in range(count):
        for scale, plane in planes:
            yield plane[:, speed * frame // scale :][:, : width // scale]


def write_noisy(folder: Path, width: int, count: int) -> None:
    """Bare planar 4:2:0, 16:9: a pan, with new noise in each frame."""
    random = np.random.default_rng(1)
    with (folder / "frames.yuv").open("wb") as file:
        for plane in draw_pan(width, width * 9 // 16, count, 2):
            file.write((plane + random.integers(0, 24, plane.shape, np.uint8)).tobytes())


def encode_pan(path: Path, width: int, height: int, count: int, options: str) -> None:
    """At film's rate, with a tone. `options` are FFmpeg's for the output."""
    inputs = f"-f rawvideo -s {width}x{height} -r 24000/1001 -i - -f lavfi -i sine=r=48000:d={count / 24}"
    command = [*shlex.split(f"ffmpeg -loglevel error {inputs} -ac 2 {options}"), str(path)]
    frames = b"".join(plane.tobytes() for plane in draw_pan(width, height, count, 6))
    subprocess.run(command, input=frames, check=True)


def write_dvd(folder: Path, width: int, count: int) -> None:
    """A grainy film between bars, telecined, in MPEG-2 with AC-3."""
    steps = f"noise=alls=8:allf=t,pad={width}:480:0:60,telecine,setfield=tff,setsar=32/27"
    codecs = "-c:v mpeg2video -b:v 5M -bf 2 -flags +ilme+ildct -top 1 -c:a ac3"
    encode_pan(folder / "dvd.mkv", width, 360, count, f"-vf {steps} {codecs}")


def write_hdr10(folder: Path, width: int, count: int) -> None:
    """10-bit HEVC in PQ with AAC, 16:9, which states a peak of 1000 nits."""
    steps = "lutyuv=y=val*0.8:u=96+val/4:v=96+val/4,noise=alls=4:allf=t,format=yuv420p10le"
    codecs = "-c:v libx265 -preset ultrafast -b:v 25M -x265-params log-level=error:max-cll=1000,200 -c:a aac"
    tags = "-color_primaries bt2020 -color_trc smpte2084 -colorspace bt2020nc"
    encode_pan(folder / "hdr10.mp4", width, width * 9 // 16, count, f"-vf {steps} {codecs} {tags}")


def write_layers(folder: Path, width: int, count: int) -> None:
    """As nona writes them: RGBA in LZW, each with its place. They overlap, and differ in exposure."""
    height, dpi, x_position, y_position = width * 2 // 3, 150, 286, 287
    step = height * 2 // 3
    scene = np.dstack([draw_photo(width, height + step * (count - 1), channel) for channel in range(3)])
    for number in range(count):
        layer = Image.fromarray(scene[number * step :][:height] + np.uint8(5 * number))
        layer.putalpha(Image.new("L", layer.size, 255).rotate(3 * number - 3))
        place = {x_position: 0.0, y_position: number * step / dpi}
        layer.save(folder / f"{number}.tif", compression="tiff_lzw", dpi=(dpi, dpi), tiffinfo=place)


if __name__ == "__main__":
    kind, folder, size, count = sys.argv[1:]
    writers: dict[str, Callable[[Path, int, int], object]] = {
        "jpeg": partial(write_colour_pages, "jpg"),
        "png": partial(write_colour_pages, "png"),
        "pages": write_pages,
        "frames": write_frames,
        "hdr": write_hdr,
        "noisy": write_noisy,
        "dvd": write_dvd,
        "hdr10": write_hdr10,
        "layers": write_layers,
    }
    writers[kind](Path(folder), int(size), int(count))
