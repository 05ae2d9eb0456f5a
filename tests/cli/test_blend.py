import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageCms

LAYER = "-alpha set -type TrueColorAlpha -units PixelsPerInch -density 150"


def pixels(name):
    return np.asarray(Image.open(name)).astype(int)


def ellipse(grey, radii, place_and_name):
    return (
        f"convert -size 200x150 xc:none +antialias -fill gray{grey} -draw 'ellipse 100,75 {radii} 0,360' "
        f"-depth 8 {LAYER} -repage {place_and_name}"
    )


def position(name):
    return [round(float(Image.open(name).tag_v2[tag]) * 150) for tag in (286, 287)]


@pytest.fixture
def _pair(shell):
    shell(f"convert -size 200x100 -seed 1 plasma:fractal -depth 8 {LAYER} -repage +10+20 a.tif")
    shell(f"convert -size 200x100 -seed 2 plasma:fractal -depth 8 {LAYER} -repage +130+30 b.tif")


def test_layers_cut_from_one_photo_give_it_back(pixkiln, shell):
    shell("convert -size 500x300 -seed 1 plasma:fractal -depth 8 photo.png")
    for index, (width, height, x, y) in enumerate(
        [(301, 300, 0, 0), (319, 170, 181, 0), (260, 150, 240, 150)]
    ):
        shell(
            f"convert photo.png -crop {width}x{height}+{x}+{y} {LAYER} -repage +{x + 7}+{y + 40} {index}.tif"
        )
    pixkiln("blend --compression=DEFLATE -o out.tif -- 0.tif 1.tif 2.tif")
    out = Image.open("out.tif")
    assert np.array_equal(out, Image.open("photo.png").convert("RGBA"))
    assert out.info["dpi"] == (150, 150)
    assert position("out.tif") == [7, 40]


def test_black_outside_the_mask_does_not_bleed_in(pixkiln, shell):
    for x in (0, 120):
        shell(ellipse(70, "95,70", f"+{x}+0 {x}.tif"))
    shell("tiffcp 0.tif 120.tif both.tif")
    pixkiln("blend both.tif -o out.png")
    out = np.asarray(Image.open("out.png"))
    alpha = np.asarray(Image.open("0.tif"))[..., 3]
    assert np.array_equal(out[..., 3], np.pad(alpha, ((0, 0), (0, 120))) | np.pad(alpha, ((0, 0), (120, 0))))
    assert (out[out[..., 3] > 0, :3] == 179).all()


def test_sixteen_bits_stay_sixteen_bits(pixkiln, shell):
    for x in (0, 120):
        shell(f"convert -size 200x150 gradient:gray60-gray62 -depth 16 {LAYER} -repage +{x}+0 {x}.tif")
    pixkiln("blend 0.tif 120.tif -o out.tif")

    def column(name, x):
        return shell(f"convert {name} +repage -crop 1x150+{x}+0 -depth 16 rgb:-")

    assert column("out.tif", 160) == column("0.tif", 0)


def test_layers_of_different_kinds_are_refused_by_name(pixkiln, shell):
    for depth in (8, 16):
        shell(f"convert -size 20x20 gradient: -depth {depth} {LAYER} {depth}.tif")
    assert "16.tif: it is u16 RGB while 8.tif is u8 RGB" in pixkiln("blend 8.tif 16.tif -o out.tif", 1).stderr


def test_the_ends_of_a_full_circle_meet(pixkiln, shell):
    for name, grey, boxes in [("a", 40, "0,0 219,99"), ("b", 60, "180,0 399,99 rectangle 0,0 19,99")]:
        shell(
            f"convert -size 400x100 xc:none +antialias -fill gray{grey} -draw 'rectangle {boxes}' "
            f"-depth 8 {LAYER} {name}.tif"
        )
    for flag, meets in [("-w", True), ("-wBOTH", True), ("--wrap=vertical", False)]:
        pixkiln(f"blend -f400x100 -o out.tif {flag} a.tif b.tif")
        red = pixels("out.tif")[..., 0]
        inside = np.abs(np.diff(red)).max()
        assert inside <= 3
        assert (np.abs(red[:, 0] - red[:, -1]).max() <= inside) == meets


