"""The log evidence of each conjugate pair, from statistics and from rows of data."""

import math

import numpy as np
from mpmath import mp

from cases import Group, Input, Inputs, exactly
from exact import LOG_PI, Real, Vector, log_beta, log_gamma_d
from laws.normal_priors import norm_inv_gamma, norm_inv_wishart
from laws.vectors import shape_pairs
from matrix_points import Floats, Triangle, around, matrix_near, normals, vector
from points import Draw, Unusable
from triangles import difference, log_det, outer, scaled


def _of_counts(alpha: Vector, counts: Vector) -> Real:
    return log_beta(*(a + count for a, count in zip(alpha, counts))) - log_beta(*alpha)


def _counts(draw: Draw, alpha: Floats) -> Floats:
    """Counts in the prior's proportions, or unrelated to them and at times 0."""
    if draw.random() < 0.5:
        return tuple(draw.count() * (draw.random() < 0.8) for _ in alpha)
    total = draw.count()
    expected = (total * a / sum(alpha) for a in alpha)
    return vector(draw, (round(abs(n + draw.gauss(0, math.sqrt(n)))) for n in expected))


def _bernoulli_inputs(draw: Draw) -> Inputs:
    alpha = draw.shapes(2)
    return *alpha, *_counts(draw, alpha)


def _categorical_inputs(draw: Draw) -> Inputs:
    alpha = draw.shapes(draw.length())
    return alpha, _counts(draw, alpha)


def _of_bits(alpha: Vector, beta: Vector, count: Real, ones: Vector) -> Real:
    return mp.fsum(_of_counts((a, b), (k, count - k)) for a, b, k in zip(alpha, beta, ones))


def _bits_inputs(draw: Draw) -> Inputs:
    """Whole numbers, which the statistics hold exactly, so they carry no sensitivity."""
    alpha, beta = shape_pairs(draw)
    count = draw.rounded(math.ceil(draw.count()))
    shares = (draw.choice((0, 1, draw.random(), a / (a + b))) for a, b in zip(alpha, beta))
    return alpha, beta, int(count), tuple(int(draw.rounded(round(count * s))) for s in shares)


def _posterior_psi(
    psi: Vector, gamma: Real, delta: Vector, count: Real, mean: Vector, scatter: Vector
) -> Vector:
    shift = scaled(outer(difference(mean, delta)), gamma * count / (gamma + count))
    return tuple(map(mp.fsum, zip(psi, scatter, shift)))


def _of_moments(
    alpha: Real, psi: Vector, gamma: Real, delta: Vector, count: Real, mean: Vector, scatter: Vector
) -> Real:
    size = len(delta)
    updated = _posterior_psi(psi, gamma, delta, count, mean, scatter)
    gammas = log_gamma_d(size, (alpha + count) / 2) - log_gamma_d(size, alpha / 2)
    powers = alpha * log_det(psi) - (alpha + count) * log_det(updated)
    return gammas + (powers + size * (mp.log(gamma / (gamma + count)) - count * LOG_PI)) / 2


def _of_scalar_moments(
    alpha: Real, beta: Real, gamma: Real, delta: Real, count: Real, mean: Real, scatter: Real
) -> Real:
    return _of_moments(2 * alpha, (2 * beta,), gamma, (delta,), count, (mean,), (scatter,))


def _moments_of(values: Vector, size: int) -> tuple[int, Vector, Vector]:
    count = len(values) // size
    mean = tuple(mp.fsum(values[i::size]) / count for i in range(size))
    columns = [[value - mean[i] for value in values[i::size]] for i in range(size)]
    return (
        count,
        mean,
        tuple(mp.fdot(a, b) for i, a in enumerate(columns) for b in columns[: i + 1]),
    )


def _of_rows(alpha: Real, psi: Vector, gamma: Real, delta: Vector, rows: Vector) -> Real:
    return _of_moments(alpha, psi, gamma, delta, *_moments_of(rows, len(delta)))


def _normal_inputs(draw: Draw) -> Inputs:
    alpha, beta, gamma, delta = prior = norm_inv_gamma(draw)
    count = draw.count()
    agreement = min(alpha, count)
    variance = beta / alpha * draw.gamma_point(agreement) / agreement
    mean = delta + draw.deviation() * math.sqrt(variance * (1 / gamma + 1 / count))
    return *prior, count, draw.rounded(mean), draw.rounded(0 if count == 1 else count * variance)


def _normal_rows(draw: Draw) -> Inputs:
    alpha, beta, _, delta = prior = norm_inv_gamma(draw)
    spread = math.sqrt(beta / alpha) * draw.choice((1, draw.log_uniform(1e-3, 1e3)))
    mean = delta + spread * draw.deviation()
    return *prior, vector(draw, mean + spread * normals(draw, draw.choice((1, 2, 5, 19, 40))))


def _multivariate_inputs(draw: Draw) -> Inputs:
    alpha, psi, gamma, delta = prior = norm_inv_wishart(draw)
    count = draw.rounded(len(delta) + draw.count())
    scatter = matrix_near(draw, psi, min(alpha, count), count / alpha)
    distance = draw.deviation() * math.sqrt((1 / gamma + 1 / count) / count)
    return *prior, count, around(draw, delta, scatter, distance), scatter


def _multivariate_rows(draw: Draw) -> Inputs:
    alpha, psi, _, delta = prior = norm_inv_wishart(draw)
    if len(delta) > 5:
        raise Unusable
    spread = draw.choice((1, draw.log_uniform(1e-2, 1e2))) / math.sqrt(alpha)
    mean = np.array(around(draw, delta, psi, spread * draw.deviation()))
    rows = mean + spread * normals(draw, draw.choice((1, 2, 6, 19)), len(delta)) @ psi.factor().T
    return *prior, vector(draw, rows.flat)


def _prior_and_posterior_psi(_alpha: float, psi: Triangle, *rest: Input) -> list[Triangle]:
    gamma, delta, *data = map(exactly, rest)
    assert isinstance(delta, tuple)
    moments = data if len(data) > 1 else _moments_of(data[0], len(delta))
    updated = Triangle(map(float, _posterior_psi(exactly(psi), gamma, delta, *moments)))
    if updated.condition() > 1e13:
        raise Unusable
    return [psi, updated]


GROUPS = [
    Group(
        "Bernoulli", _bernoulli_inputs, {"log_evidence": lambda a, b, *n: _of_counts((a, b), n)}, 2
    ),
    Group("Categorical", _categorical_inputs, {"log_evidence": _of_counts}),
    Group("MultivariateBernoulli", _bits_inputs, {"log_evidence": _of_bits}, 0.5),
    Group("Normal", _normal_inputs, {"log_evidence": _of_scalar_moments}, 2),
    Group(
        "Normal(rows)",
        _normal_rows,
        {"log_evidence": lambda a, b, g, d, rows: _of_rows(2 * a, (2 * b,), g, (d,), rows)},
        0.3,
    ),
    Group(
        "MultivariateNormal",
        _multivariate_inputs,
        {"log_evidence": _of_moments},
        0.4,
        _prior_and_posterior_psi,
    ),
    Group(
        "MultivariateNormal(rows)",
        _multivariate_rows,
        {"log_evidence": _of_rows},
        0.15,
        _prior_and_posterior_psi,
    ),
]
