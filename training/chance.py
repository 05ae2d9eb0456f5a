"""Seeded choices. The ranges that callers give describe the pages that the model is to expect."""

import math
import random
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

# Rows, columns and perhaps red, green and blue, from 0 to 1.
Floats = NDArray[np.floating[Any]]

_NOISE_SIDE = 1400
_NOISE = np.random.default_rng(0).standard_normal((_NOISE_SIDE, _NOISE_SIDE), np.float32)


class Chance(random.Random):
    def happens(self, probability: float) -> bool:
        return self.random() < probability

    def scaled(self, low: float, high: float) -> float:
        """Each doubling between the two is as likely as another."""
        return math.exp(self.uniform(math.log(low), math.log(high)))

    def noise(self, height: int, width: int) -> Floats:
        """Gaussian. A piece of one large sample is much quicker than a new one."""
        top, left = self.randint(0, _NOISE_SIDE - height), self.randint(0, _NOISE_SIDE - width)
        return _NOISE[top : top + height, left : left + width]

    def clouds(self, height: int, width: int, size: float) -> Floats:
        """Smooth noise whose blobs are about `size` pixels wide."""
        coarse = self.noise(int(height / size) + 2, int(width / size) + 2)
        return resized(coarse, height, width, cv2.INTER_CUBIC)

    def fractal(self, side: int, size: float) -> Floats:
        """Clouds with ever finer detail, as in dirt and mould."""
        roughness = self.uniform(0.35, 0.7)
        layers = [self.clouds(side, side, max(size / 3.5**i, 1.5)) * roughness**i for i in range(4)]
        return floats(sum(layers))

    def ramp(self, height: int, width: int) -> Floats:
        """The distance in pixels from a line through the area, negative on one side."""
        angle = self.uniform(0, math.tau)
        if self.happens(0.6):
            angle = self.randrange(4) * math.pi / 2 + self.gauss(0, 0.04) * self.happens(0.8)
        down = (np.arange(height, dtype=np.float32) - self.uniform(0, height)) * math.sin(angle)
        across = (np.arange(width, dtype=np.float32) - self.uniform(0, width)) * math.cos(angle)
        return floats(down[:, None] + across)


def floats(values: object) -> Floats:
    return np.asarray(values, np.float32)


def resized(image: NDArray[np.generic], height: int, width: int, method: int = cv2.INTER_AREA) -> Floats:
    return floats(cv2.resize(image, (max(width, 1), max(height, 1)), interpolation=method))


def blurred(image: Floats, sigma: float) -> Floats:
    return floats(cv2.GaussianBlur(image, (0, 0), sigma))


def grown(mask: Floats, side: int) -> Floats:
    return floats(cv2.dilate(mask, np.ones((side, side), np.uint8)))


def mixed(under: Floats, over: Floats, amount: Floats) -> Floats:
    """`over` is one colour, or one for each pixel. NumPy is slow to broadcast over three channels."""
    if over.ndim == 1:
        over = np.tile(over, (*amount.shape, 1))
    return floats(under + cv2.merge([floats(amount)] * 3) * (over - under))


def brightness(colour: Floats) -> Floats:
    """As the model's grey."""
    return floats(colour @ floats([0.25, 0.5, 0.25]))
