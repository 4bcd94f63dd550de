#ifndef WORDSIM_IAC_ROUTINES_H
#define WORDSIM_IAC_ROUTINES_H

#include "vector_math.h"

#define ROW_VECTORS (IAC_WIDTH / DOUBLE_LANES)

/* Visits each vector of each row: `at` is its place in the array, and `column` its place in the row. */
#define FOR_VECTORS(rows)                                                       \
    for (ptrdiff_t row = 0, at = 0; row < (rows); row++)                        \
        UNROLL for (int column = 0; column < IAC_WIDTH; column += DOUBLE_LANES, at += DOUBLE_LANES)
#define PARAMETER(name) vd_load(layer + (name) * IAC_WIDTH + column)

static void iac_send(double *outputs, double *inhibitions, const double *activations, const double *layer,
                     int sigmoid, int rows) {
    FOR_VECTORS(rows) {
        vd sent = vd_max(vd_load(activations + at), vd_set(0.0));
        vd_store(outputs + at, sent);
        if (sigmoid) {
            vd power = vd_exp(vd_mul(PARAMETER(IAC_STEEPNESS), vd_sub(PARAMETER(IAC_CROSSOVER), sent)));
            sent = vd_div(vd_set(15.0), vd_add(vd_set(1.5), power));
        }
        vd_store(inhibitions + at, sent);
    }
}

static void iac_add_terms(double *sums, const double *sheet, const IacTerm *terms, const int64_t *starts, int rows) {
    for (ptrdiff_t row = 0; row < rows; row++) {
        vd sum[ROW_VECTORS];
        UNROLL for (int i = 0; i < ROW_VECTORS; i++) sum[i] = vd_set(0.0);
        for (const IacTerm *term = terms + starts[row]; term < terms + starts[row + 1]; term++) {
            const double *factor = sheet + (ptrdiff_t)term->factor * IAC_WIDTH;
            const double *source = sheet + (ptrdiff_t)term->source * IAC_WIDTH;
            UNROLL for (int i = 0; i < ROW_VECTORS; i++) {
                vd weight = vd_mul(vd_set(term->coefficient), vd_load(factor + i * DOUBLE_LANES));
                sum[i] = vd_fma(weight, vd_load(source + i * DOUBLE_LANES), sum[i]);
            }
        }
        UNROLL for (int i = 0; i < ROW_VECTORS; i++) vd_store(sums + row * IAC_WIDTH + i * DOUBLE_LANES, sum[i]);
    }
}

static void iac_update(double *activations, const double *nets, const double *rests, const double *layer, int rows) {
    FOR_VECTORS(rows) {
        vd now = vd_load(activations + at), net = vd_load(nets + at);
        vd low = PARAMETER(IAC_MINIMUM), high = PARAMETER(IAC_MAXIMUM);
        vd room = vd_if_greater(net, vd_set(0.0), vd_sub(high, now), vd_sub(now, low));
        vd next = vd_fma(room, net, vd_fma(PARAMETER(IAC_DECAY), vd_sub(vd_load(rests + at), now), now));
        vd_store(activations + at, vd_min(vd_max(next, low), high));
    }
}

static void iac_strengths(double *out, const double *activations, double scale, int rows) {
    FOR_VECTORS(rows) vd_store(out + at, vd_exp(vd_mul(vd_set(scale), vd_load(activations + at))));
}

static void iac_surprisals(double *out, const double *activations, const double *pattern, int rows) {
    FOR_VECTORS(rows) {
        vd on = vd_min(vd_add(vd_max(vd_load(activations + at), vd_set(0.0)), vd_set(0.01)), vd_set(1.0 - 1e-12));
        vd right = vd_if_greater(vd_load(pattern + at), vd_set(0.0), on, vd_sub(vd_set(1.0), on));
        vd_store(out + at, vd_sub(vd_set(0.0), vd_log(right)));
    }
}

/* Compilers vectorise these two loops over bits by themselves. */
static void iac_tally(uint64_t *__restrict planes, const uint64_t *__restrict members, ptrdiff_t blocks) {
    for (ptrdiff_t first = 0; first < blocks; first += IAC_WIDTH, planes += IAC_PLANES * IAC_WIDTH)
        ROLLED for (int i = 0; i < IAC_WIDTH; i++) {
            uint64_t carry = members[first + i];
            UNROLL for (int plane = 0; plane < IAC_PLANES; plane++) {
                uint64_t digit = planes[plane * IAC_WIDTH + i];
                planes[plane * IAC_WIDTH + i] = digit ^ carry;
                carry &= digit;
            }
        }
}

static int iac_shortlist(int32_t *__restrict units, uint64_t *__restrict scratch, const uint64_t *__restrict planes,
                         ptrdiff_t blocks, int least) {
    /* A count reaches `least` when adding its complement carries out of the top plane. */
    uint64_t complement[IAC_PLANES];
    int count = 0, kept = 0;
    UNROLL for (int plane = 0; plane < IAC_PLANES; plane++) complement[plane] = (uint64_t)(least >> plane & 1) - 1;
    for (ptrdiff_t first = 0; first < blocks; first += IAC_WIDTH, planes += IAC_PLANES * IAC_WIDTH) {
        uint64_t chosen[IAC_WIDTH], any = 0;
        ROLLED for (int i = 0; i < IAC_WIDTH; i++) {
            uint64_t carry = ~(uint64_t)0;
            UNROLL for (int plane = 0; plane < IAC_PLANES; plane++) {
                uint64_t digit = planes[plane * IAC_WIDTH + i];
                carry = (digit & carry) | (complement[plane] & (digit | carry));
            }
            any |= chosen[i] = carry;
        }
        if (!any) continue;
        /* Gathers the words that have a bit without a branch, which could not be predicted. */
        for (int i = 0; i < IAC_WIDTH; i++) {
            scratch[2 * kept] = chosen[i];
            scratch[2 * kept + 1] = 64 * (first + i);
            kept += chosen[i] != 0;
        }
    }
    for (int k = 0; k < kept; k++)
        for (uint64_t bits = scratch[2 * k]; bits; bits &= bits - 1)
            units[count++] = (int32_t)scratch[2 * k + 1] + lowest_bit(bits);
    return count;
}

static const IacRoutines iac_routines = {iac_send,       iac_add_terms, iac_update,   iac_strengths,
                                         iac_surprisals, iac_tally,     iac_shortlist};

#endif
