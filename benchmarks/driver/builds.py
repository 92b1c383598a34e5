"""Builds the contestants and runs them."""

import itertools
import subprocess
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1]


@dataclass(frozen=True)
class Build:
    """One way that a user compiles the library."""

    name: str
    compiler: str
    flags: str


BUILDS = [
    Build("gcc", "g++", "-O2"),
    Build("gcc-native", "g++", "-O2 -march=native"),
    Build("clang", "clang++-19", "-O2"),
    Build("clang-native", "clang++-19", "-O2 -march=native"),
]


def output_of(*command: str | Path, stdin: str = "") -> str:
    """What a command prints. If it fails, so does this program, with the command's output."""
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{done.stdout}{done.stderr}{command[0]} failed with status {done.returncode}")
    return done.stdout


def module_of(row: str) -> str:
    """The name of the file in ours/ that does a row's work."""
    operation, family, _ = row.split("/")
    if operation.startswith("parallel_"):
        return "parallel"
    if operation.endswith("_step") or operation in ("leave_one_out", "thompson_sample"):
        return "beliefs"
    if family in ("poisson", "binomial", "negative_binomial"):
        return "counts"
    if (SOURCE / "ours" / f"{operation}.cpp").exists():
        return operation
    specific = f"{family}_{operation}"
    return specific if (SOURCE / "ours" / f"{specific}.cpp").exists() else family


@dataclass(frozen=True)
class Workspace:
    """A folder with one CMake tree for the peers and one for each build of the library."""

    folder: Path
    peers_prefix: str

    @property
    def runner(self) -> Path:
        """The program that checks and times the contestants."""
        return self.folder / "peers" / "runner" / "runner"

    @property
    def peer_list(self) -> Path:
        """CMake's list of the peers it found, so that a stale module never runs."""
        return self.folder / "peers" / "peers" / "modules.txt"

    def _make(self, tree: str, options: list[str], targets: Iterable[str]) -> None:
        print(f"Building {tree}", file=sys.stderr)
        output_of("cmake", "-S", SOURCE, "-B", self.folder / tree, "-G", "Ninja", *options)
        output_of("cmake", "--build", self.folder / tree, "--target", *targets)

    def make_peers(self) -> None:
        """Builds the runner and every peer."""
        options = ["-DCMAKE_CXX_COMPILER=g++", f"-DBENCH_PEERS_PREFIX={self.peers_prefix}"]
        self._make("peers", [*options, "-DBENCH_OURS=OFF"], ["all"])

    def make_ours(self, build: Build, rows: list[str]) -> None:
        """Builds only the modules that these rows need."""
        options = [f"-DCMAKE_CXX_COMPILER={build.compiler}", f"-DCMAKE_CXX_FLAGS={build.flags}"]
        self._make(build.name, [*options, "-DBENCH_PEERS=OFF"], {module_of(row) for row in rows})

    def versions(self) -> str:
        """The peers that CMake found."""
        return self.peer_list.with_name("versions.txt").read_text()

    def rows(self) -> list[str]:
        """The name of every row."""
        return output_of(self.runner).split()

    def measure(self, builds: list[Build], rows: list[str], rounds: int) -> Iterator[str]:
        """Yields the runner's lines, for one module's rows at a time."""
        peers = self.peer_list.read_text().splitlines()
        for module, its_rows in itertools.groupby(rows, module_of):
            ours = [f"{b.name}={self.folder / b.name / 'ours' / module}.so" for b in builds]
            yield output_of(self.runner, str(rounds), *peers, *ours, stdin="\n".join(its_rows))
