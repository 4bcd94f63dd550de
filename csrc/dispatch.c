/* Asks the processor which instruction sets it runs. */
#include "routines.h"

extern const Routines avx512_routines, avx2_routines, neon_routines, plain_routines;

#if defined(WORDSIM_X86) && defined(_WIN32)
/* Not every compiler for Windows has the library behind __builtin_cpu_supports, which then finds nothing. */
#include <intrin.h>

#ifndef _MSC_VER
__attribute__((target("xsave")))
#endif
static int supports(int feature_bit, unsigned saved_registers) {
    const int fma_and_xsave = 1 << 12 | 1 << 27;
    int basic[4], extended[4];
    __cpuid(basic, 1);
    __cpuidex(extended, 7, 0);
    return (basic[2] & fma_and_xsave) == fma_and_xsave && (extended[1] >> feature_bit & 1) &&
           (_xgetbv(0) & saved_registers) == saved_registers;
}
#define HAS_AVX512 supports(16, 0xE6)
#define HAS_AVX2 supports(5, 0x06)
#else
#define HAS_AVX512 __builtin_cpu_supports("avx512f")
#define HAS_AVX2 (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
#endif

const Routines *supported_routines(int rank) {
#if defined(WORDSIM_X86)
    if (HAS_AVX512 && rank-- == 0) return &avx512_routines;
    if (HAS_AVX2 && rank-- == 0) return &avx2_routines;
#elif defined(WORDSIM_ARM)
    if (rank-- == 0) return &neon_routines;
#endif
    return rank == 0 ? &plain_routines : NULL;
}
