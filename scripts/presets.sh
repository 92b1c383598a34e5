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

# require_names "KNOWN..." NAME...
require_names() {
  local name
  for name in "${@:2}"; do
    if [[ " $1 " != *" $name "* ]]; then
      echo "$0: there is no \"$name\". Choose from: $1" >&2
      exit 2
    fi
  done
}

# run_each FUNCTION NAME...: times the function on each name, and goes on after a failure.
run_each() {
  local name start status failed=()
  for name in "${@:2}"; do
    start=$SECONDS
    echo "== $name"
    # Inside a condition the function would run on past its first error.
    set +e
    (
      set -e
      "$1" "$name"
    )
    status=$?
    set -e
    ((status == 0)) || failed+=("$name")
    echo "== $name: $( ((status == 0)) && echo passed || echo FAILED) in $((SECONDS - start)) s"
  done
  if ((${#failed[@]})); then
    echo "== failed: ${failed[*]}" >&2
    return 1
  fi
}
