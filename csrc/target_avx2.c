#include "routines.h"

#ifdef WORDSIM_X86
#include "x86_intrinsics.h"

#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx2,fma"))), apply_to = function)
#elif defined(__GNUC__)
#pragma GCC target("avx2,fma")
#endif

#define TARGET_AVX2
#define NAME "avx2"
#define TABLE avx2_routines
#include "table.h"

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
