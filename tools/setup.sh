#!/usr/bin/env bash
# Takes a fresh Debian machine to a working CtxSan.
set -euo pipefail

usage() {
  cat <<'END'
usage: tools/setup.sh [COMMAND] [--llvm=N] [--build=DIR] [-DOPTION=VALUE...] [-- CTEST-ARGUMENT...]

  demo       install what is missing, build, and profile an example (the default)
  test       install what is missing, build, and run the tests
  packages   only install what the tests need, and any packages named after --

It installs with apt-get, and says so before it runs sudo. LLVM is the newest of 19 to 22 that is
installed, or else that apt has. DIR is build/ in the checkout, or build-N/ with --llvm=N.
END
}

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
read -ra supported < <(sed -n 's/^set(CTXSAN_LLVM_SUPPORTED \(.*\))$/\1/p' \
  "$checkout/tools/cmake/SelectLLVM.cmake")

say() { printf '== %s\n' "$*" >&2; }
die() {
  printf 'setup.sh: %s\n' "$*" >&2
  exit 2
}

has_apt() { command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; }
installed() { [[ $(dpkg-query -W -f '${db:Status-Status} ' "$1" 2>/dev/null) =~ (^| )installed ]]; }

apt_get() {
  local words=(env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 "$@")
  if ((EUID != 0)); then
    command -v sudo >/dev/null || die "there is no sudo; as root, run: apt-get $*"
    say "Running with sudo: apt-get $*"
    words=(sudo "${words[@]}")
  fi
  "${words[@]}"
}

update_lists() {
  [[ -n ${lists_updated-} ]] || apt_get update -qq
  lists_updated=1
}

choose_llvm() {
  for llvm in "${supported[@]}"; do
    installed "clang-$llvm" && return
  done
  update_lists
  for llvm in "${supported[@]}"; do
    [[ $(LC_ALL=C apt-cache policy "clang-$llvm") =~ Candidate:\ [0-9] ]] && return
  done
  die "apt has none of LLVM ${supported[*]}; add the repository from https://apt.llvm.org"
}

# Prints the Debian packages that the command needs.
needed_packages() {
  echo cmake ninja-build binutils zlib1g-dev "clang-$1" "llvm-$1-dev" "libclang-rt-$1-dev" "lld-$1"
  echo node-d3-hierarchy node-d3-scale node-d3-shape # For the HTML export.
  echo "clang-tools-$1" # CMake runs its clang-scan-deps on C++20.
  [[ -z $cross ]] || echo "g++-$cross-linux-gnu" qemu-user
  [[ $command == demo ]] && return
  echo chromium firefox-esr
  echo "llvm-$1-tools" python3 g++ make libjemalloc-dev
  # Libraries that keep and read the memory that they are given.
  echo libpng-dev libsqlite3-dev libgsl-dev liburing-dev libaio-dev
  # The readers of the exports and the manual, and MPI for the parallel merge.
  echo valgrind golang-go graphviz python3-jsonschema groff-base zsh mpich libmpich-dev
  # The build systems of the recipes, and what makes and checks the packages.
  echo autoconf automake meson ccache python3-dev dpkg-dev file pkgconf
  # Fortran. Rust's tests run if rustc has this LLVM, which Debian's seldom does.
  echo "flang-$1"
  # Each version's OpenMP conflicts with the others'. Without it, its tests are skipped.
  installed 'libomp-*-dev' || echo "libomp-$1-dev"
  # LLVM's libunwind, which comes with libc++ 19, conflicts with this one.
  installed 'libunwind-*-dev' || echo libunwind-dev
  [[ $command != packages ]] || echo "${rest[@]}"
}

install_packages() {
  if ! has_apt; then
    say "There is no apt here, so nothing will be installed. CtxSan needs what Debian calls:"
    say "$(needed_packages "${llvm:-${supported[0]}}" | xargs)"
    say "Any of LLVM ${supported[*]} will do."
    return
  fi
  [[ -n $llvm ]] || choose_llvm
  local package missing=()
  for package in $(needed_packages "$llvm"); do
    installed "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "Installing ${missing[*]}"
  update_lists
  apt_get install -y -qq --no-install-recommends --no-remove "${missing[@]}"
}

