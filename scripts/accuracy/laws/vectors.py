"""The distributions over vectors."""

import numpy as np
from mpmath import mp

from cases import Inputs
from exact import LOG_TWO_PI, Real, Vector, digamma, log_beta
from laws.builders import density, entry_moments
from laws.continuous import beta_entropy, beta_log_pdf, beta_mode, t_entropy, t_log_density
from laws.discrete import bernoulli_entropy, bernoulli_log_pdf
from matrix_points import Floats, Triangle, around, centre, covariance, dimension, triangle
from points import Draw
from triangles import diagonal, difference, inverse, inverse_form, log_det, scaled


def _dirichlet_log_pdf(alpha: Vector, x: Vector) -> Real:
    # A point exactly on the simplex stays there when a sensitivity nudges it. Otherwise each
    # coordinate would bring a sensitivity of its alpha, and excuse the loss of every digit.
    total = mp.fsum(x)
    if mp.fsum(map(float, x)) == 1:
        x = scaled(x, 1 / total)
    return mp.fsum((a - 1) * mp.log(share) for a, share in zip(alpha, x)) - log_beta(*alpha)


def _dirichlet_mean_log(alpha: Vector) -> Vector:
    of_total = digamma(mp.fsum(alpha))
    return tuple(digamma(a) - of_total for a in alpha)


def _dirichlet_entropy(alpha: Vector) -> Real:
    return log_beta(*alpha) - mp.fdot([a - 1 for a in alpha], _dirichlet_mean_log(alpha))


def _beta_variance(a: Real, b: Real) -> Real:
    return a * b / ((a + b) ** 2 * (a + b + 1))


def _against_rest(alpha: Vector) -> list[tuple[Real, Real]]:
    total = mp.fsum(alpha)
    return [(a, total - a) for a in alpha]


def _dirichlet_mode(alpha: Vector) -> Vector:
    excess = tuple(a - 1 for a in alpha)
    return scaled(excess, 1 / mp.fsum(excess)) if min(excess) > 0 else ()


def _concentrations(draw: Draw) -> Inputs:
    return (draw.shapes(draw.length()),)


def _dirichlet_value(draw: Draw, alpha: Floats) -> Inputs:
    distance = draw.choice((0, 1, 1, 5))
    typical = [max(a - 1, 0.5) * draw.lognormvariate(0, distance / max(a, 1) ** 0.5) for a in alpha]
    return (draw.simplex(draw.choice((typical, [draw.gamma_point(a) for a in alpha]))),)


_DIRICHLET = [
    *density(
        "Dirichlet", _concentrations, _dirichlet_value, _dirichlet_log_pdf, _dirichlet_entropy, 0.5
    ),
    *entry_moments(
        "Dirichlet",
        _concentrations,
        mean=lambda alpha: scaled(alpha, 1 / mp.fsum(alpha)),
        variance=lambda alpha: tuple(_beta_variance(*pair) for pair in _against_rest(alpha)),
        mode=_dirichlet_mode,
        mean_log=_dirichlet_mean_log,
    ),
]


def _chances(draw: Draw) -> Inputs:
    return (tuple(draw.probability() for _ in range(draw.length())),)


def shape_pairs(draw: Draw) -> tuple[Floats, Floats]:
    pairs = [draw.shapes(2) for _ in range(draw.choice((1, 2, 3, 9)))]
    return tuple(pair[0] for pair in pairs), tuple(pair[1] for pair in pairs)


def _beta_modes(alpha: Vector, beta: Vector) -> Vector:
    return tuple(map(beta_mode, alpha, beta)) if min(alpha + beta) > 1 else ()


