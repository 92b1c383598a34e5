"""Bernoulli and Categorical."""

import itertools

from mpmath import mp

from cases import Inputs
from exact import Real, Vector, x_log_x
from laws.builders import density, distribution_function, scalar_moments
from points import Draw, Unusable
from tails import Tails


def _normalised(weights: Vector) -> Vector:
    total = mp.fsum(weights)
    return tuple(weight / total for weight in weights)


def _log_pdf(p: Vector, label: int) -> Real:
    return mp.log(p[label] / mp.fsum(p))


def _entropy(p: Vector) -> Real:
    return -mp.fsum(map(x_log_x, _normalised(p)))


def _tails(p: Vector, label: int) -> Tails:
    return Tails(*_normalised((mp.fsum(p[: label + 1]), mp.fsum(p[label + 1 :]))))


def _quantile(p: Vector, level: Real) -> Real:
    steps = list(itertools.accumulate(_normalised(p)))[:-1]
    # A step function has no sensitivity to excuse the rounding of a step's position.
    if any(abs(step - level) < 1e-5 * level for step in steps):
        raise Unusable
    return sum(step < level for step in steps)


def _raw_moment(p: Vector, order: int) -> Real:
    return mp.fsum(share * label**order for label, share in enumerate(_normalised(p)))


def _mode(p: Vector) -> Real:
    if len(set(p)) < len(p):
        raise Unusable
    return p.index(max(p))


def _probabilities(draw: Draw) -> Inputs:
    weight = draw.choice((draw.probability, draw.random))
    return (draw.simplex([weight() for _ in range(draw.length())]),)


def _label(draw: Draw, p: tuple[float, ...]) -> Inputs:
    return (draw.randrange(len(p)),)


def _chance(draw: Draw) -> Inputs:
    return (draw.probability(),)


def _bit(draw: Draw, _p: float) -> Inputs:
    return (draw.randrange(2),)


def bernoulli_log_pdf(p: Real, x: int) -> Real:
    return mp.log(p if x else 1 - p)


def bernoulli_entropy(p: Real) -> Real:
    return -x_log_x(p) - x_log_x(1 - p)


GROUPS = [
    *density("Bernoulli", _chance, _bit, bernoulli_log_pdf, bernoulli_entropy, share=0.3),
    *distribution_function(
        "Bernoulli",
        _chance,
        _bit,
        lambda p, x: _tails((1 - p, p), x),
        lambda p, level: _quantile((1 - p, p), level),
        share=0.3,
    ),
    *scalar_moments("Bernoulli", _chance, lambda p, k: p if k else 1, mode=lambda p: int(p > 0.5)),
    *density("Categorical", _probabilities, _label, _log_pdf, _entropy, share=0.3),
    *distribution_function("Categorical", _probabilities, _label, _tails, _quantile, share=0.3),
    *scalar_moments("Categorical", _probabilities, _raw_moment, mode=_mode, share=0.3),
]
