package io.bifocal.runtime.onnx;

import static java.util.Objects.requireNonNull;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OnnxValue;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import ai.onnxruntime.TensorInfo;
import io.bifocal.data.BadInputException;
import io.bifocal.data.Batch;
import io.bifocal.graph.Array;
import io.bifocal.graph.Shape;
import io.bifocal.runtime.Feed;
import io.bifocal.runtime.Native;
import io.bifocal.runtime.Predictor;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** An exported file in stock ONNX Runtime, on the CPU. */
public final class OnnxPredictor implements Predictor {
    private static final OrtEnvironment ENVIRONMENT = start();

    private final OrtSession session;
    private final Map<String, TensorInfo> inputs = new HashMap<>();

    public OnnxPredictor(Path file) {
        try (var options = new OrtSession.SessionOptions()) {
            options.setIntraOpNumThreads(Runtime.getRuntime().availableProcessors());
            // Spinning threads would take the cores from whatever runs between two calls.
            options.addConfigEntry("session.force_spinning_stop", "1");
            session = ENVIRONMENT.createSession(file.toString(), options);
            session.getInputInfo().forEach((name, input) -> inputs.put(name, (TensorInfo) input.getInfo()));
        } catch (OrtException e) {
            throw new BadInputException("ONNX Runtime cannot load " + file + ": " + e.getMessage(), e);
        }
    }

    @Override
    public int side() {
        return Math.toIntExact(inputs.values().iterator().next().getShape()[1]);
    }

    @Override
    public Map<String, Array> predict(Batch batch) {
        return run(Feed.of(batch));
    }

    /** Runs any exported plan. */
    public Map<String, Array> run(Map<String, Feed> feeds) {
        var tensors = new HashMap<String, OnnxTensor>();
        try (var arena = Arena.ofConfined()) {
            for (var input : inputs.entrySet()) {
                Feed feed = requireNonNull(feeds.get(input.getKey()), input.getKey());
                long[] shape = feed.shape().lengths().stream()
                        .mapToLong(Integer::longValue)
                        .toArray();
                ByteBuffer bytes = arena.allocate(feed.memory().byteSize(), Float.BYTES)
                        .copyFrom(feed.memory())
                        .asByteBuffer()
                        .order(ByteOrder.nativeOrder());
                tensors.put(input.getKey(), OnnxTensor.createTensor(ENVIRONMENT, bytes, shape, input.getValue().type));
            }
            try (OrtSession.Result result = session.run(tensors)) {
                var outputs = new TreeMap<String, Array>();
                result.forEach(output -> outputs.put(output.getKey(), array((OnnxTensor) output.getValue())));
                return outputs;
            }
        } catch (OrtException e) {
            throw new IllegalStateException("ONNX Runtime failed: " + e.getMessage(), e);
        } finally {
            OnnxValue.close(tensors);
        }
    }

    @Override
    public void close() {
        try {
            session.close();
        } catch (OrtException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Array array(OnnxTensor tensor) {
        Shape shape = Shape.of(Arrays.stream(tensor.getInfo().getShape())
                .mapToInt(Math::toIntExact)
                .toArray());
        return new Array(shape, tensor.getFloatBuffer().array());
    }

    private static OrtEnvironment start() {
        Native.setEnvironment("ORT_DISABLE_TELEMETRY", "1");
        return OrtEnvironment.getEnvironment();
    }
}
