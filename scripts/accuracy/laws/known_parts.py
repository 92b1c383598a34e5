"""The evidence of the pairs whose observations carry something known, and the prior of regression."""

import math

import numpy as np
from mpmath import mp

from cases import Group, Inputs
from exact import LOG_TWO_PI, Real, Vector, digamma, log_beta, log_gamma
from laws.builders import density
from laws.continuous import inv_gamma_entropy, inv_gamma_log_pdf, inv_gamma_value, shape_and_scale
from laws.counts import count_near, counts_in, log_choose, polya_log_pdf, trials
from laws.vectors import multivariate_normal_log_pdf
from matrix_points import Floats, Triangle, centre, covariance, normals, vector
from points import Draw
from triangles import difference, inverse, inverse_form, log_det, outer, positions, trace_of_product


def _rows(draw: Draw) -> range:
    return range(draw.choice((1, 2, 5, 12)))


def _binomial_inputs(draw: Draw) -> Inputs:
    a, b = draw.shapes(2)
    p = draw.choice((a / (a + b), draw.probability()))
    sizes = tuple(trials(draw) for _ in _rows(draw))
    return a, b, tuple(count_near(draw, n * p, n * p * (1 - p), n) for n in sizes), sizes


def _binomial(a: Real, b: Real, successes: Vector, sizes: Vector) -> Real:
    ones = sum(successes)
    coefficients = mp.fsum(log_choose(k, n - k) for k, n in zip(successes, sizes))
    return coefficients + log_beta(a + ones, b + (sum(sizes) - ones)) - log_beta(a, b)


def _multinomial_inputs(draw: Draw) -> Inputs:
    alpha = draw.shapes(3)
    shares = tuple(a / sum(alpha) for a in alpha)
    return alpha, tuple(k for _ in _rows(draw) for k in counts_in(draw, trials(draw), shares))


def _multinomial(alpha: Vector, counts: Vector) -> Real:
    totals = tuple(sum(counts[k::3]) for k in range(3))
    coefficients = mp.fsum(log_choose(*counts[i : i + 3]) for i in range(0, len(counts), 3))
    return coefficients + polya_log_pdf(alpha, totals) - log_choose(*totals)


def _of_rate(shape: Real, rate: Real, events: Real, exposure: Real) -> Real:
    powers = shape * mp.log(rate) - (shape + events) * mp.log(rate + exposure)
    return log_gamma(shape + events) - log_gamma(shape) + powers


def _poisson_inputs(draw: Draw) -> Inputs:
    shape, rate = shape_and_scale(draw)
    means = [draw.shape() for _ in _rows(draw)]
    exposures = tuple(draw.positive(mean * rate / shape) for mean in means)
    return shape, rate, tuple(count_near(draw, mean, mean) for mean in means), exposures


def _poisson(shape: Real, rate: Real, counts: Vector, exposures: Vector) -> Real:
    constant = mp.fsum(k * mp.log(t) - log_gamma(mp.mpf(k + 1)) for k, t in zip(counts, exposures))
    return constant + _of_rate(shape, rate, sum(counts), mp.fsum(exposures))


def _exponential_inputs(draw: Draw) -> Inputs:
    shape, rate = shape_and_scale(draw)
    return shape, rate, tuple(draw.positive(draw.gamma_point(1) * rate / shape) for _ in _rows(draw))


def _known_mean_inputs(draw: Draw) -> Inputs:
    shape, scale = shape_and_scale(draw)
    return shape, scale, vector(draw, (draw.deviation() * math.sqrt(scale / shape) for _ in _rows(draw)))


def _known_mean(shape: Real, scale: Real, values: Vector) -> Real:
    half = mp.mpf(len(values)) / 2
    return _of_rate(shape, scale, half, mp.fdot(values, values) / 2) - half * LOG_TWO_PI


def _known_variance_inputs(draw: Draw) -> Inputs:
    variance = draw.scale()
    mean = draw.location(math.sqrt(variance))
    noises = tuple(draw.positive(variance / draw.shape()) for _ in _rows(draw))
    truth = mean + draw.deviation() * math.sqrt(variance)
    return mean, variance, vector(draw, (truth + draw.deviation() * math.sqrt(v) for v in noises)), noises


def _known_variance(mean: Real, variance: Real, values: Vector, noises: Vector) -> Real:
    joint = tuple(variance + (noises[i] if i == j else 0) for i, j in positions(len(values)))
    return multivariate_normal_log_pdf((mean,) * len(values), joint, values)


