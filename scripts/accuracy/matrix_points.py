"""Random symmetric positive definite matrices, and points that go with them."""

import math
from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from points import Draw, Unusable
from triangles import size_of

Array: TypeAlias = NDArray[np.float64]
Floats: TypeAlias = tuple[float, ...]


class Triangle(tuple[float, ...]):
    """The lower triangle of a symmetric matrix, row by row."""

    def full(self) -> Array:
        size = size_of(self)
        matrix = np.zeros((size, size))
        matrix[np.tril_indices(size)] = self
        return matrix + np.tril(matrix, -1).T

    def factor(self) -> Array:
        return np.asarray(np.linalg.cholesky(self.full()), dtype=np.float64)

    def condition(self) -> float:
        """The condition number after scaling to a unit diagonal."""
        matrix = self.full()
        spreads = np.sqrt(np.diag(matrix))
        eigenvalues = np.linalg.eigvalsh(matrix / spreads / spreads[:, None])
        return float(eigenvalues[-1] / eigenvalues[0]) if eigenvalues[0] > 0 else math.inf


def vector(draw: Draw, values: Iterable[float]) -> Floats:
    return tuple(map(draw.rounded, values))


def triangle(draw: Draw, matrix: Array) -> Triangle:
    result = Triangle(vector(draw, matrix[np.tril_indices(len(matrix))]))
    in_range = np.diag(matrix).min() > draw.format.smallest_normal / draw.format.epsilon
    if not (in_range and result.condition() <= 3 * draw.format.worst_condition):
        raise Unusable
    return result


def dimension(draw: Draw) -> int:
    return draw.choices((1, 2, 3, 5, 8, 17), (10, 32, 32, 17, 8, 1))[0]


def normals(draw: Draw, *shape: int) -> Array:
    return np.array([draw.gauss(0, 1) for _ in range(math.prod(shape))]).reshape(shape)


def _with_eigenvalues(draw: Draw, eigenvalues: list[float]) -> Array:
    rotation = np.linalg.qr(normals(draw, len(eigenvalues), len(eigenvalues)))[0]
    return np.asarray(rotation * eigenvalues @ rotation.T)


def covariance(draw: Draw, size: int) -> Triangle:
    """From diagonal to nearly singular, in equal or in mixed units."""
    condition = draw.choice((1, 3, 10, 100, draw.log_uniform(100, draw.format.worst_condition)))
    eigenvalues = [1, 1 / condition, *(draw.log_uniform(1 / condition, 1) for _ in range(size))]
    matrix = _with_eigenvalues(draw, eigenvalues[:size]) if condition > 1 else np.eye(size)
    mixture = draw.choice((1, 3, 1e4))
    units = np.array([draw.log_uniform(1 / mixture, mixture) for _ in range(size)])
    return triangle(draw, draw.scale() * matrix * np.outer(units, units))


def centre(draw: Draw, spread: Triangle, multiple: float = 1) -> Floats:
    return tuple(draw.location(math.sqrt(v * multiple)) for v in np.diag(spread.full()))


def around(draw: Draw, middle: Floats, spread: Triangle, distance: float) -> Floats:
    """Mostly along the matrix's own axes; at times in a direction that ignores the correlations."""
    axes = spread.factor() if draw.random() < 0.85 else np.diag(np.sqrt(np.diag(spread.full())))
    return vector(draw, np.array(middle) + distance * axes @ normals(draw, len(middle)))


def degrees_of_freedom(draw: Draw, size: int) -> float:
    dof = draw.rounded(size - 1 + draw.shape())
    if dof <= size - 1:
        raise Unusable
    return dof


def matrix_near(draw: Draw, scale: Triangle, dof: float, multiple: float) -> Triangle:
    """Near multiple * scale, at a distance counted in the deviations of a Wishart with this dof."""
    factor = scale.factor()
    distance = draw.deviation() * math.sqrt(2 / max(dof, 2))
    logs = np.clip(distance * normals(draw, len(factor)), -4, 4)
    overall = multiple * (draw.log_uniform(1e-6, 1e6) if draw.random() < 0.1 else 1)
    return triangle(draw, overall * factor @ _with_eigenvalues(draw, list(np.exp(logs))) @ factor.T)
