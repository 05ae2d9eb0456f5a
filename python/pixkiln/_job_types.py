# scripts/generate writes this file from the declarations in src/.
"""The jobs' keywords, each set a plain dict for scan(..., **options), and what they find out."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal, NamedTuple, TypedDict

from pixkiln._image import Image, PathLike


class PageOptions(TypedDict, total=False):
    """The keywords of clean_page()."""

    # auto cleans the page; otsu and sauvola give Tesseract's bits.
    threshold: Literal["auto", "otsu", "sauvola"]
    # Straighten pages. By default only the auto threshold does.
    deskew: bool | None
    # Take out the rules of tables and forms.
    remove_lines: bool
    # Give the flattened, straightened page without thresholding.
    keep_grey: bool
    # The resolution to use instead of the input's.
    dpi: float | None


class ScanOptions(PageOptions, total=False):
    """The keywords of scan()."""

    # Leave outputs that are there already, to resume a batch.
    skip_existing: bool


class VideoOptions(TypedDict, total=False):
    """The keywords of video()."""

    # Take what can be read of a damaged or cut container, with a warning.
    allow_damage: bool
    # Give back the film's frames where there is a 3:2 pattern.
    detelecine: bool
    # auto (decomb if flagged interlaced; the default), off, decomb, yadif or bwdif.
    deinterlace: Literal["auto", "off", "decomb", "yadif", "bwdif"]
    # Deinterlace to a frame for each field.
    bob: bool
    # Taken off before scaling; auto finds black bars.
    crop: Literal["auto"] | tuple[int, int, int, int]
    # The new width; alone, the height follows.
    width: int
    # The new height; alone, the width follows.
    height: int
    # point, bilinear, bicubic, lanczos (the default), spline36 or gaussian.
    filter: str
    # FFmpeg's name; the default is the nearest to the input's.
    format: str | None
    # Convert to bt601, bt709, bt2020, bt470bg, smpte240m or fcc.
    matrix: str
    # Convert to limited or full.
    range: str
    # Move chroma to left, centre, top-left, top, bottom-left or bottom.
    siting: str | None
    # Dither where bits are lost.
    dither: bool
    # An FFmpeg encoder or codec; the default is H.264, or VP9 in WebM.
    codec: str
    # For the encoder, as in crf=18; there may be several.
    codec_options: Mapping[str, object]
    # It is bare frames.
    raw: str
    # tff, bff or progressive.
    field_order: Literal["tff", "bff", "progressive"] | None
    # Its colour matrix, such as bt709.
    in_matrix: str
    # Its range: limited or full.
    in_range: str
    # Where its chroma lies, such as left.
    in_siting: str | None
    # The shape of its pixels.
    in_aspect: str
    # The clockwise turn that makes it upright.
    in_rotation: int


class BlendOptions(TypedDict, total=False):
    """The keywords of blend()."""

    # 1 to 29; by default they follow the overlap, and -N takes N fewer.
    levels: int
    # Join opposite edges: horizontal, vertical, both or none.
    wrap: Literal["none", "horizontal", "vertical", "both"]
    # The result covers at least this x, y, width and height.
    canvas: tuple[int, int, int, int]
    # Of the result; by default that of the layers.
    type: Literal["u8", "u16", "f32"] | None
    # Of TIFF; lzw by default. Bits are always Group 4.
    compression: Literal["none", "lzw", "deflate", "packbits"]
    # Of JPEG.
    quality: int
    # Seams run where the layers agree (the default), or midway.
    optimise_seams: bool
    # Find seams on the finest grid that fits.
    fine_seams: bool
    # First bring each layer's brightness and colour close to its neighbours'.
    match_exposure: bool
    # Write a picture of which layer went where.
    seams: PathLike
    # Write a mask for each later layer.
    save_masks: str
    # Take the seams from such masks.
    load_masks: str


class CleanPage(NamedTuple):
    image: Image
    resolution: float | None
    resolution_assumed: bool
    skew: float | None
    confidence: float | None


class ScannedPage(NamedTuple):
    """A line of `pixkiln scan --report`. Pages count from 1."""

    file: Path
    page: int
    resolution: float | None
    resolution_assumed: bool
    skew: float | None
    confidence: float | None
    error: str | None
