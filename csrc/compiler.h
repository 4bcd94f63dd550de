/* What compilers spell differently. */
#ifndef WORDSIM_COMPILER_H
#define WORDSIM_COMPILER_H

#include <stdint.h>

/* A fused multiply-add rounds once, so the compiler may not choose where to use one. GCC needs a flag for this. */
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#endif

#ifdef _MSC_VER
#include <intrin.h>
#endif

#if defined(_MSC_VER) && !defined(__clang__)
#define INLINE static __forceinline
#define UNROLL
#define ROLLED
#define prefetch(address) ((void)(address))
#define conceal(pointer) ((void)(pointer))
INLINE int lowest_bit(uint64_t bits) {
    unsigned long position;
    _BitScanForward64(&position, bits);
    return (int)position;
}
#else
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("GCC unroll 16")
/* A loop that is unrolled first is no longer vectorised. */
#define ROLLED _Pragma("GCC unroll 1")
/* Without the empty statement, GCC deletes a loop that only prefetches. */
#define prefetch(address) do { __builtin_prefetch(address); __asm__ volatile(""); } while (0)
/* Hides where a pointer came from. GCC would keep one for each unrolled row, and run out of registers. */
#define conceal(pointer) __asm__ volatile("" : "+r"(pointer))
#define lowest_bit __builtin_ctzll
#endif

#endif
