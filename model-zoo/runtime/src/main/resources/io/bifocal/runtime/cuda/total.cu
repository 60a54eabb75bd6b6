// Adds up many rows, and deals the columns out to several results in turn. Defined by the caller: RESULTS.

struct Arguments {
    const float* parts;
    long rows, columns;
    struct {
        float* memory;
        long length;
    } results[RESULTS];
};

// A lane has one column, and each warp a share of the rows.
KERNEL(total, WARP * WARP) {
    __shared__ float shares[WARP][WARP];
    const int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP, warps = blockDim.x / WARP;
    long column = long(blockIdx.x) * WARP + lane;
    float sum = 0;
#pragma unroll 8
    for (int row = warp; row < a.rows; row += warps) sum += a.parts[row * a.columns + min(column, a.columns - 1)];
    shares[warp][lane] = sum;
    __syncthreads();
    if (warp > 0) return;
    for (int other = 1; other < warps; other++) sum += shares[other][lane];
    EACH(i, RESULTS) {
        if (0 <= column && column < a.results[i].length) a.results[i].memory[column] = sum;
        column -= a.results[i].length;
    }
}
