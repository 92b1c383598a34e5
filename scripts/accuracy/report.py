"""Turns scored cases into the tables of docs/accuracy.md and a list of the worst points."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from mpmath import mp

from cases import MOMENT, QUADRATURE, Case, kind_of
from points import DOUBLE, FLOAT

_START, _END = "<!-- measured -->\n", "<!-- /measured -->\n"


@dataclass(frozen=True)
class Result:
    case: Case
    scipy_score: float | None
    score: float
    computed: str
    route: str

    @property
    def relative(self) -> float:
        """The score less its allowance for matrices."""
        return self.score / max(1, self.case.growth)

    @property
    def passes(self) -> bool:
        return self.score / self.case.growth <= kind_of(self.case.function).bound


_ByFunction: TypeAlias = dict[tuple[str, str], list[Result]]


def _by_function(results: Iterable[Result]) -> _ByFunction:
    grouped: _ByFunction = defaultdict(list)
    for result in results:
        grouped[result.case.subject, result.case.function].append(result)
    return grouped


def _worst(scores: Iterable[float]) -> str:
    score = max(scores, default=None)
    if score is None:
        return "-"
    if score == math.inf:
        return "inf"
    if score >= 1e4:
        return f"{score:.0e}".replace("e+0", "e").replace("e+", "e")
    return f"{score:.1f}" if score < 10 else f"{score:.0f}"


def _ours(results: list[Result]) -> list[str]:
    return [_worst(r.relative for r in results if r.case.format == f) for f in (FLOAT, DOUBLE)]


def _scipy(results: list[Result], bound: int) -> list[str]:
    scores = [r.scipy_score / r.case.growth for r in results if r.scipy_score is not None]
    if not scores:
        return ["-", "-"]
    over = sum(score > bound for score in scores)
    return [_worst(scores), f"{over} of {len(scores)}"]


def _table(heading: list[str], rows: Iterable[list[str]]) -> Iterator[str]:
    for cells in (heading, ["---", "---"] + ["---:"] * (len(heading) - 2), *rows):
        yield f"| {' | '.join(cells)} |"


def _tables(results: list[Result]) -> Iterator[str]:
    grouped = _by_function(r for r in results if not r.case.is_moment)
    for title, bound in (
        ("Densities, entropies, evidence and divergences", 16),
        ("Tails, quantiles and intervals", 1000),
        ("Quadrature", QUADRATURE.bound),
    ):
        yield f"\n### {title} (bound {bound})\n"
        yield from _table(
            ["Subject", "Function", "`float`", "`double`", "SciPy", "SciPy over the bound"],
            (
                [subject, f"`{function}`", *_ours(found), *_scipy(found, bound)]
                for (subject, function), found in grouped.items()
                if kind_of(function).bound == bound
            ),
        )
    moments: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        if result.case.is_moment:
            moments[result.case.subject].append(result)
    yield f"\n### Moments and modes (bound {MOMENT.bound})\n"
    yield from _table(
        ["Subject", "Worst function", "`float`", "`double`"],
        (
            [subject, f"`{max(found, key=lambda r: r.score).case.function}`", *_ours(found)]
            for subject, found in moments.items()
        ),
    )


def with_tables(page: str, caption: str, results: list[Result]) -> str:
    """The page, with the text between its markers replaced."""
    before, after = page[: page.index(_START)], page[page.index(_END) :]
    return before + _START + "\n".join([caption, *_tables(results), after])


def failures(results: list[Result], shown: int) -> Iterator[str]:
    """For each function and type that breaks its bound, the worst points."""
    for number_format in (DOUBLE, FLOAT):
        grouped = _by_function(r for r in results if r.case.format == number_format)
        for (subject, function), found in grouped.items():
            failed = sorted((r for r in found if not r.passes), key=lambda r: -r.relative)
            if failed:
                name = f"{subject}.{function} {number_format.name}"
                yield f"{name}: {len(failed)} of {len(found)} fail"
            for result in failed[:shown]:
                case = result.case
                allowance = f" (bound times {case.growth:.3g})" if case.growth > 1 else ""
                yield (
                    f"  score {result.score:.3g}{allowance} [{result.route}] got {result.computed}"
                    f" exact {mp.nstr(case.exact, 17)} at {case.inputs_text()}"
                )
