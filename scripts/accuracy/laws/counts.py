"""Poisson, Binomial, NegativeBinomial, BetaBinomial, their vectors, Exponential and Lomax."""

import itertools
import math
from collections.abc import Callable

from mpmath import mp

from cases import Group, Inputs, Reference
from exact import UNDEFINED, Real, Vector, log_beta, log_gamma
from laws.builders import Parameters, Value, density, distribution_function, scalar_moments
from laws.continuous import shape_and_scale
from matrix_points import Floats
from points import Draw, Unusable
from tails import Tails, beta_tails, gamma_tails

_MOST_TERMS = 400


def whole(draw: Draw, value: float) -> int:
    return int(draw.rounded(round(max(0.0, min(value, 1e15)))))


def count_near(draw: Draw, mean: float, variance: float, top: float = math.inf) -> int:
    found = whole(draw, min(top, mean + draw.deviation() * math.sqrt(variance + 0.3)))
    return found if draw.random() < 0.9 else whole(draw, min(top, draw.randrange(3)))


def log_choose(*parts: Real) -> Real:
    return log_gamma(mp.fsum(parts) + 1) - mp.fsum(log_gamma(mp.mpf(k) + 1) for k in parts)


def poisson_log_pdf(rate: Real, k: Real) -> Real:
    return k * mp.log(rate) - rate - log_gamma(mp.mpf(k) + 1)


def _binomial(n: int, p: Real, k: Real) -> Real:
    return log_choose(k, n - k) + k * mp.log(p) + (n - k) * mp.log1p(-p)


def _negative_binomial(r: Real, p: Real, k: Real) -> Real:
    return log_choose(k, r - 1) + r * mp.log(p) + k * mp.log1p(-p)


def polya_log_pdf(alpha: Vector, counts: Vector) -> Real:
    return log_choose(*counts) + log_beta(*map(mp.fadd, alpha, counts)) - log_beta(*alpha)


def _beta_binomial(n: int, a: Real, b: Real, k: Real) -> Real:
    return polya_log_pdf((a, b), (k, n - k))


def _beta_binomial_tails(n: int, a: Real, b: Real, k: int) -> Tails:
    if n > _MOST_TERMS:
        raise Unusable
    masses = [mp.exp(_beta_binomial(n, a, b, 0))]
    for j in range(n):
        masses.append(masses[-1] * (n - j) / (j + 1) * (a + j) / (b + (n - j - 1)))
    return Tails(mp.fsum(masses[: k + 1]), mp.fsum(masses[k + 1 :]))


def _raw_moment(ratio: Callable[[int], Real], order: int) -> Real:
    """From the factorial moments, each of which is the last times ratio(j)."""
    terms = range(order + 1)
    return mp.fsum(mp.stirling2(order, j, exact=True) * mp.fprod(map(ratio, range(j))) for j in terms)


def _count_family(
    subject: str, parameters: Parameters, log_pdf: Reference, tails: Callable[..., Tails], ratio: Reference
) -> list[Group]:
    """ratio(*parameters, j) is that of the factorial moments. An int parameter is the trials."""

    def outline(*given: Real) -> tuple[float, float, float]:
        exact = [x if isinstance(x, int) else mp.mpf(x) for x in given]
        mean = ratio(*exact, 0)
        top = given[0] if isinstance(given[0], int) else math.inf
        return float(mean), max(0.0, float(mean * (1 + ratio(*exact, 1) - mean))), top

    def value(draw: Draw, *given: float) -> Inputs:
        return (count_near(draw, *outline(*given)),)

    def entropy(*given: Real) -> Real:
        mean, variance, top = outline(*given)
        spread = math.sqrt(variance)
        reach = 16 * spread + 70 * max(1, variance / mean)
        # On a bell, a sum over every few counts is a trapezoid rule with a negligible error.
        step = max(1, int(spread / 3)) if 40 * spread < min(mean, top - mean) else 1
        counts = range(max(0, int(mean - reach)), int(min(top, mean + reach)) + 1, step)
        if len(counts) > _MOST_TERMS or (subject == "BetaBinomial" and step == 1 and len(counts) <= top):
            raise Unusable
        return -step * mp.fsum(x * mp.exp(x) for x in (log_pdf(*given, k) for k in counts))

    def quantile(*inputs: Real) -> Real:
        *given, level = inputs
        mean, variance, top = outline(*given)
        if mean + 40 * math.sqrt(variance) + 700 * variance / mean > 1e4:
            raise Unusable
        low, high = -1, int(min(top, 1e4))
        while high - low > 1:
            middle = (low + high) // 2
            reached = tails(*given, middle).lower
            if abs(reached - level) < 1e-5 * level:
                raise Unusable
            low, high = (low, middle) if reached >= level else (middle, high)
        return high

    def below_top(*inputs: Real) -> Tails:
        if inputs[-1] >= outline(*inputs[:-1])[2]:
            raise Unusable
        return tails(*inputs)

    def raw(*inputs: Real) -> Real:
        return _raw_moment(lambda j: ratio(*inputs[:-1], j), inputs[-1])

    return [
        density(subject, parameters, value, log_pdf)[0],
        Group(subject, parameters, {"entropy": entropy}, 0.15),
        *distribution_function(subject, parameters, value, below_top, quantile, share=0.2),
        *scalar_moments(subject, parameters, raw, share=0.5),
    ]


