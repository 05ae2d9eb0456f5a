import numpy as np
from PIL import Image

LAYER = "-alpha set -type TrueColorAlpha -units PixelsPerInch -density 150"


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
    assert [round(float(out.tag_v2[tag]) * 150) for tag in (286, 287)] == [7, 40]


def test_black_outside_the_mask_does_not_bleed_in(pixkiln, shell):
    for x in (0, 120):
        shell(
            f"convert -size 200x150 xc:none +antialias -fill gray70 -draw 'ellipse 100,75 95,70 0,360' "
            f"-depth 8 {LAYER} -repage +{x}+0 {x}.tif"
        )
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
