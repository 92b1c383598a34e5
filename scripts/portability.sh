#!/usr/bin/env bash
# Runs the library on other compilers, CPUs and dependencies. docs/development.md has the matrix.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/presets.sh"

quick=(gcc older-x86 clang sanitizers no-exceptions one-lane)
all=("${quick[@]}" threads clang-draws aarch64 native newest)
numerical_tests=(accuracy_{reference_tables,beyond_range}_test calculus_{decisions,expectation}_test
  pairs_square_root_opt_test inference_long_lived_opt_test random_sequences_test)
clang_packages=(clang-19 libc++-19-dev libc++abi-19-dev libclang-rt-19-dev)

run_program() {
  build_preset "$1" --target portability
  "${@:2}" "build/$1/tests/portability/portability"
}

run_fixed_sequences() {
  build_preset "$1" --target random_sequences_test
  run_tests "$1" --tests-regex '^random_sequences_test$'
}

# The same binary must find out for itself what each CPU offers.
run_on_older_x86() {
  build_preset gcc --target portability
  qemu-x86_64 -cpu qemu64 build/gcc/tests/portability/portability baseline
  qemu-x86_64 -cpu max,-avx512f build/gcc/tests/portability/portability avx2
}

configuration() {
  case $1 in
    gcc | no-exceptions | one-lane)
      run_program "$1"
      ;;
    older-x86)
      need_packages qemu-user
      run_on_older_x86
      ;;
    clang | sanitizers | threads)
      need_packages "${clang_packages[@]}"
      run_program "$1"
      ;;
    clang-draws)
      need_packages "${clang_packages[@]}"
      run_fixed_sequences clang
      ;;
    aarch64)
      need_packages qemu-user g++-aarch64-linux-gnu
      run_program aarch64 qemu-aarch64 -L /usr/aarch64-linux-gnu
      run_fixed_sequences aarch64
      ;;
    native)
      build_preset native --target "${numerical_tests[@]}"
      run_tests native --tests-regex "^($(IFS='|' && echo "${numerical_tests[*]}"))$"
      ;;
    newest)
      need_conda_packages "$root/build/conda/newest" eigen libboost-devel catch2
      build_preset newest
      run_tests newest
      ;;
  esac
}

case ${1:-} in
  "") chosen=("${all[@]}") ;;
  --quick) chosen=("${quick[@]}" "${@:2}") ;;
  *) chosen=("$@") ;;
esac
require_names "${all[*]}" "${chosen[@]}"
need_packages "${test_packages[@]}"
run_each configuration "${chosen[@]}"
