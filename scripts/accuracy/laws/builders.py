"""Turns a distribution's few defining formulas into groups of measured functions."""

import math
from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from mpmath import mp

from cases import Group, Input, Inputs, Reference
from exact import UNDEFINED, Real
from points import Draw
from tails import Tails

Parameters: TypeAlias = Callable[[Draw], Inputs]
# From the source of randomness and the parameters, the inputs that make up one value.
Value: TypeAlias = Callable[..., Inputs]

_MOMENT_SHARE = 0.2


def _followed_by(parameters: Parameters, more: Value) -> Parameters:
    def draw_both(draw: Draw) -> Inputs:
        drawn = parameters(draw)
        return (*drawn, *more(draw, *drawn))

    return draw_both


def density(
    subject: str,
    parameters: Parameters,
    value: Value,
    log_pdf: Reference,
    entropy: Reference | None = None,
    share: float = 1,
) -> list[Group]:
    groups = [Group(subject, _followed_by(parameters, value), {"log_pdf": log_pdf}, 2 * share)]
    if entropy:
        groups.append(Group(subject, parameters, {"entropy": entropy}, share))
    return groups


def distribution_function(
    subject: str,
    parameters: Parameters,
    value: Value,
    tails: Callable[..., Tails],
    quantile: Reference,
    share: float = 1,
) -> list[Group]:
    references: dict[str, Reference] = {
        "cdf": lambda *inputs: tails(*inputs).lower,
        "survival": lambda *inputs: tails(*inputs).upper,
        "log_cdf": lambda *inputs: mp.log(tails(*inputs).lower),
        "log_survival": lambda *inputs: mp.log(tails(*inputs).upper),
    }
    with_level = _followed_by(parameters, lambda draw, *_: (draw.probability(),))
    return [
        Group(subject, _followed_by(parameters, value), references, share),
        Group(subject, with_level, {"quantile": quantile}, share),
    ]


def scalar_moments(
    subject: str,
    parameters: Parameters,
    raw: Reference,
    centred: Reference | None = None,
    share: float = 1,
    **others: Reference,
) -> list[Group]:
    """Every moment, from raw(*parameters, k), or from centred where that is known."""

    def central(*inputs: Real) -> Real:
        if centred:
            return centred(*inputs)
        *given, order = inputs
        # A probability of 1e-300 leaves a moment that small after terms near 1 cancel.
        with mp.workprec(1500):
            mean = raw(*given, 1)
            orders = range(order + 1)
            return mp.fsum(
                math.comb(order, k) * raw(*given, k) * (-mean) ** (order - k) for k in orders
            )

    def standardised(order: int, *given: Real) -> Real:
        variance = central(*given, 2)
        return central(*given, order) / mp.sqrt(variance) ** order if variance > 0 else UNDEFINED

    def excess_kurtosis(*given: Real) -> Real:
        # The subtraction leaves only rounding where the answer is 0.
        return mp.chop(standardised(4, *given) - 3, 1e-80)

    named: dict[str, Reference] = {
        "mean": lambda *given: raw(*given, 1),
        "variance": lambda *given: central(*given, 2),
        "skewness": partial(standardised, 3),
        "excess_kurtosis": excess_kurtosis,
    }
    with_order = _followed_by(parameters, lambda draw, *_: (draw.randint(2, 6),))
    return [
        Group(subject, parameters, named | others, _MOMENT_SHARE * share),
        Group(
            subject,
            with_order,
            {"raw_moment": raw, "central_moment": central},
            _MOMENT_SHARE * share,
        ),
    ]


def entry_moments(
    subject: str, parameters: Parameters, share: float = 1, **moments: Reference
) -> list[Group]:
    """Each moment gives its entries, or none. A last input, modulo their number, picks one."""

    def pick(moment: Reference, *inputs: Input) -> Real:
        *given, index = inputs
        entries = moment(*given)
        assert isinstance(index, int)
        return entries[index % len(entries)] if entries else UNDEFINED

    with_index = _followed_by(parameters, lambda draw, *_: (draw.randrange(200),))
    references = {name: partial(pick, moment) for name, moment in moments.items()}
    return [Group(subject, with_index, references, _MOMENT_SHARE * share)]
