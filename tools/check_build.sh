#!/usr/bin/env bash
# Checks of the built package. docs/architecture.md says what each one covers, and what it needs.
#
#   tools/check_build.sh PYTHON sdist      makes the source distribution, in build/checks
#   tools/check_build.sh PYTHON CHECK...   runs each check on a copy of it, so several can run at once
#
# Downloaded environments stay in ~/.cache/wordsim-checks. They are renewed each month, and when a requirement changes.
set -euo pipefail
shopt -s inherit_errexit

python=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
shift
checkout=$(cd "$(dirname "$0")/.." && pwd)
shared=$checkout/build/checks
cache=${XDG_CACHE_HOME:-$HOME/.cache}/wordsim-checks
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# Checks run side by side, with a core each.
export OPENBLAS_NUM_THREADS=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore
STRICT="-Wall -Wvla -Werror"

# ---- Environments

# The declared dependencies, with those of the tests.
requirements() {
    "$python" - "$checkout/pyproject.toml" <<'PYTHON'
import sys, tomllib
project = tomllib.load(open(sys.argv[1], "rb"))["project"]
extras = project["optional-dependencies"]
names = project["dependencies"] + extras["cluster"] + extras["test"]
print(*(name for name in names if not name.startswith(project["name"])), sep="\n")
PYTHON
}

# Prints the folder of the environment NAME, which the function make_NAME fills if it is missing or out of date.
environment() {
    local folder=$cache/$1 recipe
    recipe=$(declare -f "make_$1")
    recipe=$(echo "$recipe"; [[ $recipe != *requirements* ]] || requirements; date +%Y-%m)
    mkdir -p "$cache"
    (
        flock 9
        if [ "$(cat "$folder.recipe" 2>/dev/null)" != "$recipe" ]; then
            rm -rf "$folder" "$folder.recipe"
            "make_$1" "$folder" >&2
            echo "$recipe" >"$folder.recipe"
        fi
    ) 9>"$folder.lock"
    echo "$folder"
}

conda_forge() {
    micromamba create --quiet --yes --override-channels --channel conda-forge --prefix "$@"
}

# Installs the requirements on standard input for Python 3.11 on another platform.
foreign_packages() {
    "$python" -m pip install --quiet --no-compile --no-warn-conflicts --python-version 3.11 --only-binary :all: \
        -r /dev/stdin --target "$@"
}

make_oldest() {
    "$python" -m venv "$1"
    { requirements; grep -om1 'Cython>=[0-9.]*' "$checkout/pyproject.toml"; } | sed 's/>=/==/' |
        "$1/bin/python" -m pip install --quiet --no-compile --upgrade -r /dev/stdin setuptools
}

make_newest() {
    conda_forge "$1" python pip
    requirements | "$1/bin/python" -m pip install --quiet --no-compile -r /dev/stdin
}

make_tools() {
    conda_forge "$1" actionlint
    "$python" -m pip install --quiet --no-compile --target "$1/site" ziglang
}

make_windows() {
    conda_forge "$1" --platform win-64 python=3.11
    # pip judges markers by this system, so it misses what the others need only on Windows.
    requirements | foreign_packages "$1/Lib/site-packages" --platform win_amd64 colorama tzdata
    WINEPREFIX=$1/wine WINEDEBUG=-all wine winecfg -v win10
}

make_macos() {
    conda_forge "$1/aarch64" --platform osx-arm64 --no-deps python=3.11
    conda_forge "$1/x86_64" --platform osx-64 --no-deps python=3.11
}