def trials(draw: Draw) -> int:
    return whole(draw, math.ceil(draw.shape()))


def _successes_and_chance(draw: Draw) -> Inputs:
    return draw.shape(), draw.rounded(max(1e-9, draw.probability()))


def counts_in(draw: Draw, n: int, shares: Floats) -> tuple[int, ...]:
    """Counts near their shares of n, whose sum the type under test holds exactly."""
    counts = tuple(count_near(draw, n * p, n * p) for p in shares)
    if whole(draw, sum(counts)) != sum(counts):
        raise Unusable
    return counts


def _multinomial_inputs(draw: Draw) -> Inputs:
    p = draw.simplex([draw.choice((draw.probability, draw.random))() for _ in range(draw.length())])
    counts = counts_in(draw, trials(draw), p)
    return sum(counts), p, counts


def _multinomial(_n: int, p: Vector, counts: Vector) -> Real:
    return log_choose(*counts) + mp.fsum(k * mp.log(x / mp.fsum(p)) for k, x in zip(counts, p))


def _polya_inputs(draw: Draw) -> Inputs:
    alpha = draw.shapes(draw.length())
    counts = counts_in(draw, trials(draw), tuple(a / sum(alpha) for a in alpha))
    return sum(counts), alpha, counts


def _entropy_of_three(log_pdf: Reference) -> Reference:
    def entropy(n: int, weights: Vector) -> Real:
        pairs = itertools.combinations_with_replacement(range(n + 1), 2)
        logs = (log_pdf(n, weights, (i, j - i, n - j)) for i, j in pairs)
        return -mp.fsum(x * mp.exp(x) for x in logs)

    return entropy


def _polya(_n: int, alpha: Vector, counts: Vector) -> Real:
    return polya_log_pdf(alpha, counts)


def _survival_family(subject: str, parameters: Parameters, value: Value, hazard: Reference, quantile: Reference) -> list[Group]:
    def tails(*inputs: Real) -> Tails:
        return Tails(-mp.expm1(-hazard(*inputs)), mp.exp(-hazard(*inputs)))

    return distribution_function(subject, parameters, value, tails, quantile, share=0.5)


def _rate(draw: Draw) -> Inputs:
    return (draw.scale(),)


def _wait(draw: Draw, rate: float) -> Inputs:
    return (draw.positive(draw.gamma_point(1) / rate),)


def _lomax_value(draw: Draw, shape: float, scale: float) -> Inputs:
    return (draw.positive(scale * math.expm1(min(600, draw.gamma_point(1) / shape))),)


GROUPS = [
    *_count_family("Poisson", lambda draw: (draw.shape(),), poisson_log_pdf,
        lambda rate, k: gamma_tails(mp.mpf(k + 1), rate).mirrored(), lambda rate, _j: rate),
    *_count_family("Binomial", lambda draw: (trials(draw), draw.probability()), _binomial,
        lambda n, p, k: beta_tails(mp.mpf(k + 1), mp.mpf(n - k), p, 1 - p).mirrored(), lambda n, p, j: (n - j) * p),
    *_count_family("NegativeBinomial", _successes_and_chance, _negative_binomial,
        lambda r, p, k: beta_tails(r, mp.mpf(k + 1), p, 1 - p), lambda r, p, j: (r + j) * (1 - p) / p),
    *_count_family("BetaBinomial", lambda draw: (trials(draw), *draw.shapes(2)), _beta_binomial, _beta_binomial_tails,
        lambda n, a, b, j: (n - j) * (a + j) / (a + b + j)),
    Group("Multinomial", _multinomial_inputs, {"log_pdf": _multinomial}),
    Group("Multinomial", lambda draw: (draw.randint(1, 12), draw.simplex([draw.probability() for _ in range(3)])),
        {"entropy": _entropy_of_three(_multinomial)}, 0.15),
    Group("DirichletMultinomial", _polya_inputs, {"log_pdf": _polya}),
    Group("DirichletMultinomial", lambda draw: (draw.randint(1, 12), draw.shapes(3)), {"entropy": _entropy_of_three(_polya)}, 0.15),
    *density("Exponential", _rate, _wait, lambda r, x: mp.log(r) - r * x, lambda r: 1 - mp.log(r), share=0.5),
    *_survival_family("Exponential", _rate, _wait, lambda r, x: r * x, lambda r, p: -mp.log1p(-p) / r),
    *density("Lomax", shape_and_scale, _lomax_value, lambda a, s, x: mp.log(a / s) - (a + 1) * mp.log1p(x / s),
        lambda a, s: mp.log(s / a) + 1 / a + 1),
    *_survival_family("Lomax", shape_and_scale, _lomax_value, lambda a, s, x: a * mp.log1p(x / s), lambda a, s, p: s * mp.expm1(-mp.log1p(-p) / a)),
    *scalar_moments("Lomax", shape_and_scale, lambda a, s, k: mp.fprod(j * s / (a - j) for j in range(1, k + 1)) if a > k else UNDEFINED),
]
