"""Measures every function against mpmath. run.sh builds the evaluators and then calls this."""

import argparse
import multiprocessing
import pickle
import platform
import random
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeAlias

import mpmath
import scipy

import report
from cases import Case, make_cases
from check_tails import check_tails
from laws import GROUPS
from peer import scipy_score
from points import DOUBLE, FORMATS, Format

_ROOT = Path(__file__).resolve().parents[2]
_COMMITTED_SEED, _COMMITTED_POINTS = 1, 26
_TABLE_HEADER = """\
# Written by scripts/accuracy/run.sh --tables, from mpmath.
# Subject.function, exact value, sensitivity, least size, bound, then the inputs.
# Commas join a vector's entries, or those of a symmetric matrix's lower triangle row by row.
"""
# A hang is a failure too. The evaluators take seconds.
_EVALUATOR_TIMEOUT = 600

_WithPeer: TypeAlias = tuple[Case, float | None]


@dataclass
class Options:
    seed: int = random.randrange(10**9)
    points: int = 300
    only: str = ""
    worst: int = 3
    cache: Path | None = None
    evaluators: Path = _ROOT / "build" / "test" / "tests" / "accuracy"
    tables: bool = False


def _parse_options() -> Options:
    parser = argparse.ArgumentParser(prog="run.sh", description=__doc__)
    parser.add_argument("--seed", type=int, help="repeat a run; the default is a new seed")
    parser.add_argument("--points", type=int, help="the usual number of points for a function")
    parser.add_argument("--only", help="measure subjects whose name holds this; writes no page")
    parser.add_argument("--worst", type=int, help="how many failing points to list for a function")
    parser.add_argument("--cache", type=Path, help="a folder that keeps exact values between runs")
    parser.add_argument("--evaluators", type=Path, help="the folder of the built evaluators")
    parser.add_argument("--tables", action="store_true", help="only rewrite tests/accuracy/tables")
    return parser.parse_args(namespace=Options())


def _table_text(cases: list[Case]) -> str:
    return _TABLE_HEADER + "".join(f"{case.line()}\n" for case in cases)


def _write_committed_tables() -> None:
    for number_format in FORMATS:
        cases = [
            case
            for group in GROUPS
            for case in make_cases(group, number_format, _COMMITTED_SEED, _COMMITTED_POINTS)
        ]
        path = _ROOT / "tests" / "accuracy" / "tables" / f"{number_format.name}.txt"
        path.write_text(_table_text(cases))


def _references(options: Options, number_format: Format, group_index: int) -> list[_WithPeer]:
    group = GROUPS[group_index]
    name = f"{options.seed}-{options.points}-{group.name}-{number_format.name}.pickle"
    found: list[_WithPeer]
    if options.cache and (options.cache / name).exists():
        found = pickle.loads((options.cache / name).read_bytes())
        return found
    cases = make_cases(group, number_format, options.seed, options.points)
    # SciPy computes in double whatever it is given.
    found = [(case, scipy_score(case) if number_format == DOUBLE else None) for case in cases]
    if options.cache:
        options.cache.mkdir(parents=True, exist_ok=True)
        (options.cache / name).write_bytes(pickle.dumps(found))
    return found


def _measure(options: Options, number_format: Format) -> Iterator[report.Result]:
    chosen = [index for index, group in enumerate(GROUPS) if options.only in group.name]
    with multiprocessing.Pool() as pool:
        by_group = pool.map(partial(_references, options, number_format), chosen, chunksize=1)
    references = [reference for found in by_group for reference in found]
    answers = subprocess.run(
        [options.evaluators / f"evaluate_{number_format.name}"],
        input=_table_text([case for case, _ in references]),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
        timeout=_EVALUATOR_TIMEOUT,
    ).stdout.splitlines()
    for (case, peer), answer in zip(references, answers, strict=True):
        score, computed, route = answer.split(" ", 2)
        yield report.Result(case, peer, float(score), computed, route)


def _caption(options: Options, results: list[report.Result]) -> str:
    batch_routes = (result.route for result in results if result.passes and "/" in result.route)
    targets = sorted({route.partition("/")[2] for route in batch_routes})
    return (
        f"`scripts/accuracy/run.sh --seed {options.seed} --points {options.points}`: "
        f"{len(results):,} cases on {platform.machine()}\n({', '.join(targets)}), "
        f"with mpmath {mpmath.__version__} and SciPy {scipy.__version__}. "
        f"{sum(not result.passes for result in results)} are over their bound."
    )


def main() -> int:
    options = _parse_options()
    check_tails()
    if options.tables:
        _write_committed_tables()
        return 0
    print(f"Seed {options.seed}", flush=True)
    results = [result for number_format in FORMATS for result in _measure(options, number_format)]
    for line in report.failures(results, options.worst):
        print(line)
    caption = _caption(options, results)
    print(caption)
    if not options.only:
        page = _ROOT / "docs" / "accuracy.md"
        page.write_text(report.with_tables(page.read_text(), caption, results))
    return 0 if results and all(result.passes for result in results) else 1


if __name__ == "__main__":
    sys.exit(main())
