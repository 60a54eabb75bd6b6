// A depthwise convolution that keeps the map's size, and the activation after it. Defined by the caller: T, WIDTH, LANES,
// TAPS_DOWN, TAPS_ACROSS and perhaps ACTIVATION.

struct Arguments {
    long rows, channels, height, width;  // A row is a pixel.
    const T* x;
    const float *weight, *bias;  // The bias may be null.
    T* result;                   // y, or the gradient of x
    const T* dy;
    T* dz;             // The gradient before the activation.
    float* d_weights;  // [blocks], then the weight's gradient and the bias's
};

constexpr int TAPS = TAPS_DOWN * TAPS_ACROSS;
using Window = float[TAPS][WIDTH];

struct Filter {
    Window weight;
    float bias[WIDTH] = {};

    INLINE Filter(const Arguments& a, int channel) {
        EACH(j, TAPS) {
            float pack[WIDTH];
            load(a.weight + channel * TAPS + j * WIDTH, pack);
            EACH(i, WIDTH) weight[(j * WIDTH + i) % TAPS][(j * WIDTH + i) / TAPS] = pack[i];
        }
        if (a.bias) load(a.bias + channel, bias);
    }

    INLINE void apply(const Window& x, float (&z)[WIDTH]) const {
        EACH(i, WIDTH) z[i] = bias[i];
        EACH(tap, TAPS) EACH(i, WIDTH) z[i] += weight[tap][i] * x[tap][i];
    }
};

// The pixels around one, with zeros beyond the edges. Loading the centre in their place avoids a branch for each.
INLINE void load_window(const Arguments& a, const T* centre, unsigned pixel, Window& x) {
    const unsigned height = a.height, width = a.width, column = pixel % width, line = pixel / width % height;
    EACH(tap, TAPS) {
        const int down = tap / TAPS_ACROSS - TAPS_DOWN / 2, across = tap % TAPS_ACROSS - TAPS_ACROSS / 2;
        const bool inside = line + down < height && column + across < width;
        load(centre + (inside ? (down * int(width) + across) * int(a.channels) : 0), x[tap]);
        EACH(i, WIDTH) x[tap][i] = inside ? x[tap][i] : 0;
    }
}

KERNEL(forward, BLOCK) {
    const int channel = own_channel();
    if (channel >= a.channels) return;
    const Filter filter(a, channel);
    EACH_ROW(row) {
        Window x;
        float z[WIDTH];
        load_window(a, a.x + row * a.channels + channel, row, x);
        filter.apply(x, z);
        EACH(i, WIDTH) z[i] = activate(z[i]);
        store(a.result + row * a.channels + channel, z);
    }
}

KERNEL(backward_weights, BLOCK) {
    const int channel = own_channel();
    Window d_weight = {};
    float d_bias[WIDTH] = {};
    if (channel < a.channels) {
        const Filter filter(a, channel);
        EACH_ROW(row) {
            Window x;
            float z[WIDTH], g[WIDTH];
            load(a.dy + row * a.channels + channel, g);
            load_window(a, a.x + row * a.channels + channel, row, x);
            filter.apply(x, z);
            EACH(i, WIDTH) g[i] *= activation_slope(z[i]), d_bias[i] += g[i];
            EACH(tap, TAPS) EACH(i, WIDTH) d_weight[tap][i] += g[i] * x[tap][i];
            store(a.dz + row * a.channels + channel, g);
        }
    }
    float* out = channel < a.channels ? a.d_weights + blockIdx.x * (TAPS + 1) * a.channels : nullptr;
    EACH(tap, TAPS) store_column_sums(out ? out + channel * TAPS + tap : nullptr, d_weight[tap], TAPS);
    store_column_sums(out ? out + a.channels * TAPS + channel : nullptr, d_bias);
}

KERNEL(backward, BLOCK) {
    const int channel = own_channel();
    if (channel >= a.channels) return;
    const Filter filter(a, channel);
    EACH_ROW(row) {
        Window g;
        float dx[WIDTH] = {};
        load_window(a, a.dz + row * a.channels + channel, row, g);
        EACH(tap, TAPS) EACH(i, WIDTH) dx[i] += filter.weight[TAPS - 1 - tap][i] * g[tap][i];
        store(a.result + row * a.channels + channel, dx);
    }
}
