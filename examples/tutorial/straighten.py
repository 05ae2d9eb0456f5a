"""python straighten.py photo.jpg flat.png X,Y X,Y X,Y X,Y, with the corners clockwise from the top left"""

import sys

import pixkiln as pk


def straighten(photo: pk.Image, corners: list[list[float]], width: int, height: int) -> pk.Image:
    upright = [(0, 0), (width - 1, 0), (width - 1, height - 1), (0, height - 1)]
    return pk.warp(photo, pk.perspective(corners, upright), width=width, height=height)


if __name__ == "__main__":
    corners = [[float(number) for number in pair.split(",")] for pair in sys.argv[3:]]
    pk.write(straighten(pk.read(sys.argv[1]), corners, 1200, 800), sys.argv[2])
