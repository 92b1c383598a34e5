"""Turns the runner's lines into ratios, and judges them."""

import math
import re
from dataclasses import dataclass, field

# Two timings of the same code differ by up to this factor, so "no slower" allows for it.
NOISE = 1.05
MOST_GROWTH = 1.25


@dataclass(frozen=True, order=True)
class Timing:
    """One contestant's time for one value."""

    nanoseconds: float
    method: str


@dataclass
class Row:
    """A workload in one form, with the timings of each group of contestants."""

    name: str
    title: str
    target: float
    reference: str
    timings: dict[str, list[Timing]] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)

    def best(self, group: str) -> Timing:
        """The fastest of "peer", of "bytes" or of a build; infinite if none passed the check."""
        return min(self.timings.get(group, []), default=Timing(math.inf, "none"))

    def ratio(self, build: str, against: str | None = None) -> float:
        """How many times faster the build is than the row's reference, or than another group."""
        return self.best(against or self.reference).nanoseconds / self.best(build).nanoseconds

    def keeps_up(self, build: str) -> bool:
        """Whether the build is no slower than the fastest peer."""
        return self.ratio(build, "peer") * NOISE >= 1

    def is_met(self, build: str) -> bool:
        """Whether the build reaches the target and keeps up."""
        return self.keeps_up(build) and (self.target == 1 or self.ratio(build) >= self.target)


def parse(lines: str) -> list[Row]:
    """The rows in the order they were run."""
    rows: dict[str, Row] = {}
    for line in lines.splitlines():
        name, title, target, reference, group, method, nanoseconds, fault = line.split("\t")
        row = rows.setdefault(name, Row(name, title, float(target), reference))
        if fault:
            row.faults.append(f"{name}: {group} ({method}): {fault}")
        else:
            row.timings.setdefault(group, []).append(Timing(float(nanoseconds), method))
    return list(rows.values())


def missing(rows: list[Row], names: list[str], builds: list[str]) -> list[str]:
    """A complaint for each group that should have a timing in a row and has none."""
    complaints = [f"{name}: no contestant" for name in set(names) - {row.name for row in rows}]
    for row in rows:
        absent = {"peer", row.reference, *builds} - row.timings.keys()
        complaints += [f"{row.name}: no timing for {group}" for group in sorted(absent)]
    return complaints


@dataclass(frozen=True)
class Scaling:
    """Two rows that differ only in that one has ten times the data."""

    smaller: Row
    larger: Row

    def growth(self, group: str) -> float:
        """How many times longer the larger row takes."""
        return 10 * self.larger.best(group).nanoseconds / self.smaller.best(group).nanoseconds

    def is_met(self, build: str) -> bool:
        """The larger data leave the cache, so growth that the reference shares is excused."""
        return self.growth(build) <= MOST_GROWTH * max(10, self.growth(self.larger.reference))


def scalings(rows: list[Row]) -> list[Scaling]:
    """Every such pair among the rows."""
    by_name = {row.name: row for row in rows}
    tenfold = [(row, re.sub(r"n=(\d+)", r"n=\g<1>0", row.name)) for row in rows]
    return [Scaling(row, by_name[name]) for row, name in tenfold if name in by_name]
