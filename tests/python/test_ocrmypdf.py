import re
import subprocess
import sys

import numpy as np
import PIL.Image
import pytest


@pytest.mark.parametrize("options", [["--no-use-threads", "--remove-background"], []])
def test_a_shaded_tilted_pdf_becomes_searchable_with_its_words_in_place(page, shell, options):
    tilted = page.rotate(4, PIL.Image.Resampling.BICUBIC, fillcolor=255)
    shaded = PIL.Image.fromarray((np.asarray(tilted) * np.linspace(0.35, 0.95, page.width)).astype(np.uint8))
    shaded.save("in.pdf", resolution=300, save_all=True, append_images=[shaded], quality=90)
    command = [sys.executable, "-m", "ocrmypdf", "--plugin", "pixkiln.ocrmypdf", "--jobs", "2", *options]
    subprocess.run([*command, "in.pdf", "out.pdf"], check=True, timeout=120)

    assert (
        " ".join(shell("pdftotext -layout out.pdf -").decode().split()).count("five dozen liquor jugs") == 8
    )
    shell("pdftoppm -r 300 -gray -singlefile out.pdf shown")
    shown = np.asarray(PIL.Image.open("shown.pgm"))[: page.height, : page.width]
    assert np.median(shown[200:500, 30:80]) > 250
    assert (shown[np.asarray(page) == 0] < 128).mean() > 0.9

    words = shell("pdftotext -r 300 -bbox -l 1 out.pdf -").decode()
    boxes = re.findall(r'xMin="([\d.]+)" yMin="([\d.]+)" xMax="[\d.]+" yMax="([\d.]+)">Pack<', words)
    for line, (left, top, bottom) in zip((1, 3, 5, 7), boxes, strict=True):
        assert float(left) == pytest.approx(103, abs=6)
        assert (float(top) + float(bottom)) / 2 == pytest.approx(125 + 60 * line, abs=12)


@pytest.mark.parametrize("option", ["--pixkiln-keep-background", "--pixkiln-no-deskew", "--redo-ocr"])
def test_the_background_can_stay_while_ocr_sees_a_clean_page(page, shell, option):
    shaded = PIL.Image.fromarray((np.asarray(page) * np.linspace(0.35, 0.95, page.width)).astype(np.uint8))
    shaded.save("in.pdf", resolution=300, quality=90)
    shell(f"'{sys.executable}' -m ocrmypdf --plugin pixkiln.ocrmypdf {option} in.pdf out.pdf")
    assert shell("pdftotext out.pdf -").count(b"Pack") == 4
    shell("pdftoppm -r 300 -gray -singlefile out.pdf shown")
    assert np.median(np.asarray(PIL.Image.open("shown.pgm"))[200:500, 30:80]) < 128
