// The selective scan's backward pass. scan.cuh gives the scheme.

// Recomputes the state before each tile, and finds what the chunk's own outputs add to the gradient of its first state.
KERNEL(recall, THREADS, 4) {
    const Walk walk{a};
    float h[STATES], rate[STATES], dh[STATES], steps = 0;
    for (int n = 0; n < STATES; n++) h[n] = walk.start(a.starts, n), rate[n] = walk.rate(n), dh[n] = 0;
    for (int tile = walk.first_tile; tile < walk.end_tile; tile++) {
        float u[TILE], dy[TILE], step[TILE];
        walk.gather(a.u, tile, u);
        walk.gather(a.dy, tile, dy);
        walk.select(tile, step);
        EACH(t, TILE) u[t] *= step[t];
#pragma unroll 16
        for (int n = 0; n < STATES; n++) {
            if (walk.real) a.tile_starts[walk.of_tile(tile, n)] = h[n];
            float reach = exp2f(steps * rate[n]);
            EACH(t, TILE) {
                const float decay = exp2f(step[t] * rate[n]);
                h[n] = decay * h[n] + u[t] * selected[B + n][t];
                reach *= decay;
                dh[n] += reach * (dy[t] * selected[C + n][t]);
            }
        }
        EACH(t, TILE) steps += step[t];
    }
    if (!walk.real) return;
    for (int n = 0; n < STATES; n++) a.adjoints[walk.of_chunk(n)] = dh[n];
}

KERNEL(carry_back, WARP * WARP) { carry_through_chunks<true>(a, a.adjoints); }

// Gives lane i the warp's sum of values[i]. Each round halves the values that a lane still holds.
template <int HALF = WARP / 2>
INLINE float sum_across_warp(float (&values)[WARP]) {
    const bool upper = threadIdx.x & HALF;
    EACH(i, HALF) {
        const float low = values[i], high = values[i + HALF];
        values[i] = (upper ? high : low) + from_lane(HALF, upper ? low : high);
    }
    if constexpr (HALF > 1) return sum_across_warp<HALF / 2>(values);
    else return values[0];
}

// The slope of softplus where its value is Δ: 1 − exp(−Δ), by its series where the difference would cancel.
INLINE float step_slope(float step) {
    const float series = step * (1 - step * (1.f / 2 - step * (1.f / 6 - step * (1.f / 24)))), direct = 1 - expf(-step);
    return step < 0.1f ? series : direct;
}

KERNEL(backward, THREADS, 3) {
    static_assert(2 * TILE == WARP, "A warp sums two of a tile's rows at a time.");
    __shared__ float d_selected[THREADS / WARP][SELECTION][TILE + 1];
    const Walk walk{a};
    const int warp = threadIdx.x / WARP, token = threadIdx.x % TILE;
    const bool second = threadIdx.x & TILE;
    float dh[STATES], rate[STATES], d_rate[STATES], d_weight[RANK + 1] = {}, d_bias = 0, d_skip = 0;
    for (int n = 0; n < STATES; n++) dh[n] = walk.start(a.adjoints, n), rate[n] = walk.rate(n), d_rate[n] = 0;
    for (int tile = walk.end_tile - 1; tile >= walk.first_tile; tile--) {
        // The input is Δ·u.
        float u[TILE], dy[TILE], step[TILE], input[TILE], d_input[TILE] = {}, d_step[TILE] = {}, rows[WARP];
        float next_start = a.tile_starts[walk.of_tile(tile, 0)];
        walk.gather(a.u, tile, u);
        walk.gather(a.dy, tile, dy);
        walk.select(tile, step);
        EACH(t, TILE) input[t] = step[t] * u[t];
#pragma unroll 1
        for (int n = 0; n < STATES; n++) {
            const float r = rate[n];
            float h[TILE + 1], decay[TILE], g = dh[n], d_r = 0;
            h[0] = next_start;
            if (n + 1 < STATES) next_start = a.tile_starts[walk.of_tile(tile, n + 1)];
            EACH(t, TILE) {
                decay[t] = exp2f(step[t] * r);
                h[t + 1] = decay[t] * h[t] + input[t] * selected[B + n][t];
            }
            EACH(back, TILE) {
                const int t = TILE - 1 - back;
                g += dy[t] * selected[C + n][t];
                rows[t] = g * input[t], rows[TILE + t] = dy[t] * h[t + 1];
                d_input[t] += g * selected[B + n][t];
                g *= decay[t];
                d_step[t] += g * h[t] * r;
                d_r += g * h[t] * step[t];
            }
            dh[n] = g, d_rate[n] += d_r;
            d_selected[warp][(second ? C : B) + n][token] = sum_across_warp(rows);
        }
        // Reading u again is cheaper than holding it through the loop.
        if (STATES > 1) walk.gather(a.u, tile, u);
        EACH(t, TILE) {
            d_step[t] = (LN_2 * d_step[t] + d_input[t] * u[t]) * step_slope(step[t]);
            d_input[t] = d_input[t] * step[t] + dy[t] * a.skip[walk.row];
            d_bias += d_step[t], d_skip += dy[t] * u[t];
        }
        walk.scatter(tile, d_input);
#pragma unroll 4
        for (int r = 0; r < RANK; r += 2) {
            EACH(i, 2) {
                const float weight = a.step_weight[walk.row * RANK + min(r + i, RANK - 1)];
                float sum = 0;
                EACH(t, TILE) rows[i * TILE + t] = d_step[t] * weight, sum += d_step[t] * selected[r + i][t];
                d_weight[r + i] += sum;
            }
            const float sum = sum_across_warp(rows);
            if (r + second < RANK) d_selected[warp][r + second][token] = sum;
        }
        __syncthreads();
        float* d_selection = a.d_selection + long(walk.channel_block) * gridDim.z * a.tokens * walk.slots * SELECTION;
        for (int i = threadIdx.x; i < TILE * SELECTION; i += THREADS) {
            const int t = i / SELECTION, j = i % SELECTION, pixel = walk.pixels(tile)[t];
            float sum = 0;
            EACH(w, THREADS / WARP) sum += d_selected[w][j][t];
            if (pixel >= 0) d_selection[walk.of_selection(pixel) + j] = sum;
        }
    }
    if (!walk.real) return;
    const long all = walk.slots * walk.channels;
    float* out = a.d_weights + (walk.image * a.chunks + walk.chunk) * all * (RANK + STATES + 2);
    for (int r = 0; r < RANK; r++) out[walk.row * RANK + r] = d_weight[r];
    out[all * RANK + walk.row] = d_bias;
    for (int n = 0; n < STATES; n++) out[all * (RANK + 1) + walk.row * STATES + n] = LN_2 * rate[n] * d_rate[n];
    out[all * (RANK + 1 + STATES) + walk.row] = d_skip;
}
