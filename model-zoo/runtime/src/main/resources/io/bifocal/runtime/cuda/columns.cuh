// For kernels in which a thread keeps to WIDTH channels. A block is LANES threads across, and the grid is
// [blocks down the rows, blocks across the channels].

INLINE int own_channel() { return (blockIdx.y * LANES + threadIdx.x % LANES) * WIDTH; }

#define EACH_ROW(row) \
    for (long row = (blockIdx.x * BLOCK + threadIdx.x) / LANES; row < a.rows; row += gridDim.x * (BLOCK / LANES))

// Sees a block as rows of LANES threads, and stores each column's sum at `to`, every `stride` floats, unless it is null.
template <int N>
INLINE void store_column_sums(float* to, const float (&values)[N], int stride = 1) {
    __shared__ float warps[BLOCK / WARP][N][LANES];
    __syncthreads();
    EACH(i, N) {
        float sum = values[i];
#pragma unroll
        for (int distance = LANES; distance < WARP; distance *= 2) sum += from_lane(distance, sum);
        if (threadIdx.x % WARP < LANES) warps[threadIdx.x / WARP][i][threadIdx.x % WARP] = sum;
    }
    __syncthreads();
    if (threadIdx.x >= LANES || !to) return;
    EACH(i, N) {
        float sum = 0;
        EACH(warp, BLOCK / WARP) sum += warps[warp][i][threadIdx.x];
        to[i * stride] = sum;
    }
}

#ifdef ACTIVATION
INLINE float activate(float x) { return value::ACTIVATION(x); }
INLINE float activation_slope(float x) { return slope::ACTIVATION(x); }
#else
INLINE float activate(float x) { return x; }
INLINE float activation_slope(float) { return 1; }
#endif
