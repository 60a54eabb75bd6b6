package io.bifocal.cli.local;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How to start a JVM that computes on one device. {@code environment} goes on top of the user's. */
record Worker(String name, String pool, Map<String, String> environment) {
    static final String GPU_POOL = "gpu";

    /** A step makes little garbage, and a larger young generation would only add to the resident memory. */
    static final List<String> OPTIONS = List.of(
            "--add-modules=jdk.incubator.vector",
            "--enable-native-access=ALL-UNNAMED",
            "--sun-misc-unsafe-memory-access=allow",
            "-XX:+UseParallelGC",
            "-Xms192m",
            "-Xmn128m");

    /**
     * Every training step frees and allocates the same large tensors. By default glibc returns them to the kernel, and
     * the next step pays a page fault for every 4 KB. Only its main arena can hold a block above 64 MB.
     */
    private static final Map<String, String> KEEP_FREED_MEMORY = Map.of(
            "MALLOC_ARENA_MAX", "1",
            "MALLOC_MMAP_MAX_", "0",
            "MALLOC_TRIM_THRESHOLD_", Long.toString(4L << 30));

    /** The CPU's, and then one for each card, which is the only card that it sees. */
    static List<Worker> all(Gpus gpus) {
        var workers = new ArrayList<>(List.of(of("cpu", "cpu", "cpu", Map.of(Gpus.VISIBLE, ""))));
        for (String card : gpus.cards()) {
            // The flavour picks DJL's native library. Its only one for CUDA also links to a libtorch for CUDA 12.6.
            var own = Map.of(Gpus.VISIBLE, card, "PYTORCH_LIBRARY_PATH", gpus.libtorch(), "PYTORCH_FLAVOR", "cu128");
            workers.add(of(GPU_POOL + (workers.size() - 1), GPU_POOL, "cuda:0", own));
        }
        return workers;
    }

    boolean gpu() {
        return pool.equals(GPU_POOL);
    }

    private static Worker of(String name, String pool, String device, Map<String, String> own) {
        var environment = new HashMap<>(own);
        KEEP_FREED_MEMORY.forEach(
                (key, value) -> environment.put(key, System.getenv().getOrDefault(key, value)));
        environment.put("BIFOCAL_WORKER_POOL", pool);
        environment.put("BIFOCAL_WORKER_DEVICE", device);
        return new Worker("worker-" + name, pool, environment);
    }
}
