/* Declares the AVX intrinsics, in a file that is compiled for any x86-64 processor. */
#ifndef WORDSIM_X86_INTRINSICS_H
#define WORDSIM_X86_INTRINSICS_H

#include <immintrin.h>

#include "compiler.h"

/* In MSVC mode, clang's immintrin.h leaves out the sets that the command line does not enable. In this order. */
#if defined(__clang__) && defined(_MSC_VER)
#include <smmintrin.h>
#include <avxintrin.h>
#include <avx2intrin.h>
#include <fmaintrin.h>
#include <avx512fintrin.h>
#endif

#endif