def test_a_canvas_past_the_largest_buffer_is_made_in_tiles(pixkiln, shell, monkeypatch):
    for x in (0, 10300):
        shell(f"convert -size 200x200 xc:gray50 -depth 8 {LAYER} -repage +{x}+{x} {x}.tif")
    pixkiln("blend --compression=packbits -o out.tif 0.tif 10300.tif", POCL_MEMORY_LIMIT="1")
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", None)
    out = np.asarray(Image.open("out.tif"))
    assert out.shape == (10500, 10500, 4)
    assert np.array_equal(out[:200, :200], pixels("0.tif"))
    assert np.array_equal(out[10300:, 10300:], pixels("0.tif"))
    assert np.count_nonzero(out) == 2 * 200 * 200 * 4


@pytest.mark.usefixtures("_pair")
def test_the_canvas_is_padded_and_never_cropped(pixkiln):
    for canvas, size, corner in [
        ("-f500x300", (500, 300), [0, 0]),
        ("-f 100x100+50+10", (320, 120), [10, 10]),
        ("-f400x200+x5+y6", (400, 200), [5, 6]),
    ]:
        pixkiln(f"blend {canvas} --output=out.tif a.tif b.tif")
        assert (Image.open("out.tif").size, position("out.tif")) == (size, corner)


@pytest.mark.usefixtures("_pair")
def test_a_list_as_windows_saves_it_gives_the_same_in_any_order(pixkiln):
    pixkiln("blend -o plain.tif a.tif b.tif")
    os.mkdir("in here")
    os.rename("b.tif", "in here/é b.tif")
    Path("in here/list").write_bytes("\ufeff# layers\r\n\r\né b.tif \r\n../a.tif".encode())
    pixkiln("blend -o LISTED.TIF -- '@in here/list'")
    assert Path("LISTED.TIF").read_bytes() == Path("plain.tif").read_bytes()


def test_positions_follow_names_and_may_be_negative(pixkiln, shell):
    shell("convert -size 300x100 -seed 1 plasma:fractal -depth 8 photo.jpg")
    shell("convert photo.jpg -crop 120x100+180+0 +repage -rotate 90 PNG24:turned.png")
    shell("convert turned.png -orient LeftBottom turned.tif")
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    Image.open("photo.jpg").crop((100, 0, 250, 100)).save("part.png", icc_profile=profile, dpi=(300, 300))
    said = pixkiln("blend part.png 50,-5 photo.jpg -50,-5 turned.tif 130,-5 -o out.png").stderr
    assert "part.png adds nothing" in said
    out = Image.open("out.png")
    assert np.array_equal(out, Image.open("photo.jpg").convert("RGBA"))
    assert (out.info["icc_profile"], round(out.info["dpi"][0])) == (profile, 300)
    assert shell("identify -format %X%Y out.png") == b"-50-5"
    assert "TIFF cannot record" in pixkiln("blend photo.jpg -50,-5 -o out.tif").stderr


@pytest.mark.usefixtures("_pair")
def test_depth_and_format_follow_the_options(pixkiln, shell):
    pixkiln("blend a.tif b.tif -o out.tif")
    pixkiln("blend -d 16 a.tif b.tif -o deep.png")
    deep = np.frombuffer(shell("convert deep.png -depth 16 -endian LSB rgba:-"), "<u2").reshape(110, 320, 4)
    assert np.abs(deep / 257 - pixels("out.tif")).max() <= 1
    assert len(np.unique(deep)) > 1000
    pixkiln("blend --compression=100 a.tif b.tif -o out.jpg")
    assert np.abs(pixels("out.jpg") - pixels("out.tif")[..., :3])[10:100].mean() < 6


@pytest.mark.usefixtures("_pair")
def test_saved_masks_come_back_and_can_be_edited(pixkiln):
    pixkiln("blend --save-masks --seams seams.png a.tif b.tif -o first.tif")
    mask, seams = pixels("mask-1.tif"), pixels("seams.png")
    assert np.array_equal(mask == 255, (seams == seams[-1, -1]).all(axis=2))
    assert np.array_equal(seams[..., 3], pixels("first.tif")[..., 3])
    pixkiln("blend --load-masks --no-optimize a.tif b.tif -o again.tif")
    assert np.array_equal(pixels("again.tif"), pixels("first.tif"))

    edited = np.tile(np.arange(320) >= 140, (110, 1))
    Image.fromarray(edited).save("a-00.png")
    pixkiln("blend --load-masks=%f-%2i.png --save-masks=%F-%n.png a.tif b.tif -o out.tif")
    assert np.array_equal(pixels("out-1.png")[10:100] > 0, edited[10:100])
    assert "must be 200x100" in pixkiln("blend --load-masks a.tif a.tif -o out.tif", 1).stderr


