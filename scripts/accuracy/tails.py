"""Both tails of the standard gamma and beta distributions, at any shapes, and their inverses.

mpmath's gammainc and betainc stall or fail at huge shapes. Here each region has a method that
takes milliseconds: quadrature for large shapes, else a series of positive terms up to just past
the mean and a continued fraction beyond. check_tails.py compares them where they overlap.
"""

import itertools
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from statistics import NormalDist
from typing import NamedTuple, TypeAlias

from mpmath import mp, mpf
from mpmath.calculus.quadrature import GaussLegendre

from exact import Real, Vector, log_beta, log_gamma

_LARGE_SHAPE = 1000
_SERIES_REACH = 30
_TOLERANCE = mpf(2) ** -150
_NEGLIGIBLE_LOG = -110


class Tails(NamedTuple):
    lower: Real
    upper: Real

    def mirrored(self) -> "Tails":
        return Tails(self.upper, self.lower)


def from_lower(lower: Real) -> Tails:
    return Tails(lower, 1 - lower)


def from_upper(upper: Real) -> Tails:
    return from_lower(upper).mirrored()


@cache
def _nodes() -> list[tuple[Real, Real]]:
    """The 96-point Gauss-Legendre rule on [0, 1]."""
    return [((x + 1) / 2, weight / 2) for x, weight in GaussLegendre(mp).calc_nodes(6, mp.prec)]


def _integrate_decay(log_f: Callable[[Real], Real], slope: Real, curvature: Real) -> Real:
    """The integral of exp(log_f) from 0 to infinity, for a concave log_f that starts at 0."""
    end = -_NEGLIGIBLE_LOG / (abs(slope) + mp.sqrt(curvature * -_NEGLIGIBLE_LOG / 2))
    while log_f(end) > _NEGLIGIBLE_LOG:
        end *= 1.125
    return end * mp.fdot((weight, mp.exp(log_f(end * t))) for t, weight in _nodes())


def _continued_fraction(first: Real, terms: Iterator[tuple[Real, Real]]) -> Real:
    """first + a1 / (b1 + a2 / (b2 + ...)), by Lentz's method."""
    value, c, d = first, first, mpf(0)
    settled = False
    for a, b in terms:
        d = 1 / (b + a * d)
        c = b + a / c
        value *= c * d
        # Odd and even steps can differ in size by many orders, so both must be small.
        was_settled, settled = settled, abs(c * d - 1) < _TOLERANCE
        if settled and was_settled:
            break
    return value


def gamma_weight(a: Real, x: Real) -> Real:
    """The density of log x."""
    return mp.exp(a * mp.log(x) - x - log_gamma(a))


def gamma_by_quadrature(a: Real, x: Real, side: int) -> Real:
    """The lower (side -1) or upper (side 1) tail, integrated over log x."""
    area = _integrate_decay(lambda d: a * side * d - x * (mp.exp(side * d) - 1), a - x, x)
    return gamma_weight(a, x) * area


def gamma_lower_by_series(a: Real, x: Real) -> Real:
    return gamma_weight(a, x) / a * mp.hyp1f1(1, a + 1, x)


def gamma_upper_by_fraction(a: Real, x: Real) -> Real:
    terms = ((n * (a - n), x - a + 2 * n + 1) for n in itertools.count(1))
    return gamma_weight(a, x) / _continued_fraction(x - a + 1, terms)


@lru_cache(maxsize=64)
def gamma_tails(a: Real, x: Real) -> Tails:
    if a >= _LARGE_SHAPE and x <= a:
        return from_lower(gamma_by_quadrature(a, x, -1))
    if a >= _LARGE_SHAPE and x <= 2 * a:
        return from_upper(gamma_by_quadrature(a, x, 1))
    if x <= a + _SERIES_REACH:
        return from_lower(gamma_lower_by_series(a, x))
    return from_upper(gamma_upper_by_fraction(a, x))


def beta_weight(a: Real, b: Real, x: Real, y: Real) -> Real:
    """The density of log(x / y). Here and below y is 1 - x, given apart as either may be tiny."""
    return mp.exp(a * mp.log(x) + b * mp.log(y) - log_beta(a, b))


