#ifndef WORDSIM_SWEEP_ROUTINES_H
#define WORDSIM_SWEEP_ROUTINES_H

#include <math.h>

#include "vector_math.h"

/* Eight sums fit the registers of every instruction set, and keep its arithmetic busy. */
#define SWEEP_VECTORS 8
#define SWEEP_COLUMNS (SWEEP_VECTORS * DOUBLE_LANES)
/* Visits each vector of a row: it is the v-th, and starts at `column`. */
#define ACROSS UNROLL for (int v = 0, column = 0; v < SWEEP_VECTORS; v++, column += DOUBLE_LANES)

INLINE double *sweep_row(const SweepSheet *sheet, ptrdiff_t row) { return sheet->cells + row * SWEEP_COLUMNS; }

/* Replaces each x by g = 15 / (1.5 + e^x). With e^x = 2^k 2^r and |r| <= 1/2, Pade's [5/5] fraction gives 2^r to
 * 1e-15 as (even + odd) / (even - odd), which shares g's division.
 * All vectors go through each stage together: a processor cannot look far enough ahead to overlap whole chains. */
INLINE void sweep_sigmoids(vd *x, int count) {
    const double ln2 = LN2_HIGH, ln2_squared = ln2 * ln2, ln2_fourth = ln2_squared * ln2_squared;
    const vd log2e = vd_set(1.4426950408889634);
    vd shifted[SWEEP_VECTORS], r[SWEEP_VECTORS], even[SWEEP_VECTORS], odd[SWEEP_VECTORS];
    UNROLL for (int v = 0; v < count; v++) x[v] = vd_min(vd_set(700.0), vd_max(vd_set(-700.0), x[v]));
    UNROLL for (int v = 0; v < count; v++) shifted[v] = vd_fma(x[v], log2e, vd_set(ROUNDER));
    UNROLL for (int v = 0; v < count; v++) r[v] = vd_fma(x[v], log2e, vd_sub(vd_set(ROUNDER), shifted[v]));
    UNROLL for (int v = 0; v < count; v++) {
        vd square = vd_mul(r[v], r[v]);
        even[v] = vd_fma(vd_fma(square, vd_set(ln2_fourth / 1008), vd_set(ln2_squared / 9)), square, vd_set(1.0));
        odd[v] = vd_fma(square, vd_set(ln2 * ln2_fourth / 30240), vd_set(ln2 * ln2_squared / 72));
        odd[v] = vd_mul(r[v], vd_fma(odd[v], square, vd_set(ln2 / 2)));
    }
    UNROLL for (int v = 0; v < count; v++) {
        vd above = vd_scale(vd_add(even[v], odd[v]), shifted[v]), below = vd_sub(even[v], odd[v]);
        x[v] = vd_div(vd_mul(vd_set(15.0), below), vd_fma(vd_set(1.5), below, above));
    }
}

static double sweep_one_sigmoid(double x) {
    double lanes[DOUBLE_LANES];
    vd one = vd_set(x);
    sweep_sigmoids(&one, 1);
    vd_store(lanes, one);
    return lanes[0];
}

INLINE void sweep_open_gates(const SweepSheet *sheet) {
    const double *cycle = sweep_row(sheet, SWEEP_CYCLE);
    for (int i = 0; i < sheet->spell_count; i++) {
        const vd first = vd_set(sheet->spells[i].first), last = vd_set(sheet->spells[i].last), shut = vd_set(0.0);
        double *gate = sweep_row(sheet, sheet->gates + i);
        ACROSS {
            vd now = vd_load(cycle + column);
            vd_store(gate + column, vd_if_greater(first, now, shut, vd_if_greater(now, last, shut, vd_set(1.0))));
        }
    }
}

