package io.bifocal.runtime.onnx;

import static java.util.Objects.requireNonNull;

import ai.onnx.proto.OnnxMl.ModelProto;
import io.bifocal.graph.Graph;
import io.bifocal.graph.Plan;
import io.bifocal.graph.Tensor;
import io.bifocal.models.Model;
import io.bifocal.runtime.Weights;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** Writes one ONNX file with standard operators only and a dynamic batch. Equal arguments give equal bytes. */
public final class OnnxExport {
    private static final int OPSET = 18;
    private static final int IR_VERSION = 8;

    private OnnxExport() {}

    /** The file takes bytes [batch, side, side, 3] from each sensor, and gives the outputs that the task scores. */
    public static void write(Model model, Weights weights, int side, Map<String, String> metadata, Path file) {
        write(Plan.of(model.forward(Graph.forInference(), side, side).outputs()), weights, metadata, file);
    }

    public static void write(Plan plan, Weights weights, Map<String, String> metadata, Path file) {
        var graph = new OnnxGraph("model");
        var ops = new OnnxOps(graph, weights);
        var names = new HashMap<Tensor, String>();
        for (Tensor node : plan.nodes()) {
            names.put(
                    node, ops.add(node, node.operands().stream().map(names::get).toArray(String[]::new)));
        }
        plan.outputs().forEach((name, output) -> graph.output(name, requireNonNull(names.get(output)), output.shape()));

        ModelProto.Builder model = ModelProto.newBuilder()
                .setIrVersion(IR_VERSION)
                .setProducerName("Bifocal")
                .setGraph(graph.build());
        model.addOpsetImportBuilder().setDomain("").setVersion(OPSET);
        new TreeMap<>(metadata)
                .forEach((key, value) ->
                        model.addMetadataPropsBuilder().setKey(key).setValue(value));
        try (var out = Files.newOutputStream(file)) {
            model.build().writeTo(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
