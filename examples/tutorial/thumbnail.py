"""python thumbnail.py photo.jpg small.jpg"""

import sys

import pixkiln as pk


def thumbnail(source: str, target: str, box: int = 256) -> None:
    photo = pk.read(source, min_width=box, min_height=box)
    small = pk.resize(photo, width=box, height=box, fit="shrink")
    pk.write(pk.strip(pk.convert_profile(small, to="srgb")), target, quality=85)


if __name__ == "__main__":
    thumbnail(sys.argv[1], sys.argv[2])
