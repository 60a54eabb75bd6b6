// What every kernel shares. Memory holds float or Bfloat16; all arithmetic is in float.

#ifdef __CUDACC__
#define INLINE __device__ __forceinline__
// A kernel takes one struct of 64-bit fields, which Java passes as an array of longs. After its name come its
// threads and, to cap its registers, how many blocks should fit a multiprocessor.
#define KERNEL(name, ...) extern "C" __global__ __launch_bounds__(__VA_ARGS__) void name(const Arguments a)
#endif

constexpr int WARP = 32;
constexpr int BLOCK = 256;

struct Bfloat16 {
    unsigned short bits;

    Bfloat16() = default;

    INLINE Bfloat16(float x) {
#if __CUDA_ARCH__ >= 800
        asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(bits) : "f"(x));
#else
        unsigned whole = __float_as_uint(x);
        bits = x != x ? 0x7fff : (whole + 0x7fff + (whole >> 16 & 1)) >> 16;
#endif
    }

    INLINE operator float() const { return __uint_as_float(unsigned(bits) << 16); }
};

// Neighbouring elements that move in one instruction.
template <class E, int N>
struct alignas(sizeof(E) * N < 16 ? sizeof(E) * N : 16) Pack {
    E element[N];
};

template <class E, int N>
INLINE void load(const E* from, float (&values)[N]) {
    const Pack<E, N> pack = *reinterpret_cast<const Pack<E, N>*>(from);
#pragma unroll
    for (int i = 0; i < N; i++) values[i] = pack.element[i];
}

template <class E, int N>
INLINE void store(E* to, const float (&values)[N]) {
    Pack<E, N> pack;
#pragma unroll
    for (int i = 0; i < N; i++) pack.element[i] = values[i];
    *reinterpret_cast<Pack<E, N>*>(to) = pack;
}

// Repeats a statement for each value of a variable, unrolled so that arrays indexed by it stay in registers.
#define EACH(variable, count) _Pragma("unroll") for (int variable = 0; variable < (count); variable++)

INLINE float from_lane(int distance, float x) { return __shfl_xor_sync(0xffffffff, x, distance); }

// The graph's unary operators, each with its derivative.
namespace value {
INLINE float detach(float x) { return x; }
INLINE float abs(float x) { return fabsf(x); }
INLINE float sqrt(float x) { return sqrtf(x); }
INLINE float atan(float x) { return atanf(x); }
INLINE float sigmoid(float x) { return 1 / (1 + expf(-x)); }
INLINE float silu(float x) { return x * sigmoid(x); }
INLINE float gelu(float x) { return 0.5f * x * (1 + erff(0.70710678f * x)); }
INLINE float relu(float x) { return x < 0 ? 0 : x; }

// log(1 + e) = 2·atanh(e / (2 + e)), as a series: the hardware's logarithm would lose the digits of a small result.
INLINE float softplus(float x) {
    const float e = expf(-fabsf(x)), s = e / (2 + e), q = s * s;
    return relu(x) + s * (2 + q * (2.f / 3 + q * (2.f / 5 + q * (2.f / 7 + q * (2.f / 9 + q * (2.f / 11 + q * (2.f / 13)))))));
}
}  // namespace value

namespace slope {
INLINE float abs(float x) { return (x > 0) - (x < 0); }
INLINE float sqrt(float x) { return 0.5f / sqrtf(x); }
INLINE float atan(float x) { return 1 / (1 + x * x); }
INLINE float sigmoid(float x) { return value::sigmoid(x) * (1 - value::sigmoid(x)); }
INLINE float silu(float x) { return value::sigmoid(x) + x * sigmoid(x); }
INLINE float gelu(float x) { return 0.5f * (1 + erff(0.70710678f * x)) + 0.39894228f * x * expf(-0.5f * x * x); }
INLINE float relu(float x) { return x > 0; }
INLINE float softplus(float x) { return value::sigmoid(x); }
}  // namespace slope
