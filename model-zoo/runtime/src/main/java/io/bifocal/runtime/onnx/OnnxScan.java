package io.bifocal.runtime.onnx;

import io.bifocal.graph.Shape;
import io.bifocal.runtime.scan.ScanSize;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The selective scan in three loops of about √L turns each. A sequence is cut into chunks, which all run at once from
 * zero; a loop over chunks then finds the state that each really starts from; and the chunks run again from there.
 *
 * <p>Axes: T position in a chunk, K slot, G chunk × batch, N state, E channel.
 */
final class OnnxScan {
    private final OnnxGraph g;
    private final ScanSize size;
    private final int length;
    private final int chunks;

    OnnxScan(OnnxGraph g, ScanSize size) {
        this.g = g;
        this.size = size;
        length = (int) Math.ceil(Math.sqrt(size.tokens()));
        chunks = Math.ceilDiv(size.tokens(), length);
    }

    /** Takes the operands of {@link io.bifocal.graph.Scan}. */
    String add(Shape result, String... in) {
        int slots = size.slots();
        int channels = size.channels();
        String u = inOrder(in[0], 1, channels);
        List<String> selection = g.nodes(
                "Split",
                Map.of("axis", -1),
                List.of(
                        inOrder(in[1], slots, size.selection()),
                        g.longs(List.of(size.rank(), size.states(), size.states()))),
                3);
        String projected = g.node("MatMul", selection.get(0), g.transpose(in[2], 0, 2, 1));
        String step = g.unsqueeze(g.node("Softplus", g.node("Add", projected, g.unsqueeze(in[3], 1))), 3); // T K G 1 E
        String input = g.node("Mul", step, g.unsqueeze(u, 3)); // T K G 1 E
        String b = g.unsqueeze(selection.get(1), 4); // T K G N 1
        String c = g.unsqueeze(selection.get(2), 3); // T K G 1 N
        String logDecay = g.transpose(g.reshape(in[4], slots, 1, channels, size.states()), 0, 1, 3, 2);
        String rate = g.node("Neg", g.node("Exp", logDecay)); // K 1 N E

        String totalStep = g.node("ReduceSum", Map.of("keepdims", 0), step, g.longs(List.of(0)));
        String chunkDecay = g.node("Exp", g.node("Mul", totalStep, rate)); // K G N E
        String ends = withinChunks(rate, List.of(zerosLike(chunkDecay), step, input, b))
                .getFirst();
        String y = withinChunks(rate, List.of(acrossChunks(chunkDecay, ends), step, input, b, c))
                .getLast();

        String byPixel = g.node("Gather", g.reshape(y, length * slots * chunks, -1, channels), positions());
        String summed = g.transpose(g.node("ReduceSum", Map.of("keepdims", 0), byPixel, g.longs(List.of(0))), 1, 0, 2);
        String skip = g.node("ReduceSum", g.reshape(in[5], slots, channels), g.longs(List.of(0)));
        return g.node("Add", g.node("Reshape", summed, g.longs(result.lengths())), g.node("Mul", in[0], skip));
    }

    /**
     * A map with {@code copies} rows per pixel, as T K G width. The last token pads the end, where it harms nothing.
     */
    private String inOrder(String map, int copies, int width) {
        int slots = size.slots();
        int[] rows = IntStream.range(0, length * slots * chunks)
                .map(i -> {
                    int slot = i / chunks % slots;
                    int token = Math.min(i % chunks * length + i / chunks / slots, size.tokens() - 1);
                    return size.orders()[slot][token] * copies + slot % copies;
                })
                .toArray();
        String tokensFirst = g.transpose(g.reshape(map, -1, size.tokens() * copies, width), 1, 0, 2);
        return g.reshape(
                g.node("Gather", tokensFirst, g.indices(Shape.of(rows.length), rows)), length, slots, -1, width);
    }

    /** For each slot and pixel, its row in T K chunk. */
    private String positions() {
        var rows = new int[size.slots() * size.tokens()];
        for (int slot = 0; slot < size.slots(); slot++) {
            for (int token = 0; token < size.tokens(); token++) {
                rows[slot * size.tokens() + size.orders()[slot][token]] =
                        (token % length * size.slots() + slot) * chunks + token / length;
            }
        }
        return g.indices(Shape.of(size.slots(), size.tokens()), rows);
    }

    /** Takes the first states, Δ, Δ·u, B and perhaps C. Gives the last states and, with C, the outputs. */
    private List<String> withinChunks(String rate, List<String> operands) {
        OnnxGraph body = g.body();
        String state = body.innerInput("state");
        String decay = body.node("Exp", body.node("Mul", body.innerInput("step"), rate));
        String added = body.node("Mul", body.innerInput("input"), body.innerInput("b"));
        String next = body.node("Add", body.node("Mul", decay, state), added);
        body.innerOutput(next);
        boolean reads = operands.size() == 5;
        if (reads) {
            body.innerOutput(body.node(size.states() == 1 ? "Mul" : "MatMul", body.innerInput("c"), next));
        }
        return g.nodes("Scan", Map.of("body", body, "num_scan_inputs", operands.size() - 1), operands, reads ? 2 : 1);
    }

    /** The state before each chunk, from what each chunk keeps and adds; all K G N E. */
    private String acrossChunks(String decay, String ends) {
        OnnxGraph body = g.body();
        String state = body.innerInput("state");
        body.innerOutput(body.node("Add", body.node("Mul", body.innerInput("decay"), state), body.innerInput("end")));
        body.innerOutput(state);
        String zeros = zerosLike(g.node("Gather", chunksFirst(ends), g.indices(Shape.of(), new int[] {0})));
        String starts = g.nodes(
                        "Scan",
                        Map.of("body", body, "num_scan_inputs", 2),
                        List.of(zeros, chunksFirst(decay), chunksFirst(ends)),
                        2)
                .getLast();
        return g.reshape(g.transpose(starts, 1, 0, 2), size.slots(), -1, size.states(), size.channels());
    }

    private String chunksFirst(String states) {
        return g.transpose(g.reshape(states, size.slots(), chunks, -1), 1, 0, 2);
    }

    private String zerosLike(String value) {
        return g.node("ConstantOfShape", g.node("Shape", value));
    }
}
