"""The jobs' keywords. They follow the command line, and each set is a plain dict: scan(..., **options)."""

from collections.abc import Mapping
from typing import Literal, TypedDict

from pixkiln._image import PathLike


class PageOptions(TypedDict, total=False):
    threshold: Literal["auto", "otsu", "sauvola"]
    deskew: bool | None
    remove_lines: bool
    keep_grey: bool
    dpi: float | None


class ScanOptions(PageOptions, total=False):
    skip_existing: bool


class VideoOptions(TypedDict, total=False):
    detelecine: bool
    deinterlace: Literal["auto", "off", "decomb", "yadif", "bwdif"]
    bob: bool
    crop: Literal["auto"] | tuple[int, int, int, int]
    width: int
    height: int
    filter: str
    format: str
    matrix: str
    range: str
    siting: str
    allow_damage: bool
    dither: bool
    codec: str
    codec_options: Mapping[str, object]
    raw: str
    field_order: Literal["tff", "bff", "progressive"]
    in_matrix: str
    in_range: str
    in_siting: str
    in_aspect: str
    in_rotation: int


class BlendOptions(TypedDict, total=False):
    levels: int
    wrap: Literal["none", "horizontal", "vertical", "both"]
    canvas: tuple[int, int, int, int]
    type: Literal["u8", "u16", "f32"]
    optimise_seams: bool
    fine_seams: bool
    match_exposure: bool
    compression: Literal["none", "lzw", "deflate", "packbits"]
    quality: int
    seams: PathLike
    save_masks: str
    load_masks: str
