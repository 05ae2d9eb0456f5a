# scripts/generate writes this file from the declarations in src/.
from collections.abc import Mapping, Sequence
from typing import Literal

from numpy.typing import ArrayLike

from pixkiln._image import Image, ImageLike, Operand

__all__ = [
    "abs",
    "add",
    "bilateral",
    "bitwise_and",
    "bitwise_not",
    "bitwise_or",
    "bitwise_xor",
    "box_blur",
    "canny",
    "clahe",
    "clamp",
    "close",
    "close_safe",
    "colour",
    "composite",
    "convert",
    "convert_profile",
    "convolve",
    "crop",
    "declare_alpha",
    "denoise",
    "deskew",
    "dilate",
    "distance",
    "divide",
    "eight_bit",
    "equal",
    "equalise",
    "erode",
    "exp",
    "expression",
    "fill_holes",
    "filter_components",
    "flatten",
    "flip",
    "gaussian_blur",
    "greater",
    "greater_equal",
    "grey",
    "histogram",
    "horizontal_lines",
    "label",
    "laplacian",
    "less",
    "less_equal",
    "log",
    "lookup",
    "max",
    "median",
    "merge",
    "min",
    "multiply",
    "negate",
    "not_equal",
    "open",
    "otsu",
    "over_white",
    "pack_rgb",
    "pad",
    "paste",
    "plain_channels",
    "pow",
    "pyramid_down",
    "pyramid_up",
    "remap",
    "remove_lines",
    "reorder",
    "resize",
    "rotate",
    "sauvola",
    "seed_fill",
    "select",
    "sobel",
    "split",
    "sqrt",
    "stretch",
    "strip",
    "subtract",
    "threshold",
    "turn",
    "unpack_rgb",
    "unsharp",
    "vertical_lines",
    "warp",
    "with_alpha",
]

