// Enough of CUDA to run the kernels' own source on the host. Blocks run one after another. Each thread of a block is a
// coroutine that runs until it has to wait for the others, so a missing barrier gives a wrong result every time.

extern "C" {
float expf(float), exp2f(float), erff(float), atanf(float), sqrtf(float), fabsf(float);
}

#define INLINE inline
#define __shared__ static

struct Index {
    unsigned x, y, z;
};

extern "C" {
extern Index threadIdx, blockIdx, blockDim, gridDim;
void __syncthreads();
float __shfl_xor_sync(unsigned mask, float value, int distance);
}

#define KERNEL(name, ...) extern "C" void name(const Arguments& a)

template <class N>
N min(N a, N b) { return a < b ? a : b; }

template <class N>
N max(N a, N b) { return a > b ? a : b; }

inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
