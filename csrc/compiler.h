/* What compilers spell differently. */
#ifndef WORDSIM_COMPILER_H
#define WORDSIM_COMPILER_H

#include <stdint.h>

#ifdef _MSC_VER
#include <intrin.h>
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
