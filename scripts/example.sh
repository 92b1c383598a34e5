#!/usr/bin/env bash
# Installs what is missing, then builds and runs the main example, or the one named.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/presets.sh"

example=${1:-coin_and_iris}
if [[ ! -f examples/$example.cpp ]]; then
  echo "usage: scripts/example.sh [NAME], where examples/NAME.cpp exists" >&2
  exit 2
fi

packages=("${library_packages[@]}")
if grep -q interop/json "examples/$example.cpp"; then
  packages+=(nlohmann-json3-dev)
elif grep -q interop/mpi "examples/$example.cpp"; then
  packages+=(libopenmpi-dev openmpi-bin)
fi
need_packages "${packages[@]}"
build_preset example --target "$example"
cd build/example/examples  # where it leaves its picture
"./$example"
