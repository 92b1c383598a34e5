"""Divergences, comparisons, intervals and expectations."""

import math

import numpy as np
from mpmath import mp

from cases import Group, Input, Inputs, Reference
from exact import HALF, Real, Vector, digamma, digamma_d, log_beta, log_gamma, log_gamma_d
from laws.builders import Parameters
from laws.continuous import shape_and_scale
from laws.matrices import dof_and_scale
from laws.normal_priors import norm_inv_gamma, norm_inv_wishart
from matrix_points import Triangle, centre, covariance, dimension, triangle, vector
from points import Draw, Unusable
from tails import beta_quantile_odds, beta_tails, beta_weight, from_lower
from triangles import difference, inverse, inverse_form, log_det, size_of, trace_of_product


def _moved(draw: Draw, value: Input, step: float) -> Input:
    if isinstance(value, Triangle):
        units = np.exp([step * draw.gauss(0, 1) for _ in value.full()])
        return triangle(draw, value.full() * np.outer(units, units))
    if isinstance(value, tuple):
        return vector(draw, (x * math.exp(step * draw.gauss(0, 1)) for x in value))
    return draw.rounded(value * math.exp(step * abs(draw.gauss(0, 1))))


def _divergence(subject: str, parameters: Parameters, formula: Reference, share: float = 1) -> Group:
    """Two distributions, from equal through all but equal to far apart, in either order."""

    def both(draw: Draw) -> Inputs:
        first = parameters(draw)
        step = draw.choice((0, draw.log_uniform(1e-12, 1e-3), draw.log_uniform(1e-3, 3), 3))
        second = tuple(_moved(draw, value, step) for value in first)
        return (*first, *second) if draw.random() < 0.5 else (*second, *first)

    return Group(subject, both, {"kl_divergence": formula}, share)


def _labels(p: Vector, q: Vector) -> Real:
    return mp.fsum(a / mp.fsum(p) * mp.log(a / b * mp.fsum(q) / mp.fsum(p)) for a, b in zip(p, q))


def _dirichlet(a: Vector, b: Vector) -> Real:
    total = digamma(mp.fsum(a))
    return log_beta(*b) - log_beta(*a) + mp.fsum((x - y) * (digamma(x) - total) for x, y in zip(a, b))


def _gamma(a: Real, r: Real, b: Real, s: Real) -> Real:
    return (a - b) * digamma(a) - log_gamma(a) + log_gamma(b) + b * mp.log(r / s) + a * (s / r - 1)


def _normal(mean_p: Vector, p: Vector, mean_q: Vector, q: Vector) -> Real:
    distance = inverse_form(q, difference(mean_p, mean_q))
    return (trace_of_product(inverse(q), p) - len(mean_p) + distance + log_det(q) - log_det(p)) / 2


def _wishart(m: Real, p: Vector, n: Real, q: Vector) -> Real:
    size = size_of(p)
    scales = n * (log_det(q) - log_det(p)) + m * (trace_of_product(inverse(q), p) - size)
    gammas = log_gamma_d(size, n / 2) - log_gamma_d(size, m / 2)
    return scales / 2 + gammas + (m - n) / 2 * digamma_d(size, m / 2)


def _norm_inv_wishart(m: Real, p: Vector, g: Real, d: Vector, n: Real, q: Vector, h: Real, e: Vector) -> Real:
    of_mean = len(d) * (h / g - 1 - mp.log(h / g)) + h * m * inverse_form(p, difference(d, e))
    return _wishart(m, q, n, p) + of_mean / 2


def _norm_inv_gamma(a: Real, b: Real, g: Real, d: Real, c: Real, s: Real, h: Real, e: Real) -> Real:
    return _norm_inv_wishart(2 * a, (2 * b,), g, (d,), 2 * c, (2 * s,), h, (e,))


def _mean_and_covariance(draw: Draw) -> Inputs:
    spread = covariance(draw, dimension(draw))
    return centre(draw, spread), spread


def _two_chances(draw: Draw) -> Inputs:
    return draw.probability(), draw.probability()


def _two_simplexes(draw: Draw) -> Inputs:
    size = draw.length()
    return tuple(draw.simplex([draw.probability() for _ in range(size)]) for _ in range(2))


def _two_arms(draw: Draw) -> Inputs:
    """The second differs by whole counts, for which there is a recurrence."""
    a, b = (draw.rounded(max(round(x * 64), 1) / 64) for x in draw.shapes(2))
    more, fewer = (draw.choice((0, 1, 7, 60, 400)) for _ in range(2))
    if draw.rounded(a + more) != a + more or draw.rounded(b + fewer) != b + fewer:
        raise Unusable
    return a, b, a + more, b + fewer


