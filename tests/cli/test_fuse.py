import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageFilter

BRACKET = "0.tif 1.tif 2.tif"
MAKE = 271


def pixels(name):
    return np.asarray(Image.open(name)).astype(float)


def decibels(a, b):
    return 10 * np.log10(255**2 / max(np.mean((a - b) ** 2), 1e-9))


def scene(width=200, height=150, seed=1):
    """Coloured patches of three sizes, lit from dark to bright. White is 1."""
    random = np.random.default_rng(seed)
    total = np.zeros((height, width, 3))
    for size in (3, 10, 30):
        patches = Image.fromarray(random.integers(0, 256, (height // size, width // size, 3), np.uint8))
        total += np.asarray(patches.resize((width, height), Image.Resampling.BICUBIC)) / 765
    return total * np.linspace(0.3, 1.8, width)[:, None]


def exposed(light, gain=1):
    return Image.fromarray(np.clip(light * gain * 255 + 0.5, 0, 255).astype(np.uint8))


@pytest.fixture
def _bracket():
    for number, gain in enumerate((1, 0.35, 2.5)):
        exposed(scene(), gain).save(f"{number}.tif")


@pytest.fixture
def enfuse(shell):
    if not shutil.which("enfuse"):
        pytest.skip("needs enfuse")
    # Its threads only wait for each other on pictures this small.
    return lambda arguments: shell(f"OMP_NUM_THREADS=1 enfuse {arguments} 2>/dev/null")


@pytest.mark.usefixtures("_bracket")
@pytest.mark.parametrize(
    ("options", "least"),
    [
        ("", 45),
        ("-l 2", 45),
        ("-l -1 -wboth", 42),
        ("--hard-mask", 33),
        ("--exposure-weight=0.3 --saturation-weight=1 --exposure-optimum=0.6 --exposure-width=0.1", 42),
        ("--exposure-weight=0 --saturation-weight=0 --contrast-weight=1", 35),
        ("--entropy-weight=0.5", 35),
    ],
)
def test_the_result_looks_like_enfuses(pixkiln, enfuse, options, least):
    enfuse(f"{options} -o theirs.tif {BRACKET}")
    assert pixkiln(f"fuse {options} -o ours.tif {BRACKET}").stderr == ""
    assert decibels(pixels("ours.tif")[..., :3], pixels("theirs.tif")[..., :3]) > least


CONTRAST = "--exposure-weight=0 --contrast-weight=1"


@pytest.mark.usefixtures("_bracket")
@pytest.mark.parametrize(
    ("options", "tolerance"),
    [
        *((f"--exposure-weight-function={name}", 0.01) for name in ("lorentzian", "half-sine", "full-sine")),
        ("--exposure-weight-function=BISQUARE", 0.01),
        *((f"--gray-projector={name}", 0.01) for name in ("l-star", "pl-star", "lightness", "luminance")),
        ("--gray-projector=channel-mixer:0.2:0.1:0.1", 0.01),
        ("--exposure-cutoff=20%:-60:value:anti-value", 0.02),
        (f"{CONTRAST} --contrast-window-size=7", 0.03),
        (f"{CONTRAST} --contrast-edge-scale=1:300%:0.5", 0.2),
        (f"{CONTRAST} --contrast-edge-scale=0.6 --contrast-min-curvature=-2%", 0.2),
        ("--exposure-weight=0 --entropy-weight=1 --entropy-window-size=5 --entropy-cutoff=10%:90%", 0.02),
    ],
)
def test_the_weights_are_enfuses(pixkiln, enfuse, options, tolerance):
    enfuse(f"--saturation-weight=0 {options} --save-masks=theirs-%n.tif 0.tif 1.tif")
    pixkiln(f"fuse --saturation-weight=0 {options} --save-masks=ours-%n.tif 0.tif 1.tif")
    ours, theirs = (pixels(f"{whose}-1.tif")[8:-8, 8:-8] for whose in ("ours", "theirs"))
    assert np.abs(ours - theirs).mean() < tolerance * theirs.mean()
    assert not Path("a.tif").exists()


def test_layers_with_alpha_and_positions_come_out_as_from_enfuse(pixkiln, enfuse):
    for number, (gain, box) in enumerate([(0.4, (0, 0, 170, 150)), (1.5, (25, 10, 200, 140))]):
        shot = exposed(scene(), gain).crop(box)
        shot.putalpha(Image.new("L", shot.size, 255).rotate(10))
        shot.save(f"{number}.tif", dpi=(100, 100), tiffinfo={286: box[0] / 100, 287: box[1] / 100})
    enfuse("-o theirs.tif 0.tif 1.tif")
    pixkiln("fuse -o ours.tif 0.tif 1.tif")
    ours, theirs = pixels("ours.tif"), pixels("theirs.tif")
    assert np.array_equal(ours[..., 3], theirs[..., 3])
    assert decibels(ours[ours[..., 3] > 0], theirs[ours[..., 3] > 0]) > 42


@pytest.mark.usefixtures("_bracket")
def test_sixteen_bits_and_floats_give_the_same_picture(pixkiln):
    pixkiln(f"fuse -o plain.tif {BRACKET}")
    for depth in ("16", "r32"):
        for number in range(3):
            pixkiln(f"blend -d {depth} {number}.tif -o deep{number}.tif")
        pixkiln("fuse -d 8 -o out.png deep0.tif deep1.tif deep2.tif")
        assert np.abs(pixels("out.png") - pixels("plain.tif")).max() <= 1


@pytest.mark.usefixtures("_bracket")
@pytest.mark.parametrize(("kind", "name"), [("--soft-mask", "softmask"), ("--hard-mask", "hardmask")])
def test_saved_masks_come_back_and_can_be_edited(pixkiln, kind, name):
    pixkiln(f"fuse {kind} --exposure-optimum=0.7 --save-masks -o first.tif {BRACKET}")
    pixkiln(f"fuse {kind} --load-masks -o again.tif {BRACKET}")
    assert np.array_equal(pixels("again.tif"), pixels("first.tif"))
    for number in (1, 2, 3):
        Image.new("L", (200, 150), 255 * (number == 2)).save(f"{name}-{number}.tif")
    pixkiln(f"fuse {kind} --load-masks -o out.tif {BRACKET}")
    assert np.array_equal(pixels("out.tif")[..., :3], pixels("1.tif"))
    Image.new("L", (20, 15)).save(f"{name}-2.tif")
    assert f"{name}-2.tif: the mask is 20x15" in pixkiln(f"fuse {kind} --load-masks {BRACKET}", 1).stderr


def test_focus_is_sharper_than_enfuses_recipe(pixkiln, enfuse):
    sharp = exposed(scene(), 0.7)
    random = np.random.default_rng(1)
    for number in range(3):
        strips = [np.asarray(sharp.filter(ImageFilter.GaussianBlur(2 * abs(number - i)))) for i in range(3)]
        shot = np.vstack([strip[50 * i :][:50] for i, strip in enumerate(strips)])
        exposed(shot / 255 + random.normal(0, 0.005, shot.shape)).save(f"{number}.tif")
    enfuse(f"{CONTRAST} --saturation-weight=0 --hard-mask -o theirs.tif {BRACKET}")
    pixkiln(f"fuse --focus -o ours.tif {BRACKET}")
    ours, theirs = (decibels(pixels(name)[..., :3], np.asarray(sharp)) for name in ("ours.tif", "theirs.tif"))
    assert ours > max(theirs, 40)


def test_hand_held_shots_are_aligned_and_a_stranger_is_named(pixkiln):
    names = " ".join(f"{number}.png" for number in range(6))
    gains = (1, 0.3, 2, 0.6, 1.4, 0.8)
    for number, gain in enumerate(gains):
        exposed(scene(320, 240), gain).save(f"{number}.png")
    pixkiln(f"fuse -o tripod.tif {names}")
    assert pixkiln(f"fuse --align -o still.tif {names}").stderr == ""
    assert decibels(pixels("still.tif"), pixels("tripod.tif")) > 45
    for number in range(1, 6):
        shot = Image.open(f"{number}.png")
        shot.rotate(0.7 * number - 2, Image.Resampling.BICUBIC, translate=(4 - number, 2)).save(
            f"{number}.png"
        )
    assert pixkiln(f"fuse --align -o aligned.tif {names}").stderr == ""
    pixkiln(f"fuse -o shaken.tif {names}")
    tripod, aligned, shaken = (
        pixels(f"{name}.tif")[30:-30, 30:-30] for name in ("tripod", "aligned", "shaken")
    )
    assert decibels(aligned, tripod) > 38 > 28 > decibels(shaken, tripod)
    assert (pixels("aligned.tif")[..., 3] == 255).all()
    exposed(scene(320, 240, seed=2)).save("other.png")
    assert "other.png cannot be aligned" in pixkiln("fuse --align 0.png other.png 1.png").stderr


def test_memory_does_not_grow_with_the_number_of_shots():
    exposed(scene(1200, 900)).save("shot.jpg")

    def peak(count):
        # A child's peak starts at its parent's, so a small process stands between.
        command = ["time", "-f%M", "pixkiln", "fuse", "--device=native", *["shot.jpg"] * count]
        return int(subprocess.run(command, capture_output=True, text=True, check=True).stderr)

    if not shutil.which("time"):
        pytest.skip("needs GNU time")
    assert peak(30) < 1.2 * peak(8)


@pytest.mark.usefixtures("_bracket")
def test_shots_that_differ_are_refused_by_name(pixkiln):
    Image.open("0.tif").crop((0, 0, 200, 149)).save("short.tif")
    Image.open("0.tif").convert("L").save("grey.tif")
    assert "short.tif: it is 200x149 while 0.tif is 200x150" in pixkiln("fuse 0.tif short.tif", 1).stderr
    assert "grey.tif: it is u8 grey" in pixkiln("fuse 0.tif grey.tif", 1).stderr
    assert not Path("a.tif").exists()


@pytest.mark.usefixtures("_bracket")
@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--exposure-weight=2", "from 0 to 1"),
        ("--exposure-cutoff=9:8", "LOWER below UPPER"),
        ("--gray-projector=channel-mixer:1", "RED:GREEN:BLUE"),
        ("--exposure-weight-function=mine.so:curve", "lorentzian"),
        ("--contrast-edge-scale=-1", "from 0 to 100"),
        ("--exposure-w=1", "could be"),
        ("--save-masks=same.tif", "%n"),
        ("--save-masks=%n.png", ".tif or .exr"),
        ("--save-masks=%f.tif", "the shot"),
        ("-o 1.tif", "the shot"),
    ],
)
def test_a_wrong_call_names_its_remedy(pixkiln, arguments, words):
    assert words in pixkiln(f"fuse {arguments} {BRACKET}", 2).stderr
    assert sorted(os.listdir()) == BRACKET.split()


@pytest.mark.usefixtures("_bracket")
def test_options_without_effect_say_so(pixkiln):
    said = pixkiln(f"fuse --blend-col=CIELAB -g --entropy-window-size=5 --exposure-mu=0.4 {BRACKET}").stderr
    assert said.count("has no effect") == 3
    assert "--entropy-window-size has no effect" in said
    assert "no effect with --focus" in pixkiln(f"fuse --focus --exposure-weight=0 {BRACKET}").stderr


@pytest.mark.parametrize("command", ["fuse", "blend"])
def test_the_first_exif_is_kept_and_profiles_are_made_one(pixkiln, command):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    exif = Image.Exif()
    exif[MAKE] = "First"
    exposed(scene() * 0.4 + 0.2).save("first.png", icc_profile=srgb, exif=exif)
    pixkiln("run first.png convert_profile:to=adobe-rgb strip -o second.png")
    assert np.abs(pixels("second.png") - pixels("first.png")).max() > 10
    pixkiln("run second.png crop:x=50 -o part.png")
    pixkiln("run first.png crop:width=160 -o first.png")
    said = pixkiln(f"{command} first.png 0,0 part.png 50,0 -o out.tif").stderr
    assert "part.png has another ICC profile, and is converted" in said
    out = Image.open("out.tif")
    assert (out.getexif()[MAKE], out.info["icc_profile"]) == ("First", srgb)
    assert np.abs(pixels("out.tif")[..., :3] - np.asarray(exposed(scene() * 0.4 + 0.2))).mean() < 0.5


@pytest.mark.parametrize(("kind", "suffix"), [("FB", "fused"), ("BF", "blended_fused")])
def test_hugin_fuses_with_it(shell, enfuse, kind, suffix):
    os.mkdir("bin")
    for name in ("enblend", "enfuse"):
        os.symlink(shutil.which("pixkiln"), f"bin/{name}")
    for number in range(4):
        exposed(scene(160, 120, number // 2), (0.4, 1.6)[number % 2]).save(f"{number}.tif")
    places = "y0=-15,y1=-15,y2=15,y3=15,Eev0=2,Eev1=0,Eev2=2,Eev3=0"
    shell(f"pto_gen -f 60 -s 2 -o start.pto ?.tif && pto_var --set {places} -o turned.pto start.pto")
    shell(f"pano_modify -p 2 --fov=80x30 --canvas=240x90 --output-type={kind} -o project.pto turned.pto")
    stitch = "HOME=$PWD OMP_NUM_THREADS=1 hugin_executor --stitching project.pto"
    shell(f"PATH=$PWD/bin:$PATH {stitch} --prefix=ours 2>&1")
    os.remove("bin/enfuse")
    said = shell(f"PATH=$PWD/bin:$PATH {stitch} --prefix=theirs 2>&1")
    assert b"enfuse: info" in said
    ours, theirs = pixels(f"ours_{suffix}.tif"), pixels(f"theirs_{suffix}.tif")
    assert ours.shape == (90, 240, 4)
    assert 30 < decibels(ours, theirs) < 100
