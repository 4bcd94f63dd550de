#ifndef WORDSIM_IAC_ROUTINES_H
#define WORDSIM_IAC_ROUTINES_H

#include <string.h>

#include "vector_math.h"

#define IAC_PARTS (IAC_WIDTH / DOUBLE_LANES)

/* Visits each vector of the rows that hold `count` numbers: `at` is its place, and `part` its place in its row. */
#define IAC_EACH_PART UNROLL for (int part = 0; part < IAC_PARTS; part++)
#define IAC_EACH_VECTOR(count)                  \
    for (ptrdiff_t at = 0; at < (count);)       \
        UNROLL for (int part = 0; part < IAC_PARTS; part++, at += DOUBLE_LANES)

INLINE double iac_row_sum(vd *parts) {
    double lanes[DOUBLE_LANES];
    UNROLL for (int half = IAC_PARTS / 2; half; half /= 2)
        UNROLL for (int i = 0; i < half; i++) parts[i] = vd_add(parts[i], parts[i + half]);
    vd_store(lanes, parts[0]);
    UNROLL for (int half = DOUBLE_LANES / 2; half; half /= 2)
        UNROLL for (int i = 0; i < half; i++) lanes[i] += lanes[i + half];
    return lanes[0];
}

INLINE double iac_largest(vd values) {
    double lanes[DOUBLE_LANES];
    vd_store(lanes, values);
    UNROLL for (int half = DOUBLE_LANES / 2; half; half /= 2)
        UNROLL for (int i = 0; i < half; i++) lanes[i] = lanes[i] > lanes[i + half] ? lanes[i] : lanes[i + half];
    return lanes[0];
}

/* A bit for each lane that is above zero. */
INLINE unsigned iac_positive(vd values) { return vd_at_least(vd_set(0.0), values) ^ ((1u << DOUBLE_LANES) - 1); }

/* One pass over a layer's slots. The two flags are constants, so each use compiles to a loop of its own. */
INLINE void iac_pass(IacLayer *layer, const int moving, const int sigmoid) {
    const IacLayer in = *layer;
    const vd zero = vd_set(0.0), low = vd_set(in.minimum), high = vd_set(in.maximum);
    vd totals[IAC_PARTS], pressures[IAC_PARTS], top = low;
    IAC_EACH_PART totals[part] = pressures[part] = zero;
    IAC_EACH_VECTOR(in.awake) {
        vd a = vd_load(in.activations + at);
        if (moving) {
            /* `common` holds the inhibition of all units, so each gets its own share back. */
            vd net = vd_fma(vd_set(in.inhibition), vd_load(in.own + at), vd_set(in.common));
            net = vd_add(net, vd_add(vd_load(in.external + at), vd_load(in.received + at)));
            vd rest = vd_load(in.rests + at), room = vd_if_greater(net, zero, vd_sub(high, a), vd_sub(a, low));
            a = vd_fma(room, net, vd_fma(vd_set(in.decay), vd_sub(rest, a), a));
            a = vd_min(vd_max(a, in.floor_at_rest ? rest : low), high);
            vd_store(in.activations + at, a);
            vd_store(in.received + at, zero);
            vd_store(in.peaks + at, vd_max(a, vd_load(in.peaks + at)));
        }
        vd output = vd_max(a, zero), own = output;
        /* Where no unit sends, g(a) - g(0) is zero, as `own` already is. */
        if (sigmoid && (!moving || iac_positive(a))) {
            vd power = vd_exp(vd_mul(vd_set(in.steepness), vd_sub(vd_set(in.crossover), output)));
            own = vd_sub(vd_div(vd_set(15.0), vd_add(vd_set(1.5), power)), vd_set(in.silent));
            pressures[part] = vd_add(pressures[part], own);
        }
        vd_store(in.outputs + at, output);
        vd_store(in.own + at, own);
        totals[part] = vd_add(totals[part], output);
        top = vd_max(top, a);
    }
    layer->total = iac_row_sum(totals);
    layer->pressure = sigmoid ? iac_row_sum(pressures) : layer->total;
    layer->top = iac_largest(top);
}

static void iac_send(IacLayer *layer) {
    if (layer->sigmoid) iac_pass(layer, 0, 1);
    else iac_pass(layer, 0, 0);
}

static void iac_advance(IacLayer *layer) {
    if (layer->sigmoid) iac_pass(layer, 1, 1);
    else iac_pass(layer, 1, 0);
}

/* A nearly normal deviate: SplitMix64, as the sum of four uniform parts. */
INLINE double iac_deviate(uint64_t key, uint64_t cycle, uint64_t unit) {
    uint64_t z = key + (cycle << 32 | unit) * 0x9E3779B97F4A7C15ULL;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9ULL;
    z = (z ^ z >> 27) * 0x94D049BB133111EBULL;
    z ^= z >> 31;
    z = (z & 0x0000FFFF0000FFFFULL) + (z >> 16 & 0x0000FFFF0000FFFFULL);
    return ((int32_t)((z & 0xFFFFFFFFULL) + (z >> 32)) - 131070) * (1.7320508075688772 / 65536);
}

