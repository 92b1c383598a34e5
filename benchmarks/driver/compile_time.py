"""Times the compilation of one small program on the library and on its peers."""

import math
import os
import sys

from builds import BUILDS, SOURCE, Workspace, output_of

BASELINE = "eigen_and_boost"
TITLES = {
    BASELINE: "Eigen/Dense and Boost.Math",
    "conjugacy": "`conjugacy.hpp`",
    "one_header": "`distributions/beta.hpp`, the coin only",
    "stan": "Stan Math",
}
TARGET = 1.25
ROUNDS = 3

Seconds = dict[str, dict[str, float]]


def child_seconds() -> float:
    """The processor time of the commands run so far."""
    times = os.times()
    return times.children_user + times.children_system


def measure(workspace: Workspace) -> Seconds:
    """Seconds by compiler and then by program. The programs must print the same numbers."""
    folder = workspace.folder / "peers" / "compile_time"
    seconds: Seconds = {}
    for compiler in dict.fromkeys(build.compiler for build in BUILDS):
        best = seconds.setdefault(compiler, {})
        printed: dict[str, str] = {}
        for program in [*TITLES] + [name for name in TITLES if name != "stan"] * (ROUNDS - 1):
            flags = folder / f"{program}.flags"
            if not flags.exists():
                continue
            source = SOURCE / "compile_time" / f"{program}.cpp"
            start = child_seconds()
            output_of(compiler, "-std=c++20", "-O2", source, f"@{flags}", "-o", folder / program)
            best[program] = min(best.get(program, math.inf), child_seconds() - start)
            printed[program] = output_of(folder / program)
            if not printed[program] or not printed[BASELINE].startswith(printed[program]):
                sys.exit(f"{source} prints {printed[program]!r}, not {printed[BASELINE]!r}")
    return seconds
