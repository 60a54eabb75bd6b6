// Batch norm in training, and the activation after it. Defined by the caller: T, WIDTH, LANES, EPSILON, MOMENTUM and
// perhaps ACTIVATION. Each pass first gives every block's sums over its rows, and goes on once they are added up.

struct Arguments {
    long rows, channels;
    const T* x;
    const float *scale, *shift;
    float *running_mean, *running_variance;
    const float* moments;  // [2, channels]: Σd and Σd², where d is x less the first row, which keeps the variance exact
    float* by_block;       // [blocks, 2, channels]
    T* result;             // y, or the gradient of x
    const T* dy;
    const float *d_scale, *d_shift;
};

struct Statistics {
    float mean[WIDTH], variance[WIDTH], gain[WIDTH], scale[WIDTH], shift[WIDTH];

    INLINE Statistics(const Arguments& a, int channel) {
        load(a.x + channel, mean);
        load(a.scale + channel, scale);
        load(a.shift + channel, shift);
        EACH(i, WIDTH) {
            const float offset = a.moments[channel + i] / a.rows;
            mean[i] += offset;
            variance[i] = value::relu(a.moments[a.channels + channel + i] / a.rows - offset * offset);
            gain[i] = 1 / sqrtf(variance[i] + EPSILON);
        }
    }

    INLINE void load_standard(const T* from, float (&x)[WIDTH]) const {
        load(from, x);
        EACH(i, WIDTH) x[i] = (x[i] - mean[i]) * gain[i];
    }

    // The gradient before the activation.
    INLINE void load_gradient(const T* from, const float (&x)[WIDTH], float (&g)[WIDTH]) const {
        load(from, g);
        EACH(i, WIDTH) g[i] *= activation_slope(x[i] * scale[i] + shift[i]);
    }
};

INLINE void store_block_sums(const Arguments& a, const float (&first)[WIDTH], const float (&second)[WIDTH]) {
    float* out = own_channel() < a.channels ? a.by_block + blockIdx.x * 2 * a.channels + own_channel() : nullptr;
    store_column_sums(out, first);
    store_column_sums(out ? out + a.channels : nullptr, second);
}

KERNEL(forward_sums, BLOCK) {
    const int channel = own_channel();
    float origin[WIDTH], x[WIDTH], sum[WIDTH] = {}, squares[WIDTH] = {};
    if (channel < a.channels) {
        load(a.x + channel, origin);
#pragma unroll 4
        EACH_ROW(row) {
            load(a.x + row * a.channels + channel, x);
            EACH(i, WIDTH) x[i] -= origin[i], sum[i] += x[i], squares[i] += x[i] * x[i];
        }
    }
    store_block_sums(a, sum, squares);
}

KERNEL(forward, BLOCK) {
    const int channel = own_channel();
    if (channel >= a.channels) return;
    const Statistics s(a, channel);
    EACH_ROW(row) {
        float x[WIDTH];
        s.load_standard(a.x + row * a.channels + channel, x);
        EACH(i, WIDTH) x[i] = activate(x[i] * s.scale[i] + s.shift[i]);
        store(a.result + row * a.channels + channel, x);
    }
    if (blockIdx.x > 0 || threadIdx.x >= LANES) return;
    EACH(i, WIDTH) {
        const float unbiased = s.variance[i] * a.rows / max(a.rows - 1, 1L);
        a.running_mean[channel + i] += MOMENTUM * (s.mean[i] - a.running_mean[channel + i]);
        a.running_variance[channel + i] += MOMENTUM * (unbiased - a.running_variance[channel + i]);
    }
}

KERNEL(backward_sums, BLOCK) {
    const int channel = own_channel();
    float x[WIDTH], g[WIDTH], d_scale[WIDTH] = {}, d_shift[WIDTH] = {};
    if (channel < a.channels) {
        const Statistics s(a, channel);
#pragma unroll 2
        EACH_ROW(row) {
            s.load_standard(a.x + row * a.channels + channel, x);
            s.load_gradient(a.dy + row * a.channels + channel, x, g);
            EACH(i, WIDTH) d_scale[i] += g[i] * x[i], d_shift[i] += g[i];
        }
    }
    store_block_sums(a, d_scale, d_shift);
}

KERNEL(backward, BLOCK) {
    const int channel = own_channel();
    if (channel >= a.channels) return;
    const Statistics s(a, channel);
    float x[WIDTH], g[WIDTH], moment[WIDTH], mean[WIDTH];
    EACH(i, WIDTH) moment[i] = a.d_scale[channel + i] / a.rows, mean[i] = a.d_shift[channel + i] / a.rows;
    EACH_ROW(row) {
        s.load_standard(a.x + row * a.channels + channel, x);
        s.load_gradient(a.dy + row * a.channels + channel, x, g);
        EACH(i, WIDTH) g[i] = s.scale[i] * s.gain[i] * (g[i] - mean[i] - x[i] * moment[i]);
        store(a.result + row * a.channels + channel, g);
    }
}
