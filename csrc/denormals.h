/* Idle momentum decays into the denormals, which are very slow: a loop flushes them while it runs. */
#ifndef WORDSIM_DENORMALS_H
#define WORDSIM_DENORMALS_H

#include "compiler.h"
#include "routines.h"

#if defined(WORDSIM_X86)
#include <xmmintrin.h>
#define FLUSH_BITS 0x8040u
static inline uint64_t float_mode(void) { return _mm_getcsr(); }
static inline void set_float_mode(uint64_t mode) { _mm_setcsr((unsigned)mode); }
#elif defined(_M_ARM64) && defined(_MSC_VER)
#define FLUSH_BITS (1u << 24)
#define FPCR_REGISTER 0x5A20 /* ARM64_SYSREG(3, 3, 4, 4, 0) */
static inline uint64_t float_mode(void) { return (uint64_t)_ReadStatusReg(FPCR_REGISTER); }
static inline void set_float_mode(uint64_t mode) { _WriteStatusReg(FPCR_REGISTER, (int64_t)mode); }
#elif defined(__aarch64__)
#define FLUSH_BITS (1u << 24)
static inline uint64_t float_mode(void) {
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}
static inline void set_float_mode(uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#else
#define FLUSH_BITS 0u
static inline uint64_t float_mode(void) { return 0; }
static inline void set_float_mode(uint64_t mode) { (void)mode; }
#endif

/* Returns the caller's mode, to be handed back to set_float_mode. */
static inline uint64_t flush_denormals(void) {
    uint64_t mode = float_mode();
    set_float_mode(mode | FLUSH_BITS);
    return mode;
}

#endif
