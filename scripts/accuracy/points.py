"""Random inputs, each exactly representable in the type under test."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

_T = TypeVar("_T")


@dataclass(frozen=True)
class Format:
    """A floating-point type, and how far the inputs range in it."""

    name: str
    epsilon: float
    smallest_normal: float
    largest: float
    widest_scale: float
    largest_offset: float
    worst_condition: float


FLOAT = Format("float", 2.0**-23, 2.0**-126, float(np.finfo(np.float32).max), 1e12, 1e5, 1e4)
DOUBLE = Format("double", 2.0**-52, 2.0**-1022, float(np.finfo(np.float64).max), 1e100, 1e12, 1e10)
FORMATS = (DOUBLE, FLOAT)


class Unusable(Exception):
    """Rounding made the point invalid, so another is drawn."""


class Draw(random.Random):
    """A seeded source of parameters and points."""

    def __init__(self, seed: str, number_format: Format) -> None:
        super().__init__(seed)
        self.format = number_format

    def rounded(self, value: float) -> float:
        if not abs(value) <= self.format.largest:
            raise Unusable
        return float(np.float32(value)) if self.format == FLOAT else float(value)

    def positive(self, value: float) -> float:
        if self.rounded(value) <= 0:
            raise Unusable
        return self.rounded(value)

    def one_of(self, *options: tuple[float, Callable[[], _T]]) -> _T:
        """Calls one of the options, chosen by its weight."""
        calls = [call for _, call in options]
        return self.choices(calls, [weight for weight, _ in options])[0]()

    def log_uniform(self, low: float, high: float) -> float:
        return math.exp(self.uniform(math.log(low), math.log(high)))

    def sign(self) -> int:
        return self.choice((-1, 1))

    def shape(self) -> float:
        return self.rounded(
            self.one_of(
                (35, lambda: self.log_uniform(1e-6, 1e12)),
                (25, lambda: self.log_uniform(0.1, 100)),
                (12, lambda: self.log_uniform(1e8, 1e12)),
                (10, lambda: self.randint(1, 40) / 2),
                (8, lambda: 1.0),
                (6, lambda: self.choice((1e-6, 1e12))),
                (4, lambda: 1 + self.sign() * self.log_uniform(1e-7, 0.1)),
            )
        )

    def shapes(self, size: int) -> tuple[float, ...]:
        """Unrelated shapes, which mix tiny with huge, or similar ones, or equal ones."""
        first = self.shape()
        relation = self.choices(("unrelated", "similar", "equal"), (6, 3, 1))[0]

        def other() -> float:
            if relation == "similar":
                return self.rounded(min(1e12, max(1e-6, first * self.log_uniform(0.1, 10))))
            return first if relation == "equal" else self.shape()

        return (first, *(other() for _ in range(size - 1)))

    def count(self) -> float:
        """A total weight, more often whole than not."""
        weight = self.shape()
        return self.rounded(math.ceil(weight)) if self.random() < 0.6 else weight

    def scale(self) -> float:
        widest = self.choices((1, 100, 1e6, self.format.widest_scale), (2, 4, 3, 1))[0]
        return self.rounded(self.log_uniform(1 / widest, widest))

    def location(self, spread: float) -> float:
        offset = self.one_of(
            (3, lambda: 0.0),
            (4, lambda: self.gauss(0, 3)),
            (3, lambda: self.sign() * self.log_uniform(10, self.format.largest_offset)),
        )
        return self.rounded(offset * spread)

    def deviation(self) -> float:
        """A distance from the centre, in standard deviations."""
        return self.sign() * self.one_of(
            (12, lambda: 0.0),
            (8, lambda: self.log_uniform(1e-8, 0.1)),
            (45, lambda: self.gauss(0, 1.5)),
            (25, lambda: self.log_uniform(3, 40)),
            (10, lambda: self.log_uniform(40, 1e4)),
        )

    def heavy_deviation(self) -> float:
        """As deviation, but at times so far out that the square overflows."""
        if self.random() < 0.85:
            return self.deviation()
        return self.sign() * self.log_uniform(10, self.format.largest**0.7)

    def gamma_point(self, shape: float, mode_shift: float = -1) -> float:
        """An unrounded point for a gamma of rate 1. The mode of interest is shape + mode_shift."""
        centre = self.choice((shape, shape + mode_shift if shape > -mode_shift else 1.0))
        spread = 1 / math.sqrt(max(shape, 1))
        return self.one_of(
            (80, lambda: centre * math.exp(max(-50, min(20, spread * self.deviation())))),
            (13, lambda: centre * self.log_uniform(0.01, 100)),
            (7, lambda: self.log_uniform(self.format.smallest_normal / 1000, 1)),
        )

    def beta_point(self, alpha: float, beta: float) -> float:
        first, second = self.gamma_point(alpha), self.gamma_point(beta)
        if self.random() < 0.1 and min(alpha, beta) > 1:
            first, second = alpha - 1, beta - 1
        return min(self.positive(first / (first + second)), 1 - self.format.epsilon / 2)

    def probability(self) -> float:
        """Strictly between 0 and 1, and out to both ends."""
        return self.positive(
            self.one_of(
                (40, lambda: self.uniform(0.001, 0.999)),
                (5, lambda: 0.5),
                (5, lambda: 0.5 + self.sign() * self.log_uniform(self.format.epsilon, 0.01)),
                (15, lambda: self.log_uniform(1e-12, 0.01)),
                (15, lambda: self.log_uniform(self.format.smallest_normal, 1e-12)),
                (20, lambda: 1 - self.log_uniform(self.format.epsilon, 0.01)),
            )
        )

    def length(self) -> int:
        return self.choice((2, 2, 3, 3, 4, 5, 9, 20))

    def simplex(self, weights: list[float]) -> tuple[float, ...]:
        """The weights normalised. Where a grid can hold them, they sum to exactly 1."""
        total, grid = math.fsum(weights), self.format.epsilon / 2
        shares = [self.positive(weight / total) for weight in weights]
        if min(shares) > 16 * grid and self.random() < 0.8:
            shares = [round(share / grid) * grid for share in shares]
            shares[shares.index(max(shares))] += math.fsum([1, *(-share for share in shares)])
        return tuple(shares)
