"""The matrix for warp(), from where four points go."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pixkiln._errors import ArgumentError


def _from_basis(points: ArrayLike, name: str) -> NDArray[np.float64]:
    """Takes the three unit vectors and their sum to the four points."""
    places = np.asarray(points, np.float64)
    if places.shape != (4, 2) or not np.isfinite(places).all():
        raise ArgumentError(f"perspective: {name} must be four pairs of x and y")
    columns = np.vstack([places.T, np.ones(4)])
    areas = [abs(np.linalg.det(np.delete(columns, left_out, axis=1))) for left_out in range(4)]
    if min(areas) <= 1e-9 * np.ptp(places, axis=0).max() ** 2:
        raise ArgumentError(f"perspective: three of the points of {name} lie on one line")
    return np.asarray(columns[:, :3] * np.linalg.solve(columns[:, :3], columns[:, 3]), np.float64)


def perspective(source: ArrayLike, result: ArrayLike) -> NDArray[np.float64]:
    """The 3x3 matrix for warp() that takes four points (x, y) of an image to four of the result.

    It is that of OpenCV's getPerspectiveTransform.
    """
    matrix = _from_basis(result, "result") @ np.linalg.inv(_from_basis(source, "source"))
    return np.asarray(matrix / (matrix[2, 2] or 1), np.float64)
