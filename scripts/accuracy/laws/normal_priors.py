"""NormInvGamma and NormInvWishart."""

import math

from mpmath import mp

from cases import Inputs
from exact import LOG_TWO_PI, Real, Vector, digamma
from laws import continuous, matrices
from laws.builders import density, entry_moments
from laws.vectors import multivariate_normal_log_pdf
from matrix_points import Floats, Triangle, around, centre
from points import Draw
from triangles import diagonal, scaled


def _mean_entropy(size: int, gamma: Real, mean_log_det: Real) -> Real:
    """The entropy of mu given the covariance, averaged over the covariance."""
    return (size * (LOG_TWO_PI + 1 - mp.log(gamma)) + mean_log_det) / 2


def _scalar_log_pdf(
    alpha: Real, beta: Real, gamma: Real, delta: Real, mu: Real, sigma2: Real
) -> Real:
    of_mean = continuous.normal_log_pdf(delta, sigma2 / gamma, mu)
    return continuous.inv_gamma_log_pdf(alpha, beta, sigma2) + of_mean


def _scalar_entropy(alpha: Real, beta: Real, gamma: Real, _delta: Real) -> Real:
    of_mean = _mean_entropy(1, gamma, mp.log(beta) - digamma(alpha))
    return continuous.inv_gamma_entropy(alpha, beta) + of_mean


def _scalar_variance(alpha: Real, beta: Real, gamma: Real, _delta: Real) -> Vector:
    if alpha <= 2:
        return ()
    return beta / ((alpha - 1) * gamma), beta**2 / ((alpha - 1) ** 2 * (alpha - 2))


def _mean_weight(draw: Draw, alpha: float) -> float:
    """In a posterior, gamma and alpha grow together."""
    return draw.choice((draw.shape(), draw.shape(), alpha))


def norm_inv_gamma(draw: Draw) -> tuple[float, float, float, float]:
    alpha, beta = continuous.shape_and_scale(draw)
    return alpha, beta, _mean_weight(draw, alpha), draw.location(math.sqrt(beta / alpha))


def _scalar_value(draw: Draw, alpha: float, beta: float, gamma: float, delta: float) -> Inputs:
    (sigma2,) = continuous.inv_gamma_value(draw, alpha, beta)
    return draw.rounded(delta + draw.deviation() * math.sqrt(sigma2 / gamma)), sigma2


def _matrix_log_pdf(
    alpha: Real, psi: Vector, gamma: Real, delta: Vector, mu: Vector, sigma: Vector
) -> Real:
    of_mean = multivariate_normal_log_pdf(delta, scaled(sigma, 1 / gamma), mu)
    return matrices.inv_wishart_log_pdf(alpha, psi, sigma) + of_mean


def _matrix_entropy(alpha: Real, psi: Vector, gamma: Real, delta: Vector) -> Real:
    of_mean = _mean_entropy(len(delta), gamma, matrices.inv_wishart_mean_log_det(alpha, psi))
    return matrices.inv_wishart_entropy(alpha, psi) + of_mean


def _matrix_mean(alpha: Real, psi: Vector, _gamma: Real, delta: Vector) -> Vector:
    of_sigma = matrices.inv_wishart_mean(alpha, psi)
    return of_sigma and delta + of_sigma


def _matrix_variance(alpha: Real, psi: Vector, gamma: Real, _delta: Vector) -> Vector:
    of_sigma = matrices.inv_wishart_variance(alpha, psi)
    return (
        of_sigma and scaled(diagonal(matrices.inv_wishart_mean(alpha, psi)), 1 / gamma) + of_sigma
    )


def norm_inv_wishart(draw: Draw) -> tuple[float, Triangle, float, Floats]:
    alpha, psi = matrices.dof_and_scale(draw)
    return alpha, psi, _mean_weight(draw, alpha), centre(draw, psi, 1 / alpha)


def _matrix_value(draw: Draw, alpha: float, psi: Triangle, gamma: float, delta: Floats) -> Inputs:
    (sigma,) = matrices.inv_wishart_value(draw, alpha, psi)
    return around(draw, delta, sigma, draw.deviation() / math.sqrt(gamma)), sigma


GROUPS = [
    *density("NormInvGamma", norm_inv_gamma, _scalar_value, _scalar_log_pdf, _scalar_entropy),
    *entry_moments(
        "NormInvGamma",
        norm_inv_gamma,
        mean=lambda alpha, beta, _, delta: (delta, beta / (alpha - 1)) if alpha > 1 else (),
        variance=_scalar_variance,
        mode=lambda alpha, beta, _, delta: (delta, beta / (alpha + 1.5)),
    ),
    *density(
        "NormInvWishart", norm_inv_wishart, _matrix_value, _matrix_log_pdf, _matrix_entropy, 0.2
    ),
    *entry_moments(
        "NormInvWishart",
        norm_inv_wishart,
        share=0.3,
        mean=_matrix_mean,
        variance=_matrix_variance,
        mode=lambda alpha, psi, _, delta: delta + scaled(psi, 1 / (alpha + len(delta) + 2)),
    ),
]
