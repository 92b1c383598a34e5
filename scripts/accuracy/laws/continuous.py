"""Beta, Gamma, InvGamma, Normal and StudentT."""

import math
from collections.abc import Callable

from mpmath import mp

from cases import Inputs, Reference
from exact import HALF, LOG_TWO_PI, UNDEFINED, Real, digamma, log_beta, log_gamma
from laws.builders import density, distribution_function, scalar_moments
from points import Draw
from tails import (
    Tails,
    beta_quantile_odds,
    beta_tails,
    from_lower,
    from_upper,
    gamma_quantile,
    gamma_tails,
)


def _rising(x: Real, order: int) -> Real:
    return mp.fprod(x + i for i in range(order))


def beta_log_pdf(a: Real, b: Real, x: Real) -> Real:
    return (a - 1) * mp.log(x) + (b - 1) * mp.log(1 - x) - log_beta(a, b)


def beta_entropy(a: Real, b: Real) -> Real:
    return (
        log_beta(a, b) - (a - 1) * digamma(a) - (b - 1) * digamma(b) + (a + b - 2) * digamma(a + b)
    )


def beta_mode(a: Real, b: Real) -> Real:
    return (a - 1) / (a + b - 2) if min(a, b) > 1 else UNDEFINED


def _two_shapes(draw: Draw) -> Inputs:
    return draw.shapes(2)


def _beta_value(draw: Draw, a: float, b: float) -> Inputs:
    return (draw.beta_point(a, b),)


_BETA = [
    *density("Beta", _two_shapes, _beta_value, beta_log_pdf, beta_entropy, share=2),
    *distribution_function(
        "Beta",
        _two_shapes,
        _beta_value,
        lambda a, b, x: beta_tails(a, b, x, 1 - x),
        lambda a, b, p: 1 / (1 + 1 / beta_quantile_odds(a, b, from_lower(p))),
    ),
    *scalar_moments(
        "Beta",
        _two_shapes,
        lambda a, b, k: _rising(a, k) / _rising(a + b, k),
        mode=beta_mode,
        mean_log=lambda a, b: digamma(a) - digamma(a + b),
    ),
]


def _gamma_log_pdf(shape: Real, rate: Real, x: Real) -> Real:
    return shape * mp.log(rate * x) - mp.log(x) - rate * x - log_gamma(shape)


def _gamma_entropy(shape: Real, rate: Real) -> Real:
    return shape - mp.log(rate) + log_gamma(shape) + (1 - shape) * digamma(shape)


def shape_and_scale(draw: Draw) -> tuple[float, float]:
    """A posterior's rate grows with its shape, so half of these do."""
    shape = draw.shape()
    return shape, draw.positive(draw.scale() * draw.choice((1, shape)))


def _gamma_value(draw: Draw, shape: float, rate: float) -> Inputs:
    return (draw.positive(draw.gamma_point(shape) / rate),)


_GAMMA = [
    *density("Gamma", shape_and_scale, _gamma_value, _gamma_log_pdf, _gamma_entropy),
    *density(
        "Gamma(Scale)",
        shape_and_scale,
        lambda draw, shape, scale: _gamma_value(draw, shape, 1 / scale),
        lambda shape, scale, x: _gamma_log_pdf(shape, 1 / scale, x),
        share=0.5,
    ),
    *distribution_function(
        "Gamma",
        shape_and_scale,
        _gamma_value,
        lambda shape, rate, x: gamma_tails(shape, rate * x),
        lambda shape, rate, p: gamma_quantile(shape, from_lower(p)) / rate,
    ),
    *scalar_moments(
        "Gamma",
        shape_and_scale,
        lambda shape, rate, k: _rising(shape, k) / rate**k,
        mode=lambda shape, rate: (shape - 1) / rate if shape > 1 else UNDEFINED,
        mean_log=lambda shape, rate: digamma(shape) - mp.log(rate),
    ),
]


def inv_gamma_log_pdf(shape: Real, scale: Real, x: Real) -> Real:
    return shape * mp.log(scale / x) - mp.log(x) - scale / x - log_gamma(shape)


def inv_gamma_entropy(shape: Real, scale: Real) -> Real:
    return shape + mp.log(scale) + log_gamma(shape) - (1 + shape) * digamma(shape)


def inv_gamma_value(draw: Draw, shape: float, scale: float) -> tuple[float]:
    return (draw.positive(scale / draw.gamma_point(shape, mode_shift=1)),)


_INV_GAMMA = [
    *density("InvGamma", shape_and_scale, inv_gamma_value, inv_gamma_log_pdf, inv_gamma_entropy),
    *distribution_function(
        "InvGamma",
        shape_and_scale,
        inv_gamma_value,
        lambda shape, scale, x: gamma_tails(shape, scale / x).mirrored(),
        lambda shape, scale, p: scale / gamma_quantile(shape, from_upper(p)),
    ),
    *scalar_moments(
        "InvGamma",
        shape_and_scale,
        lambda shape, scale, k: scale**k / _rising(shape - k, k) if shape > k else UNDEFINED,
        mode=lambda shape, scale: scale / (shape + 1),
    ),
]