def _design(draw: Draw, weights: Floats, noise: float) -> tuple[Floats, Floats]:
    features = normals(draw, len(_rows(draw)), len(weights)) * draw.log_uniform(1e-2, 1e2)
    responses = features @ np.array(weights) + noise * normals(draw, len(features))
    return vector(draw, features.ravel().tolist()), vector(draw, responses)


def _marginal(mean: Vector, spread: Vector, features: Vector, responses: Vector) -> tuple[Vector, Vector]:
    """The responses less their mean, and their covariance in units of the noise."""
    size = len(mean)
    rows = [features[i : i + size] for i in range(0, len(features), size)]

    def between(a: Vector, b: Vector) -> Real:
        return mp.fsum(x * (a[i] * b[j] + (i != j) * a[j] * b[i]) for x, (i, j) in zip(spread, positions(size)))

    joint = tuple(between(rows[i], rows[j]) + (i == j) for i, j in positions(len(rows)))
    return tuple(y - mp.fdot(row, mean) for y, row in zip(responses, rows)), joint


def _gaussian_inputs(draw: Draw) -> Inputs:
    spread = covariance(draw, draw.randint(1, 4))
    mean = centre(draw, spread)
    return mean, spread, *_design(draw, mean, 1)


def _gaussian(mean: Vector, spread: Vector, features: Vector, responses: Vector) -> Real:
    gap, joint = _marginal(mean, spread, features, responses)
    return multivariate_normal_log_pdf((0,) * len(gap), joint, gap)


def regression_prior(draw: Draw) -> tuple[float, float, Triangle, Floats]:
    precision = covariance(draw, draw.randint(1, 4))
    return *shape_and_scale(draw), precision, vector(draw, normals(draw, len(precision.full())))


def _regression_inputs(draw: Draw) -> Inputs:
    alpha, beta, _, delta = prior = regression_prior(draw)
    return *prior, *_design(draw, delta, math.sqrt(beta / alpha))


def _regression(alpha: Real, beta: Real, precision: Vector, delta: Vector, features: Vector, responses: Vector) -> Real:
    gap, joint = _marginal(delta, inverse(precision), features, responses)
    half = mp.mpf(len(gap)) / 2
    return _of_rate(alpha, beta, half, inverse_form(joint, gap) / 2) - half * LOG_TWO_PI - log_det(joint) / 2


def _prior_value(draw: Draw, alpha: float, beta: float, precision: Triangle, delta: Floats) -> Inputs:
    (sigma2,) = inv_gamma_value(draw, alpha, beta)
    offset = np.linalg.solve(precision.factor().T, normals(draw, len(delta)))
    return vector(draw, np.array(delta) + offset * math.sqrt(sigma2) * draw.deviation()), sigma2


def _prior_log_pdf(alpha: Real, beta: Real, precision: Vector, delta: Vector, weights: Vector, sigma2: Real) -> Real:
    distance = trace_of_product(precision, outer(difference(weights, delta))) / sigma2
    of_weights = log_det(precision) - len(delta) * (LOG_TWO_PI + mp.log(sigma2)) - distance
    return inv_gamma_log_pdf(alpha, beta, sigma2) + of_weights / 2


def _prior_entropy(alpha: Real, beta: Real, precision: Vector, delta: Vector) -> Real:
    of_weights = len(delta) * (1 + LOG_TWO_PI + mp.log(beta) - digamma(alpha)) - log_det(precision)
    return inv_gamma_entropy(alpha, beta) + of_weights / 2


GROUPS = [
    *density("MultivariateNormInvGamma", regression_prior, _prior_value, _prior_log_pdf, _prior_entropy, share=0.3),
    Group("Binomial", _binomial_inputs, {"log_evidence": _binomial}),
    Group("Multinomial", _multinomial_inputs, {"log_evidence": _multinomial}, 0.5),
    Group("Poisson", _poisson_inputs, {"log_evidence": _poisson}, 0.5),
    Group("Exponential", _exponential_inputs, {"log_evidence": lambda a, r, times: _of_rate(a, r, len(times), mp.fsum(times))}, 0.5),
    Group("NormalKnownMean", _known_mean_inputs, {"log_evidence": _known_mean}, 0.5),
    Group("NormalKnownVariance", _known_variance_inputs, {"log_evidence": _known_variance}, 0.3),
    Group("LinearGaussian", _gaussian_inputs, {"log_evidence": _gaussian}, 0.15),
    Group("LinearRegression", _regression_inputs, {"log_evidence": _regression}, 0.15),
]
