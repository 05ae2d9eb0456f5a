"""python edges.py photo.jpg edges.png"""

import sys

import pixkiln as pk


def edges(photo: pk.Image) -> pk.Image:
    smooth = pk.gaussian_blur(pk.colour(photo, to="grey"), sigma=1.4)
    return pk.canny(smooth, low=30, high=80)


if __name__ == "__main__":
    pk.write(edges(pk.read(sys.argv[1])), sys.argv[2])
