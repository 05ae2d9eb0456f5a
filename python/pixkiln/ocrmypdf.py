"""A plugin that gives OCRmyPDF background removal and better deskewing: --plugin pixkiln.ocrmypdf.

Only the page hooks use a device, since OCRmyPDF may fork its workers after the others.
"""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import numpy as np
import PIL.Image
from ocrmypdf import OcrEngine, PageContext, hookimpl
from ocrmypdf.builtin_plugins import tesseract_ocr

import pixkiln as pk

# The widest mark that is not shading, as a share of an inch.
_MARK_INCHES = 0.06


class StraighteningTesseract(tesseract_ocr.TesseractOcrEngine):
    @staticmethod
    def get_deskew(input_file: Path, options: Any) -> float:
        """OCRmyPDF turns the page counter-clockwise by this."""
        return -(pk.find_skew(pk.read(input_file)).degrees or 0.0)


def _own_option(options: Any, name: str) -> bool:
    return bool(getattr(options, name, False))


@hookimpl
def add_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("pixkiln", "Pages are straightened and their background is removed")
    group.add_argument("--pixkiln-no-deskew", action="store_true", help="keep each page's tilt")
    group.add_argument(
        "--pixkiln-keep-background", action="store_true", help="remove it only from what OCR sees"
    )


@hookimpl
def check_options(options: Any) -> None:
    # OCRmyPDF's own step raises NotImplementedError; filter_page_image() takes its place.
    options.remove_background = False
    # These modes keep the pages as they are, so only what OCR sees is cleaned.
    if options.mode not in ("redo", "strip") and not _own_option(options, "pixkiln_no_deskew"):
        options.deskew = True


@hookimpl
def get_ocr_engine(options: Any) -> OcrEngine | None:
    return StraighteningTesseract() if tesseract_ocr.get_ocr_engine(options) else None


@hookimpl
def filter_ocr_image(page: PageContext, image: PIL.Image.Image) -> PIL.Image.Image:
    # This hook displaces the engine's own, which shrinks what is too large for it.
    image = tesseract_ocr.filter_ocr_image(page, image)
    dpi = image.info["dpi"]
    # One resolution for both axes keeps the size, and any turn here would misplace the text layer.
    ink = pk.clean_page(image, deskew=False, dpi=max(dpi)).image
    cleaned = PIL.Image.fromarray(~np.asarray(ink))
    cleaned.info["dpi"] = dpi
    return cleaned


@hookimpl
def filter_page_image(page: PageContext, image_filename: Path) -> Path | None:
    image = pk.read(image_filename)
    if image.dtype == bool or _own_option(page.options, "pixkiln_keep_background"):
        return None
    size = _MARK_INCHES * max(*(image.resolution or ()), 200)
    flattened = image_filename.with_stem(f"{image_filename.stem}_flat")
    pk.write(pk.flatten(image, size=min(round(size), 4096)), flattened)
    return flattened
