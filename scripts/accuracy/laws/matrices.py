"""Wishart and InvWishart."""

from cases import Inputs
from exact import LOG_TWO, Real, Vector, digamma_d, log_gamma_d
from laws.builders import density, entry_moments
from matrix_points import Triangle, covariance, degrees_of_freedom, dimension, matrix_near, triangle
from points import Draw
from triangles import entry, inverse, log_det, positions, scaled, size_of, trace_of_product


def _log_normaliser(dof: Real, size: int) -> Real:
    return dof * size * LOG_TWO / 2 + log_gamma_d(size, dof / 2)


def _wishart_log_pdf(dof: Real, scale: Vector, x: Vector) -> Real:
    size = size_of(scale)
    powers = (dof - size - 1) * log_det(x) - dof * log_det(scale)
    return (powers - trace_of_product(inverse(scale), x)) / 2 - _log_normaliser(dof, size)


def _wishart_entropy(dof: Real, scale: Vector) -> Real:
    size = size_of(scale)
    mean_log_det = digamma_d(size, dof / 2) + size * LOG_TWO + log_det(scale)
    powers = (dof - size - 1) * mean_log_det - dof * log_det(scale)
    return _log_normaliser(dof, size) - (powers - dof * size) / 2


def _squares_and_diagonals(scale: Vector, on_square: Real, on_diagonals: Real) -> Vector:
    return tuple(
        on_square * entry(scale, i, j) ** 2 + on_diagonals * entry(scale, i, i) * entry(scale, j, j)
        for i, j in positions(size_of(scale))
    )


def _wishart_mode(dof: Real, scale: Vector) -> Vector:
    excess = dof - size_of(scale) - 1
    return scaled(scale, excess) if excess > 0 else ()


def inv_wishart_log_pdf(dof: Real, scale: Vector, x: Vector) -> Real:
    size = size_of(scale)
    powers = dof * log_det(scale) - (dof + size + 1) * log_det(x)
    return (powers - trace_of_product(scale, inverse(x))) / 2 - _log_normaliser(dof, size)


def inv_wishart_mean_log_det(dof: Real, scale: Vector) -> Real:
    size = size_of(scale)
    return log_det(scale) - size * LOG_TWO - digamma_d(size, dof / 2)


def inv_wishart_entropy(dof: Real, scale: Vector) -> Real:
    size = size_of(scale)
    powers = dof * log_det(scale) - (dof + size + 1) * inv_wishart_mean_log_det(dof, scale)
    return _log_normaliser(dof, size) - (powers - dof * size) / 2


def inv_wishart_mean(dof: Real, scale: Vector) -> Vector:
    excess = dof - size_of(scale) - 1
    return scaled(scale, 1 / excess) if excess > 0 else ()


def inv_wishart_variance(dof: Real, scale: Vector) -> Vector:
    free = dof - size_of(scale)
    if free <= 3:
        return ()
    divisor = free * (free - 1) ** 2 * (free - 3)
    return _squares_and_diagonals(scale, (free + 1) / divisor, (free - 1) / divisor)


def dof_and_scale(draw: Draw) -> tuple[float, Triangle]:
    size = dimension(draw)
    dof = degrees_of_freedom(draw, size)
    return dof, triangle(draw, covariance(draw, size).full() * draw.choice((1, dof)))


def _wishart_value(draw: Draw, dof: float, scale: Triangle) -> Inputs:
    return (matrix_near(draw, scale, dof, draw.choice((dof, max(dof - size_of(scale) - 1, 1)))),)


def inv_wishart_value(draw: Draw, dof: float, scale: Triangle) -> tuple[Triangle]:
    return (matrix_near(draw, scale, dof, 1 / draw.choice((dof, dof + size_of(scale) + 1))),)


GROUPS = [
    *density("Wishart", dof_and_scale, _wishart_value, _wishart_log_pdf, _wishart_entropy, 0.2),
    *entry_moments(
        "Wishart",
        dof_and_scale,
        share=0.3,
        mean=lambda dof, scale: scaled(scale, dof),
        variance=lambda dof, scale: _squares_and_diagonals(scale, dof, dof),
        mode=_wishart_mode,
    ),
    *density(
        "InvWishart",
        dof_and_scale,
        inv_wishart_value,
        inv_wishart_log_pdf,
        inv_wishart_entropy,
        0.2,
    ),
    *entry_moments(
        "InvWishart",
        dof_and_scale,
        share=0.3,
        mean=inv_wishart_mean,
        variance=inv_wishart_variance,
        mode=lambda dof, scale: scaled(scale, 1 / (dof + size_of(scale) + 1)),
    ),
]
