#ifndef WORDSIM_IAC_ROUTINES_H
#define WORDSIM_IAC_ROUTINES_H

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
        if (sigmoid) {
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

static void iac_add_noise(IacLayer *layer, uint64_t key, uint64_t cycle) {
    const IacLayer in = *layer;
    int32_t sending[256];
    /* Only units that send are noisy. They are listed first, since a branch on that could not be predicted. */
    for (int first = 0; first < in.awake; first += 256) {
        int count = 0, end = first + 256 < in.awake ? first + 256 : in.awake;
        for (int slot = first; slot < end; slot++) {
            sending[count] = slot;
            count += in.outputs[slot] > 0;
        }
        for (int i = 0; i < count; i++) {
            int slot = sending[i];
            in.received[slot] += in.noise * in.outputs[slot] * iac_deviate(key, cycle, (uint64_t)in.units[slot]);
        }
    }
}

static void iac_gather(IacLayer *layer, const double *tiles, ptrdiff_t tile_size, const double *outputs,
                       int senders) {
    double *received = layer->received;
    int first = 0;
    /* Input that has not begun, or has faded away, adds nothing. */
    while (senders && outputs[senders - 1] == 0) senders--;
    while (first < senders && outputs[first] == 0) first++;
    for (ptrdiff_t at = 0; at < layer->awake; at += IAC_WIDTH, tiles += tile_size) {
        vd sums[IAC_PARTS];
        IAC_EACH_PART sums[part] = vd_load(received + at + part * DOUBLE_LANES);
        for (ptrdiff_t sender = first; sender < senders; sender++) {
            const double *weights = tiles + sender * IAC_WIDTH;
            const vd output = vd_set(outputs[sender]);
            IAC_EACH_PART sums[part] = vd_fma(vd_load(weights + part * DOUBLE_LANES), output, sums[part]);
        }
        IAC_EACH_PART vd_store(received + at + part * DOUBLE_LANES, sums[part]);
    }
}

static double iac_dot(const double *a, const double *b, int count) {
    vd sums[IAC_PARTS];
    IAC_EACH_PART sums[part] = vd_set(0.0);
    IAC_EACH_VECTOR(count) sums[part] = vd_fma(vd_load(a + at), vd_load(b + at), sums[part]);
    return iac_row_sum(sums);
}

static double iac_excess(const double *weights, const double *outputs, const double *reference, double share,
                         int count) {
    vd sums[IAC_PARTS];
    IAC_EACH_PART sums[part] = vd_set(0.0);
    IAC_EACH_VECTOR(count) {
        vd beyond = vd_max(vd_fma(vd_set(-share), vd_load(reference + at), vd_load(outputs + at)), vd_set(0.0));
        sums[part] = vd_fma(vd_load(weights + at), beyond, sums[part]);
    }
    return iac_row_sum(sums);
}

/* Sets `digits` to the low bit of the sum of `count` rows of bits, and lists the rows of carries in their place. */
INLINE int iac_add_bits(uint64_t *__restrict digits, const uint64_t **inputs, int count, uint64_t *carries) {
    static const uint64_t none[IAC_WIDTH] = {0};
    int carried = 0;
    const uint64_t *odd = count % 2 ? inputs[count - 1] : none;
    ROLLED for (int i = 0; i < IAC_WIDTH; i++) digits[i] = odd[i];
    for (; 2 * carried + 1 < count; carried++) {
        const uint64_t *__restrict a = inputs[2 * carried], *__restrict b = inputs[2 * carried + 1];
        uint64_t *__restrict carry = carries + carried * IAC_WIDTH;
        ROLLED for (int i = 0; i < IAC_WIDTH; i++) {
            uint64_t either = a[i] ^ b[i];
            carry[i] = (a[i] & b[i]) | (digits[i] & either);
            digits[i] ^= either;
        }
        inputs[carried] = carry;
    }
    return carried;
}

/* Tallies a block's units all at once, one binary digit after another. Compilers vectorise the loops over bits. */
static int iac_shortlist(int32_t *units, const IacTally *tally) {
    const IacTally in = *tally;
    int listed = 0, digits_used = 0;
    for (int sender = 0; sender < in.senders; sender++) digits_used |= in.quanta[sender];
    for (ptrdiff_t block = 0; block < in.blocks; block++) {
        uint64_t reached[IAC_WIDTH], digits[IAC_WIDTH], any = 0, *carries = in.carries;
        int count = 0, least = in.least[block];
        if (!least) continue;
        ROLLED for (int i = 0; i < IAC_WIDTH; i++) reached[i] = ~(uint64_t)0;
        for (int digit = 0; count || least >> digit || digits_used >> digit; digit++) {
            if (digits_used >> digit & 1)
                for (int sender = 0; sender < in.senders; sender++) {
                    in.inputs[count] = in.members[sender] + block * IAC_WIDTH;
                    count += in.quanta[sender] >> digit & 1;
                }
            count = iac_add_bits(digits, in.inputs, count, carries);
            carries += count * IAC_WIDTH;
            /* `reached` says whether the digits so far make at least those of `least`. */
            const uint64_t spare = (uint64_t)(least >> digit & 1) - 1;
            ROLLED for (int i = 0; i < IAC_WIDTH; i++)
                reached[i] = (digits[i] & reached[i]) | (spare & (digits[i] | reached[i]));
        }
        for (int i = 0; i < IAC_WIDTH; i++) any |= (uint64_t)(reached[i] != 0) << i;
        for (; any; any &= any - 1) {
            int i = lowest_bit(any);
            for (uint64_t bits = reached[i]; bits; bits &= bits - 1)
                units[listed++] = (int32_t)(block * IAC_BLOCK) + 64 * i + lowest_bit(bits);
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

static const IacRoutines iac_routines = {iac_send,   iac_advance,   iac_add_noise, iac_gather,    iac_dot,
                                         iac_excess, iac_shortlist, iac_strengths, iac_surprisals};

#endif
