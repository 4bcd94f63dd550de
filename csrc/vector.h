/* The vector vocabulary, mapped once to each instruction set.
 *
 * vf holds LANES floats, vd holds DOUBLE_LANES doubles, and vb as many 64-bit words of bits. Every operation
 * rounds as IEEE 754 says, so a routine whose order does not depend on LANES gives the same bits everywhere.
 *
 *   fma(a, b, c)    a * b + c, rounded once
 *   scale(x, n)     x * 2^k, for the integer k in the low bits of n
 *   exponent(x)     floor(log2(x)), for a positive normal x
 *   at_least(a, b)  an integer with bit i set where lane i of a >= that of b
 *   and_not(a, b)   a & ~b
 *   any(a)          whether any bit is set
 *   quarters(rows)  rows 0, 4, 8 ... side by side, each folded in half until four lanes are left
 *   pairs(a, b)     in every four lanes: a0 + a1, a2 + a3, b0 + b1, b2 + b3 */
#ifndef WORDSIM_VECTOR_H
#define WORDSIM_VECTOR_H

#include "compiler.h"
#include "routines.h"

#if defined(TARGET_AVX512) || defined(TARGET_AVX2)

#ifdef TARGET_AVX512
#define LANES 16
#define REGISTERS 32
#define DOUBLE_LANES 8
#define X86(operation) _mm512_##operation
#define X86_BITS(type, x) _mm512_cast##type##_si512(x)
#define X86_REAL(type, x) _mm512_castsi512_##type(x)
typedef __m512 vf;
typedef __m512d vd;
typedef __m512i vb;
#define X86_WHOLE(operation) _mm512_##operation##_si512
#define vb_set _mm512_set1_epi64
INLINE int vb_any(vb a) { return _mm512_test_epi64_mask(a, a) != 0; }
#define vd_if_greater(a, b, yes, no) _mm512_mask_blend_pd(_mm512_cmp_pd_mask(a, b, _CMP_GT_OQ), no, yes)
#define vd_at_least(a, b) ((unsigned)_mm512_cmp_pd_mask(a, b, _CMP_GE_OQ))
INLINE vf vf_halves(vf a, vf b) {
    return _mm512_add_ps(_mm512_shuffle_f32x4(a, b, 0x44), _mm512_shuffle_f32x4(a, b, 0xEE));
}
INLINE vf vf_quarters(const vf *rows) {
    vf a = vf_halves(rows[0], rows[4]), b = vf_halves(rows[8], rows[12]);
    return _mm512_add_ps(_mm512_shuffle_f32x4(a, b, 0x88), _mm512_shuffle_f32x4(a, b, 0xDD));
}
#else
#define LANES 8
#define REGISTERS 16
#define DOUBLE_LANES 4
#define X86(operation) _mm256_##operation
#define X86_BITS(type, x) _mm256_cast##type##_si256(x)
#define X86_REAL(type, x) _mm256_castsi256_##type(x)
typedef __m256 vf;
typedef __m256d vd;
typedef __m256i vb;
#define X86_WHOLE(operation) _mm256_##operation##_si256
#define vb_set _mm256_set1_epi64x
INLINE int vb_any(vb a) { return !_mm256_testz_si256(a, a); }
#define vd_if_greater(a, b, yes, no) _mm256_blendv_pd(no, yes, _mm256_cmp_pd(a, b, _CMP_GT_OQ))
#define vd_at_least(a, b) ((unsigned)_mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_GE_OQ)))
INLINE vf vf_quarters(const vf *rows) {
    return _mm256_add_ps(_mm256_blend_ps(rows[0], rows[4], 0xF0), _mm256_permute2f128_ps(rows[0], rows[4], 0x21));
}
#endif

#define vf_load X86(loadu_ps)
#define vf_store X86(storeu_ps)
#define vf_set X86(set1_ps)
#define vf_add X86(add_ps)
#define vf_sub X86(sub_ps)
#define vf_mul X86(mul_ps)
#define vf_div X86(div_ps)
#define vf_sqrt X86(sqrt_ps)
#define vf_fma X86(fmadd_ps)
#define vf_min X86(min_ps)
#define vf_max X86(max_ps)
#define vf_scale(x, n) X86_REAL(ps, X86(add_epi32)(X86_BITS(ps, x), X86(slli_epi32)(X86_BITS(ps, n), 23)))
INLINE vf vf_pairs(vf a, vf b) { return vf_add(X86(shuffle_ps)(a, b, 0x88), X86(shuffle_ps)(a, b, 0xDD)); }

