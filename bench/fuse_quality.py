"""Prints the figures in docs/fuse.md: fuse_quality.py SHOT... The shots are an exposure bracket.

pixkiln and enfuse must be on the PATH.
"""

import os
import subprocess
import sys
import tempfile

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms, ImageFilter

Pixels = NDArray[np.float64]
ENFUSE_FOR_FOCUS = ("--exposure-weight=0", "--saturation-weight=0", "--contrast-weight=1", "--hard-mask")


def save_all(shots: list[Image.Image], stem: str = "shot", profile: bytes | None = None) -> list[str]:
    names = [f"{stem}{number}.tif" for number in range(len(shots))]
    for name, shot in zip(names, shots, strict=True):
        shot.save(name, icc_profile=profile)
    return names


def fused(program: str, *arguments: str) -> Pixels:
    subprocess.run([*program.split(), "-o", "out.tif", *arguments], check=True, capture_output=True)
    return np.asarray(Image.open("out.tif"), float)[..., :3]


def decibels(a: Pixels, b: Pixels) -> str:
    return f"{10 * np.log10(255**2 / np.mean((a - b) ** 2)):.1f} dB"


def with_noise(values: Pixels, random: np.random.Generator) -> Image.Image:
    return Image.fromarray(np.rint(values + random.normal(0, 2, values.shape)).clip(0, 255).astype(np.uint8))


def compare_exposures(shots: list[Image.Image]) -> None:
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    for name, option, profile in (
        ("defaults", "--soft-mask", None),
        ("hard mask", "--hard-mask", None),
        ("sRGB profile", "--soft-mask", srgb),
    ):
        arguments = [option, *save_all(shots, profile=profile)]
        ours, theirs = fused("pixkiln fuse", *arguments), fused("enfuse", *arguments)
        print(f"{name}: {decibels(ours, theirs)} from enfuse")


def compare_focus(photo: Image.Image) -> None:
    """The depth grows from top to bottom, and each of five shots is sharp at another."""
    sharp = np.asarray(photo, float)
    sigmas = np.arange(0, 6.5, 0.5)
    blurred = np.array([np.asarray(photo.filter(ImageFilter.GaussianBlur(float(each)))) for each in sigmas])
    rows = np.arange(photo.height)
    random = np.random.default_rng(1)
    shots = []
    for focus in np.linspace(0, 1, 5):
        steps = np.rint(abs(rows / photo.height - focus) * (len(sigmas) - 1)).astype(int)
        shots.append(with_noise(blurred[steps, rows], random))
    names = save_all(shots)
    ours, theirs = fused("pixkiln fuse", "--focus", *names), fused("enfuse", *ENFUSE_FOR_FOCUS, *names)
    print(f"focus: {decibels(ours, sharp)} from the sharp photo; enfuse {decibels(theirs, sharp)}")


def worst_offset(a: Pixels, b: Pixels) -> float:
    """Of the corners, by the shift, turn and scale that best explain how two like pictures differ."""
    height, width = a.shape[:2]
    down, across = np.gradient((a + b).mean(2) / 2)
    y, x = np.mgrid[:height, :width] - np.array([height, width])[:, None, None] / 2
    inside = (abs(x) < 0.4 * width) & (abs(y) < 0.4 * height)
    moves = np.dstack([across, down, across * x + down * y, down * x - across * y])
    found = np.linalg.lstsq(moves[inside], (a - b).mean(2)[inside], rcond=None)[0]
    corners = np.array([complex(u * width, v * height) / 2 for u in (-1, 1) for v in (-1, 1)])
    return float(abs(complex(*found[:2]) + complex(*found[2:]) * corners).max())


def measure_alignment(photo: Image.Image) -> None:
    """Even a tripod moves, so the exposures are made of one photo. Masks pick each out of the result."""
    random = np.random.default_rng(1)
    stops = (0, -4, -2, 2, 3)
    exposures = [np.asarray(photo, float) * 2 ** (each / 2.2) for each in stops]
    shots = [with_noise(exposure, random) for exposure in exposures]
    moved = shots[:1]
    for shot in shots[1:]:
        factor = random.uniform(0.98, 1.02) * np.exp(1j * np.radians(random.uniform(-2, 2)))
        shift = complex(*shot.size) / 2 * (1 - factor) + complex(*random.uniform(-15, 15, 2))
        matrix = (factor.real, -factor.imag, shift.real, factor.imag, factor.real, shift.imag)
        moved.append(shot.transform(shot.size, Image.Transform.AFFINE, matrix, Image.Resampling.BICUBIC))
    names = save_all(moved)
    for number, shot in enumerate(shots[1:], 1):
        save_all([Image.new("L", shot.size, 255 * (each == number)) for each in range(len(shots))], "mask")
        aligned = fused("pixkiln fuse", "--align", "-l1", "--load-masks=mask%i.tif", *names)
        offset = worst_offset(aligned, np.asarray(shot, float))
        print(f"aligned at {stops[number]:+} EV: {offset:.2f} pixels from its place")


if __name__ == "__main__":
    bracket = [Image.open(name).convert("RGB") for name in sys.argv[1:]]
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        compare_exposures(bracket)
        compare_focus(bracket[len(bracket) // 2])
        measure_alignment(bracket[len(bracket) // 2])
