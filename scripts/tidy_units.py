"""Joins the C++ sources into a few units for clang-tidy, and prints the path of each.

clang-tidy spends nearly all its time inside Eigen and Boost, so it should meet them only a few
times. A unit includes every header first. Then each source gets a namespace of its own, so that its
names cannot clash with another's.
"""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# The slowest first, since they run side by side.
UNITS = {"tests": ["tests"], "library": ["include", "examples", "benchmarks"]}

# Sources that are meant not to compile, or that need MKL or Stan Math.
LEFT_OUT = re.compile(r"^tests/compile_errors/|^benchmarks/.*/(mkl|stan)[^/]*$")

# Specialisations and definitions of what a header declared must stay in their real namespace.
BELONGS_OUTSIDE = re.compile(
    r"^(template <>|struct \w+::|namespace (conjugacy|Catch|std)\b)|operator new"
    r"|^\w[^(=\n]*\w::(?!enter\()~?\w+\(",
    re.MULTILINE,
)


def includes_of(source: Path) -> list[str]:
    """The source's #include lines with the conditions around them, usable from any folder."""
    lines = re.findall(r"^#\s*(?:include|if|el|endif).*", source.read_text(), re.MULTILINE)

    def resolve(match: re.Match[str]) -> str:
        beside = source.parent / match[1]
        return f'"{beside}"' if beside.exists() else match[0]

    return [re.sub(r'"(.+?)"', resolve, line) for line in lines]


def body_of(source: Path, number: int) -> list[str]:
    """The lines that include one source."""
    text = source.read_text()
    lines = [f"#define main main_{number}", f'#include "{source}"', "#undef main"]
    if BELONGS_OUTSIDE.search(text) or source.with_suffix(".hpp").exists():
        return lines
    # Reopening a namespace inside the wrapper makes a new one, which must see the real one.
    reopened = sorted(set(re.findall(r"^namespace ([\w:]+) \{", text, re.MULTILINE)))
    before = [f"namespace {name} {{}}" for name in reopened]
    inside = [f"namespace {name} {{ using namespace ::{name}; }}" for name in reopened]
    if "bench::enter(" in text:  # every benchmark module defines this one function
        inside.append("namespace bench { using namespace ::bench; void enter(Contest&); }")
    return [*before, f"namespace source_{number} {{", *inside, *lines, "}"]


def unit_of(folders: list[str]) -> str:
    """The text of the unit that holds every header and source under these folders."""
    files = sorted(path for folder in folders for path in (ROOT / folder).rglob("*.[ch]pp"))
    files = [path for path in files if not LEFT_OUT.search(path.relative_to(ROOT).as_posix())]
    sources = [path for path in files if path.suffix == ".cpp"]
    includes = [line for source in sources for line in includes_of(source)]
    # These call a function `support`, so they must precede the tests' namespace of that name.
    lines = [line for line in includes if "<boost/math/distributions/" in line]
    lines += [f'#include "{path}"' for path in files if path.suffix == ".hpp"]
    lines += includes
    lines += [line for number, source in enumerate(sources) for line in body_of(source, number)]
    return "\n".join(["// NOLINTBEGIN", *lines, "// NOLINTEND", ""])


def main() -> None:
    """Writes the units into the folder that the command line names."""
    output = Path(sys.argv[1])
    output.mkdir(parents=True, exist_ok=True)
    for name, folders in UNITS.items():
        unit = output / f"{name}.cpp"
        unit.write_text(unit_of(folders))
        print(unit)


if __name__ == "__main__":
    main()
