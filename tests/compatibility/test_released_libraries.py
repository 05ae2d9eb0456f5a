"""Programs that use the released Python package or headers keep working. The *_test.cpp files do the rest."""

import pkgutil

import public_names
import pytest
from released import CORRECTED_DEFAULTS, NAMES

import pixkiln as pk

# A value for each keyword of the jobs.
PAGE_KEYWORDS = {"threshold": "auto", "deskew": None, "remove_lines": True, "keep_grey": True, "dpi": 300.5}
KEYWORDS = {
    "scan": PAGE_KEYWORDS | {"skip_existing": True},
    "video": {"detelecine": True, "deinterlace": "yadif", "bob": False, "crop": (2, 2, 4, 4)}
    | {"width": 64, "height": 48, "filter": "point", "format": "yuv420p", "dither": True}
    | {"matrix": "bt709", "range": "full", "siting": "left", "allow_damage": True}
    | {"codec": "ffv1", "codec_options": {"level": 3}, "raw": "nv12:64x48@25", "field_order": "tff"}
    | {
        "in_matrix": "bt601",
        "in_range": "limited",
        "in_siting": "top",
        "in_aspect": "4:3",
        "in_rotation": 90,
    },
    "blend": {"levels": 3, "wrap": "both", "canvas": (0, 0, 9, 9), "type": "u16", "optimise_seams": False}
    | {"fine_seams": True, "match_exposure": True, "compression": "none", "quality": 80}
    | {"seams": "seams.png", "save_masks": "new-%n.tif", "load_masks": "old-%n.tif"},
}


def check_parameters(function, today, released):
    """Each call that `released` allows must still be allowed, and mean the same."""
    by_name = {name: (kind, default) for name, kind, *default in today}
    for place, (name, kind, *default) in enumerate(released):
        if kind.startswith("var_"):
            assert kind in (each[1] for each in today), name
            continue
        if kind == "positional_or_keyword":
            assert today[place][:2] == [name, kind]
        assert by_name[name][0] in ("positional_or_keyword", "keyword_only"), name
        assert not default or by_name[name][1] == default or f"{function}.{name}" in CORRECTED_DEFAULTS, name
    for name in by_name.keys() - {each[0] for each in released}:
        kind, default = by_name[name]
        assert default or kind.startswith("var_"), f"{name} is new, and needs a default"


@pytest.mark.parametrize("name", NAMES["python"])
def test_a_python_name_is_as_released(name):
    released, today = NAMES["python"][name], public_names.describe(pkgutil.resolve_name(name))
    if "parameters" in released:
        check_parameters(name.removeprefix("pixkiln."), today["parameters"], released["parameters"])
    if "fields" in released:
        # One more would break `a, b = the_tuple`.
        assert today["fields"] == released["fields"]
    for members in ("keys", "bases"):
        assert set(today.get(members, [])) >= set(released.get(members, []))


@pytest.mark.parametrize(("job", "output"), [("scan", "o.tif"), ("video", "o.mkv"), ("blend", "o.tif")])
def test_a_job_takes_its_keywords(job, output):
    assert KEYWORDS[job].keys() == set(NAMES["python"][f"pixkiln.{job.title()}Options"]["keys"])
    with pytest.raises(pk.FileError, match=r"missing\.tif"):
        getattr(pk, job)("missing.tif", output, **KEYWORDS[job])


@pytest.mark.parametrize("header", NAMES["headers"])
def test_a_header_still_brings_those_that_it_included(root, header):
    assert set(public_names.included_by(root / "include/pixkiln" / header)) >= set(NAMES["headers"][header])