#define vd_load X86(loadu_pd)
#define vd_store X86(storeu_pd)
#define vd_set X86(set1_pd)
#define vd_add X86(add_pd)
#define vd_sub X86(sub_pd)
#define vd_mul X86(mul_pd)
#define vd_div X86(div_pd)
#define vd_fma X86(fmadd_pd)
#define vd_min X86(min_pd)
#define vd_max X86(max_pd)
#define vd_scale(x, n) X86_REAL(pd, X86(add_epi64)(X86_BITS(pd, x), X86(slli_epi64)(X86_BITS(pd, n), 52)))
INLINE vd vd_exponent(vd x) {
    const vd whole = vd_set(4503599627370496.0); /* 2^52, whose low bits count in ones */
    vd biased = X86_REAL(pd, X86(add_epi64)(X86(srli_epi64)(X86_BITS(pd, x), 52), X86_BITS(pd, whole)));
    return vd_sub(biased, vd_add(whole, vd_set(1023.0)));
}

#define vb_load(p) X86_WHOLE(loadu)((const vb *)(p))
#define vb_store(p, a) X86_WHOLE(storeu)((vb *)(p), a)
#define vb_and X86_WHOLE(and)
#define vb_or X86_WHOLE(or)
#define vb_xor X86_WHOLE(xor)
#define vb_and_not(a, b) X86_WHOLE(andnot)(b, a)
#define vb_halve(a) X86(srli_epi64)(a, 1)

#elif defined(TARGET_NEON)

#define LANES 4
#define REGISTERS 32
#define DOUBLE_LANES 2
typedef float32x4_t vf;
typedef float64x2_t vd;
typedef uint64x2_t vb;

#define vf_load vld1q_f32
#define vf_store vst1q_f32
#define vf_set vdupq_n_f32
#define vf_add vaddq_f32
#define vf_sub vsubq_f32
#define vf_mul vmulq_f32
#define vf_div vdivq_f32
#define vf_sqrt vsqrtq_f32
#define vf_fma(a, b, c) vfmaq_f32(c, a, b)
#define vf_min vminq_f32
#define vf_max vmaxq_f32
#define vf_scale(x, n) \
    vreinterpretq_f32_u32(vaddq_u32(vreinterpretq_u32_f32(x), vshlq_n_u32(vreinterpretq_u32_f32(n), 23)))
#define vf_quarters(rows) (rows)[0]
#define vf_pairs vpaddq_f32

#define vd_load vld1q_f64
#define vd_store vst1q_f64
#define vd_set vdupq_n_f64
#define vd_add vaddq_f64
#define vd_sub vsubq_f64
#define vd_mul vmulq_f64
#define vd_div vdivq_f64
#define vd_fma(a, b, c) vfmaq_f64(c, a, b)
#define vd_min vminq_f64
#define vd_max vmaxq_f64
#define vd_scale(x, n) \
    vreinterpretq_f64_u64(vaddq_u64(vreinterpretq_u64_f64(x), vshlq_n_u64(vreinterpretq_u64_f64(n), 52)))
#define vd_exponent(x) vsubq_f64(vcvtq_f64_u64(vshrq_n_u64(vreinterpretq_u64_f64(x), 52)), vdupq_n_f64(1023.0))
#define vd_if_greater(a, b, yes, no) vbslq_f64(vcgtq_f64(a, b), yes, no)
INLINE unsigned vd_at_least(vd a, vd b) {
    uint64x2_t lanes = vcgeq_f64(a, b);
    return (unsigned)((vgetq_lane_u64(lanes, 0) & 1) | (vgetq_lane_u64(lanes, 1) & 2));
}