def _greater(a: Real, b: Real, c: Real, d: Real) -> Real:
    """P(Beta(a, b) > Beta(c, d)), from the 1/2 of equal arms (Cook, "Exact calculation of beta
    inequalities", 2005). Only the two whole differences carry over from c and d."""
    first, second = int(mp.nint(c - a)), int(mp.nint(d - b))
    chance, c, d = HALF, a, b
    term = mp.exp(log_beta(2 * a, 2 * b) - 2 * log_beta(a, b))
    for _ in range(first):
        chance -= term / c
        term *= (a + c) / (a + b + c + d) * (c + d) / c
        c += 1
    for _ in range(second):
        chance += term / d
        term *= (b + d) / (a + b + c + d) * (c + d) / d
        d += 1
    if chance < 1e-60:
        raise Unusable
    return chance


def _loss(a: Real, b: Real, c: Real, d: Real) -> Real:
    c, d = a + mp.nint(c - a), b + mp.nint(d - b)
    shared = mp.exp(log_beta(a + c, b + d) - log_beta(a, b) - log_beta(c, d))
    gain = 1 - _greater(a, b, c, d)
    if gain < 1e-60:
        raise Unusable
    return c / (c + d) * (gain + shared / c) - a / (a + b) * (gain - shared / a)


def _shortest_lower(a: Real, b: Real, mass: Real) -> Real:
    """By Newton's method on the two ends, from the central interval."""
    ends = [1 / (1 + 1 / beta_quantile_odds(a, b, from_lower((1 + s * mass) / 2))) for s in (-1, 1)]
    for _ in range(12):
        (f, g), (x, y) = (beta_weight(a, b, t, 1 - t) / (t * (1 - t)) for t in ends), ends
        miss = beta_tails(a, b, y, 1 - y).lower - beta_tails(a, b, x, 1 - x).lower - mass
        u, v = ((a - 1) / t - (b - 1) / (1 - t) for t in ends)
        step = (g * mp.log(g / f) - v * miss) / (g * u - f * v)
        ends = [x + step, y + (f * step - miss) / g]
        if not 0 < ends[0] < ends[1] < 1:
            raise Unusable
        if abs(step) < 1e-40 * x:
            return ends[0]
    raise Unusable


def _peaked(draw: Draw) -> Inputs:
    return *(draw.rounded(2 + x) for x in draw.shapes(2)), draw.choice((0.5, 0.875, 0.96875))


GROUPS = [
    Group("Bernoulli", _two_chances, {"kl_divergence": lambda p, q: _labels((p, 1 - p), (q, 1 - q))}, 0.3),
    Group("Categorical", _two_simplexes, {"kl_divergence": _labels}, 0.3),
    _divergence("Beta", lambda draw: draw.shapes(2), lambda a, b, c, d: _dirichlet((a, b), (c, d))),
    _divergence("Dirichlet", lambda draw: (draw.shapes(draw.length()),), _dirichlet, 0.5),
    _divergence("Gamma", shape_and_scale, _gamma),
    _divergence("InvGamma", shape_and_scale, _gamma, 0.3),
    _divergence("Normal", lambda draw: (draw.location(1), draw.scale()), lambda a, v, b, w: _normal((a,), (v,), (b,), (w,)), 0.5),
    _divergence("MultivariateNormal", _mean_and_covariance, _normal, 0.1),
    _divergence("Wishart", dof_and_scale, _wishart, 0.1),
    _divergence("InvWishart", dof_and_scale, lambda m, p, n, q: _wishart(m, q, n, p), 0.1),
    _divergence("NormInvGamma", norm_inv_gamma, _norm_inv_gamma, 0.5),
    _divergence("NormInvWishart", norm_inv_wishart, _norm_inv_wishart, 0.1),
    Group("Beta", _two_arms, {"probability_greater": _greater, "expected_loss": _loss}, 0.3),
    Group("Beta", _peaked, {"highest_density_interval": _shortest_lower}, 0.05),
    Group("Beta", lambda draw: draw.shapes(2), {"expectation": lambda a, b: a / (a + b) * (a + 1) / (a + b + 1)}, 0.5),
    Group("Gamma", shape_and_scale, {"expectation": lambda a, r: a * (a + 1) / r**2}, 0.5),
]
