// The scheduler behind host.h.

#include <setjmp.h>
#include <ucontext.h>

struct Index {
    unsigned x, y, z;
};

struct Barrier {
    unsigned waiting, round;
};

struct Thread {
    jmp_buf place;
    bool started, finished;
    float sent[2];
    alignas(64) char stack[1 << 16];
};

Index threadIdx, blockIdx, blockDim, gridDim;
static Thread threads[1024];
static Barrier block, warps[32];
static jmp_buf scheduler;
static void (*kernel)(const void*);
static const void* arguments;

// swapcontext would make a system call at each switch, so it only starts the threads, once.
static void yield() {
    if (!_setjmp(threads[threadIdx.x].place)) _longjmp(scheduler, 1);
}

static void wait(Barrier& barrier, unsigned parties) {
    const unsigned round = barrier.round;
    if (++barrier.waiting == parties) barrier = {0, round + 1};
    do yield();
    while (barrier.round == round);
}

static void serve() {
    for (;; yield()) {
        kernel(arguments);
        threads[threadIdx.x].finished = true;
    }
}

static void resume(Thread& thread) {
    if (_setjmp(scheduler)) return;
    if (thread.started) _longjmp(thread.place, 1);
    thread.started = true;
    ucontext_t context;
    getcontext(&context);
    context.uc_stack = {thread.stack, 0, sizeof thread.stack};
    makecontext(&context, serve, 0);
    setcontext(&context);
}

extern "C" void __syncthreads() { wait(block, blockDim.x); }

extern "C" float __shfl_xor_sync(unsigned, float value, int distance) {
    Barrier& warp = warps[threadIdx.x / 32];
    const unsigned parity = warp.round % 2;
    threads[threadIdx.x].sent[parity] = value;
    wait(warp, 32);
    return threads[threadIdx.x ^ distance].sent[parity];
}

extern "C" int launch(void (*function)(const void*), const void* fields, unsigned x, unsigned y, unsigned z, unsigned size) {
    kernel = function, arguments = fields, gridDim = {x, y, z}, blockDim = {size, 1, 1};
    for (unsigned i = 0; i < x * y * z; i++) {
        blockIdx = {i % x, i / x % y, i / x / y};
        for (unsigned t = 0; t < size; t++) threads[t].finished = false;
        for (bool busy = true; busy;) {
            busy = false;
            for (threadIdx.x = 0; threadIdx.x < size; threadIdx.x++) {
                if (!threads[threadIdx.x].finished) busy = true, resume(threads[threadIdx.x]);
            }
        }
    }
    return 0;
}