_INDEPENDENT = [
    *density(
        "MultivariateBernoulli",
        _chances,
        lambda draw, p: (
            tuple(int(draw.random() < draw.choice((chance, chance, 0.5))) for chance in p),
        ),
        lambda p, x: mp.fsum(map(bernoulli_log_pdf, p, x)),
        lambda p: mp.fsum(map(bernoulli_entropy, p)),
        share=0.2,
    ),
    *entry_moments(
        "MultivariateBernoulli",
        _chances,
        share=0.5,
        mean=lambda p: p,
        variance=lambda p: tuple(chance * (1 - chance) for chance in p),
        mode=lambda p: tuple(int(chance > 0.5) for chance in p),
    ),
    *density(
        "IndependentBeta",
        shape_pairs,
        lambda draw, alpha, beta: (tuple(map(draw.beta_point, alpha, beta)),),
        lambda alpha, beta, x: mp.fsum(map(beta_log_pdf, alpha, beta, x)),
        lambda alpha, beta: mp.fsum(map(beta_entropy, alpha, beta)),
        share=0.3,
    ),
    *entry_moments(
        "IndependentBeta",
        shape_pairs,
        mean=lambda alpha, beta: tuple(a / (a + b) for a, b in zip(alpha, beta)),
        variance=lambda alpha, beta: tuple(map(_beta_variance, alpha, beta)),
        mode=_beta_modes,
    ),
]


def multivariate_normal_log_pdf(mean: Vector, spread: Vector, x: Vector) -> Real:
    return -(len(x) * LOG_TWO_PI + log_det(spread) + inverse_form(spread, difference(x, mean))) / 2


def _centre_and_spread(draw: Draw) -> tuple[Floats, Triangle]:
    spread = covariance(draw, dimension(draw))
    return centre(draw, spread), spread


def _centre_and_precision(draw: Draw) -> Inputs:
    mean, spread = _centre_and_spread(draw)
    return mean, triangle(draw, np.linalg.inv(spread.full()))


def _value_by_precision(draw: Draw, mean: Floats, precision: Triangle) -> Inputs:
    return (around(draw, mean, triangle(draw, np.linalg.inv(precision.full())), draw.deviation()),)


def _t_parameters(draw: Draw) -> Inputs:
    return draw.shape(), *_centre_and_spread(draw)


def _t_log_pdf(dof: Real, location: Vector, shape: Vector, x: Vector) -> Real:
    return t_log_density(dof, len(x), log_det(shape), inverse_form(shape, difference(x, location)))


_ELLIPTICAL = [
    *density(
        "MultivariateNormal",
        _centre_and_spread,
        lambda draw, mean, spread: (around(draw, mean, spread, draw.deviation()),),
        multivariate_normal_log_pdf,
        lambda mean, spread: (len(mean) * (LOG_TWO_PI + 1) + log_det(spread)) / 2,
        share=0.3,
    ),
    *density(
        "MultivariateNormal(precision)",
        _centre_and_precision,
        _value_by_precision,
        lambda mean, precision, x: multivariate_normal_log_pdf(mean, inverse(precision), x),
        share=0.1,
    ),
    *entry_moments(
        "MultivariateNormal",
        _centre_and_spread,
        share=0.3,
        mean=lambda mean, _: mean,
        variance=lambda _, spread: diagonal(spread),
        mode=lambda mean, _: mean,
    ),
    *density(
        "MultivariateStudentT",
        _t_parameters,
        lambda draw, _, location, shape: (around(draw, location, shape, draw.heavy_deviation()),),
        _t_log_pdf,
        lambda dof, location, shape: t_entropy(dof, len(location), log_det(shape)),
        share=0.3,
    ),
    *entry_moments(
        "MultivariateStudentT",
        _t_parameters,
        share=0.3,
        mean=lambda dof, location, _: location if dof > 1 else (),
        variance=lambda dof, _, shape: scaled(diagonal(shape), dof / (dof - 2)) if dof > 2 else (),
        mode=lambda _dof, location, _shape: location,
    ),
]

GROUPS = [*_DIRICHLET, *_INDEPENDENT, *_ELLIPTICAL]
