package io.bifocal.models.leafmamba;

import static io.bifocal.models.layers.Layers.crossEntropy;

import io.bifocal.graph.Filter;
import io.bifocal.graph.Tensor;
import io.bifocal.models.Prediction;
import java.util.List;
import java.util.Map;

/** Logits [batch, height, width, 1] from each level of the decoder, finest first. */
record SaliencyPrediction(List<Tensor> levels) implements Prediction {
    @Override
    public Map<String, Tensor> outputs() {
        Tensor finest = levels.getFirst();
        return Map.of("saliency", finest.sigmoid().reshape(finest.shape().slice(0, 3)));
    }

    /** F3Net's pixel-position-aware loss on every level: pixels near an edge of the mask count up to sixfold. */
    @Override
    public Map<String, Tensor> losses() {
        Tensor finest = levels.getFirst();
        Tensor mask = finest.graph().input(TARGET, finest.shape());
        Tensor weight = Filter.box(31).apply(mask).sub(mask).abs().mul(5).add(1);
        Tensor bce = levels.stream()
                .map(logits -> weight.mul(crossEntropy(logits, mask)).sum(1, 2))
                .reduce(Tensor::add)
                .orElseThrow()
                .div(weight.sum(1, 2))
                .mean();
        Tensor iou = levels.stream()
                .map(logits -> iouLoss(logits.sigmoid(), mask, weight))
                .reduce(Tensor::add)
                .orElseThrow()
                .mean();
        return Map.of(LOSS, bce.add(iou), "bce", bce, "iou", iou);
    }

    private static Tensor iouLoss(Tensor probability, Tensor mask, Tensor weight) {
        Tensor both = weight.mul(mask).mul(probability).sum(1, 2);
        Tensor either = weight.mul(probability.add(mask)).sum(1, 2).sub(both);
        return both.add(1).div(either.add(1)).complement();
    }
}
