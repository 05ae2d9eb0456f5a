# scripts/generate writes this file from the declarations in src/.
"""The jobs' keywords, each set a plain dict for scan(..., **options), and what they find out."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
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
    # Even out the paper, and leave inks, tints and pictures their colours.
    colour: bool | None
    # How readily small and faint marks are taken for dirt.
    despeckle: Literal["off", "normal", "strong"]
    # Crop, turn upright, split, dewarp and drop blank pages; scan also keeps colour.
    auto: bool | None
    # Find the sheet on a desk or a scanner's bed, and undo perspective.
    crop: bool | None
    # Turn pages by quarters, so that Latin text stands upright.
    upright: bool | None
    # Cut a spread at its gutter, into two pages.
    split: bool | None
    # Flatten a curved page by its lines of text and its rules.
    dewarp: bool | None
    # Leave out empty pages.
    drop_blank: bool | None


class ScanOptions(PageOptions, total=False):
    """The keywords of scan()."""

    # Leave outputs that are there already, to resume a batch.
    skip_existing: bool
    # Make a PDF searchable, in Tesseract's languages: eng, or eng+deu.
    ocr: str
    # Write an HTML file that shows each page before and after, doubtful ones first.
    review: PathLike


class VideoOptions(TypedDict, total=False):
    """The keywords of video()."""

    # Take what can be read of a damaged or cut container, with a warning.
    allow_damage: bool
    # Leave outputs that are there already, to resume a batch.
    skip_existing: bool
    # Leave out what comes before this time.
    start: float | str
    # Leave out what comes from this time on.
    end: float | str
    # Repeat or drop frames to give this many a second.
    rate: float | Fraction | str
    # Find interlacing, telecine, the field order and black bars from the pictures, and undo them.
    auto: bool
    # Tone-map HDR (PQ or HLG) to BT.709.
    sdr: bool
    # Take out the noise that is measured.
    denoise: Literal["light", "medium", "strong"] | None
    # Shrink the picture, in its shape, to fit this size.
    fit: str | tuple[int, int]
    # Scale to square pixels, in the shape that is displayed.
    square_pixels: bool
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
    # auto copies sound where that is safe, and else encodes it; or copy, none, or a codec such as aac.
    audio: str
    # The sound to keep, by language or by number from 1, as in 2,eng.
    audio_tracks: int | str | Sequence[int | str]
    # The subtitles to keep, in the same way, or none.
    subtitle_tracks: int | str | Sequence[int | str]
    # An MP4 that every browser plays: H.264, AAC, SDR and square pixels.
    web: bool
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
    # Its primaries, such as bt2020.
    in_primaries: str
    # Its transfer curve: bt709, pq or hlg.
    in_transfer: str
    # The brightest light in a PQ clip, in nits.
    in_peak: float | None
    # The shape of its pixels.
    in_aspect: str
    # The clockwise turn that makes it upright.
    in_rotation: int


class BlendOptions(TypedDict, total=False):
    """The keywords of blend()."""

    # 1 to 29; by default they follow the size, and -N takes N fewer.
    levels: int
    # Join opposite edges: horizontal, vertical, both or none.
    wrap: Literal["none", "horizontal", "vertical", "both"]
    # The result covers at least this x, y, width and height.
    canvas: tuple[int, int, int, int]
    # Of the result; by default that of the inputs.
    type: Literal["u8", "u16", "f32"] | None
    # Of TIFF; lzw by default. Bits are always Group 4.
    compression: Literal["none", "lzw", "deflate", "packbits"]
    # Of JPEG.
    quality: int
    # Keep only the largest rectangle without holes.
    crop: bool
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


class FuseOptions(TypedDict, total=False):
    """The keywords of fuse()."""

    # Take each part from the sharpest shot.
    focus: bool
    # First shift, turn and scale each shot to fit the first.
    align: bool
    # The finest detail comes from one shot, or from all.
    hard_mask: bool | None
    # 1 to 29; by default as many as fit, and -N takes N fewer.
    levels: int
    # Join opposite edges: horizontal, vertical, both or none.
    wrap: Literal["none", "horizontal", "vertical", "both"]
    # The result covers at least this x, y, width and height.
    canvas: tuple[int, int, int, int]
    # Of the result; by default that of the inputs.
    type: Literal["u8", "u16", "f32"] | None
    # Of TIFF; lzw by default. Bits are always Group 4.
    compression: Literal["none", "lzw", "deflate", "packbits"]
    # Of JPEG.
    quality: int
    # Write each shot's weights, as SOFT[:HARD].
    save_masks: str
    # Take the weights from such masks.
    load_masks: str
    # Of being neither dark nor bright.
    exposure_weight: float
    # Of strong colour.
    saturation_weight: float
    # Of local contrast.
    contrast_weight: float
    # Of local variety.
    entropy_weight: float
    # The best grey, where white is 1.
    exposure_optimum: float
    # How far from it greys still count.
    exposure_width: float
    # gaussian (the default), lorentzian, half-sine, full-sine or bi-square.
    exposure_weight_function: Literal["gaussian", "lorentzian", "half-sine", "full-sine", "bi-square"]
    # Darker and brighter pixels get no weight for exposure.
    exposure_cutoff: str
    # How exposure and contrast make grey of a colour.
    grey_projector: str
    # In pixels.
    contrast_window_size: int
    # Measure contrast by edges of this size.
    contrast_edge_scale: str
    # Weaker edges do not count.
    contrast_min_curvature: str
    # In pixels.
    entropy_window_size: int
    # Darker and brighter samples count as black and white.
    entropy_cutoff: str


class _CleanPageTuple(NamedTuple):
    image: Image
    resolution: float | None
    resolution_assumed: bool
    skew: float | None
    confidence: float | None


class CleanPage(_CleanPageTuple):
    """A page and what was found out about it. Unpacking leaves out the attributes below."""

    picture_lost: bool = False
    marks_dropped: int = 0
    crop: str | None = None
    upright: str | None = None
    turned: int = 0
    split: str | None = None
    half: str | None = None
    dewarp: str | None = None
    bend: float = 0.0
    drop_blank: str | None = None
    blank: bool = False
    doubtful: bool = False


class _ScannedPageTuple(NamedTuple):
    file: Path
    page: int
    resolution: float | None
    resolution_assumed: bool
    skew: float | None
    confidence: float | None
    error: str | None


class ScannedPage(_ScannedPageTuple):
    """A line of `pixkiln scan --report`. Pages count from 1. Unpacking leaves out the attributes below."""

    picture_lost: bool = False
    marks_dropped: int = 0
    crop: str | None = None
    upright: str | None = None
    turned: int = 0
    split: str | None = None
    half: str | None = None
    dewarp: str | None = None
    bend: float = 0.0
    drop_blank: str | None = None
    blank: bool = False
    doubtful: bool = False