def _symmetric_tails(z: Real, beyond: Callable[[Real], Real]) -> Tails:
    """From beyond(z^2), the probability of lying farther from the centre than z."""
    if not z:
        return from_lower(HALF)
    tails = from_lower(beyond(z * z) / 2)
    return tails if z < 0 else tails.mirrored()


def _symmetric_quantile(p: Real, square: Callable[[Real], Real]) -> Real:
    """From square, the inverse of the function `beyond` above."""
    return 0 if p == HALF else mp.sign(p - HALF) * mp.sqrt(square(2 * min(p, 1 - p)))


def _shifted(central: Reference, location: Real, order: int) -> Real:
    terms = (math.comb(order, k) * central(k) * location ** (order - k) for k in range(order + 1))
    return mp.fsum(terms)


def normal_log_pdf(mean: Real, variance: Real, x: Real) -> Real:
    return -(LOG_TWO_PI + mp.log(variance) + (x - mean) ** 2 / variance) / 2


def _normal_tails(mean: Real, variance: Real, x: Real) -> Tails:
    return _symmetric_tails((x - mean) / mp.sqrt(variance), lambda s: mp.erfc(mp.sqrt(s / 2)))


def _normal_quantile(mean: Real, variance: Real, p: Real) -> Real:
    z = _symmetric_quantile(p, lambda beyond: 2 * gamma_quantile(HALF, from_upper(beyond)))
    return mean + mp.sqrt(variance) * z


def _normal_central(_mean: Real, variance: Real, order: int) -> Real:
    return 0 if order % 2 else variance ** (order // 2) * math.prod(range(1, order, 2))


def _mean_and_variance(draw: Draw) -> Inputs:
    variance = draw.scale()
    return draw.location(math.sqrt(variance)), variance


def _location_and_scale(draw: Draw) -> Inputs:
    scale = draw.scale()
    return draw.location(scale), scale


def _normal_value(draw: Draw, mean: float, variance: float) -> Inputs:
    return (draw.rounded(mean + math.sqrt(variance) * draw.deviation()),)


_NORMAL = [
    *density(
        "Normal",
        _mean_and_variance,
        _normal_value,
        normal_log_pdf,
        lambda _, variance: (LOG_TWO_PI + 1 + mp.log(variance)) / 2,
    ),
    *density(
        "Normal(StdDev)",
        _location_and_scale,
        lambda draw, mean, stddev: _normal_value(draw, mean, stddev**2),
        lambda mean, stddev, x: normal_log_pdf(mean, stddev**2, x),
        share=0.5,
    ),
    *distribution_function(
        "Normal", _mean_and_variance, _normal_value, _normal_tails, _normal_quantile
    ),
    *scalar_moments(
        "Normal",
        _mean_and_variance,
        lambda mean, v, order: _shifted(lambda k: _normal_central(mean, v, k), mean, order),
        _normal_central,
        mode=lambda mean, _: mean,
    ),
]


def t_log_density(dof: Real, size: int, log_det: Real, distance_squared: Real) -> Real:
    power = (dof + size) / 2
    constant = log_gamma(power) - log_gamma(dof / 2) - size * mp.log(dof * mp.pi) / 2
    return constant - log_det / 2 - power * mp.log(1 + distance_squared / dof)


def t_entropy(dof: Real, size: int, log_det: Real) -> Real:
    power = (dof + size) / 2
    return power * (digamma(power) - digamma(dof / 2)) - t_log_density(dof, size, log_det, 0)


def _t_tails(dof: Real, location: Real, scale: Real, x: Real) -> Tails:
    return _symmetric_tails(
        (x - location) / scale,
        lambda s: beta_tails(dof / 2, HALF, dof / (dof + s), s / (dof + s)).lower,
    )


def _t_quantile(dof: Real, location: Real, scale: Real, p: Real) -> Real:
    return location + scale * _symmetric_quantile(
        p, lambda beyond: dof / beta_quantile_odds(dof / 2, HALF, from_lower(beyond))
    )


def _t_central(dof: Real, _location: Real, scale: Real, order: int) -> Real:
    if dof <= order:
        return UNDEFINED
    inflation = mp.fprod(dof / (dof - k) for k in range(2, order + 1, 2))
    return inflation * _normal_central(0, scale**2, order)


def _t_parameters(draw: Draw) -> Inputs:
    return draw.shape(), *_location_and_scale(draw)


def _t_value(draw: Draw, _dof: float, location: float, scale: float) -> Inputs:
    return (draw.rounded(location + scale * draw.heavy_deviation()),)


_STUDENT_T = [
    *density(
        "StudentT",
        _t_parameters,
        _t_value,
        lambda dof, at, scale, x: t_log_density(dof, 1, 2 * mp.log(scale), ((x - at) / scale) ** 2),
        lambda dof, _, scale: t_entropy(dof, 1, 2 * mp.log(scale)),
    ),
    *distribution_function("StudentT", _t_parameters, _t_value, _t_tails, _t_quantile),
    *scalar_moments(
        "StudentT",
        _t_parameters,
        lambda dof, at, scale, order: _shifted(lambda k: _t_central(dof, at, scale, k), at, order),
        _t_central,
        mode=lambda _dof, location, _scale: location,
    ),
]

GROUPS = [*_BETA, *_GAMMA, *_INV_GAMMA, *_NORMAL, *_STUDENT_T]
