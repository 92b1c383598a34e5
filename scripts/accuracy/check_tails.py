"""Checks the methods of tails.py against one another, and against mpmath where that works."""

import itertools
from collections.abc import Iterator
from typing import TypeAlias

from mpmath import mp, mpf

import tails
from exact import Real

_Comparison: TypeAlias = tuple[str, Real, Real]

_MODERATE = [mpf(shape) for shape in (1e-6, 0.5, 7.25, 300.5, 1000.5)]
_LARGE = [mpf(shape) for shape in (1000.5, 3e7, 1e12)]


def _against_mpmath() -> Iterator[_Comparison]:
    for a, x in itertools.product(_MODERATE, map(mpf, (1e-30, 0.7, 40, 330, 990, 1100, 2500))):
        lower, upper = tails.gamma_tails(a, x)
        yield f"P({a}, {x})", lower, mp.gammainc(a, 0, x, regularized=True)
        yield f"Q({a}, {x})", upper, mp.gammainc(a, x, mp.inf, regularized=True)
    for a, b, x in itertools.product(_MODERATE, _MODERATE, map(mpf, (1e-9, 0.2, 0.52))):
        lower = tails.beta_tails(a, b, x, 1 - x).lower
        yield f"I({a}, {b}, {x})", lower, mp.betainc(a, b, 0, x, regularized=True)


def _gamma_methods() -> Iterator[_Comparison]:
    for a in _LARGE:
        whole = tails.gamma_by_quadrature(a, a, -1) + tails.gamma_by_quadrature(a, a, 1)
        yield f"P + Q at the mean {a}", whole, 1
        for x in (a + 4 * mp.sqrt(a), 2 * a):
            yield f"Q({a}, {x})", tails.gamma_tails(a, x).upper, tails.gamma_upper_by_fraction(a, x)
        yield (
            f"P({a}, half)",
            tails.gamma_tails(a, a / 2).lower,
            tails.gamma_lower_by_series(a, a / 2),
        )


def _beta_methods() -> Iterator[_Comparison]:
    for a, b in itertools.product(_LARGE, _LARGE):
        x, y = a / (a + b), b / (a + b)
        lower = tails.beta_lower_by_quadrature(a, b, x, y)
        yield f"both tails of ({a}, {b})", lower + tails.beta_lower_by_quadrature(b, a, y, x), 1
        for deviations in (4, 1000):
            odds = a / b * mp.exp(-deviations * mp.sqrt(1 / a + 1 / b))
            point = (a, b, odds / (1 + odds), 1 / (1 + odds))
            yield f"I{point}", tails.beta_tails(*point).lower, tails.beta_lower_by_fraction(*point)
    for a, b in itertools.product(_MODERATE[:-1], _LARGE):
        x = (a + 35) / (a + b)
        upper = tails.beta_tails(a, b, x, 1 - x).upper
        yield f"1 - I({a}, {b}, {x})", upper, 1 - tails.beta_lower_by_series(a, b, x, 1 - x)


def _inverses() -> Iterator[_Comparison]:
    for a, p in itertools.product((_MODERATE[0], _MODERATE[2], _LARGE[2]), map(mpf, (1e-200, 0.7))):
        x = tails.gamma_quantile(a, tails.from_upper(p))
        yield f"Q inverse ({a}, {p})", tails.gamma_tails(a, x).upper, p
        odds = tails.beta_quantile_odds(a, _LARGE[1], tails.from_lower(p))
        reached = tails.beta_tails(a, _LARGE[1], odds / (1 + odds), 1 / (1 + odds)).lower
        yield f"I inverse ({a}, {p})", reached, p


def check_tails() -> None:
    """Raises unless every comparison holds to 35 digits."""
    comparisons = (_against_mpmath(), _gamma_methods(), _beta_methods(), _inverses())
    for name, first, second in itertools.chain(*comparisons):
        if not abs(first / second - 1) < 1e-35:
            raise ArithmeticError(f"the references disagree on {name}: {first} and {second}")
