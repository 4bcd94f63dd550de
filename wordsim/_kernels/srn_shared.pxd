"""What the two recurrent kernels share: their vector routines, and tables with a row for each step."""

from wordsim._kernels.isa cimport routines
from wordsim._kernels.training cimport Matrix, Memory, round_up


cdef extern from "routines.h" nogil:
    ctypedef struct Steps:
        float *values
        Py_ssize_t stride

    enum:
        CONTROLS

    ctypedef struct GatedStep:
        const float *controls
        const float *previous
        const float *context_mask
        const float *output_mask
        float *control_errors
        float *context
        float *state
        float *passed
        float *sent

    ctypedef struct AdamStep:
        float rate, momentum, novelty, shrink

    ctypedef struct GatedRoutines:
        void (*multiply)(Steps, int, int, const float *, Py_ssize_t, Py_ssize_t, Steps, int) noexcept nogil
        void (*transpose)(Steps, Steps, int, int) noexcept nogil
        void (*set_controls)(float *, const float *, int) noexcept nogil
        void (*advance)(const GatedStep *, int) noexcept nogil
        void (*retreat)(const GatedStep *, float *, const float *, int) noexcept nogil
        void (*softmax)(float *, const float *, int) noexcept nogil
        void (*adapt)(const Matrix *, const Matrix *, AdamStep) noexcept nogil

    ctypedef struct SrnRoutines:
        void (*advance)(const Matrix *, const float *, const Steps *, int, float *) noexcept nogil
        void (*emit)(const Matrix *, const Steps *, int, int, const float *, const Steps *) noexcept nogil
        void (*output_deltas)(float *, const float *, const float *, float, int, int) noexcept nogil
        void (*retreat)(
            const Matrix *, const Matrix *, const Steps *, const Steps *, const Steps *, int, float *
        ) noexcept nogil
        void (*update)(const Matrix *, const Steps *, const Steps *, int, float) noexcept nogil
        void (*nudge)(const Matrix *, int, float, const float *) noexcept nogil
        const GatedRoutines *gated


cdef inline Steps new_steps(Memory memory, Py_ssize_t count, int width) except *:
    cdef Py_ssize_t stride = round_up(width, routines().lanes)
    return Steps(memory.floats(count * stride), stride)


cdef inline float *at(Steps steps, Py_ssize_t step) noexcept nogil:
    return steps.values + step * steps.stride


cdef inline Steps shifted(Steps steps, Py_ssize_t floats) noexcept nogil:
    steps.values += floats
    return steps


cdef inline Matrix in_place(weights) except *:
    """Stored weights as a matrix, for a pass that only reads them."""
    cdef float[:, :, ::1] planes = weights.planes
    return Matrix(&planes[0, 0, 0], planes.shape[1], weights.columns, 0, 1, False, planes.shape[2], 0, 0)
