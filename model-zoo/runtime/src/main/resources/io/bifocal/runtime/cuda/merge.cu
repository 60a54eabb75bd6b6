// Adds up a few long rows. Defined by the caller: PART and T, the types of the rows and the result, and WIDTH.

struct Arguments {
    const PART* parts;
    T* result;
    long rows, columns;
};

KERNEL(merge, BLOCK) {
    const long column = (long(blockIdx.x) * BLOCK + threadIdx.x) * WIDTH;
    if (column >= a.columns) return;
    float sum[WIDTH] = {}, part[WIDTH];
#pragma unroll 4
    for (int row = 0; row < a.rows; row++) {
        load(a.parts + row * a.columns + column, part);
        EACH(i, WIDTH) sum[i] += part[i];
    }
    store(a.result + column, sum);
}
