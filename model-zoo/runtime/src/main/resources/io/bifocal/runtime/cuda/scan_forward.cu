// The selective scan's forward pass. scan.cuh gives the scheme.

template <bool OUTPUT>
INLINE void run_chunk(const Arguments& a) {
    const Walk walk{a};
    float h[STATES], rate[STATES], steps = 0;
    for (int n = 0; n < STATES; n++) h[n] = OUTPUT ? walk.start(a.starts, n) : 0, rate[n] = walk.rate(n);
    for (int tile = walk.first_tile; tile < walk.end_tile; tile++) {
        float u[TILE], step[TILE], y[TILE];
        walk.gather(a.u, tile, u);
        walk.select(tile, step);
        EACH(t, TILE) y[t] = a.skip[walk.row] * u[t], u[t] *= step[t], steps += step[t];
#pragma unroll 16
        for (int n = 0; n < STATES; n++) {
            EACH(t, TILE) {
                h[n] = exp2f(step[t] * rate[n]) * h[n] + u[t] * selected[B + n][t];
                y[t] += h[n] * selected[C + n][t];
            }
        }
        if (OUTPUT) walk.scatter(tile, y);
    }
    if (!OUTPUT && walk.real) {
        for (int n = 0; n < STATES; n++) a.starts[walk.of_chunk(n)] = h[n];
        a.starts[walk.of_chunk(STATES)] = steps;
    }
}

KERNEL(summarise, THREADS, 4) { run_chunk<false>(a); }
KERNEL(carry, WARP * WARP) { carry_through_chunks<false>(a, a.starts); }
KERNEL(forward, THREADS, 4) { run_chunk<true>(a); }
