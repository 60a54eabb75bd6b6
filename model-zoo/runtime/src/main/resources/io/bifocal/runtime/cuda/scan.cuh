// The selective scan. Defined by the caller: T, RANK, STATES and THREADS.
//
// A thread walks one channel through one chunk of one slot's sequence, a tile of tokens at a time. Forward: `summarise`
// runs each chunk from a zero state, `carry` turns the ends into each chunk's true start, and `forward` runs the chunks
// again from there. Backward mirrors it with `recall`, `carry_back` and `backward`. No two threads write to one place.

constexpr int TILE = 16;
constexpr int SELECTION = RANK + 2 * STATES;
constexpr int B = RANK, C = RANK + STATES;
constexpr float LOG2_E = 1.44269504f, LN_2 = 0.69314718f;

struct Arguments {
    const T *u, *selection;
    const float *step_weight, *step_bias, *log_decay, *skip;
    const int* orders;  // [slots, tiles · TILE], padded with -1
    long tokens, channels, tiles, chunk_tiles, chunks;
    float* starts;  // [batch, slots, chunks, STATES + 1, channels]: the state before each chunk, and its steps' sum
    T* by_slot;     // [slots, batch, tokens, channels]: y, or the gradient of u
    // For the backward pass alone:
    const T* dy;
    float* adjoints;     // like `starts`: the gradient of the state after each chunk
    float* tile_starts;  // [batch, slots, tiles, STATES, channels]
    float* d_selection;  // [blocks across the channels, batch, tokens, slots, SELECTION]
    float* d_weights;    // [batch, chunks], then the gradients of the four weights one after another
};

// The tile's (δ, B, C), token fastest. The padding spreads a column over the banks.
alignas(16) __shared__ float selected[SELECTION][TILE + 4];

// The grid is [chunks × blocks across the channels, slots, batch]. A thread beyond the last channel reads zeros.
struct Walk {
    const Arguments& a;
    const int slot = blockIdx.y, slots = gridDim.y, image = blockIdx.z, channels = a.channels;
    const int chunk = blockIdx.x % unsigned(a.chunks), channel_block = blockIdx.x / unsigned(a.chunks);
    const bool real = channel_block * THREADS + threadIdx.x < channels;
    const int channel = real ? channel_block * THREADS + threadIdx.x : 0, row = slot * channels + channel;
    const int first_tile = chunk * a.chunk_tiles, end_tile = min(first_tile + a.chunk_tiles, a.tiles);
    const long sequence = image * slots + slot, first_pixel = image * a.tokens;

    INLINE const int* pixels(int tile) const { return a.orders + (slot * a.tiles + tile) * TILE; }
    INLINE long of_chunk(int n) const { return ((sequence * a.chunks + chunk) * (STATES + 1) + n) * channels + channel; }
    INLINE long of_tile(int tile, int n) const { return ((sequence * a.tiles + tile) * STATES + n) * channels + channel; }
    INLINE long of_selection(int pixel) const { return ((first_pixel + pixel) * slots + slot) * SELECTION; }
    INLINE float start(const float* states, int n) const { return real && a.chunks > 1 ? states[of_chunk(n)] : 0; }

    // A step of Δ multiplies state n by 2^(Δ·rate).
    INLINE float rate(int n) const { return -LOG2_E * expf(a.log_decay[row * STATES + n]); }

    INLINE void gather(const T* map, int tile, float (&values)[TILE]) const {
        const T* column = map + first_pixel * channels + channel;
        const Pack<int, TILE> at = *reinterpret_cast<const Pack<int, TILE>*>(pixels(tile));
        EACH(t, TILE) values[t] = column[max(at.element[t], 0) * channels];
        EACH(t, TILE) values[t] = real && at.element[t] >= 0 ? values[t] : 0;
    }

