#!/usr/bin/env bash
# Installs what the benchmark needs, then builds and runs it. See --help and docs/performance.md.
#
# MKL and Stan Math are taken from the conda prefix in CONJUGACY_PEERS_PREFIX, or else installed
# from conda-forge if micromamba is present. Set the variable empty to go without them.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/../scripts/packages.sh"

need_packages "${library_packages[@]}" clang-19 libbenchmark-dev libgsl-dev libtbb-dev python3
if [[ ! -v CONJUGACY_PEERS_PREFIX ]] && has_command micromamba; then
  export CONJUGACY_PEERS_PREFIX=$root/build/conda/peers
  need_conda_packages "$CONJUGACY_PEERS_PREFIX" mkl-devel cmdstan ||
    echo "Going on without MKL and Stan Math." >&2
fi
export CMAKE_BUILD_PARALLEL_LEVEL=$jobs
exec python3 "$root/benchmarks/driver/benchmark.py" "$@"