def test_enblends_masks_are_followed(pixkiln, shell):
    for x in (0, 120):
        shell(ellipse(50 + x // 9, "90,60", f"+{x + 30}+9 {x}.tif"))
    shell("enblend --save-masks --fine-mask -o theirs.tif 0.tif 120.tif")
    pixkiln("blend --load-masks --save-masks=ours.png -o out.tif 0.tif 120.tif")
    theirs, (x, y) = pixels("mask-1.tif"), position("mask-1.tif")
    ours = pixels("ours.png")[y : y + theirs.shape[0], x : x + theirs.shape[1]]
    assert 0 < (theirs[50:70, 125:175] > 127).mean() < 1
    assert np.array_equal(ours[50:70, 125:175] > 127, theirs[50:70, 125:175] > 127)


@pytest.mark.usefixtures("_pair")
def test_a_layer_too_far_away_is_refused_by_name(pixkiln):
    for place in ("90000,90000", "-2147483648,0"):
        assert f"b.tif: at {place}" in pixkiln(f"blend a.tif b.tif {place} -o out.tif", 1).stderr


@pytest.mark.usefixtures("_pair")
def test_options_without_effect_say_so(pixkiln):
    idle = "-a --dijkstra=20 --blend-colorspace CIELAB --visualize=v-%n.tif --coarse-mask=4 --compression=90"
    said = pixkiln(f"blend {idle} --fine-mask -l 29 -l -1 a.tif b.tif -o out.tif").stderr
    assert said.count("has no effect") == 6
    assert "--dijkstra has no effect" in said
    assert "device:" in pixkiln("blend -v --verbose=2 -l auto b.tif").stderr
    assert np.array_equal(pixels("a.tif"), pixels("b.tif"))


@pytest.mark.usefixtures("_pair")
@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("-f 100", "WIDTHxHEIGHT"),
        ("-f 0x10", "no pixels"),
        ("-f 90000x90000", "limit"),
        ("-l 0", "from 1 to 29"),
        ("-d 12", "r32"),
        ("--wrap=round", "horizontal"),
        ("-o out.gif", ".exr"),
        ("--save-masks=same.tif b.tif", "%n"),
        ("--seams ./out.tif", "name of the result"),
        ("5,5", "must follow"),
    ],
)
def test_a_wrong_call_names_its_remedy(pixkiln, arguments, words):
    assert words in pixkiln(f"blend -o out.tif {arguments} a.tif b.tif", 2).stderr
    assert sorted(os.listdir()) == ["a.tif", "b.tif"]


@pytest.mark.parametrize("kind", ["tif", "exr"])
def test_hugin_stitches_with_it(shell, kind):
    os.mkdir("bin")
    os.symlink(shutil.which("pixkiln"), "bin/enblend")
    for name in "ab":
        shell(f"convert -size 160x120 xc:gray{40 if name == 'a' else 50} -type TrueColor -depth 8 {name}.tif")
    shell("pto_gen -f 60 -o start.pto a.tif b.tif && pto_var --set y0=-15,y1=15 -o turned.pto start.pto")
    output = "--output-type=HDR --hdr-file=EXR" if kind == "exr" else "--output-type=NORMAL"
    output += " --blender-args=--seams=seams.png"
    shell(f"pano_modify -p 2 --fov=80x30 --canvas=240x90 {output} -o project.pto turned.pto")
    shell("HOME=$PWD PATH=$PWD/bin:$PATH hugin_executor --stitching --prefix=out project.pto")
    if kind == "exr":
        assert shell("pixkiln blend -d 8 out_hdr.exr -o out.tif") == b""
    assert Image.open("seams.png").size == (240, 90)
    out = pixels("out.tif")
    assert out.shape == (90, 240, 4)
    assert (out[..., 3] == 255).all()
    assert out[45, -1, 0] - out[45, 0, 0] > 15
    assert np.abs(np.diff(out[45, :, 0])).max() <= 1