    INLINE void scatter(int tile, const float (&values)[TILE]) const {
        T* column = a.by_slot + (long(slot) * gridDim.z * a.tokens + first_pixel) * channels + channel;
        const Pack<int, TILE> at = *reinterpret_cast<const Pack<int, TILE>*>(pixels(tile));
        EACH(t, TILE) if (real && at.element[t] >= 0) column[at.element[t] * channels] = values[t];
    }

    // Fills `selected`, and gives each token's Δ. Past the end Δ is zero, which leaves the state as it is.
    INLINE void select(int tile, float (&step)[TILE]) const {
        // No branch stands between the loads, so that they are all in flight at once.
        constexpr int ROUNDS = (TILE * SELECTION + THREADS - 1) / THREADS;
        const auto share = [](int round) { return min(round * THREADS + int(threadIdx.x), TILE * SELECTION - 1); };
        float x[ROUNDS];
        EACH(i, ROUNDS) x[i] = a.selection[of_selection(max(pixels(tile)[share(i) / SELECTION], 0)) + share(i) % SELECTION];
        __syncthreads();
        EACH(i, ROUNDS) selected[share(i) % SELECTION][share(i) / SELECTION] = x[i];
        EACH(t, TILE) step[t] = a.step_bias[row];
        __syncthreads();
        constexpr int WIDTH = RANK % 4 == 0 ? 4 : RANK % 2 == 0 ? 2 : 1;
#pragma unroll 4
        for (int r = 0; r < RANK; r += WIDTH) {
            float weight[WIDTH];
            load(a.step_weight + row * RANK + r, weight);
            EACH(i, WIDTH) EACH(t, TILE) step[t] += weight[i] * selected[r + i][t];
        }
        const int left = a.tokens - tile * TILE;
        EACH(t, TILE) step[t] = value::softplus(t < left ? step[t] : -1e30f);
    }
};

// Replaces what each chunk adds to a state by the state that reaches the chunk. A lane has one state of one channel, and
// each warp a run of chunks. The grid is [STATES × channels / WARP, slots, batch].
template <bool BACK>
INLINE void carry_through_chunks(const Arguments& a, float* states) {
    constexpr int AHEAD = 8;  // Loads in flight.
    __shared__ float run_decay[WARP][WARP], run_sum[WARP][WARP];
    const int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP, chunks = a.chunks, channels = a.channels;
    const bool real = blockIdx.x * WARP + lane < STATES * channels;
    const int column = real ? blockIdx.x * WARP + lane : 0, channel = column % channels;
    const float rate = -expf(a.log_decay[(blockIdx.y * channels + channel) * STATES + column / channels]);
    const int run = (chunks - 1) / (blockDim.x / WARP) + 1, end = real ? min((warp + 1) * run, chunks) : 0;
    const auto of_chunk = [&](int i) {
        return (long(blockIdx.z * gridDim.y + blockIdx.y) * chunks + (BACK ? chunks - 1 - i : i)) * (STATES + 1) * channels;
    };
    float h = 0, decay = 1;
    const auto pass = [&](bool write) {
        for (int first = warp * run; first < end; first += AHEAD) {
            float added[AHEAD], steps[AHEAD];
            EACH(i, AHEAD) {
                const long at = of_chunk(min(first + i, end - 1));
                added[i] = states[at + column], steps[i] = a.starts[at + STATES * channels + channel];
            }
            EACH(i, AHEAD) if (first + i < end) {
                if (write) states[of_chunk(first + i) + column] = h;
                h = expf(rate * steps[i]) * h + added[i];
                decay *= expf(rate * steps[i]);
            }
        }
    };
    if (blockDim.x > WARP) {
        pass(false);
        run_decay[warp][lane] = decay, run_sum[warp][lane] = h;
        __syncthreads();
        h = 0;
        for (int earlier = 0; earlier < warp; earlier++) h = run_decay[earlier][lane] * h + run_sum[earlier][lane];
    }
    pass(true);
}
