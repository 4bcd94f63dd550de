/* Sums and functions whose bits do not depend on the instruction set or the C library. */
#ifndef WORDSIM_VECTOR_MATH_H
#define WORDSIM_VECTOR_MATH_H

#include "vector.h"

/* A long sum runs in SUM_LANES logical lanes, which take PARTS vectors. */
#define PARTS (SUM_LANES / LANES)

INLINE int vectors_for(int floats) { return (floats + LANES - 1) / LANES; }

/* a * b + c, rounded twice, for loops with many stores: on AMD's Zen 3 a fused operation holds up a store. */
INLINE vf vf_mul_add(vf a, vf b, vf c) { return vf_add(vf_mul(a, b), c); }

/* Pins a vector to a register here. GCC would load it twice, or put off computing it until it must spill. */
INLINE vf vf_hold(vf x) {
#if defined(__GNUC__) && defined(TARGET_AVX2)
    __asm__ volatile("" : "+x"(x));
#endif
    return x;
}

/* Folds the logical lanes of one sum in half until they fit one vector. */
INLINE vf vf_fold(const vf *parts) {
#if PARTS == 4
    return vf_add(vf_add(parts[0], parts[2]), vf_add(parts[1], parts[3]));
#elif PARTS == 2
    return vf_add(parts[0], parts[1]);
#else
    return parts[0];
#endif
}

/* Lane i of the result is the total of folded[i], for LANES folded sums. */
INLINE vf vf_totals(const vf *folded) {
    return vf_pairs(vf_pairs(vf_quarters(folded), vf_quarters(folded + 1)),
                    vf_pairs(vf_quarters(folded + 2), vf_quarters(folded + 3)));
}

/* The total of one sum, in every lane. */
INLINE vf vf_total(const vf *parts) {
    vf folded[LANES];
    UNROLL for (int i = 0; i < LANES; i++) folded[i] = vf_fold(parts);
    return vf_totals(folded);
}

/* e^x = 2^k e^r with |r| <= ln(2) / 2, by a minimax polynomial: about 2 units in the last place. */
INLINE vf vf_exp(vf x) {
    const vf rounder = vf_set(12582912.0f); /* 1.5 * 2^23 leaves k in the low bits */
    x = vf_min(vf_set(86.0f), vf_max(vf_set(-86.0f), x));
    vf shifted = vf_fma(x, vf_set(1.44269504f), rounder), k = vf_sub(shifted, rounder);
    vf r = vf_fma(k, vf_set(1.90465430e-9f), vf_fma(k, vf_set(-0.693147182f), x)), square = vf_mul(r, r);
    vf high = vf_fma(vf_fma(r, vf_set(0.00829031505f), vf_set(0.0418979302f)), square,
                     vf_fma(r, vf_set(0.166676357f), vf_set(0.499991506f)));
    return vf_scale(vf_fma(high, square, vf_fma(r, vf_set(0.999999702f), vf_set(1.0f))), shifted);
}

INLINE vf vf_logistic(vf net) {
    const vf one = vf_set(1.0f);
    return vf_div(one, vf_add(one, vf_exp(vf_sub(vf_set(0.0f), net))));
}

/* The logistic's derivative, from its value. */
INLINE vf vf_slope(vf activation) { return vf_mul(activation, vf_sub(vf_set(1.0f), activation)); }

#define ROUNDER 6755399441055744.0 /* adding 1.5 * 2^52 leaves a whole number in the low bits */
#define LN2_HIGH 0.6931471805599453
#define LN2_LOW 2.3190468138462996e-17

/* Even and odd powers run side by side, which halves the chain of dependent operations. */
INLINE vd vd_polynomial(vd x, const double *coefficients, int pairs) {
    vd square = vd_mul(x, x), even = vd_set(coefficients[2 * pairs - 2]), odd = vd_set(coefficients[2 * pairs - 1]);
    UNROLL for (int i = pairs - 2; i >= 0; i--) {
        even = vd_fma(even, square, vd_set(coefficients[2 * i]));
        odd = vd_fma(odd, square, vd_set(coefficients[2 * i + 1]));
    }
    return vd_fma(odd, x, even);
}

/* e^x = 2^k e^r with |r| <= ln(2) / 2, by Taylor's series. */
INLINE vd vd_exp(vd x) {
    static const double series[] = {1.0,           1.0,            1.0 / 2,         1.0 / 6,         1.0 / 24,
                                    1.0 / 120,     1.0 / 720,      1.0 / 5040,      1.0 / 40320,     1.0 / 362880,
                                    1.0 / 3628800, 1.0 / 39916800, 1.0 / 479001600, 1.0 / 6227020800};
    x = vd_min(vd_set(700.0), vd_max(vd_set(-700.0), x));
    vd shifted = vd_fma(x, vd_set(1.4426950408889634), vd_set(ROUNDER)), k = vd_sub(shifted, vd_set(ROUNDER));
    vd r = vd_fma(k, vd_set(-LN2_LOW), vd_fma(k, vd_set(-LN2_HIGH), x));
    return vd_scale(vd_polynomial(r, series, 7), shifted);
}

/* ln(2^k m) = k ln(2) + 2 atanh((m - 1) / (m + 1)), with m within a factor sqrt(2) of 1. */
INLINE vd vd_log(vd x) {
    static const double series[] = {2.0,      2.0 / 3,  2.0 / 5,  2.0 / 7,  2.0 / 9,
                                    2.0 / 11, 2.0 / 13, 2.0 / 15, 2.0 / 17, 2.0 / 19};
    vd k = vd_exponent(vd_mul(x, vd_set(1.4142135623730951))), m = vd_scale(x, vd_sub(vd_set(ROUNDER), k));
    vd ratio = vd_div(vd_sub(m, vd_set(1.0)), vd_add(m, vd_set(1.0)));
    return vd_fma(k, vd_set(LN2_HIGH), vd_mul(ratio, vd_polynomial(vd_mul(ratio, ratio), series, 5)));
}

#endif
