"""Builds the Cython modules. WORDSIM_SANITIZE=1 adds bounds checks, AddressSanitizer and UBSan."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

SANITIZE = os.environ.get("WORDSIM_SANITIZE") == "1"
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-O1"] if SANITIZE else []
# The compiler may not fuse or reorder arithmetic, or one seed would give different networks.
FLAGS = (
    ["/O2", "/fp:precise"] if sys.platform == "win32" else ["-O3", "-g0", "-ffp-contract=off", "-fno-wrapv"]
)
# Cython's support for memory views is most of a module, so it is compiled once for them all.
SHARED = "wordsim._kernels._cython_support"


def extension(source: Path) -> Extension:
    # Only `isa` holds the vector routines: the other modules ask it for them.
    routines = sorted(Path("csrc").glob("*.c")) if source.stem == "isa" else []
    return Extension(
        ".".join(source.with_suffix("").parts),
        [path.as_posix() for path in [source, *routines]],
        include_dirs=["csrc"],
        depends=[path.as_posix() for path in sorted(Path("csrc").glob("*.h"))],
        extra_compile_args=FLAGS + SANITIZERS,
        extra_link_args=SANITIZERS,
    )


setup(
    ext_modules=cythonize(
        [
            *map(extension, sorted(Path("wordsim/_kernels").glob("*.pyx"))),
            Extension(SHARED, [], extra_compile_args=FLAGS),
        ],
        shared_utility_qualified_name=SHARED,
        build_dir="build/checked" if SANITIZE else "build/cython",
        compiler_directives={
            "language_level": 3,
            "boundscheck": SANITIZE,
            "initializedcheck": SANITIZE,
            "wraparound": False,
            "show_performance_hints": not SANITIZE,
            "cdivision": True,
        },
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