INLINE void sweep_send(const SweepSheet *sheet, SweepLayer layer) {
    const double *steepness = sweep_row(sheet, layer.steepness), *crossover = sweep_row(sheet, layer.crossover);
    for (int group = layer.first; group < layer.end; group++) {
        const double *activation = sweep_row(sheet, sheet->activations + group);
        double *output = sweep_row(sheet, sheet->outputs + group);
        double *inhibition = sweep_row(sheet, sheet->inhibitions + group);
        vd sent[SWEEP_VECTORS];
        ACROSS sent[v] = vd_max(vd_load(activation + column), vd_set(0.0));
        ACROSS vd_store(output + column, sent[v]);
        if (layer.silent_inhibition < 0) continue;
        ACROSS sent[v] = vd_mul(vd_load(steepness + column), vd_sub(vd_load(crossover + column), sent[v]));
        sweep_sigmoids(sent, SWEEP_VECTORS);
        ACROSS vd_store(inhibition + column, sent[v]);
    }
}

INLINE void sweep_add_terms(const SweepSheet *sheet, int which, vd *sum) {
    const SweepTerm *term = sheet->terms + sheet->starts[which], *end = sheet->terms + sheet->starts[which + 1];
    ACROSS sum[v] = vd_set(0.0);
    for (; term < end; term++) {
        const double *factor = sweep_row(sheet, term->factor), *source = sweep_row(sheet, term->source);
        const vd coefficient = vd_set(term->coefficient);
        ACROSS sum[v] = vd_fma(vd_mul(coefficient, vd_load(factor + column)), vd_load(source + column), sum[v]);
    }
}

INLINE void sweep_update(const SweepSheet *sheet, SweepLayer layer) {
    const double *decay = sweep_row(sheet, layer.decay);
    const vd minimum = vd_set(layer.minimum), maximum = vd_set(layer.maximum);
    for (int group = layer.first; group < layer.end; group++) {
        double *activation = sweep_row(sheet, sheet->activations + group);
        vd net[SWEEP_VECTORS], next[SWEEP_VECTORS];
        sweep_add_terms(sheet, sheet->total_count + group, net);
        const vd rest = vd_set(sheet->rests[group]), lowest = vd_set(sheet->floors[group]);
        ACROSS {
            vd a = vd_load(activation + column);
            vd room = vd_if_greater(net[v], vd_set(0.0), vd_sub(maximum, a), vd_sub(a, minimum));
            next[v] = vd_fma(room, net[v], vd_fma(vd_load(decay + column), vd_sub(rest, a), a));
        }
        ACROSS vd_store(activation + column, vd_min(vd_max(next[v], lowest), maximum));
    }
}

/* Visits the groups that the rule reads, each with its row of activations. */
#define EACH_WATCHED(sheet)                                                                                     \
    for (const SweepWatched *watched = (sheet)->watched; watched < (sheet)->watched + (sheet)->watched_count; \
         watched++)
#define WATCHED_ROW(sheet) sweep_row(sheet, (sheet)->activations + watched->group)

INLINE void sweep_highest(const SweepSheet *sheet, vd *top) {
    ACROSS top[v] = vd_set(-HUGE_VAL);
    EACH_WATCHED(sheet) ACROSS top[v] = vd_max(top[v], vd_load(WATCHED_ROW(sheet) + column));
}

INLINE void sweep_lead(const SweepSheet *sheet, vd *evidence) {
    vd top[SWEEP_VECTORS], second[SWEEP_VECTORS];
    ACROSS top[v] = second[v] = vd_set(-HUGE_VAL);
    EACH_WATCHED(sheet) ACROSS {
        vd a = vd_load(WATCHED_ROW(sheet) + column);
        second[v] = vd_max(second[v], watched->count > 1 ? a : vd_min(a, top[v]));
        top[v] = vd_max(top[v], a);
    }
    ACROSS evidence[v] = vd_sub(top[v], second[v]);
}

INLINE void sweep_luce_ratio(const SweepSheet *sheet, vd *evidence) {
    vd top[SWEEP_VECTORS], total[SWEEP_VECTORS];
    ACROSS top[v] = total[v] = vd_set(0.0);
    EACH_WATCHED(sheet) ACROSS {
        vd strength = vd_exp(vd_mul(vd_set(sheet->luce_scale), vd_load(WATCHED_ROW(sheet) + column)));
        top[v] = vd_max(top[v], strength);
        total[v] = vd_fma(vd_set(watched->count), strength, total[v]);
    }
    ACROSS evidence[v] = vd_div(top[v], total[v]);
}

