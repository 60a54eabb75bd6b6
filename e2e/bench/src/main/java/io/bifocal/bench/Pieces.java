package io.bifocal.bench;

import static io.bifocal.bench.Session.DEVICE;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.bifocal.data.Augmentation;
import io.bifocal.data.Samples;
import io.bifocal.data.Task;
import io.bifocal.data.TrainingView;
import io.bifocal.graph.Array;
import io.bifocal.graph.Graph;
import io.bifocal.graph.Plan;
import io.bifocal.graph.Shape;
import io.bifocal.graph.Source;
import io.bifocal.graph.Source.Parameter;
import io.bifocal.models.Prediction;
import io.bifocal.models.Recipe;
import io.bifocal.runtime.Feed;
import io.bifocal.runtime.Safetensors;
import io.bifocal.runtime.torch.Precision;
import io.bifocal.runtime.torch.TorchOptimizer;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Each kind of work as its pieces, under the names that the peers give them. */
final class Pieces {
    private static final Precision TRAINING = DEVICE.gpu() ? Precision.MIXED : Precision.FLOAT32;

    private Pieces() {}

    /** The error is that of a smaller map, with all its gradients. */
    static Map<String, Piece> scan(Job job) {
        var scan = LoneScan.parse(job.sizes().getFirst());
        Map<String, Array> given = read(job);
        Shape map = requireNonNull(given.get("weight/tokens.u")).shape();
        double error;
        try (var small = session(scan.resized(map.get(0), map.get(1)).checked(), given, Precision.FLOAT32)) {
            error = Math.max(
                    worstError(small.run(Map.of()), section(given, "output/")),
                    worstError(small.gradients(), section(given, "gradient/")));
        }
        var pieces = new LinkedHashMap<String, Piece>();
        for (boolean backward : List.of(false, true)) {
            var session = Session.of(scan.timed(backward), p -> p.initialValue(1), DEVICE, TRAINING);
            pieces.put(backward ? "forward and backward" : "forward", new Piece(() -> session.run(Map.of()), error));
        }
        return pieces;
    }

    /** A step as the trainer takes it: from bytes on the host to the loss and the gradient's norm on the host. */
    static Map<String, Piece> training(Job job) {
        Map<String, Array> given = read(job);
        var graph = Graph.forTraining(List.of());
        Plan plan = Plan.differentiating(
                Prediction.LOSS,
                job.model().forward(graph, job.side(), job.side()).losses());
        Session session = session(plan, given, TRAINING);
        Recipe recipe = job.model().recipe();
        for (Parameter p : plan.trained()) {
            TorchOptimizer.moments(recipe.optimizer())
                    .forEach(moment -> session.memory().put(moment + p.name(), Array.generate(p.shape(), _ -> 0)));
        }
        List<Parameter> averaged = recipe.ema().decay() > 0 ? graph.parameters() : List.of();
        averaged.forEach(p -> session.memory()
                .put(TorchOptimizer.AVERAGE + p.name(), session.memory().fetch(p.name())));
        var optimizer = new TorchOptimizer(recipe.optimizer(), plan, averaged, session.memory());
        Map<String, Feed> feeds = feeds(plan, given, job.batch());
        Runnable step = () -> {
            session.run(feeds);
            if (!Double.isFinite(optimizer.apply(new TorchOptimizer.Update(1000, 1e-5, 1e-5, 0.9, 0.99)))) {
                throw new IllegalStateException("Training diverged.");
            }
        };
        return Map.of(name(TRAINING), new Piece(step, worstError(session.run(feeds), section(given, "loss/"))));
    }

    /** From one image's bytes on the host to the outputs on the host. */
    static Map<String, Piece> latency(Job job) {
        Map<String, Array> given = read(job);
        Plan plan = Plan.of(job.model()
                .forward(Graph.forInference(), job.side(), job.side())
                .outputs());
        Map<String, Feed> feeds = feeds(plan, given, 1);
        var pieces = new LinkedHashMap<String, Piece>();
        for (Precision precision : EnumSet.of(Precision.FLOAT32, TRAINING)) {
            Session session = session(plan, given, precision);
            // A GPU replays from the second run on.
            session.run(feeds);
            double error = worstError(session.run(feeds), section(given, "output/"));
            pieces.put(name(precision), new Piece(() -> session.run(feeds), error));
        }
        return pieces;
    }

    /** One augmented pair, on this thread. A new view has nothing cached, as when the dataset is far too large. */
    static Map<String, Piece> loader(Job job) {
        Samples files = job.files();
        Task task = job.model().task();
        Augmentation augmentation = job.recipe(1).augmentation();
        Supplier<TrainingView> empty = () -> new TrainingView(files, job.side(), augmentation, Integer.MAX_VALUE, 1);
        var drawn = new AtomicInteger();
        Consumer<TrainingView> draw = view -> {
            int number = drawn.getAndIncrement();
            task.trainingBatch(view, number / files.size(), new int[] {number % files.size()});
        };
        TrainingView full = empty.get();
        IntStream.range(0, files.size()).forEach(_ -> draw.accept(full));
        return new TreeMap<>(Map.of(
                "cached", new Piece(() -> draw.accept(full), null),
                "from files", new Piece(() -> draw.accept(empty.get()), null)));
    }

    private static String name(Precision precision) {
        return precision == Precision.MIXED ? "bfloat16" : "float32";
    }

    private static double worstError(Map<String, Array> actual, Map<String, Array> expected) {
        return expected.entrySet().stream()
                .mapToDouble(one -> Session.error(actual, Map.ofEntries(one)))
                .max()
                .orElseThrow();
    }

    private static Map<String, Array> read(Job job) {
        return Safetensors.read(Path.of(job.path())).arrays();
    }

    /** The twin's weights may have more axes of length one. */
    private static Session session(Plan plan, Map<String, Array> given, Precision precision) {
        return Session.of(
                plan,
                p -> new Array(
                        p.shape(),
                        requireNonNull(given.get("weight/" + p.name())).values()),
                DEVICE,
                precision);
    }

    private static Map<String, Feed> feeds(Plan plan, Map<String, Array> given, int images) {
        var feeds = new HashMap<String, Feed>();
        for (Source.Input input : plan.sources(Source.Input.class)) {
            Array array = requireNonNull(given.get("input/" + input.name()));
            var bytes = new byte[array.values().length];
            IntStream.range(0, bytes.length).forEach(i -> bytes[i] = (byte) array.values()[i]);
            feeds.put(
                    input.name(),
                    input.bytes()
                            ? new Feed(array.shape().with(0, images), MemorySegment.ofArray(bytes))
                            : Feed.of(array));
        }
        return feeds;
    }

    private static Map<String, Array> section(Map<String, Array> given, String prefix) {
        return given.entrySet().stream()
                .filter(entry -> entry.getKey().startsWith(prefix))
                .collect(toMap(entry -> entry.getKey().substring(prefix.length()), Map.Entry::getValue));
    }
}
