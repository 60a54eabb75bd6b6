// Layer norm. Defined by the caller: T, WIDTH, LANES, PACKS and EPSILON. LANES threads hold a row in registers, each
// PACKS packs of WIDTH channels, so the backward pass can find the statistics again for free.

struct Arguments {
    long rows, channels;
    const T* x;
    const float *scale, *shift;
    T* result;  // y, or the gradient of x
    const T* dy;
    float* d_weights;  // [blocks, 2, channels]
};

constexpr int ROWS = BLOCK / LANES;
using Row = float[PACKS][WIDTH];

INLINE int channel_of(int pack) { return (pack * LANES + threadIdx.x % LANES) * WIDTH; }

template <class E>
INLINE void load_row(const Arguments& a, const E* map, long row, Row& values) {
    EACH(p, PACKS) {
        EACH(i, WIDTH) values[p][i] = 0;
        if (row < a.rows && channel_of(p) < a.channels) load(map + row * a.channels + channel_of(p), values[p]);
    }
}

INLINE void store_row(const Arguments& a, long row, const Row& values) {
    EACH(p, PACKS) if (row < a.rows && channel_of(p) < a.channels) store(a.result + row * a.channels + channel_of(p), values[p]);
}

INLINE float row_mean(const Arguments& a, float sum) {
#pragma unroll
    for (int distance = 1; distance < LANES; distance *= 2) sum += from_lane(distance, sum);
    return sum / int(a.channels);
}

// Gives the reciprocal of the row's standard deviation.
INLINE float standardise(const Arguments& a, Row& x) {
    float sum = 0, squares = 0;
    EACH(p, PACKS) EACH(i, WIDTH) sum += x[p][i];
    const float mean = row_mean(a, sum);
    EACH(p, PACKS) if (channel_of(p) < a.channels) EACH(i, WIDTH) x[p][i] -= mean, squares += x[p][i] * x[p][i];
    const float gain = 1 / sqrtf(row_mean(a, squares) + EPSILON);
    EACH(p, PACKS) EACH(i, WIDTH) x[p][i] *= gain;
    return gain;
}

KERNEL(forward, BLOCK) {
    Row x, scale, shift;
    load_row(a, a.scale, 0, scale);
    load_row(a, a.shift, 0, shift);
    for (long first = blockIdx.x * ROWS; first < a.rows; first += gridDim.x * ROWS) {
        const long row = first + threadIdx.x / LANES;
        load_row(a, a.x, row, x);
        standardise(a, x);
        EACH(p, PACKS) EACH(i, WIDTH) x[p][i] = x[p][i] * scale[p][i] + shift[p][i];
        store_row(a, row, x);
    }
}

KERNEL(backward, BLOCK) {
    Row x, g, scale, d_scale = {}, d_shift = {};
    load_row(a, a.scale, 0, scale);
    for (long first = blockIdx.x * ROWS; first < a.rows; first += gridDim.x * ROWS) {
        const long row = first + threadIdx.x / LANES;
        load_row(a, a.x, row, x);
        load_row(a, a.dy, row, g);
        const float gain = standardise(a, x);
        float sum = 0, moment = 0;
        EACH(p, PACKS) EACH(i, WIDTH) {
            d_scale[p][i] += g[p][i] * x[p][i], d_shift[p][i] += g[p][i];
            g[p][i] *= scale[p][i];
            sum += g[p][i], moment += g[p][i] * x[p][i];
        }
        sum = row_mean(a, sum), moment = row_mean(a, moment);
        EACH(p, PACKS) EACH(i, WIDTH) g[p][i] = gain * (g[p][i] - sum - x[p][i] * moment);
        store_row(a, row, g);
    }
    EACH(p, PACKS) {
        float* out = channel_of(p) < a.channels ? a.d_weights + blockIdx.x * 2 * a.channels + channel_of(p) : nullptr;
        store_column_sums(out, d_scale[p]);
        store_column_sums(out ? out + a.channels : nullptr, d_shift[p]);
    }
}
