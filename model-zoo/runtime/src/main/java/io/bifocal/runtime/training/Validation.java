package io.bifocal.runtime.training;

import io.bifocal.data.Samples;
import io.bifocal.models.Model;
import io.bifocal.models.Recipe;
import io.bifocal.runtime.Device;
import io.bifocal.runtime.Evaluation;
import io.bifocal.runtime.Weights;
import io.bifocal.runtime.torch.TorchPredictor;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Scores each epoch on held-out samples, and remembers the best. */
final class Validation {
    private final Model model;
    private final Recipe recipe;
    private final Samples samples;
    private final Device device;
    private @Nullable BestEpoch best;

    Validation(Model model, Recipe recipe, Samples samples, Device device, @Nullable BestEpoch best) {
        this.model = model;
        this.recipe = recipe;
        this.samples = samples;
        this.device = device;
        this.best = best;
    }

    Map<String, Double> score(Weights weights, int epoch) {
        try (var predictor = new TorchPredictor(model, weights, recipe.imageSize(), device)) {
            Map<String, Double> metrics =
                    model.task().summarise(Evaluation.run(predictor, model.task(), samples, _ -> {}));
            double fitness = model.task().fitness(metrics);
            // A detector scores zero for its first epochs. The latest of those is the best, and costs no patience.
            if (best == null || fitness > best.fitness() || best.fitness() == 0) {
                best = new BestEpoch(epoch, fitness, weights);
            }
            return metrics;
        }
    }

    @Nullable
    BestEpoch best() {
        return best;
    }

    /** Whether the recipe's patience has run out once this many epochs are done. */
    boolean exhausted(int epochs) {
        return best != null && recipe.patience() > 0 && epochs - best.epoch() >= recipe.patience();
    }
}
