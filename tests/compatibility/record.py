"""Writes files/ and names.json. Run it with the released `pixkiln` on PATH and its package on PYTHONPATH:

python record.py RELEASED_INCLUDE_FOLDER
"""

import inspect
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import public_names

import pixkiln as pk
import pixkiln.dask

HERE = Path(__file__).resolve().parent
IMAGE_SUFFIXES = (".tif", ".png", ".jpg", ".exr", ".pbm", ".pgm", ".ppm")
CLIP_SUFFIXES = (".y4m", ".mp4", ".m4v", ".mov", ".mkv", ".webm")
JSON_CALLS = ("devices", "ops", "bench threshold-256")


def run(arguments):
    subprocess.run(["pixkiln", *shlex.split(arguments), "--quiet"], check=True)


def picture(dtype, channels, width=19, height=11):
    y, x, channel = np.mgrid[:height, :width, :channels]
    wave = (0.5 + 0.5 * np.sin(x / 3 + y / 5 + 2 * channel)).squeeze()
    if dtype == "bool":
        return wave > 0.5
    if np.dtype(dtype).kind == "f":
        return wave.astype(dtype)
    return (np.iinfo(dtype).min * (1 - wave) + np.iinfo(dtype).max * wave).astype(dtype)


def profile():
    """Just the header of an RGB profile, which is all that a writer looks at."""
    return (132).to_bytes(4, "big") + b"\0\0\0\0\4\0\0\0mntrRGB XYZ " + bytes(12) + b"acsp" + bytes(92)


def write_images():
    held = {
        "tif": "bool:1 uint8:1 uint8:2 uint8:3 uint8:4 int8:1 uint16:1 uint16:4 int16:3 int32:1 "
        "float32:1 float32:4 float64:1",
        "png": "bool:1 uint8:1 uint8:2 uint8:3 uint8:4 uint16:1 uint16:4",
        "jpg": "uint8:1 uint8:3",
        "exr": "float32:1 float32:2 float32:3 float32:4",
        "pbm": "bool:1",
        "pgm": "uint8:1 uint16:1",
        "ppm": "uint8:3 uint16:3",
        "pdf": "bool:1 uint8:1 uint8:3",
    }
    for suffix, kinds in held.items():
        for dtype, channels in (kind.split(":") for kind in kinds.split()):
            image = pk.Image(picture(dtype, int(channels)), (300, 150), (6, 3), profile())
            pk.write(image, f"{dtype}x{channels}.{suffix}")
    for compression in ("none", "deflate", "packbits"):
        pk.write(picture("uint8", 3), f"{compression}.tif", compression=compression)


def write_scans():
    y, x = np.mgrid[:60, :160]
    for number in (1, 2):
        ink = (y % 20 > 12) & (x % (6 + number) < 3) & (abs(x - 80) < 70)
        pk.write(pk.Image(np.where(ink, 40, 230).astype("uint8"), resolution=300), f"page{number}.png")
    run("scan page1.png page2.png -o pages.tif")
    run("scan page1.png page2.png -o scanned/ --report report.jsonl")


def write_clips():
    frames = [np.roll(picture("uint8", 1, 32, 48), 2 * index, axis=1).tobytes() for index in range(3)]
    Path("bare.yuv").write_bytes(b"".join(frames))
    for suffix in CLIP_SUFFIXES:
        run(f"video bare.yuv --raw yuv420p:32x32@30000/1001 --in-aspect 4:3 -o clip{suffix}")
    run("video clip.y4m --format yuv422p10 --codec ffv1 -o deep.mkv")
    run("video clip.y4m --format yuv444p16 --range full -o deep.y4m")
    run("video clip.y4m -o bare.yuv")


def write_panorama():
    scene = picture("uint8", 3, 96, 32)
    right = scene[:, 32:].copy()
    # A seam that is searched for avoids this patch, and one that runs midway crosses it.
    right[8:24, 11:21] = 0
    pk.write(pk.with_alpha(scene[:, :64]), "left.tif")
    pk.write(pk.with_alpha(pk.Image(right, position=(32, 0))), "right.tif")
    pk.write(right, "unplaced.png")
    Path("layers.txt").write_text("# A comment\nleft.tif\n@more-layers.txt\n")
    Path("more-layers.txt").write_text("unplaced.png\n32,0\n")
    run("blend @layers.txt -o panorama.tif --save-masks --seams seams.png")
    run("blend left.tif right.tif -o panorama.png --save-masks=mask-%n.png")


def record_decoded():
    pixels, facts = {}, {}
    for path in sorted(Path().rglob("*")):
        if path.suffix in IMAGE_SUFFIXES:
            pages = [pk.read(path, page) for page in range(pk.count_pages(path))]
            pixels[str(path)] = np.stack(pages)
            first = pages[0]
            facts[str(path)] = [first.resolution, first.position, first.icc_profile == profile()]
        elif path.suffix in CLIP_SUFFIXES:
            y4m = subprocess.check_output(["pixkiln", "video", path, "-o", "-", "--quiet"])
            pixels[str(path)] = np.frombuffer(y4m, "uint8")
    np.savez_compressed(HERE / "decoded.npz", **pixels)
    return facts


def python_names():
    names = {}
    for module in (pk, pixkiln.dask):
        for name, thing in vars(module).items():
            if name.startswith("_") or inspect.ismodule(thing):
                continue
            names[f"{module.__name__}.{name}"] = public_names.describe(thing)
    for owner in (pk.Image, pk.Kernel):
        for name, member in vars(owner).items():
            special = name.startswith("__") and inspect.isfunction(member)
            if special and name not in ("__init__", "__call__"):
                names[f"pixkiln.{owner.__name__}.{name}"] = {}
            elif special or not name.startswith("_"):
                names[f"pixkiln.{owner.__name__}.{name}"] = public_names.describe(member)
    return names


def check_that_calls_are_complete():
    used = {word.split("=")[0] for word in (HERE / "calls.txt").read_text().split()}
    for subcommand in ("scan", "video", "blend", "run"):
        unused = set(public_names.flags_in_help("pixkiln", subcommand)) - used
        assert unused <= {"-h", "--help", "-V", "--version", "-N"}, unused


def save(sections, path):
    """With a line for each name."""
    blocks = []
    for title, entries in sections.items():
        lines = ",\n".join(f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in entries.items())
        blocks.append(f'"{title}": {{\n{lines}}}')
    path.write_text("{" + ",\n".join(blocks) + "}\n")


def main():
    headers = sorted(Path(sys.argv[1], "pixkiln").resolve().iterdir())
    check_that_calls_are_complete()
    (HERE / "files").mkdir()
    os.chdir(HERE / "files")
    for write in (write_images, write_scans, write_clips, write_panorama):
        write()
    sections = {
        "metadata": record_decoded(),
        "operations": public_names.operations(),
        "json": {call: public_names.json_keys(call) for call in JSON_CALLS},
        "choices": {name: public_names.choices(name) for name in ("bench", "selftest")},
        "headers": {header.name: public_names.included_by(header) for header in headers},
        "python": python_names(),
    }
    save(sections, HERE / "names.json")


if __name__ == "__main__":
    main()
