"""python count_cells.py cells.tif"""

import sys

import pixkiln as pk


def find_cells(image: pk.Image, core: float = 9) -> list[pk.Region]:
    bright = pk.otsu(pk.gaussian_blur(image, sigma=1.5), ink="bright")
    depth = pk.distance(pk.fill_holes(bright))
    return pk.regions(depth > core, image)


if __name__ == "__main__":
    cells = find_cells(pk.read(sys.argv[1]))
    print(len(cells), "cells")
    for cell in cells:
        print(f"at {cell.centroid[0]:.1f}, {cell.centroid[1]:.1f}: brightness {cell.mean[0]:.0f}")