INLINE void iac_noise_row(double *__restrict received, const double *__restrict outputs,
                          const int32_t *__restrict units, double noise, uint64_t key, uint64_t cycle) {
    ROLLED for (int i = 0; i < IAC_WIDTH; i++)
        received[i] += noise * outputs[i] * iac_deviate(key, cycle, (uint32_t)units[i]);
}

static void iac_add_noise(IacLayer *layer, uint64_t key, uint64_t cycle) {
    const IacLayer in = *layer;
    for (ptrdiff_t at = 0; at < in.awake; at += IAC_WIDTH) {
        unsigned sending = 0;
        IAC_EACH_PART sending |= iac_positive(vd_load(in.outputs + at + part * DOUBLE_LANES));
        if (sending) iac_noise_row(in.received + at, in.outputs + at, in.units + at, in.noise, key, cycle);
    }
}

static void iac_gather(IacLayer *layer, const double *tiles, ptrdiff_t tile_size, const double *outputs,
                       int senders) {
    double *received = layer->received;
    int active[IAC_MOST_GROUPS + 1], count = 0;
    for (int sender = 0; sender < senders; sender++) {
        active[count] = sender;
        count += outputs[sender] > 0;
    }
    for (ptrdiff_t at = 0; at < layer->awake; at += IAC_WIDTH, tiles += tile_size) {
        vd sums[IAC_PARTS];
        IAC_EACH_PART sums[part] = vd_load(received + at + part * DOUBLE_LANES);
        for (int i = 0; i < count; i++) {
            const double *weights = tiles + active[i] * IAC_WIDTH;
            const vd output = vd_set(outputs[active[i]]);
            IAC_EACH_PART sums[part] = vd_fma(vd_load(weights + part * DOUBLE_LANES), output, sums[part]);
        }
        IAC_EACH_PART vd_store(received + at + part * DOUBLE_LANES, sums[part]);
    }
}

static void iac_unpack(double *__restrict tile, const uint64_t *__restrict counts, const double *__restrict scales,
                       int rows, int bits) {
    const uint64_t field = ((uint64_t)1 << bits) - 1;
    for (int row = 0; row < rows; row++, tile += IAC_WIDTH)
        ROLLED for (int i = 0; i < IAC_WIDTH; i++) tile[i] = scales[i] * (int32_t)(counts[i] >> row * bits & field);
}

static double iac_dot(const double *a, const double *b, int count) {
    vd sums[IAC_PARTS];
    IAC_EACH_PART sums[part] = vd_set(0.0);
    IAC_EACH_VECTOR(count) sums[part] = vd_fma(vd_load(a + at), vd_load(b + at), sums[part]);
    return iac_row_sum(sums);
}

static double iac_excess(const double *weights, const double *outputs, double *const *references,
                         const double *shares, int count) {
    vd sums[IAC_PARTS];
    IAC_EACH_PART sums[part] = vd_set(0.0);
    IAC_EACH_VECTOR(count) {
        vd beyond = vd_load(outputs + at);
        UNROLL for (int i = 0; i < 2; i++) beyond = vd_fma(vd_set(-shares[i]), vd_load(references[i] + at), beyond);
        sums[part] = vd_fma(vd_load(weights + at), vd_max(beyond, vd_set(0.0)), sums[part]);
    }
    return iac_row_sum(sums);
}

/* A count for each unit, as one bit set for each binary digit. Bit sets are added two at a time, so one may be
 * `waiting` at a digit. Compilers vectorise the loops over bits by themselves. */
typedef struct {
    ptrdiff_t words;
    uint64_t *scratch;
    int digits;
    const uint64_t *waiting[IAC_DIGITS];
} IacCounter;

/* Each digit has its own bit set, and two for the carries that come to it. */
INLINE uint64_t *iac_bits(const IacCounter *counter, int digit, int which) {
    return counter->scratch + (3 * digit + which) * counter->words;
}

INLINE void iac_full_add(uint64_t *__restrict sum, uint64_t *__restrict carry, const uint64_t *__restrict a,
                         const uint64_t *__restrict b, ptrdiff_t words) {
    for (ptrdiff_t i = 0; i < words; i++) {
        uint64_t either = a[i] ^ b[i];
        carry[i] = (a[i] & b[i]) | (sum[i] & either);
        sum[i] ^= either;
    }
}

INLINE void iac_half_add(uint64_t *__restrict sum, uint64_t *__restrict carry, const uint64_t *__restrict a,
                         ptrdiff_t words) {
    for (ptrdiff_t i = 0; i < words; i++) {
        carry[i] = sum[i] & a[i];
        sum[i] ^= a[i];
    }
}

