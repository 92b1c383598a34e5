"""Builds and runs the benchmark. With no --rows and no --builds, it writes docs/performance.md."""

import argparse
import os
import re
import sys
from pathlib import Path

import compile_time
import report
from builds import BUILDS, SOURCE, Workspace
from results import Row, missing, parse


def parse_arguments() -> argparse.Namespace:
    """The command line."""
    parser = argparse.ArgumentParser(prog="benchmarks/run.sh", description=__doc__)
    add = parser.add_argument
    add("--rows", metavar="REGEX", default="", help="such as 'sample/beta/' or 'D=3,.*float'")
    add("--builds", nargs="*", choices=report.NAMES, default=report.NAMES)
    add("--rounds", type=int, default=15)
    add("--step", choices=["build", "time", "compile-time"], help="do only this")
    add("--all-peers", action="store_true", help="print every method of every peer")
    add("--folder", type=Path, default=SOURCE.parent / "build" / "benchmarks", help="to build in")
    add("--page", type=Path, default=SOURCE.parent / "docs" / "performance.md", help="to write")
    return parser.parse_args()


def print_row(row: Row, builds: list[str], all_peers: bool) -> None:
    """One line: the reference's time, the target, then each build's time and ratio."""
    best = row.best(row.reference)
    text = f"{row.name:68} {best.method.partition(':')[0]:9} {report.figure(best.nanoseconds):>7}"
    text += f" {row.target:6g}"
    for build in builds:
        verdict = "" if row.is_met(build) else "MISS" if row.keeps_up(build) else "SLOW"
        time = report.figure(row.best(build).nanoseconds)
        text += f" {time:>8} {row.ratio(build):6.2f}x {verdict:4}"
    print(text.rstrip(), flush=True)
    for peer in sorted(row.timings.get("peer", [])) if all_peers else []:
        print(f"{report.figure(peer.nanoseconds):>12}  {peer.method}")


def main() -> None:
    """Does the steps that were asked for."""
    arguments = parse_arguments()
    builds = [build for build in BUILDS if build.name in arguments.builds]
    build_names = [build.name for build in builds]
    workspace = Workspace(arguments.folder.resolve(), os.environ.get("CONJUGACY_PEERS_PREFIX", ""))
    if arguments.step != "time":
        workspace.make_peers()
    if arguments.step == "compile-time":
        print(report.compile_times(compile_time.measure(workspace)))
        return
    names = [name for name in workspace.rows() if re.search(arguments.rows, name)]
    if not names:
        sys.exit(f"No row matches {arguments.rows}")
    for build in builds if arguments.step != "time" else []:
        workspace.make_ours(build, names)
    if arguments.step == "build":
        return

    columns = "".join(f" {name:>16}{'':5}" for name in build_names)
    print(f"{'ns for one value':68} {'reference':17} target{columns}".rstrip())
    rows: list[Row] = []
    for lines in workspace.measure(builds, names, arguments.rounds):
        for row in parse(lines):
            print_row(row, build_names, arguments.all_peers)
            rows.append(row)
    faults = [fault for row in rows for fault in row.faults] + missing(rows, names, build_names)
    if faults:
        sys.exit("\n".join(faults))
    if not arguments.rows and builds == BUILDS:
        report.write(arguments.page, rows, compile_time.measure(workspace), workspace.versions())
        print(f"Wrote {arguments.page}")


if __name__ == "__main__":
    main()
