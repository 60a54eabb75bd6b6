// A group of elementwise operators in one pass. Defined by the caller: T, WIDTH, AXES, OPERANDS, and the statements
//   READ    which fill x[operand] by calling `read`,
//   VALUES  which compute `y` from x[operand][i],
//   SLOPES  which compute dx[operand][i] from `dy`, and
//   WRITE   which store those by calling `write`.

struct Arguments {
    long packs;
    T* result;  // y, or its gradient
    long lengths[AXES];
    struct {
        const void* memory;
        T* gradient;  // In the result's shape.
        long strides[AXES];
    } operands[OPERANDS];
};

// How an operand lies along the last axis.
enum Layout { PACKED, REPEATED, SCATTERED };

namespace value {
INLINE float add(float x, float y) { return x + y; }
INLINE float sub(float x, float y) { return x - y; }
INLINE float mul(float x, float y) { return x * y; }
INLINE float div(float x, float y) { return x / y; }
INLINE float max(float x, float y) { return x > y || x != x ? x : y; }
INLINE float min(float x, float y) { return x < y || x != x ? x : y; }
INLINE float greater(float x, float y) { return x > y; }
}  // namespace value

// The larger operand's share of a gradient. A tie splits it, as in libtorch.
INLINE float share(float x, float y) { return x > y ? 1 : x == y ? 0.5f : 0; }

struct Place {
    const Arguments& a;
    const unsigned pack = blockIdx.x * BLOCK + threadIdx.x;
    unsigned index[AXES];
    float x[OPERANDS][WIDTH], dx[OPERANDS][WIDTH];

    INLINE Place(const Arguments& a) : a(a) {
        unsigned rest = pack;
        EACH(back, AXES - 1) {
            const unsigned length = a.lengths[AXES - 1 - back] / (back == 0 ? WIDTH : 1);
            index[AXES - 1 - back] = rest % length, rest /= length;
        }
        index[0] = rest;
    }

    template <int OPERAND, class E, Layout LAYOUT>
    INLINE void read() {
        const E* from = static_cast<const E*>(a.operands[OPERAND].memory);
        EACH(axis, AXES) from += index[axis] * a.operands[OPERAND].strides[axis] * (axis == AXES - 1 ? WIDTH : 1);
        if (LAYOUT == PACKED) return load(from, x[OPERAND]);
        EACH(i, WIDTH) x[OPERAND][i] = from[LAYOUT == REPEATED ? 0 : i * a.operands[OPERAND].strides[AXES - 1]];
    }

    INLINE void write(int operand) { store(a.operands[operand].gradient + long(pack) * WIDTH, dx[operand]); }

    INLINE void forward() {
        float result[WIDTH];
        READ;
        EACH(i, WIDTH) {
            VALUES;
            result[i] = y;
        }
        store(a.result + long(pack) * WIDTH, result);
    }

    INLINE void backward() {
        float seed[WIDTH];
        load(a.result + long(pack) * WIDTH, seed);
        READ;
        EACH(i, WIDTH) {
            const float dy = seed[i];
            VALUES;
            SLOPES;
        }
        WRITE;
    }
};

KERNEL(forward, BLOCK) {
    if (blockIdx.x * BLOCK + threadIdx.x < a.packs) Place(a).forward();
}

KERNEL(backward, BLOCK) {
    if (blockIdx.x * BLOCK + threadIdx.x < a.packs) Place(a).backward();
}
