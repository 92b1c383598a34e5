#!/usr/bin/env bash
# Scores every function against mpmath on new random points, and rewrites docs/accuracy.md.
# Fails when a bound is broken. --help lists the options.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/../presets.sh"

if has_command micromamba; then
  need_conda_packages "$root/build/conda/accuracy" scipy mpmath gmpy2
  python=$root/build/conda/accuracy/bin/python
else
  need_packages python3-scipy python3-mpmath python3-gmpy2
  python=$(PATH=/usr/bin:$PATH command -v python3)
fi

if [[ " $* " != *" --tables "* && " $* " != *" --help "* ]]; then
  need_packages "${test_packages[@]}"
  build_preset test --target evaluate_float evaluate_double
fi

# The work is already spread over the cores, one process each.
OPENBLAS_NUM_THREADS=1 "$python" scripts/accuracy/main.py "$@"
