package io.bifocal.runtime.cpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import io.bifocal.runtime.scan.ScanKernel;
import io.bifocal.runtime.scan.ScanOperands;
import io.bifocal.runtime.scan.ScanSize;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The scan on the CPU, in float32. Each task takes one image, or part of its channels when there are fewer images than
 * threads. No two tasks write to the same place, and their sums are merged in a fixed order.
 */
public final class VectorScan implements ScanKernel {
    private final Team team;

    public VectorScan(Team team) {
        this.team = team;
    }

    @Override
    public long savedFloats(ScanSize size) {
        return (long) size.slots() * Tile.chunks(size) * PackedWeights.vectors(size) * size.states() * Lanes.LANES;
    }

    @Override
    public void forward(ScanSize size, ScanOperands operands, MemorySegment y, MemorySegment saved) {
        var weights = PackedWeights.of(size, operands);
        int parts = parts(size);
        team.run(size.batch() * parts, task -> {
            try (var tile = new Tile(weights, operands, task / parts, task % parts, parts)) {
                new ForwardPass(tile).run(y, saved);
            }
        });
    }

    @Override
    public void backward(
            ScanSize size, ScanOperands operands, MemorySegment saved, MemorySegment dy, ScanOperands gradients) {
        var weights = PackedWeights.of(size, operands);
        int parts = parts(size);
        List<PackedWeights> byImage = Stream.generate(() -> new PackedWeights(size))
                .limit(size.batch())
                .toList();
        long bytes = size.selectionBytes();
        try (var arena = Arena.ofConfined()) {
            List<MemorySegment> selections = IntStream.range(0, size.batch() * parts)
                    .mapToObj(task -> task % parts == 0
                            ? gradients.selection().asSlice(task / parts * bytes, bytes)
                            : arena.allocate(bytes, Float.BYTES))
                    .toList();
            team.run(selections.size(), task -> {
                try (var tile = new Tile(weights, operands, task / parts, task % parts, parts)) {
                    new BackwardPass(tile, byImage.get(task / parts), selections.get(task))
                            .run(saved, dy, gradients.u());
                }
            });
            for (int task = 0; task < selections.size(); task++) {
                if (task % parts > 0) {
                    add(selections.get(task), selections.get(task - task % parts));
                }
            }
        }
        PackedWeights total = byImage.getFirst();
        byImage.stream()
                .skip(1)
                .forEach(image -> add(MemorySegment.ofArray(image.values()), MemorySegment.ofArray(total.values())));
        total.unpack(weights, gradients);
    }

    private int parts(ScanSize size) {
        return Math.min(PackedWeights.vectors(size), Math.ceilDiv(team.threads(), size.batch()));
    }

    private static void add(MemorySegment from, MemorySegment to) {
        for (int i = 0, length = (int) (from.byteSize() / Float.BYTES); i < length; i++) {
            to.setAtIndex(JAVA_FLOAT, i, to.getAtIndex(JAVA_FLOAT, i) + from.getAtIndex(JAVA_FLOAT, i));
        }
    }
}