def abs(image: ImageLike) -> Image: ...
def add(image: Operand, value: Operand = 0.0) -> Image: ...
def bilateral(
    image: ImageLike,
    *,
    size: int = 0,
    sigma_colour: float | None = None,
    sigma_space: float = 3.0,
    border: Literal["constant", "replicate", "mirror", "reflect", "wrap"] = "mirror",
    value: float | Sequence[float] | None = None,
) -> Image: ...
def bitwise_and(image: Operand, value: Operand = -1.0) -> Image: ...
def bitwise_not(image: ImageLike) -> Image: ...
def bitwise_or(image: Operand, value: Operand = 0.0) -> Image: ...
def bitwise_xor(image: Operand, value: Operand = 0.0) -> Image: ...
def box_blur(
    image: ImageLike,
    *,
    width: int = 3,
    height: int = 3,
    border: Literal["constant", "replicate", "mirror", "reflect", "wrap"] = "mirror",
    value: float | Sequence[float] | None = None,
) -> Image: ...
def canny(
    image: ImageLike,
    *,
    low: float | None = None,
    high: float | None = None,
    norm: Literal["l1", "l2"] = "l1",
    border: Literal["constant", "replicate", "mirror", "reflect", "wrap"] = "replicate",
    value: float | Sequence[float] | None = None,
) -> Image: ...
def clahe(image: ImageLike, *, clip: float = 2.0, tiles: int = 8) -> Image: ...
def clamp(image: ImageLike, *, low: float | None = None, high: float | None = None) -> Image: ...
def close(
    image: ImageLike,
    *,
    width: int = 3,
    height: int = 3,
    boundary: Literal["asymmetric", "symmetric"] = "asymmetric",
    shape: Literal["rectangle", "ellipse", "cross"] = "rectangle",
    radius: float = 0.0,
    mask: ArrayLike | None = None,
) -> Image: ...
def close_safe(
    image: ImageLike,
    *,
    width: int = 3,
    height: int = 3,
    boundary: Literal["asymmetric", "symmetric"] = "asymmetric",
    shape: Literal["rectangle", "ellipse", "cross"] = "rectangle",
    radius: float = 0.0,
    mask: ArrayLike | None = None,
) -> Image: ...
def colour(
    image: ImageLike,
    *,
    to: Literal["rgb", "grey", "grey709", "hsv", "lab", "ycbcr", "linear"] = "rgb",
    source: Literal["rgb", "grey", "grey709", "hsv", "lab", "ycbcr", "linear"] = "rgb",
) -> Image: ...
def composite(
    image: ImageLike, overlay: ImageLike, *, x: int = 0, y: int = 0, opacity: float = 1.0
) -> Image: ...
def convert(
    image: ImageLike,
    *,
    to: Literal["u8", "i8", "u16", "i16", "i32", "f32", "f64"] = "u8",
    scale: float = 1.0,
    offset: float = 0.0,
    rounding: Literal["even", "away"] = "even",
) -> Image: ...
def convert_profile(
    image: ImageLike,
    *,
    to: str = "srgb",
    intent: Literal["perceptual", "relative", "saturation", "absolute"] = "perceptual",
) -> Image: ...
def convolve(
    image: ImageLike,
    weights: ArrayLike,
    *,
    down: Sequence[float] | None = None,
    to: Literal["u8", "i8", "u16", "i16", "i32", "f32", "f64"] | None = None,
    border: Literal["constant", "replicate", "mirror", "reflect", "wrap"] = "mirror",
    value: float | Sequence[float] | None = None,
) -> Image: ...
def crop(image: ImageLike, *, x: int = 0, y: int = 0, width: int = 0, height: int = 0) -> Image: ...
def declare_alpha(image: ImageLike) -> Image: ...
def denoise(
    image: ImageLike, *, strength: Literal["light", "medium", "strong"] = "medium", noise: float | None = None
) -> Image: ...
def deskew(image: ImageLike) -> Image: ...
def dilate(
    image: ImageLike,
    *,
    width: int = 3,
    height: int = 3,
    boundary: Literal["asymmetric", "symmetric"] = "asymmetric",
    shape: Literal["rectangle", "ellipse", "cross"] = "rectangle",
    radius: float = 0.0,
    mask: ArrayLike | None = None,
) -> Image: ...
def distance(image: ImageLike) -> Image: ...
def divide(image: Operand, value: Operand = 1.0) -> Image: ...
def eight_bit(image: ImageLike) -> Image: ...
def equal(image: Operand, value: Operand = 0.0) -> Image: ...
def equalise(image: ImageLike) -> Image: ...
def erode(
    image: ImageLike,
    *,
    width: int = 3,
    height: int = 3,
    boundary: Literal["asymmetric", "symmetric"] = "asymmetric",
    shape: Literal["rectangle", "ellipse", "cross"] = "rectangle",
    radius: float = 0.0,
    mask: ArrayLike | None = None,
) -> Image: ...
def exp(image: ImageLike) -> Image: ...
def expression(
    *images: ImageLike, code: str = "a", to: str = "same", scalars: Mapping[str, float] | None = None
) -> Image: ...
def fill_holes(image: ImageLike, *, connectivity: Literal[4, 8] = 8) -> Image: ...
def filter_components(
    image: ImageLike, *, min_area: int = 1, max_area: int = 2147483647, connectivity: Literal[4, 8] = 8
) -> Image: ...
def flatten(image: ImageLike, *, size: int = 18, white: float = 0.92) -> Image: ...
def flip(image: ImageLike, *, axis: Literal["horizontal", "vertical"] = "horizontal") -> Image: ...
def gaussian_blur(
    image: ImageLike,
    *,
    sigma: float = 1.0,
    radius: int = 0,
    border: Literal["constant", "replicate", "mirror", "reflect", "wrap"] = "mirror",
    value: float | Sequence[float] | None = None,
) -> Image: ...
def greater(image: Operand, value: Operand = 0.0) -> Image: ...
def greater_equal(image: Operand, value: Operand = 0.0) -> Image: ...
def grey(image: ImageLike, *, weights: Literal["leptonica", "rec601", "rec709"] = "leptonica") -> Image: ...
def histogram(
    image: ImageLike, *, bins: int = 0, low: float | None = None, high: float | None = None
) -> Image: ...
def horizontal_lines(image: ImageLike, *, dpi: int = 0) -> Image: ...
def label(image: ImageLike, *, connectivity: Literal[4, 8] = 8) -> Image: ...
def laplacian(
    image: ImageLike,
    *,
    size: int = 1,
    to: Literal["u8", "i8", "u16", "i16", "i32", "f32", "f64"] | None = None,
    border: Literal["constant", "replicate", "mirror", "reflect", "wrap"] = "mirror",
    value: float | Sequence[float] | None = None,
) -> Image: ...
def less(image: Operand, value: Operand = 0.0) -> Image: ...
def less_equal(image: Operand, value: Operand = 0.0) -> Image: ...
def log(image: ImageLike) -> Image: ...
def lookup(image: ImageLike, table: ImageLike) -> Image: ...
def max(image: Operand, value: Operand = 0.0) -> Image: ...
def median(
    image: ImageLike,
    *,
    size: int = 3,
    border: Literal["constant", "replicate", "mirror", "reflect", "wrap"] = "replicate",
    value: float | Sequence[float] | None = None,
) -> Image: ...
def merge(images: Sequence[ImageLike]) -> Image: ...
def min(image: Operand, value: Operand = 0.0) -> Image: ...
def multiply(image: Operand, value: Operand = 1.0) -> Image: ...
def negate(image: ImageLike) -> Image: ...
def not_equal(image: Operand, value: Operand = 0.0) -> Image: ...
def open(
    image: ImageLike,
    *,
    width: int = 3,
    height: int = 3,
    boundary: Literal["asymmetric", "symmetric"] = "asymmetric",
    shape: Literal["rectangle", "ellipse", "cross"] = "rectangle",
    radius: float = 0.0,
    mask: ArrayLike | None = None,
) -> Image: ...
def otsu(image: ImageLike, *, ink: Literal["dark", "bright"] | None = None) -> Image: ...
def over_white(image: ImageLike) -> Image: ...
def pack_rgb(image: ImageLike) -> Image: ...
def pad(
    image: ImageLike,
    *,
    all: int = 0,
    left: int | None = None,
    top: int | None = None,
    right: int | None = None,
    bottom: int | None = None,
    width: int = 0,
    height: int = 0,
    border: Literal["constant", "replicate", "mirror", "reflect", "wrap"] = "constant",
    value: float | Sequence[float] | None = None,
) -> Image: ...
def paste(image: ImageLike, patch: ImageLike, *, x: int = 0, y: int = 0) -> Image: ...
def plain_channels(image: ImageLike) -> Image: ...
def pow(image: Operand, value: Operand = 1.0) -> Image: ...
def pyramid_down(image: ImageLike) -> Image: ...
def pyramid_up(image: ImageLike) -> Image: ...
def remap(
    image: ImageLike,
    map: ImageLike,
    *,
    width: int = 0,
    height: int = 0,
    sampling: Literal["nearest", "bilinear", "cubic"] = "bilinear",
    border: Literal["constant", "replicate", "mirror", "reflect", "wrap"] = "constant",
    value: float | Sequence[float] | None = None,
) -> Image: ...
def remove_lines(image: ImageLike, *, dpi: int = 0) -> Image: ...
def reorder(image: ImageLike, *, order: str = "210") -> Image: ...
def resize(
    image: ImageLike,
    *,
    width: int = 0,
    height: int = 0,
    filter: Literal["point", "bilinear", "bicubic", "lanczos", "spline36", "gaussian", "area"] = "lanczos",
    fit: Literal["stretch", "inside", "shrink", "cover"] = "stretch",
) -> Image: ...
def rotate(
    image: ImageLike,
    *,
    degrees: float = 0.0,
    size: Literal["keep", "expand"] = "keep",
    background: float = 1.0,
) -> Image: ...
def sauvola(image: ImageLike, *, radius: int = 49, k: float = 0.34) -> Image: ...
def seed_fill(image: ImageLike, seeds: ImageLike, *, connectivity: Literal[4, 8] = 8) -> Image: ...
def select(mask: ImageLike, a: Operand, b: Operand) -> Image: ...
def sobel(
    image: ImageLike,
    *,
    dx: int = 0,
    dy: int = 0,
    size: int = 3,
    to: Literal["u8", "i8", "u16", "i16", "i32", "f32", "f64"] | None = None,
    border: Literal["constant", "replicate", "mirror", "reflect", "wrap"] = "mirror",
    value: float | Sequence[float] | None = None,
) -> Image: ...
def split(image: ImageLike) -> list[Image]: ...
def sqrt(image: ImageLike) -> Image: ...
def stretch(image: ImageLike, *, low: float = 1.0, high: float = 99.0) -> Image: ...
def strip(image: ImageLike) -> Image: ...
def subtract(image: Operand, value: Operand = 0.0) -> Image: ...
def threshold(
    image: ImageLike, *, level: float = 127, ink: Literal["dark", "bright", "none"] = "dark"
) -> Image: ...
def turn(image: ImageLike, *, quarters: int = 1) -> Image: ...
def unpack_rgb(image: ImageLike, *, channels: int = 3) -> Image: ...
def unsharp(
    image: ImageLike,
    *,
    sigma: float = 1.0,
    amount: float = 1.0,
    threshold: float = 0.0,
    border: Literal["constant", "replicate", "mirror", "reflect", "wrap"] = "mirror",
    value: float | Sequence[float] | None = None,
) -> Image: ...
def vertical_lines(image: ImageLike, *, dpi: int = 0) -> Image: ...
def warp(
    image: ImageLike,
    matrix: ArrayLike,
    *,
    width: int = 0,
    height: int = 0,
    sampling: Literal["nearest", "bilinear", "cubic"] = "bilinear",
    border: Literal["constant", "replicate", "mirror", "reflect", "wrap"] = "constant",
    value: float | Sequence[float] | None = None,
    inverse: bool = False,
) -> Image: ...
def with_alpha(image: ImageLike) -> Image: ...
