#include "routines.h"

#ifdef WORDSIM_X86
#include "x86_intrinsics.h"

#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx512f,avx2,fma"))), apply_to = function)
#elif defined(__GNUC__)
#pragma GCC target("avx512f,avx2,fma")
#endif

#define TARGET_AVX512
#define NAME "avx512"
#define TABLE avx512_routines
#include "table.h"

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
