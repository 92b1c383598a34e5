"""What is measured: functions, their exact values and sensitivities at a point, and the score."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from mpmath import mp, mpf

from exact import Real
from matrix_points import Triangle
from points import FLOAT, Draw, Format, Unusable
from triangles import size_of

# A float is a real input and has a sensitivity. An int is a label or an order and has none.
Input: TypeAlias = float | tuple[float, ...]
Inputs: TypeAlias = tuple[Input, ...]
Reference: TypeAlias = Callable[..., Real]

_NUDGE = mpf(2) ** -100


@dataclass(frozen=True)
class Kind:
    """A class of functions: the least size in their score, and the bound on that score."""

    least_size: int
    bound: int


_DENSITY, _TAIL, _LOG_TAIL, MOMENT = Kind(1, 16), Kind(0, 1000), Kind(1, 1000), Kind(0, 64)
# Nine digits in double.
QUADRATURE = Kind(0, 4_000_000)
_KINDS = {
    **dict.fromkeys(("log_pdf", "entropy", "log_evidence", "kl_divergence"), _DENSITY),
    **dict.fromkeys(("cdf", "survival", "quantile"), _TAIL),
    **dict.fromkeys(("log_cdf", "log_survival"), _LOG_TAIL),
    "mean_log": Kind(1, MOMENT.bound),
    "highest_density_interval": _TAIL,
    **dict.fromkeys(("expectation", "probability_greater", "expected_loss"), QUADRATURE),
}


def kind_of(function: str) -> Kind:
    return _KINDS.get(function, MOMENT)


def _matrices_among(*inputs: Input) -> Sequence[Triangle]:
    return [value for value in inputs if isinstance(value, Triangle)]


@dataclass(frozen=True)
class Group:
    """Functions of one subject that take the same inputs, and so share their points."""

    subject: str
    draw: Callable[[Draw], Inputs]
    references: Mapping[str, Reference]
    # The number of points, as a share of the usual number.
    share: float = 1
    # From the inputs, the matrices whose condition numbers enter the bound.
    matrices: Callable[..., Sequence[Triangle]] = _matrices_among

    @property
    def name(self) -> str:
        return f"{self.subject}.{next(iter(self.references))}"


@dataclass(frozen=True)
class Case:
    subject: str
    function: str
    format: Format
    inputs: Inputs
    exact: Real
    sensitivity: Real
    dimension: int
    condition: float

    @property
    def is_moment(self) -> bool:
        return kind_of(self.function).bound == MOMENT.bound

    @property
    def growth(self) -> float:
        """The factor by which the bound is wider for this case's matrices."""
        if kind_of(self.function) is QUADRATURE and self.format == FLOAT:
            return _TAIL.bound / QUADRATURE.bound
        return 1 if self.is_moment else self.dimension * math.sqrt(self.condition)

    def score(self, computed: float) -> float:
        """The same rule as score() in tests/accuracy/table.hpp, which judges our own results."""
        largest = self.format.largest
        if abs(self.exact) > largest:
            return 0 if computed * mp.sign(self.exact) >= largest else math.inf
        if not math.isfinite(computed):
            return math.inf
        size = max(abs(self.exact), kind_of(self.function).least_size, self.format.smallest_normal)
        return float(abs(computed - self.exact) / (self.format.epsilon * (size + self.sensitivity)))

    def line(self) -> str:
        """A row of a table, as tests/accuracy/table.hpp reads it."""
        kind = kind_of(self.function)
        return (
            f"{self.subject}.{self.function} {_text(self.exact, 21)} {_text(self.sensitivity, 3)} "
            f"{kind.least_size} {kind.bound * self.growth:.4g} {self.inputs_text()}"
        )

    def inputs_text(self) -> str:
        """The shortest decimals that round to the inputs in their own type."""

        def shortest(value: float) -> str:
            return str(np.float32(value) if self.format == FLOAT else value).removesuffix(".0")

        groups = (value if isinstance(value, tuple) else (value,) for value in self.inputs)
        return " ".join(",".join(map(shortest, group)) for group in groups)


def _text(value: Real, digits: int) -> str:
    """A decimal within the range of an 80-bit long double, or its limit."""
    if abs(value) < mpf("1e-4960"):
        return "0"
    if abs(value) > mpf("1e4940"):
        return "inf" if value > 0 else "-inf"
    return str(mp.nstr(value, digits)).removesuffix(".0")


def exactly(value: Input) -> Real:
    """The input with its floats at the working precision."""
    if isinstance(value, tuple):
        return tuple(map(exactly, value))
    return value if isinstance(value, int) else mpf(value)


def _nudged(value: Real) -> Iterator[Real]:
    """Copies of value, each with one real entry moved slightly towards 0."""
    if isinstance(value, tuple):
        for i, item in enumerate(value):
            for moved in _nudged(item):
                yield (*value[:i], moved, *value[i + 1 :])
    elif value and not isinstance(value, int):
        yield value * (1 - _NUDGE)


def _cases_at(group: Group, inputs: Inputs, number_format: Format) -> Iterator[Case]:
    matrices = group.matrices(*inputs)
    dimension = max(map(size_of, matrices), default=1)
    condition = max((matrix.condition() for matrix in matrices), default=1)
    point = tuple(map(exactly, inputs))
    for function, reference in group.references.items():
        exact = mpf(reference(*point))
        if not mp.isfinite(exact):
            continue
        sensitivity = mp.fsum(abs(reference(*near) - exact) for near in _nudged(point)) / _NUDGE
        if mp.isfinite(sensitivity):
            yield Case(
                group.subject,
                function,
                number_format,
                inputs,
                exact,
                sensitivity,
                dimension,
                condition,
            )


def make_cases(group: Group, number_format: Format, seed: int, points: int) -> list[Case]:
    draw = Draw(f"{seed} {group.name} {number_format.name}", number_format)
    cases: list[Case] = []
    remaining = math.ceil(points * group.share)
    while remaining:
        try:
            found = list(_cases_at(group, group.draw(draw), number_format))
        except Unusable:
            continue
        cases += found
        remaining -= bool(found)
    return cases