def test_matching_exposures_leaves_clipped_white_as_it_is(pixkiln):
    for name, ground in [("a", (120, 100, 80)), ("b", (80, 70, 60))]:
        layer = Image.new("RGB", (600, 300), ground)
        layer.paste("white", (0, 0, 600, 100))
        layer.save(f"{name}.png")
    pixkiln("blend --match-exposure -o out.png a.png 0,0 b.png 400,0")
    out = pixels("out.png")
    assert (out[:100] == 255).all()
    assert np.abs(out[100:, :, :3] - (98, 84, 69)).max() <= 1


@pytest.mark.parametrize("overlap", [30, 200])
def test_the_fade_is_no_steeper_than_enblends(pixkiln, shell, overlap):
    for grey, x in [(30, 0), (70, 500 - overlap)]:
        shell(f"convert -size 500x300 xc:gray{grey} -depth 8 {LAYER} -repage +{x}+0 {grey}.tif")
    shell("OMP_NUM_THREADS=1 enblend -o theirs.tif 30.tif 70.tif")
    pixkiln("blend -o ours.tif 30.tif 70.tif")
    ours, theirs = (pixels(name)[100:200, :, 0].mean(axis=0) for name in ("ours.tif", "theirs.tif"))
    assert (ours[20:] - ours[:-20]).max() <= (theirs[20:] - theirs[:-20]).max()


def test_crop_keeps_the_largest_rectangle_without_holes(pixkiln, shell):
    shell("convert -size 200x100 -seed 1 plasma:fractal -depth 8 PNG32:a.png")
    holed = Image.open("a.png")
    holed.putpixel((150, 50), (0, 0, 0, 0))
    holed.save("b.png")
    for second, (x, y, width, height) in [("a.png", (0, 13, 323, 87)), ("b.png", (0, 13, 273, 87))]:
        pixkiln(f"blend a.png 0,0 {second} 123,13 -o whole.png")
        pixkiln(f"blend --crop a.png 0,0 {second} 123,13 -o out.png")
        assert np.array_equal(pixels("out.png"), pixels("whole.png")[y : y + height, x : x + width])
        assert shell("identify -format %X%Y out.png") == b"+0+13"
    Image.new("RGBA", (9, 9)).save("clear.png")
    assert "wholly transparent" in pixkiln("blend --crop clear.png -o nothing.png", 1).stderr
    assert not Path("nothing.png").exists()


def test_the_seams_are_the_same_on_one_core(pixkiln, shell):
    random = np.random.default_rng(1)
    layers = ""
    for number in range(8):
        patches = Image.fromarray(random.integers(0, 256, (12, 16, 3), np.uint8))
        patches.resize((240, 180)).save(f"{number}.png")
        layers += f" {number}.png {number % 4 * 150},{number // 4 * 110}"
    pixkiln(f"blend --device native -w -o all.tif {layers}")
    shell(f"taskset -c {min(os.sched_getaffinity(0))} pixkiln blend --device native -w -o one.tif {layers}")
    assert np.array_equal(pixels("one.tif"), pixels("all.tif"))


@pytest.mark.usefixtures("_pair")
def test_long_options_may_be_cut_short(pixkiln):
    pixkiln("blend --levels=3 --depth 16 --compression=none --no-optimize --output=full.tif a.tif b.tif")
    pixkiln("blend --le=3 --de 16 --com=none --no-o --ou=short.tif a.tif b.tif")
    assert Path("short.tif").read_bytes() == Path("full.tif").read_bytes()
    assert "--co could be" in pixkiln("blend --co=none a.tif b.tif", 2).stderr


@pytest.mark.usefixtures("_pair")
def test_a_line_of_a_list_may_end_in_a_position(pixkiln):
    shutil.copy("a.tif", "a 1,2")
    shutil.copy("b.tif", "b b.tif")
    pixkiln("blend -o plain.png a.tif b.tif 90,-4")
    Path("list").write_text("a 1,2\nb b.tif \t90, -4\n")
    pixkiln("blend -o listed.png @list")
    assert Path("listed.png").read_bytes() == Path("plain.png").read_bytes()