/* Makes room for the carry out of a digit, and returns where it goes. */
static uint64_t *iac_carry_from(IacCounter *counter, int digit) {
    for (; counter->digits <= digit; counter->digits++)
        memset(iac_bits(counter, counter->digits, 0), 0, counter->words * sizeof(uint64_t));
    return iac_bits(counter, digit + 1, counter->waiting[digit + 1] == iac_bits(counter, digit + 1, 1) ? 2 : 1);
}

static void iac_count(IacCounter *counter, const uint64_t *bits, int digit) {
    for (; counter->waiting[digit]; digit++) {
        uint64_t *carry = iac_carry_from(counter, digit);
        iac_full_add(iac_bits(counter, digit, 0), carry, counter->waiting[digit], bits, counter->words);
        counter->waiting[digit] = NULL;
        bits = carry;
    }
    counter->waiting[digit] = bits;
}

static int iac_shortlist(int32_t *units, const IacTally *tally) {
    const IacTally in = *tally;
    int first = 0, end = in.blocks, listed = 0, all_quanta = 0, total = 0;
    while (first < end && !in.least[first]) first++;
    while (first < end && !in.least[end - 1]) end--;
    for (int sender = 0; sender < in.senders; sender++) all_quanta |= in.quanta[sender], total += in.quanta[sender];
    /* Low digits that no quantum has are left out. */
    const int skipped = lowest_bit((uint64_t)all_quanta);
    IacCounter counter = {(ptrdiff_t)(end - first) * IAC_WIDTH, in.scratch, 0, {NULL}};
    /* Each bit set is on a page of its own, so all are started on their way at once. */
    for (int sender = 0; sender < in.senders; sender++) prefetch(in.members[sender] + first * IAC_WIDTH);
    for (int sender = 0; sender < in.senders; sender++) {
        if (sender + 2 < in.senders)
            for (ptrdiff_t i = 0; i < counter.words; i += 8) prefetch(in.members[sender + 2] + first * IAC_WIDTH + i);
        for (int quanta = in.quanta[sender] >> skipped; quanta; quanta &= quanta - 1)
            iac_count(&counter, in.members[sender] + first * IAC_WIDTH, lowest_bit((uint64_t)quanta));
    }
    for (int digit = 0; total >> skipped >> digit; digit++) {
        uint64_t *carry = iac_carry_from(&counter, digit);
        if (!counter.waiting[digit]) continue;
        iac_half_add(iac_bits(&counter, digit, 0), carry, counter.waiting[digit], counter.words);
        iac_count(&counter, carry, digit + 1);
    }
    for (int block = first; block < end; block++) {
        uint64_t reached[IAC_WIDTH], any = 0;
        const int least = (in.least[block] + (1 << skipped) - 1) >> skipped;
        if (!least || least > total >> skipped) continue;
        /* `reached` says whether the digits so far make at least those of `least`. */
        ROLLED for (int i = 0; i < IAC_WIDTH; i++) reached[i] = ~(uint64_t)0;
        for (int digit = 0; total >> skipped >> digit; digit++) {
            const uint64_t *bits = iac_bits(&counter, digit, 0) + (block - first) * IAC_WIDTH;
            const uint64_t spare = (uint64_t)(least >> digit & 1) - 1;
            ROLLED for (int i = 0; i < IAC_WIDTH; i++)
                reached[i] = (bits[i] & reached[i]) | (spare & (bits[i] | reached[i]));
        }
        ROLLED for (int i = 0; i < IAC_WIDTH; i++) any |= (uint64_t)(reached[i] != 0) << i;
        for (; any; any &= any - 1) {
            int i = lowest_bit(any);
            for (uint64_t bits = reached[i]; bits; bits &= bits - 1)
                units[listed++] = block * IAC_BLOCK + 64 * i + lowest_bit(bits);
        }
    }
    return listed;
}

static void iac_strengths(double *out, const double *activations, double scale, int count) {
    IAC_EACH_VECTOR(count) vd_store(out + at, vd_exp(vd_mul(vd_set(scale), vd_load(activations + at))));
}

static void iac_surprisals(double *out, const double *activations, const double *pattern, int count) {
    IAC_EACH_VECTOR(count) {
        vd on = vd_min(vd_add(vd_max(vd_load(activations + at), vd_set(0.0)), vd_set(0.01)), vd_set(1.0 - 1e-12));
        vd right = vd_if_greater(vd_load(pattern + at), vd_set(0.0), on, vd_sub(vd_set(1.0), on));
        vd_store(out + at, vd_sub(vd_set(0.0), vd_log(right)));
    }
}

static const IacRoutines iac_routines = {iac_send, iac_advance, iac_add_noise, iac_gather,    iac_unpack,
                                         iac_dot,  iac_excess,  iac_shortlist, iac_strengths, iac_surprisals};

#endif