INLINE void sweep_cross_entropy(const SweepSheet *sheet, vd *evidence) {
    double *peak = sweep_row(sheet, SWEEP_PEAK_ENTROPY);
    vd entropy[SWEEP_VECTORS];
    ACROSS entropy[v] = vd_set(0.0);
    EACH_WATCHED(sheet) {
        const double *activation = WATCHED_ROW(sheet);
        const vd sign = vd_set(watched->in_pattern ? 1.0 : -1.0), whole = vd_set(watched->in_pattern ? 0.0 : 1.0);
        ACROSS {
            vd output = vd_max(vd_load(activation + column), vd_set(0.0));
            vd on = vd_min(vd_add(output, vd_set(0.01)), vd_set(1.0 - 1e-12));
            entropy[v] = vd_fma(vd_set(-watched->count), vd_log(vd_fma(sign, on, whole)), entropy[v]);
        }
    }
    ACROSS {
        vd highest = vd_max(vd_load(peak + column), entropy[v]);
        vd_store(peak + column, highest);
        evidence[v] = vd_div(vd_sub(vd_set(0.0), entropy[v]), highest);
    }
}

static void sweep_read(const SweepSheet *given) {
    const SweepSheet copy = *given, *sheet = &copy;
    double *now = sweep_row(sheet, SWEEP_EVIDENCE), *earlier = sweep_row(sheet, SWEEP_EARLIER_EVIDENCE);
    vd evidence[SWEEP_VECTORS];
    switch (sheet->rule) {
        case SWEEP_THRESHOLD: sweep_highest(sheet, evidence); break;
        case SWEEP_LEAD: sweep_lead(sheet, evidence); break;
        case SWEEP_LUCE: sweep_luce_ratio(sheet, evidence); break;
        case SWEEP_CROSS_ENTROPY: sweep_cross_entropy(sheet, evidence); break;
        default: return;
    }
    ACROSS {
        vd_store(earlier + column, vd_load(now + column));
        vd_store(now + column, evidence[v]);
    }
}

static uint64_t sweep_advance(const SweepSheet *given, int *cycles) {
    /* A vector store may alias anything, so the compiler would read the given fields again after each one. */
    const SweepSheet copy = *given, *sheet = &copy;
    double *cycle = sweep_row(sheet, SWEEP_CYCLE);
    const double *last_cycle = sweep_row(sheet, SWEEP_LAST_CYCLE);
    const double *evidence = sweep_row(sheet, SWEEP_EVIDENCE), *goal = sweep_row(sheet, SWEEP_GOAL);
    uint64_t due = 0;
    for (; !due && *cycles > 0; --*cycles) {
        ACROSS vd_store(cycle + column, vd_add(vd_load(cycle + column), vd_set(1.0)));
        sweep_open_gates(sheet);
        for (int i = 0; i < sheet->layer_count; i++) sweep_send(sheet, sheet->layers[i]);
        for (int i = 0; i < sheet->total_count; i++) {
            vd total[SWEEP_VECTORS];
            sweep_add_terms(sheet, i, total);
            ACROSS vd_store(sweep_row(sheet, sheet->totals + i) + column, total[v]);
        }
        for (int i = 0; i < sheet->layer_count; i++) sweep_update(sheet, sheet->layers[i]);
        sweep_read(given);
        ACROSS {
            unsigned met = vd_at_least(vd_load(evidence + column), vd_load(goal + column));
            due |= (uint64_t)(met | vd_at_least(vd_load(cycle + column), vd_load(last_cycle + column))) << column;
        }
    }
    return due;
}

static const SweepRoutines sweep_routines = {SWEEP_COLUMNS, sweep_one_sigmoid, sweep_read, sweep_advance};

#endif
