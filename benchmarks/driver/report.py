"""Writes the results as Markdown. A figure that misses its target is bold."""

import os
import platform
import re
import statistics
from collections.abc import Iterable
from pathlib import Path

import compile_time
from builds import BUILDS, output_of
from results import Row, scalings

MARKER = "<!-- benchmarks/run.sh writes everything below this line. -->"
NAMES = [build.name for build in BUILDS]


def table(header: list[str], lines: Iterable[list[str]]) -> str:
    """A Markdown table."""
    cells = [header, ["---"] * len(header), *lines]
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def figure(value: float) -> str:
    """Three significant digits, without an exponent."""
    return f"{value:.0f}" if value >= 100 else f"{value:#.3g}".rstrip(".")


def judged(text: str, met: bool) -> str:
    """The text, in bold if it misses its target."""
    return text if met else f"**{text}**"


def target_of(row: Row) -> str:
    """The least ratio that meets the row's target."""
    return f"{row.target:g}" + (" of bytes" if row.reference == "bytes" else "")


def machine(versions: str) -> str:
    """The hardware and the tools."""
    cpu = dict(re.findall(r"^(.+?):\s+(.+)$", output_of("env", "LC_ALL=C", "lscpu"), re.MULTILINE))
    described = [key for key in ("CPU family", "Model", "L2 cache", "L3 cache") if key in cpu]
    vectors = [flag for flag in ("avx2", "avx512f", "asimd") if flag in cpu["Flags"].split()]
    processor = [cpu["Model name"], platform.machine(), f"{os.cpu_count()} cores", *vectors]
    lines = [
        ["Processor", ", ".join(processor + [f"{key} {cpu[key]}" for key in described])],
        ["Peers", versions],
    ]
    for build in BUILDS:
        version = output_of(build.compiler, "--version").splitlines()[0]
        lines.append([f"Build `{build.name}`", f"`{build.flags}`, {version}"])
    return table(["", ""], lines)


def summary(rows: list[Row]) -> str:
    """For each target and build: the rows that meet it, and the median and least ratio."""

    def cell(ratios: list[float], met: int) -> str:
        text = judged(f"{met}/{len(ratios)}", met == len(ratios))
        return f"{text}, {statistics.median(ratios):.2f} ({min(ratios):.2f})"

    lines = []
    for title in dict.fromkeys(row.title for row in rows):
        group = [row for row in rows if row.title == title]
        cells = [cell([r.ratio(b) for r in group], sum(r.is_met(b) for r in group)) for b in NAMES]
        lines.append([title, target_of(group[0]), *cells])
    floor = [
        cell([r.ratio(b, "peer") for r in rows], sum(r.keeps_up(b) for r in rows)) for b in NAMES
    ]
    lines.append(["Any row, against the fastest peer", "1", *floor])
    return table(["Work", "Target", *NAMES], lines)


def compile_times(seconds: compile_time.Seconds) -> str:
    """Each program's time, and its multiple of the baseline's."""

    def cell(times: dict[str, float], program: str) -> str:
        multiple = times[program] / times[compile_time.BASELINE]
        met = {
            "conjugacy": multiple <= compile_time.TARGET,
            "one_header": times[program] < times["conjugacy"],
        }
        return judged(f"{times[program]:.1f} s, {multiple:.2f}", met.get(program, True))

    lines = [
        [title, *(cell(times, program) for times in seconds.values())]
        for program, title in compile_time.TITLES.items()
        if all(program in times for times in seconds.values())
    ]
    return table(["Program on", *seconds], lines)


def scaling(rows: list[Row]) -> str:
    """The growth in time from 1e6 numbers to 1e7."""
    lines = [
        [
            pair.larger.name.rpartition("/")[0],
            f"{pair.growth(pair.larger.reference):.1f}",
            *(judged(f"{pair.growth(b):.1f}", pair.is_met(b)) for b in NAMES),
        ]
        for pair in scalings(rows)
    ]
    return table(["Work", "Reference", *NAMES], lines)


def every_row(rows: list[Row]) -> Iterable[str]:
    """A heading and a table for each operation."""

    def cell(row: Row, build: str) -> str:
        to_bytes = f" ({row.ratio(build):.2f})" if row.reference == "bytes" else ""
        return judged(f"{row.ratio(build, 'peer'):.2f}{to_bytes}", row.is_met(build))

    def line(row: Row) -> list[str]:
        _, family, form = row.name.split("/")
        peer = row.best("peer")
        fastest = f"{peer.method.partition(':')[0]} {figure(peer.nanoseconds)}"
        ratios = [cell(row, build) for build in NAMES]
        return [family, form.replace(",", " "), fastest, target_of(row), *ratios]

    for operation in dict.fromkeys(row.name.partition("/")[0] for row in rows):
        lines = [line(row) for row in rows if row.name.startswith(f"{operation}/")]
        yield f"### `{operation}`"
        yield table(["Family", "Form", "Fastest peer, ns", "Target", *NAMES], lines)


def write(page: Path, rows: list[Row], seconds: compile_time.Seconds, versions: str) -> None:
    """Replaces the generated part of the page."""
    prose = page.read_text().partition(MARKER)[0]
    sections = [
        "## Summary",
        "Each cell gives the rows that meet the target, then the median ratio and (the least).",
        summary(rows),
        "## Hardware",
        machine(versions),
        "## Compile time",
        f"Processor time at `-O2`, and its multiple of the first line's. The target for\n"
        f"`conjugacy.hpp` is {compile_time.TARGET}, and one header should cost less.",
        compile_times(seconds),
        "## Ten times the data",
        "The time for 1e7 numbers over the time for 1e6.",
        scaling(rows),
        "## Every row",
        "Ratios to the fastest peer, and in brackets to the time to move the bytes.",
        *every_row(rows),
    ]
    page.write_text("\n\n".join([prose + MARKER, *sections]) + "\n")
