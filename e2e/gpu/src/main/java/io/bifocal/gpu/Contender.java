package io.bifocal.gpu;

import static io.bifocal.gpu.Session.GPU;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.bifocal.data.Seeds;
import io.bifocal.graph.Array;
import io.bifocal.graph.Graph;
import io.bifocal.graph.Plan;
import io.bifocal.graph.Source;
import io.bifocal.graph.Source.Parameter;
import io.bifocal.models.Model;
import io.bifocal.models.Prediction;
import io.bifocal.models.Recipe;
import io.bifocal.models.Settings;
import io.bifocal.runtime.Feed;
import io.bifocal.runtime.Safetensors;
import io.bifocal.runtime.torch.Precision;
import io.bifocal.runtime.torch.TorchOptimizer;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** Bifocal's side of bench.py, which tells the protocol. */
public final class Contender {
    private static final long ROUND_NANOS = 400_000_000;

    private final Map<String, Runnable> work = new LinkedHashMap<>();
    private final Map<String, Double> errors = new LinkedHashMap<>();

    private Contender() {}

    /** Takes {@code settings} and a model's keys, {@code scan} and sizes, or a kind of work, a case's file and keys. */
    public static void main(String[] arguments) {
        var contender = new Contender();
        switch (arguments[0]) {
            case "settings" ->
                reply(List.of(
                        model(arguments).keys(), Settings.toMap(model(arguments).recipe())));
            case "scan" -> Stream.of(arguments).skip(1).forEach(contender::addScan);
            case "training" ->
                contender.addTraining(
                        model(arguments),
                        Safetensors.read(Path.of(arguments[1])).arrays());
            default ->
                contender.addLatency(
                        model(arguments),
                        Safetensors.read(Path.of(arguments[1])).arrays());
        }
        if (!contender.work.isEmpty()) {
            contender.work.values().forEach(Contender::milliseconds);
            reply(contender.errors);
            new BufferedReader(new InputStreamReader(System.in, UTF_8))
                    .lines()
                    .forEach(name -> reply(milliseconds(requireNonNull(contender.work.get(name)))));
        }
    }

    /** From the arguments that read {@code key=value}. */
    static Model model(String[] arguments) {
        return Model.of(Stream.of(arguments)
                        .filter(argument -> argument.matches("\\w+=.*"))
                        .map(argument -> argument.split("=", 2))
                        .collect(toMap(pair -> pair[0], pair -> pair[1])))
                .withClasses(3);
    }

    private void addScan(String size) {
        for (boolean backward : List.of(false, true)) {
            var session =
                    Session.of(LoneScan.parse(size).timed(backward), p -> p.initialValue(1), GPU, Precision.MIXED);
            String name = size + (backward ? " both ways" : " forward");
            work.put(name, () -> session.run(Map.of()));
            errors.put(name, 0.0);
        }
    }

    /** A step as the trainer takes it: from bytes on the host to the loss and the gradient's norm on the host. */
    private void addTraining(Model model, Map<String, Array> given) {
        Array image = requireNonNull(given.get("input/rgb"));
        var graph = Graph.forTraining(List.of());
        Plan plan = Plan.differentiating(
                Prediction.LOSS,
                model.forward(graph, image.shape().get(1), image.shape().get(2)).losses());
        Session session = session(plan, given, Precision.MIXED);
        Recipe recipe = model.recipe();
        for (Parameter p : plan.trained()) {
            TorchOptimizer.moments(recipe.optimizer())
                    .forEach(moment -> session.memory().put(moment + p.name(), Array.generate(p.shape(), _ -> 0)));
        }
        List<Parameter> averaged = recipe.ema().decay() > 0 ? graph.parameters() : List.of();
        averaged.forEach(p -> session.memory()
                .put(TorchOptimizer.AVERAGE + p.name(), session.memory().fetch(p.name())));
        var optimizer = new TorchOptimizer(recipe.optimizer(), plan, averaged, session.memory());
        Map<String, Feed> feeds = feeds(plan, given, image.shape().get(0));
        errors.put("bfloat16", Session.error(session.run(feeds), section(given, "loss/")));
        work.put("bfloat16", () -> {
            session.run(feeds);
            if (!Double.isFinite(optimizer.apply(new TorchOptimizer.Update(1000, 1e-5, 1e-5, 0.9, 0.99)))) {
                throw new IllegalStateException("Training diverged.");
            }
        });
    }

    /** From one image's bytes on the host to the outputs on the host. */
    private void addLatency(Model model, Map<String, Array> given) {
        Array image = requireNonNull(given.get("input/rgb"));
        Plan plan = Plan.of(model.forward(
                        Graph.forInference(),
                        image.shape().get(1),
                        image.shape().get(2))
                .outputs());
        Map<String, Feed> feeds = feeds(plan, given, 1);
        for (Precision precision : Precision.values()) {
            Session session = session(plan, given, precision);
            String name = precision == Precision.MIXED ? "bfloat16" : "float32";
            session.run(feeds);
            Map<String, Array> outputs = session.run(feeds);
            errors.put(
                    name,
                    section(given, "output/").entrySet().stream()
                            .mapToDouble(output -> Session.error(outputs, Map.ofEntries(output)))
                            .max()
                            .orElseThrow());
            work.put(name, () -> session.run(feeds));
        }
    }

    /** The twin's weights may have more axes of length one. */
    private static Session session(Plan plan, Map<String, Array> given, Precision precision) {
        return Session.of(
                plan,
                p -> new Array(
                        p.shape(),
                        requireNonNull(given.get("weight/" + p.name())).values()),
                GPU,
                precision);
    }

    private static Map<String, Feed> feeds(Plan plan, Map<String, Array> given, int images) {
        var feeds = new HashMap<>(Feed.noise(plan, images, Seeds.at(1)));
        for (Source.Input input : plan.sources(Source.Input.class)) {
            Array array = given.get("input/" + input.name());
            if (array != null) {
                var bytes = new byte[array.values().length];
                IntStream.range(0, bytes.length).forEach(i -> bytes[i] = (byte) array.values()[i]);
                feeds.put(
                        input.name(),
                        input.bytes()
                                ? new Feed(array.shape().with(0, images), MemorySegment.ofArray(bytes))
                                : Feed.of(array));
            }
        }
        return feeds;
    }

    private static Map<String, Array> section(Map<String, Array> given, String prefix) {
        return given.entrySet().stream()
                .filter(entry -> entry.getKey().startsWith(prefix))
                .collect(toMap(entry -> entry.getKey().substring(prefix.length()), Map.Entry::getValue));
    }

    /** The mean over one round, after two runs to warm up. */
    private static double milliseconds(Runnable once) {
        once.run();
        once.run();
        long start = System.nanoTime();
        int runs = 0;
        for (; runs < 5 || System.nanoTime() - start < ROUND_NANOS; runs++) {
            once.run();
        }
        return (System.nanoTime() - start) / 1e6 / runs;
    }

    private static void reply(Object value) {
        System.out.println(JsonMapper.shared().writeValueAsString(value));
    }
}
