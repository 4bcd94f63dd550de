#!/usr/bin/env bash
# Checks of the built package, each on its own copy of the source distribution.
# Usage: tools/check_build.sh PYTHON CHECK...   (the Makefile names the checks)
set -euo pipefail

python=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
shift
checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$python" -m build --sdist --outdir "$work" "$checkout" >"$work/log" 2>&1 || { cat "$work/log"; exit 1; }
sdist=$(echo "$work"/*.tar.gz)
kernel_tests=(-q -p no:cacheprovider tests/networks tests/interactive tests/test_reproducible.py
    tests/reading/test_{codings,decoding}.py tests/lexicons/test_neighborhoods.py)

build() {
    "$python" setup.py --quiet build_ext --inplace >/dev/null
}

# Installs into a clean environment, and reproduces all three papers away from any source.
reproduce_from() {
    local place
    place=$(mktemp -d -p "$work")
    "$python" -m venv "$place/venv"
    "$place/venv/bin/pip" install --quiet "$1"
    (cd "$place" && venv/bin/wordsim reproduce --seeds 2 --out report >findings.csv && test -s report/report.html)
}

sanitize() {
    CC=gcc WORDSIM_SANITIZE=1 build
    # Python itself does not free everything at exit, so leaks cannot be told from its own.
    ASAN_OPTIONS=detect_leaks=0 LD_PRELOAD="$(gcc -print-file-name=libasan.so) $(gcc -print-file-name=libstdc++.so)" \
        "$python" -m pytest --capture=sys "${kernel_tests[@]}"
}

wheel() {
    "$python" -m pip wheel --quiet --no-deps --no-cache-dir --wheel-dir "$work/wheels" "$sdist"
    reproduce_from "$work"/wheels/*.whl
}

installs() {
    reproduce_from "$sdist"
    reproduce_from "git+file://$checkout"
}

compilers() {
    for compiler in gcc clang; do
        rm -rf build
        CC=$compiler LDSHARED="$compiler -shared" CFLAGS="-Wall -Werror" build
        "$python" -m pytest -q tests/test_reproducible.py
    done
}

# SIMDe runs the AVX-512 intrinsics on any processor with AVX2.
avx512() {
    cat >csrc/target_avx512.c <<'C'
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>
#define _mm512_shuffle_f32x4 simde_mm512_shuffle_f32x4
#include "routines.h"
#define TARGET_AVX512
#define NAME "avx512"
#define TABLE avx512_routines
#include "table.h"
C
    sed -i 's/__builtin_cpu_supports("avx512f")/1/' csrc/dispatch.c
    CFLAGS="-mavx2 -mfma -Wno-psabi" build
    "$python" -m wordsim info | grep 'instruction set,avx512'
    "$python" -m pytest "${kernel_tests[@]}"
}

# Cross-compiles for arm64, and runs Debian's arm64 Python under qemu.
neon() {
    local root=$work/arm64 apt
    mkdir -p "$root"/apt/{lists,archives}/partial
    apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "Dir::State=$root/apt"
        -o Dir::State::status=/dev/null -o "Dir::Cache=$root/apt" -o "APT::Sandbox::User=$(id -un)")
    "${apt[@]}" update
    "${apt[@]}" install --yes --download-only --no-install-recommends python3.11 libpython3.11-dev libstdc++6
    for package in "$root"/apt/archives/*.deb; do dpkg-deb --extract "$package" "$root"; done
    requirements | "$python" -m pip install --quiet --target "$root/site" --python-version 3.11 --only-binary :all: \
        --platform manylinux2014_aarch64 --platform manylinux_2_28_aarch64 -r /dev/stdin pytest hypothesis
    CC=aarch64-linux-gnu-gcc LDSHARED="aarch64-linux-gnu-gcc -shared" SETUPTOOLS_EXT_SUFFIX=.so \
        CFLAGS="-Wall -Werror -I$root/usr/include/python3.11 -idirafter $root/usr/include" build
    local arm=(qemu-aarch64 -L "$root" -E "PYTHONPATH=$root/site" "$root/usr/bin/python3.11")
    "${arm[@]}" -m wordsim info | grep 'instruction set,neon'
    "${arm[@]}" -m pytest -q tests/networks tests/interactive tests/reading/test_codings.py tests/test_reproducible.py
}

oldest() {
    "$python" -m venv "$work/oldest"
    requirements cluster | sed 's/>=/==/' >"$work/oldest.txt"
    "$work/oldest/bin/pip" install --quiet -r "$work/oldest.txt" --editable ".[test]"
    # Old libraries warn about their own newer dependencies.
    "$work/oldest/bin/python" -m pytest -q -W ignore::DeprecationWarning
}

# The declared dependencies, and those of the named extras.
requirements() {
    "$python" - "$@" <<'PYTHON'
import sys, tomllib
project = tomllib.load(open("pyproject.toml", "rb"))["project"]
extras = [name for extra in sys.argv[1:] for name in project["optional-dependencies"][extra]]
print(*project["dependencies"], *extras, sep="\n")
PYTHON
}

for check; do
    echo "== $check"
    mkdir "$work/source-$check"
    tar -xzf "$sdist" -C "$work/source-$check" --strip-components 1
    cd "$work/source-$check"
    "$check"
done
