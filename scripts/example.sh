#!/usr/bin/env bash
# Installs what is missing, then builds and runs the main example, or the one named.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/presets.sh"

example=${1:-coin_and_iris}
if [[ ! -f examples/$example.cpp ]]; then
  echo "usage: scripts/example.sh [NAME], where examples/NAME.cpp exists" >&2
  exit 2
fi

need_packages "${library_packages[@]}"
build_preset example --target "$example"
"build/example/examples/$example"