#define vb_load vld1q_u64
#define vb_store(p, a) vst1q_u8(p, vreinterpretq_u8_u64(a))
#define vb_set vdupq_n_u64
#define vb_and vandq_u64
#define vb_or vorrq_u64
#define vb_xor veorq_u64
#define vb_and_not vbicq_u64
INLINE int vb_any(vb a) { return vmaxvq_u32(vreinterpretq_u32_u64(a)) != 0; }
#define vb_halve(a) vshrq_n_u64(a, 1)

#else /* plain C */

#include <math.h>
#include <string.h>

#define LANES 4
#define REGISTERS 16
#define DOUBLE_LANES 1
typedef union { float lane[LANES]; uint32_t bits[LANES]; } vf;
typedef double vd;
typedef uint64_t vb;

#define EACH_LANE(part, value) { vf r; for (int i = 0; i < LANES; i++) r.part[i] = (value); return r; }
static inline vf vf_load(const float *p) EACH_LANE(lane, p[i])
static inline void vf_store(float *p, vf a) { for (int i = 0; i < LANES; i++) p[i] = a.lane[i]; }
static inline vf vf_set(float x) EACH_LANE(lane, x)
static inline vf vf_add(vf a, vf b) EACH_LANE(lane, a.lane[i] + b.lane[i])
static inline vf vf_sub(vf a, vf b) EACH_LANE(lane, a.lane[i] - b.lane[i])
static inline vf vf_mul(vf a, vf b) EACH_LANE(lane, a.lane[i] * b.lane[i])
static inline vf vf_div(vf a, vf b) EACH_LANE(lane, a.lane[i] / b.lane[i])
static inline vf vf_sqrt(vf a) EACH_LANE(lane, sqrtf(a.lane[i]))
static inline vf vf_fma(vf a, vf b, vf c) EACH_LANE(lane, fmaf(a.lane[i], b.lane[i], c.lane[i]))
static inline vf vf_min(vf a, vf b) EACH_LANE(lane, a.lane[i] < b.lane[i] ? a.lane[i] : b.lane[i])
static inline vf vf_max(vf a, vf b) EACH_LANE(lane, a.lane[i] > b.lane[i] ? a.lane[i] : b.lane[i])
static inline vf vf_scale(vf x, vf n) EACH_LANE(bits, x.bits[i] + (n.bits[i] << 23))
#define vf_quarters(rows) (rows)[0]
static inline vf vf_pairs(vf a, vf b)
    EACH_LANE(lane, (i < 2 ? a : b).lane[2 * i % 4] + (i < 2 ? a : b).lane[2 * i % 4 + 1])

INLINE vd vd_load(const double *p) { return *p; }
INLINE void vd_store(double *p, vd a) { *p = a; }
INLINE vd vd_set(double x) { return x; }
INLINE vd vd_add(vd a, vd b) { return a + b; }
INLINE vd vd_sub(vd a, vd b) { return a - b; }
INLINE vd vd_mul(vd a, vd b) { return a * b; }
INLINE vd vd_div(vd a, vd b) { return a / b; }
INLINE vd vd_fma(vd a, vd b, vd c) { return fma(a, b, c); }
INLINE vd vd_min(vd a, vd b) { return a < b ? a : b; }
INLINE vd vd_max(vd a, vd b) { return a > b ? a : b; }
INLINE vd vd_scale(vd x, vd n) {
    union { double real; uint64_t bits; } a = {x}, b = {n};
    a.bits += b.bits << 52;
    return a.real;
}
INLINE vd vd_exponent(vd x) { return ilogb(x); }
INLINE vd vd_if_greater(vd a, vd b, vd yes, vd no) { return a > b ? yes : no; }
INLINE unsigned vd_at_least(vd a, vd b) { return a >= b; }

INLINE vb vb_load(const uint64_t *p) { return *p; }
INLINE void vb_store(uint8_t *p, vb a) { memcpy(p, &a, sizeof a); }
INLINE vb vb_set(uint64_t x) { return x; }
INLINE vb vb_and(vb a, vb b) { return a & b; }
INLINE vb vb_or(vb a, vb b) { return a | b; }
INLINE vb vb_xor(vb a, vb b) { return a ^ b; }
INLINE vb vb_and_not(vb a, vb b) { return a & ~b; }
INLINE int vb_any(vb a) { return a != 0; }
INLINE vb vb_halve(vb a) { return a >> 1; }

#endif
#endif
