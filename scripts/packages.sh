# shellcheck shell=bash
# Sourced by the other scripts: installs what they need, and only what is missing.
#
#   source "$(dirname "${BASH_SOURCE[0]}")/packages.sh"
#   need_packages "${library_packages[@]}" libgsl-dev
#   need_conda_packages "$root/build/conda/peers" mkl-devel

# shellcheck disable=SC2034  # The scripts that source this file read these.
{
  root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
  jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}
  library_packages=(g++ cmake ninja-build libeigen3-dev libboost-dev)
  test_packages=("${library_packages[@]}" catch2 git nlohmann-json3-dev libtbb-dev libopenmpi-dev openmpi-bin)
}

has_command() { command -v "$1" >/dev/null; }

install_missing_with_apt() {
  local package missing=() as_root=()
  for package in "$@"; do
    if [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null) != installed* ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]})) || return 0
  if (($(id -u) != 0)); then
    if ! has_command sudo; then
      echo "Run this as root, then try again: apt-get update && apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}" >&2
  # One unreachable repository fails the update, although the install may not need it.
  "${as_root[@]}" apt-get update -qq >&2 || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# The line that installs everything the library, its examples and its tests need.
install_line() {
  if has_command dnf; then
    echo "sudo dnf install gcc-c++ cmake ninja-build eigen3-devel boost-devel catch-devel git json-devel tbb-devel openmpi-devel"
  elif has_command pacman; then
    echo "sudo pacman -S --needed gcc cmake ninja eigen boost catch2 git nlohmann-json onetbb openmpi"
  elif has_command brew; then
    echo "brew install cmake ninja eigen boost catch2 git nlohmann-json tbb open-mpi"
  else
    echo "conda install -c conda-forge cxx-compiler cmake ninja eigen libboost-devel catch2 git nlohmann_json tbb-devel openmpi"
  fi
}

# Takes Debian's names. Without apt it prints what to install and goes on, since it may be there.
need_packages() {
  if has_command apt-get && has_command dpkg-query; then
    install_missing_with_apt "$@"
    return
  fi
  printf 'There is no apt here. If something is missing, run:\n  %s\n' "$(install_line)" >&2
  local package others=()
  for package in "$@"; do
    [[ " ${test_packages[*]} " == *" $package "* ]] || others+=("$package")
  done
  ((${#others[@]} == 0)) || echo "and install what Debian calls: ${others[*]}" >&2
}

# need_conda_packages PREFIX PACKAGE...: delete PREFIX to get newer versions.
need_conda_packages() {
  local prefix=$1 package verb=create
  shift
  [[ -d $prefix/conda-meta ]] && verb=install
  for package in "$@"; do
    compgen -G "$prefix/conda-meta/$package-[0-9]*.json" >/dev/null && continue
    if ! has_command micromamba; then
      echo "This needs micromamba on the PATH, to install from conda-forge: $*" >&2
      return 1
    fi
    micromamba "$verb" --yes --quiet --prefix "$prefix" --override-channels -c conda-forge "$@" >&2
    return
  done
}
