# shellcheck shell=bash
# Sourced by the other scripts: builds and tests a preset of CMakePresets.json, under build/.

source "$(dirname "${BASH_SOURCE[0]}")/packages.sh"
cd "$root" || exit

# build_preset PRESET [arguments of cmake --build]
build_preset() {
  cmake --preset "$1" --log-level=WARNING >/dev/null
  cmake --build "build/$1" --parallel "$jobs" "${@:2}"
}

# run_tests PRESET [arguments of ctest]
run_tests() {
  ctest --test-dir "build/$1" --parallel "$jobs" --output-on-failure --no-tests=error "${@:2}"
}

# Runs a command between a heading and its time.
step() {
  local start=$SECONDS
  echo "== $*"
  "$@"
  echo "== $*: passed in $((SECONDS - start)) s"
}