make_arm64() {
    local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "Dir::State=$1/apt"
        -o Dir::State::status=/dev/null -o "Dir::Cache=$1/apt" -o "APT::Sandbox::User=$(id -un)")
    mkdir -p "$1"/apt/{lists,archives}/partial
    "${apt[@]}" update
    "${apt[@]}" install --yes --download-only --no-install-recommends python3.11 libpython3.11-dev libstdc++6
    for package in "$1"/apt/archives/*.deb; do dpkg-deb --extract "$package" "$1"; done
    requirements | foreign_packages "$1/site" --platform manylinux2014_aarch64 --platform manylinux_2_28_aarch64
}

# ---- Steps that checks share

# The source distribution, and a copy that Cython has been through.
make_sdist() {
    rm -rf "$shared"
    mkdir -p "$shared/source"
    "$python" -m build --sdist --no-isolation --outdir "$shared" "$checkout" >"$work/log" 2>&1 ||
        { cat "$work/log"; exit 1; }
    tar -xzf "$shared"/*.tar.gz -C "$shared/source" --strip-components 1
    (cd "$shared/source" && "$python" setup.py --name >/dev/null)
}

build() {
    "$python" setup.py --quiet build_ext --inplace --force >/dev/null
}

# Builds with COMPILER for another platform, whose modules end in SUFFIX and link with the other arguments.
cross_build() {
    local compiler=$1 suffix=$2
    shift 2
    CC=$compiler LDSHARED="$compiler -shared $*" SETUPTOOLS_EXT_SUFFIX=$suffix build
}

# Puts the package as pip installs it in place of the source, and runs the whole suite on it.
test_installed() {
    local interpreter=$1
    shift
    rm -r wordsim
    "$interpreter" -m pip install --quiet --no-deps --no-cache-dir --target . "$@"
    "$interpreter" --version
    # Old and very new libraries warn about each other.
    PATH=$PWD/bin:$PATH "$interpreter" -m pytest -q -W ignore::DeprecationWarning
}

# The tests that run on every instruction set, with the Python that the arguments start.
test_every_isa() {
    local files
    mapfile -t files < <(grep -rl every_isa tests --include 'test_*.py')
    "$@" -m pytest -q -p tools.check_every_isa "${files[@]}"
}

# ---- Checks

check_sanitize() {
    local files
    # Each kernel is held against an oracle, or compared across instruction sets.
    mapfile -t files < <(grep -rlE 'every_isa|oracle|rapidfuzz' tests --include 'test_*.py')
    CC=gcc WORDSIM_SANITIZE=1 build
    # Python itself does not free everything at exit, so leaks cannot be told from its own.
    ASAN_OPTIONS=detect_leaks=0 LD_PRELOAD="$(gcc -print-file-name=libasan.so) $(gcc -print-file-name=libstdc++.so)" \
        "$python" -m pytest -q --capture=sys "${files[@]}"
}

# Reproduces all three papers from a wheel, in a clean environment and away from any source.
check_wheel() {
    mkdir "$work/clean"
    cd "$work/clean"
    unset PYTHONPATH
    "$python" -m pip wheel --quiet --no-deps --no-cache-dir "$shared"/*.tar.gz
    "$python" -m venv --without-pip venv
    "$python" -m pip --python venv/bin/python install --quiet --no-compile ./*.whl
    venv/bin/wordsim reproduce --seeds 2 --out report >findings.csv
    test -s report/report.html
}

check_oldest() {
    local place
    place=$(environment oldest)
    test_installed "$place/bin/python" --no-build-isolation "$shared"/*.tar.gz
}

check_newest() {
    local place
    place=$(environment newest)
    test_installed "$place/bin/python" "git+file://$checkout"
}

check_windows() {
    local place compiler
    place=$(environment windows)
    compiler="$(environment tools)/site/ziglang/zig cc -target x86_64-windows-gnu"
    CFLAGS="$STRICT -DMS_WIN64 -I$place/include" cross_build "$compiler" .pyd "$place/libs/python311.lib"
    # Wine 8 lacks the library from which Rust, and so python-calamine, gets random bytes.
    echo 'unsigned char SystemFunction036(void *, unsigned long);
        __declspec(dllexport) int ProcessPrng(void *bytes, unsigned long long n) { return SystemFunction036(bytes, n); }' \
        >random.c
    $compiler -shared -O1 random.c -ladvapi32 -o "$place/bcryptprimitives.dll"
    # Dask waits to see the clock stand still, as Windows' does between its ticks and Wine's never does.
    echo 'import time; time.time = lambda exact=time.time: exact() * 64 // 1 / 64' >sitecustomize.py
    # Wine's own C library lacks functions that NumPy calls.
    export WINEPREFIX=$place/wine WINEDEBUG=-all WINEDLLOVERRIDES=ucrtbase=n,b WINEPATH="$place;$place/Library/bin"
    export WORDSIM_REFERENCE_DATA=${WORDSIM_REFERENCE_DATA:+Z:$WORDSIM_REFERENCE_DATA}
    # Python under Wine can write to a pipe, but not to every kind of file.
    true | wine "$place/python.exe" -m wordsim info 2>&1 | grep 'instruction set,avx'
    true | wine "$place/python.exe" -m pytest -q 2>&1 | cat
}

check_macos() {
    local place tools
    place=$(environment macos)
    tools=$(environment tools)
    for processor in aarch64 x86_64; do
        CFLAGS="$STRICT -I$place/$processor/include/python3.11" \
            cross_build "$tools/site/ziglang/zig cc -target $processor-macos" .so -undefined dynamic_lookup
    done
}

# Compiles csrc/ in clang's MSVC mode, and then again through the branches that only MSVC itself takes.
check_msvc() {
    mkdir headers
    # Microsoft's C library cannot be had here, and the routines use little of it.
    echo '#include <stddef.h>
        void *memcpy(void *, const void *, size_t), *memmove(void *, const void *, size_t), *memset(void *, int, size_t);' \
        >headers/string.h
    echo '#define HUGE_VAL __builtin_huge_val()
        #define INFINITY __builtin_inff()
        float fmaf(float, float, float), sqrtf(float), fabsf(float);
        double fma(double, double, double), sqrt(double), fabs(double);
        int ilogb(double);' >headers/math.h
    echo '#include "denormals.h"
        uint64_t flush(void) { return flush_denormals(); }' >csrc/flush.c
    local compile=(clang -ffreestanding -isystem headers -pedantic -Wno-language-extension-token -Wall -Wvla -Werror)
    local as_msvc=(-U__clang__ -Wno-unknown-pragmas -fsyntax-only)
    "${compile[@]}" --target=x86_64-pc-windows-msvc -S csrc/*.c
    "${compile[@]}" --target=x86_64-pc-windows-msvc "${as_msvc[@]}" -mavx512f -mfma csrc/*.c
    "${compile[@]}" --target=aarch64-pc-windows-msvc -S csrc/*.c
    "${compile[@]}" --target=aarch64-pc-windows-msvc "${as_msvc[@]}" csrc/*.c
    grep -qi 'msr.*fpcr' flush.s
}

check_clang() {
    CC=clang LDSHARED="clang -shared" CFLAGS=$STRICT build
    test_every_isa "$python"
}

# Debian's arm64 Python runs under qemu.
check_neon() {
    local place
    place=$(environment arm64)
    CFLAGS="$STRICT -I$place/usr/include/python3.11 -idirafter $place/usr/include" cross_build aarch64-linux-gnu-gcc .so
    local emulated=(qemu-aarch64 -cpu cortex-a72 -L "$place" -E "PYTHONPATH=$place/site" "$place/usr/bin/python3.11")
    "${emulated[@]}" -c 'from wordsim._kernels import isa; assert isa.name() == "neon"'
    test_every_isa "${emulated[@]}"
}

# For processors that lack AVX-512: SIMDe runs its intrinsics on AVX2.
check_avx512() {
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
    "$python" -c 'from wordsim._kernels import isa; assert isa.name() == "avx512"'
    test_every_isa "$python"
}

check_workflows() {
    local tools
    tools=$(environment tools)
    "$tools/bin/actionlint" "$checkout"/.github/workflows/*.yml
}

for check; do
    if [ "$check" = sdist ]; then
        make_sdist
        continue
    fi
    echo "== $check"
    SECONDS=0
    cp -a "$shared/source" "$work/$check"
    (
        cd "$work/$check"
        export PYTHONPATH=$PWD
        "check_$check"
    )
    echo "== $check passed in $SECONDS s"
done
