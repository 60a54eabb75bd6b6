package io.bifocal.runtime.training;

import static io.bifocal.runtime.torch.TorchOptimizer.AVERAGE;
import static java.util.stream.Collectors.toMap;

import io.bifocal.data.BadInputException;
import io.bifocal.data.Batch;
import io.bifocal.data.Samples;
import io.bifocal.data.TrainingView;
import io.bifocal.graph.Array;
import io.bifocal.graph.Graph;
import io.bifocal.graph.Plan;
import io.bifocal.graph.Source.Parameter;
import io.bifocal.models.Model;
import io.bifocal.models.Prediction;
import io.bifocal.models.Recipe;
import io.bifocal.runtime.Device;
import io.bifocal.runtime.Feed;
import io.bifocal.runtime.Weights;
import io.bifocal.runtime.torch.DeviceMemory;
import io.bifocal.runtime.torch.Libtorch;
import io.bifocal.runtime.torch.TorchOptimizer;
import io.bifocal.runtime.torch.TorchProgram;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Trains a model one update at a time. The caller owns the loop, and so decides when to report, save or stop. */
public final class Trainer implements AutoCloseable {
    private final Recipe recipe;
    private final Timetable timetable;
    private final List<Parameter> parameters;
    private final Plan plan;
    private final Prefetcher batches;
    private final DeviceMemory memory;
    private final TorchProgram program;
    private final TorchOptimizer optimizer;
    private final Deque<Runnable> closers = new ArrayDeque<>();
    private final @Nullable Validation validation;
    private final int microBatch;
    private int step;

    /** With no validation: the last weights are the result. */
    public Trainer(Model model, Recipe recipe, Samples samples, Device device, Checkpoint start) {
        this(model, recipe, samples, null, device, start);
    }

    /** Scores the model on {@code validation} after each epoch, and keeps the best epoch's weights. */
    public Trainer(
            Model model,
            Recipe recipe,
            Samples samples,
            @Nullable Samples validation,
            Device device,
            Checkpoint start) {
        if (samples.size() == 0) {
            throw new BadInputException("There are no samples to train on.");
        }
        model.check(recipe);
        this.recipe = recipe;
        timetable = new Timetable(recipe, samples.size());
        step = start.step();
        this.validation = validation == null ? null : new Validation(model, recipe, validation, device, start.best());
        var graph = Graph.forTraining(recipe.freeze());
        plan = Plan.differentiating(
                Prediction.LOSS,
                model.forward(graph, recipe.imageSize(), recipe.imageSize()).losses());
        parameters = graph.parameters();
        microBatch = start.microBatch() > 0
                ? start.microBatch()
                : MicroBatch.choose(recipe, plan, Libtorch.memoryBytes(device));
        try {
            var view = new TrainingView(
                    samples, recipe.imageSize(), recipe.augmentation(), recipe.epochs(), recipe.seed());
            batches = new Prefetcher(model.task(), view, timetable, timetable.firstBatch(step), microBatch);
            closers.push(batches::close);
            memory = new DeviceMemory(device);
            closers.push(memory::close);
            (step == 0
                            ? firstState(new Weights(start.arrays())
                                    .completed(graph, recipe.seed())
                                    .arrays())
                            : start.arrays())
                    .forEach(memory::put);
            program = new TorchProgram(plan, memory);
            closers.push(program::close);
            optimizer = new TorchOptimizer(recipe.scaledOptimizer(), plan, averages() ? parameters : List.of(), memory);
            closers.push(optimizer::close);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** How many updates are done. */
    public int step() {
        return step;
    }

    /** How many there will be, unless the run stops early. */
    public int steps() {
        return timetable.steps();
    }

    /** The most images that go through the network at once. */
    public int microBatch() {
        return microBatch;
    }

    /** How long the steps so far have waited for their batches. */
    public Duration waited() {
        return batches.waited();
    }

    public boolean finished() {
        return step == steps() || (validation != null && validation.exhausted((int) timetable.epochsAfter(step)));
    }

    /** Makes one update, from one batch or several. */
    public StepReport advance() {
        int images = timetable.images(step);
        var losses = new TreeMap<String, Double>();
        for (int index = timetable.firstBatch(step); index < timetable.firstBatch(step + 1); index++) {
            RandomGenerator noise = timetable.noise(index);
            for (Batch batch : batches.take()) {
                double share = (double) batch.size() / images;
                Map<String, Feed> feeds = Feed.of(batch);
                feeds.putAll(Feed.noise(plan, batch.size(), noise));
                program.forward(feeds)
                        .forEach((name, loss) -> losses.merge(name, share * loss.values()[0], Double::sum));
                program.backward(recipe.optimizer().sumImages() ? batch.size() : share);
            }
        }
        TorchOptimizer.Update update = timetable.update(step);
        double gradientNorm = optimizer.apply(update);
        double loss = losses.getOrDefault(Prediction.LOSS, Double.NaN);
        step++;
        if (!Double.isFinite(loss + gradientNorm)) {
            throw new DivergedException(step, loss, gradientNorm);
        }
        double epochs = timetable.epochsAfter(step);
        boolean endsEpoch = (int) epochs > (int) timetable.epochsAfter(step - 1);
        return new StepReport(
                step,
                epochs,
                update.rate(),
                losses,
                validation != null && endsEpoch ? validation.score(latestWeights(), (int) epochs) : Map.of());
    }

    /** A copy that another thread may write while training goes on. */
    public Checkpoint checkpoint() {
        return new Checkpoint(step, microBatch, memory.fetchAll(), best());
    }

    /** The best epoch so far, if there is validation. */
    public @Nullable BestEpoch best() {
        return validation == null ? null : validation.best();
    }

    /** The model so far: the best epoch's if there is one, otherwise the latest. */
    public Weights weights() {
        BestEpoch best = best();
        return best == null ? latestWeights() : best.weights();
    }

    /** The moving average, if the recipe keeps one. */
    private Weights latestWeights() {
        String prefix = averages() ? AVERAGE : "";
        return new Weights(parameters.stream()
                .map(Parameter::name)
                .collect(toMap(name -> name, name -> memory.fetch(prefix + name))));
    }

    @Override
    public void close() {
        while (!closers.isEmpty()) {
            closers.pop().run();
        }
    }

    private boolean averages() {
        return recipe.ema().decay() > 0;
    }

    private Map<String, Array> firstState(Map<String, Array> values) {

        var state = new TreeMap<>(values);
        if (averages()) {
            values.forEach((name, value) -> state.put(AVERAGE + name, value));
        }
        for (Parameter parameter : plan.trained()) {
            Array zeros = Array.generate(parameter.shape(), _ -> 0);
            TorchOptimizer.moments(recipe.optimizer()).forEach(moment -> state.put(moment + parameter.name(), zeros));
        }
        return state;
    }
}
