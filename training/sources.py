"""The outside files that pages are made from: fonts, photos, and real pages with their ground truth."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]

# Patterns of file names, by the kind of writing. The fonts of bench/office_pages.py must not be among them.
FONTS = {
    "print": """LiberationSans-[RB]*[rd].ttf LiberationSerif-[RI]*.ttf LiberationMono-R*.ttf NimbusRoman-*.otf
        NimbusSans-*.otf NimbusSansNarrow-[RB]*[rd].otf NimbusMonoPS-[RB]*[rd].otf C059-*.otf P052-[RI]*.otf
        URWBookman-[LD]*[ti].otf URWGothic-[BD]*[ki].otf Caladea-*.ttf cmunrm.ttf cmuntt.ttf OCRA.ttf OCRB.otf
        EBGaramond08-*.otf OldStandard-Regular.ttf LeagueSpartan-*Light.otf Roboto-Regular.ttf""",
    "bold": """LeagueSpartan-[BS]*.otf NimbusSans-Bold*.otf NimbusRoman-Bold.otf URWBookman-Demi.otf
        URWGothic-Demi.otf C059-Bold.otf LiberationSans-Bold.ttf Roboto-Black.ttf LeckerliOne-Regular.ttf""",
    "old": "Blankenburg*.ttf Joscelyn-Regular.otf EBGaramond08-*.otf OldStandard-Regular.ttf Z003-*.otf",
    "hand": """dkg*.ttf Breip.ttf Ecolier-court.ttf Kristi.ttf Rufscript010.ttf Delphine.ttf SteveHand.ttf
        Humor-Sans.ttf DancingScript-*.otf ComicNeue-[LR]*.otf KaushanScript-Regular.otf""",
    "arabic": "NotoNastaliqUrdu-Regular.ttf NotoNaskhArabic-*[rd].ttf AmiriQuran.ttf",
    "hebrew": "NotoSerifHebrew-Regular.ttf NotoRashiHebrew-Regular.ttf",
    "devanagari": "NotoSerifDevanagari-Regular.ttf NotoSansDevanagari-Bold.ttf",
    "thai": "NotoSerifThai-Regular.ttf",
    "balinese": "NotoSansBalinese-Regular.ttf",
    "tamil": "NotoSansTamil-Regular.ttf",
    "greek": "OldStandard-Regular.ttf LiberationSans-Regular.ttf",
    "cyrillic": "OldStandard-Regular.ttf LiberationSerif-Italic.ttf",
    "chinese": "DroidSansFallbackFull.ttf",
}

# Every so-manieth real page, in the order of their names, is never trained on.
_HELD_OUT_EVERY = 6


@dataclass
class RealPage:
    name: str
    rgb: Bytes
    # 255 for ink.
    ink: Bytes


@dataclass
class Sources:
    fonts: dict[str, list[Path]]
    photos: list[Bytes]
    pages: list[RealPage]


def find_fonts(folder: Path) -> dict[str, list[Path]]:
    def matches(pattern: str) -> list[Path]:
        found = {path.name: path for path in folder.rglob(pattern)}
        if not found:
            raise SystemExit(f"no font in {folder} matches {pattern}; run `scripts/packages training`")
        return [found[name] for name in sorted(found)]

    return {kind: [path for one in names.split() for path in matches(one)] for kind, names in FONTS.items()}


def read_rgb(path: Path) -> Bytes:
    return np.ascontiguousarray(cv2.imread(str(path))[..., ::-1])


def read_real_pages(folder: Path) -> list[RealPage]:
    """NAME.jpg with NAME_gt.png, whose ink is black."""
    return [
        RealPage(path.stem, read_rgb(path), 255 - read_rgb(path.with_name(f"{path.stem}_gt.png"))[..., 1])
        for path in sorted(folder.glob("*.jpg"))
    ]


def held_out(names: list[str], collections: tuple[str, ...] = ()) -> set[str]:
    """With all pages whose names start as one of `collections`."""
    return set(sorted(names)[::_HELD_OUT_EVERY]) | {name for name in names if name.startswith(collections)}
