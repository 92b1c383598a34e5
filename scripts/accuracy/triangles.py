"""High-precision algebra on symmetric matrices, held as their lower triangles row by row."""

import math
from collections.abc import Sequence
from functools import lru_cache

from mpmath import mp

from exact import Real, Vector


def size_of(triangle: Sequence[object]) -> int:
    return math.isqrt(2 * len(triangle))


def positions(size: int) -> list[tuple[int, int]]:
    return [(i, j) for i in range(size) for j in range(i + 1)]


def entry(triangle: Vector, i: int, j: int) -> Real:
    row, column = max(i, j), min(i, j)
    return triangle[row * (row + 1) // 2 + column]


def diagonal(triangle: Vector) -> Vector:
    return tuple(entry(triangle, i, i) for i in range(size_of(triangle)))


def scaled(values: Vector, factor: Real) -> Vector:
    return tuple(value * factor for value in values)


def difference(left: Vector, right: Vector) -> Vector:
    return tuple(a - b for a, b in zip(left, right, strict=True))


def outer(vector: Vector) -> Vector:
    return tuple(vector[i] * vector[j] for i, j in positions(len(vector)))


def _solve(rows: Sequence[Vector], right: Sequence[Real]) -> list[Real]:
    solution: list[Real] = []
    for row, value in zip(rows, right):
        solution.append((value - mp.fdot(row, solution)) / row[-1])
    return solution


@lru_cache(maxsize=256)
def cholesky(triangle: Vector) -> tuple[Vector, ...]:
    """The factor's rows. The recursion lets matrices that share leading rows share the work."""
    if not triangle:
        return ()
    size = size_of(triangle)
    rows = cholesky(triangle[:-size])
    last = _solve(rows, triangle[-size:])
    return (*rows, (*last, mp.sqrt(triangle[-1] - mp.fdot(last, last))))


def log_det(triangle: Vector) -> Real:
    return 2 * mp.log(mp.fprod(row[-1] for row in cholesky(triangle)))


def inverse_form(triangle: Vector, vector: Vector) -> Real:
    """v' A^-1 v."""
    whitened = _solve(cholesky(triangle), vector)
    return mp.fdot(whitened, whitened)


def trace_of_product(left: Vector, right: Vector) -> Real:
    return 2 * mp.fdot(left, right) - mp.fdot(diagonal(left), diagonal(right))


@lru_cache(maxsize=16)
def inverse(triangle: Vector) -> Vector:
    rows = cholesky(triangle)
    size = len(rows)
    columns = [
        _solve([row[j:] for row in rows[j:]], [1] + [0] * (size - j - 1)) for j in range(size)
    ]
    return tuple(mp.fdot(columns[i], columns[j][i - j :]) for i, j in positions(size))