def beta_lower_by_quadrature(a: Real, b: Real, x: Real, y: Real) -> Real:
    total = a + b
    area = _integrate_decay(
        lambda d: -a * d - total * mp.log(y + x * mp.exp(-d)), a * y - b * x, total * x * y
    )
    return beta_weight(a, b, x, y) * area


def beta_lower_by_series(a: Real, b: Real, x: Real, y: Real) -> Real:
    return beta_weight(a, b, x, y) / a * mp.hyp2f1(a + b, 1, a + 1, x)


def beta_lower_by_fraction(a: Real, b: Real, x: Real, y: Real) -> Real:
    def terms() -> Iterator[tuple[Real, Real]]:
        for m in itertools.count():
            base = a + 2 * m
            yield -(a + m) * (a + b + m) * x / (base * (base + 1)), 1
            yield (m + 1) * (b - m - 1) * x / ((base + 1) * (base + 2)), 1

    return beta_weight(a, b, x, y) / a / _continued_fraction(mpf(1), terms())


@lru_cache(maxsize=64)
def beta_tails(a: Real, b: Real, x: Real, y: Real) -> Tails:
    if x > y:
        return beta_tails(b, a, y, x).mirrored()
    if min(a, b) >= _LARGE_SHAPE:
        if x * b <= y * a:
            return from_lower(beta_lower_by_quadrature(a, b, x, y))
        return from_upper(beta_lower_by_quadrature(b, a, y, x))
    if x * (a + b) <= a + _SERIES_REACH:
        return from_lower(beta_lower_by_series(a, b, x, y))
    return from_upper(beta_lower_by_fraction(b, a, y, x))


# A distribution over the whole real line: from its shapes and a point, the tails and the density.
_OnLine: TypeAlias = Callable[[Vector, Real], tuple[Tails, Real]]


def _log_of_gamma(shapes: Vector, u: Real) -> tuple[Tails, Real]:
    point = (*shapes, mp.exp(u))
    return gamma_tails(*point), gamma_weight(*point)


def _logit_of_beta(shapes: Vector, u: Real) -> tuple[Tails, Real]:
    point = (*shapes, 1 / (1 + mp.exp(-u)), 1 / (1 + mp.exp(u)))
    return beta_tails(*point), beta_weight(*point)


def _newton_step(law: _OnLine, shapes: Vector, side: int, tail: Real, u: Real) -> Real:
    tails, density = law(shapes, u)
    reached = tails.lower if side < 0 else tails.upper
    return side * mp.log(reached / tail) * reached / density


@lru_cache(maxsize=64)
def _rough_root(law: _OnLine, shapes: Vector, side: int, tail: Real) -> Real:
    spread = min(1, mp.sqrt(mp.fsum(1 / shape for shape in shapes)))
    distance = min(3, -NormalDist().inv_cdf(float(tail)) * spread)
    u = mp.log(shapes[0] / mp.fprod(shapes[1:])) + side * distance
    low, high, limit = -mp.inf, mp.inf, spread
    for _ in range(500):
        step = _newton_step(law, shapes, side, tail, u)
        if abs(step) < 1e-12 * spread:
            return u + step
        low, high = (u, high) if step > 0 else (low, u)
        if abs(step) > limit:
            step, limit = mp.sign(step) * limit, 2 * limit
        u = u + step if low < u + step < high else (low + high) / 2
    raise ArithmeticError(f"no quantile found for shapes {shapes} and tail {tail}")


def _invert(law: _OnLine, shapes: Vector, wanted: Tails) -> Real:
    side, tail = (-1, wanted.lower) if wanted.lower <= wanted.upper else (1, wanted.upper)
    # Rounding makes the nudged inputs of a sensitivity share one search; the last step sees them.
    with mp.workprec(53):
        rounded_shapes, rounded_tail = tuple(+shape for shape in shapes), +tail
    u = _rough_root(law, rounded_shapes, side, rounded_tail)
    return u + _newton_step(law, shapes, side, tail, u)


def gamma_quantile(a: Real, wanted: Tails) -> Real:
    return mp.exp(_invert(_log_of_gamma, (a,), wanted))


def beta_quantile_odds(a: Real, b: Real, wanted: Tails) -> Real:
    """x / (1 - x) at the quantile x."""
    return mp.exp(_invert(_logit_of_beta, (a, b), wanted))
