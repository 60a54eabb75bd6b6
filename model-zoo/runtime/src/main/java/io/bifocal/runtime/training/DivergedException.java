package io.bifocal.runtime.training;

/** The loss or its gradient is no longer a number. Training is deterministic, so trying again will not help. */
public final class DivergedException extends RuntimeException {
    DivergedException(int step, double loss, double gradientNorm) {
        super(
                "Training diverged at step %d: the loss is %.4g and the gradient's norm %.4g. Lower training.learningRate, or lengthen training.warmup."
                        .formatted(step, loss, gradientNorm));
    }
}