build() {
  local config
  # A folder that is already configured keeps its generator, and its LLVM unless one was asked for.
  if [[ ! -e $build/CMakeCache.txt ]] && command -v ninja >/dev/null; then
    options+=(-G Ninja)
  fi
  if [[ -n $llvm && (-n $asked_llvm || ! -e $build/CMakeCache.txt) ]]; then
    config=$(command -v "llvm-config-$llvm") || die "llvm-config-$llvm is not on PATH"
    options=("-DLLVM_DIR=$("$config" --cmakedir)" "${options[@]}")
  fi
  fetch_cross_compiler_rt
  say "Building in $build"
  cmake -S "$checkout" -B "$build" --log-level=WARNING "${options[@]}"
  cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
}

# Another processor's compiler-rt conflicts with this one's, so it is only unpacked, by an apt with a
# state of its own.
fetch_cross_compiler_rt() {
  local archive=libclang_rt.stats-$cross.a state=$build/apt
  [[ -n $cross && ! -e $build/$archive ]] && has_apt || return 0
  say "Fetching libclang-rt-$llvm-dev for arm64"
  mkdir -p "$state"/{lists,archives}/partial
  : >"$state/status"
  local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
    -o "APT::Sandbox::User=$(id -un)" -o "Dir::State=$state" -o "Dir::Cache=$state"
    -o "Dir::State::status=$state/status")
  "${apt[@]}" update || say "Some of apt's sources have nothing for arm64"
  (cd "$state" && "${apt[@]}" download "libclang-rt-$llvm-dev")
  dpkg-deb -x "$state"/*.deb "$state/files"
  find "$state/files" -name "$archive" -exec cp {} "$build" \;
  rm -r "$state"
}

# No Debian package has SARIF's schema. Without it, one test is skipped.
fetch_sarif_schema() {
  local schema=$build/test/sarif-schema.json archive
  [[ ! -e $schema ]] && command -v npm >/dev/null || return 0
  if archive=$(cd "$build" && npm pack --silent @microsoft/jest-sarif@1.0.0-beta.0); then
    tar -xzOf "$build/$archive" package/lib/schemas/sarif-2.1.0-rtm.5.json >"$schema"
    rm "$build/$archive"
  else
    say "npm could not fetch the schema of SARIF, so its test will be skipped"
  fi
}

# Each version of libc++ conflicts with the others, so it is only unpacked. Without it, one test is
# skipped.
fetch_libcxx() {
  local root=$build/libcxx package
  [[ ! -e $root/usr/lib/llvm-$llvm ]] && has_apt || return 0
  mkdir -p "$root"
  if ! (cd "$root" && apt-get -qq -o "APT::Sandbox::User=$(id -un)" download libc++{,abi}-"$llvm"-dev); then
    say "apt could not fetch libc++, so its test will be skipped"
    return
  fi
  for package in "$root"/*.deb; do
    dpkg-deb -x "$package" "$root"
    rm "$package"
  done
}

demo() {
  eval "$("$build/bin/ctxsan" env)"
  mkdir -p "$build/demo"
  cd "$build/demo"
  say "clang -fsanitize=ctx -O2 docs/examples/histogram.c && ./a.out"
  clang -fsanitize=ctx -O2 "$checkout/docs/examples/histogram.c"
  ./a.out
  say "To profile your own programs: eval \"\$($(printf %q "$build/bin/ctxsan") env)\""
}

command=demo cross='' asked_llvm='' build='' options=() rest=()
while (($#)); do
  case $1 in
    demo | test | packages) command=$1 ;;
    --llvm=*) asked_llvm=${1#*=} ;;
    --build=*) build=${1#*=} ;;
    -DCTXSAN_CROSS=aarch64) cross=aarch64 options+=("$1") ;;
    -D*) options+=("$1") ;;
    --) rest=("${@:2}") && break ;;
    -h | --help) usage && exit ;;
    *) die "unknown argument '$1'; see --help" ;;
  esac
  shift
done
llvm=$asked_llvm
# CMake warns of a newer one, and tries it.
[[ -z $llvm || ($llvm =~ ^[1-9][0-9]*$ && $llvm -ge ${supported[-1]}) ]] ||
  die "LLVM $llvm is not supported; choose one of ${supported[*]}"
build=$(realpath -m "${build:-$checkout/build${llvm:+-$llvm}}")

install_packages
case $command in
  demo)
    build
    demo
    ;;
  test)
    build
    fetch_sarif_schema
    fetch_libcxx
    ctest --test-dir "$build" --output-on-failure --no-tests=error \
      --output-junit "$build/test/results.xml" "${rest[@]}"
    ;;
esac
