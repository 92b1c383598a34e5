#!/usr/bin/env bash
# Runs every check below, or those named. "fix" applies clang-format.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/presets.sh"

checks=(format layers shell python headers tidy)
layers=(core simd math random distributions batch inference pairs calculus interop)

# The project's files whose names match a pattern.
files() { find .ci benchmarks examples include scripts tests -type f -name "$1" | sort; }

check_format() {
  need_packages clang-format-19
  files '*.[ch]pp' | xargs clang-format-19 --dry-run --Werror
}

check_fix() {
  need_packages clang-format-19
  files '*.[ch]pp' | xargs clang-format-19 -i
}

# A header includes only its own layer and those before it. conjugacy.hpp stops short of interop.
check_layers() {
  # shellcheck disable=SC2016  # The dollars are awk's.
  find include -name '*.hpp' -print0 | xargs -0 awk -v order="${layers[*]}" '
    function rank_of(path, parts) { split(path, parts, "/"); return rank[parts[2]] }
    function refuse(why) { print FILENAME ":" FNR ": " why; failed = 1 }
    BEGIN {
      for (i = split(order, names); i > 0; --i) rank[names[i]] = i
      rank["conjugacy.hpp"] = rank["interop"] - 0.5
    }
    FNR == 1 && !(own = rank_of(substr(FILENAME, length("include/") + 1))) { refuse("is in no layer") }
    /^# *include *("|<conjugacy\/)/ {
      split($0, words, /["<>]/)
      if (words[2] !~ /^conjugacy\//) refuse("write the path from conjugacy/ on")
      else if (rank_of(words[2]) > own) refuse("includes " words[2] ", of a later layer")
    }
    END { exit failed }'
}

check_shell() {
  need_packages shellcheck
  files '*.sh' | xargs shellcheck --external-sources --source-path=SCRIPTDIR --source-path=scripts .ci/run
}

check_python() {
  need_packages mypy python3-numpy
  # Each folder of scripts imports its own modules by their bare names.
  local folder status=0
  for folder in $(files '*.py' | cut -d/ -f1,2 | uniq); do
    /usr/bin/mypy --config-file scripts/mypy.ini "$folder" || status=1
  done
  return "$status"
}

check_headers() {
  need_packages "${test_packages[@]}" clang-19
  build_preset lint --target each_header_alone -- -k 0
}

check_tidy() {
  need_packages "${test_packages[@]}" clang-tidy-19 python3 libbenchmark-dev libgsl-dev
  /usr/bin/python3 scripts/tidy_units.py build/tidy |
    xargs -P "$jobs" -I UNIT clang-tidy-19 --quiet --config-file=.clang-tidy \
      --header-filter="^$root/" UNIT -- -std=c++20 -w -DNDEBUG "-I$root/include" "-I$root/tests" \
      "-I$root/benchmarks" -isystem /usr/include/eigen3 -isystem "$(mpicxx --showme:incdirs | cut -d" " -f1)" -DOMPI_SKIP_MPICXX \
      -DCONJUGACY_TESTS_DIR='""' -DEXAMPLE_DATA_DIR='""'
}

(($#)) || set -- "${checks[@]}"
require_names "${checks[*]} fix" "$@"
check() { "check_$1"; }
run_each check "$@"
