#!/usr/bin/env bash
# Installs what is missing, then builds and runs the tests. Arguments go to ctest.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/presets.sh"

need_packages "${test_packages[@]}"
build_preset test
run_tests test "$@"
