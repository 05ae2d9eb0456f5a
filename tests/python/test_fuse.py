import numpy as np
import pytest

import pixkiln as pk


def test_fuse_takes_the_commands_options_as_keywords():
    for name, grey in [("dark.png", 40), ("good.png", 130)]:
        pk.write(np.full((40, 50, 3), grey, np.uint8), name)
    pk.fuse(["dark.png", "good.png"], "out.png", hard_mask=True, exposure_optimum=0.1)
    assert (np.asarray(pk.read("out.png")) == (40, 40, 40, 255)).all()
    pk.fuse([("dark.png", (0, 0)), ("good.png", (10, 0))], "out.png")
    assert np.asarray(pk.read("out.png")).shape == (40, 60, 4)
    with pytest.warns(pk.Notice, match="good.png cannot be aligned"):
        pk.fuse(["dark.png", "good.png"], "out.png", align=True)
    with pytest.raises(pk.ArgumentError, match="exposure_cutoff"):
        pk.fuse(["dark.png"], "out.png", exposure_cutoff="bright")
    with pytest.raises(TypeError, match="contrast_edge_scale cannot be 1; it takes a str"):
        pk.fuse(["dark.png"], "out.png", contrast_edge_scale=1)
