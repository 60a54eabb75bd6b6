package io.bifocal.models;

import static io.bifocal.models.Settings.requireRange;

import io.bifocal.data.Augmentation;
import java.util.List;

/**
 * How a model is trained: the {@code training} section of an experiment.
 *
 * @param patience stop after this many epochs with no better validation score; 0 never stops early
 * @param imageSize the side of the square input, in pixels
 * @param microBatch the most images that go through the network at once; 0 for as many as the device has room for
 * @param accumulateTo batches add up to one update until they hold about this many images; 0 updates on every batch
 * @param freeze layers that keep their first weights, by path
 */
public record Recipe(
        int epochs,
        int patience,
        int imageSize,
        long seed,
        int batchSize,
        int microBatch,
        int accumulateTo,
        double learningRate,
        Optimizer optimizer,
        Schedule schedule,
        Warmup warmup,
        Ema ema,
        Augmentation augmentation,
        List<String> freeze) {
    public static final int MIN_IMAGE_SIZE = 48;
    public static final int MAX_IMAGE_SIZE = 2048;

    public Recipe {
        requireRange("epochs", epochs, 1, 10_000);
        requireRange("patience", patience, 0, 10_000);
        requireRange("imageSize", imageSize, MIN_IMAGE_SIZE, MAX_IMAGE_SIZE);
        requireRange("batchSize", batchSize, 1, 1024);
        requireRange("microBatch", microBatch, 0, 1024);
        requireRange("accumulateTo", accumulateTo, 0, 65_536);
        requireRange("learningRate", learningRate, 1e-12, 1000);
    }

    /** How many batches make one update, after the warm-up. */
    public double accumulation() {
        return Math.max((double) accumulateTo / batchSize, 1);
    }

    /**
     * Summed gradients grow with the images in an update, so the decay, stated for {@code accumulateTo}, follows them.
     */
    public Optimizer scaledOptimizer() {
        double scale =
                optimizer.sumImages && accumulateTo > 0 ? batchSize * Math.rint(accumulation()) / accumulateTo : 1;
        return new Optimizer(
                optimizer.method,
                optimizer.momentum,
                Math.min(optimizer.weightDecay * scale, 1),
                optimizer.clipNorm,
                optimizer.sumImages);
    }

    /**
     * @param momentum SGD's Nesterov momentum, or Adam's β₁
     * @param weightDecay on weights, but not on biases or normalisation scales
     * @param clipNorm the largest norm of the whole gradient; 0 for no limit
     * @param sumImages whether an update sums its images' gradients, as YOLO does, and does not average them
     */
    public record Optimizer(Method method, double momentum, double weightDecay, double clipNorm, boolean sumImages) {
        public enum Method {
            SGD,
            /** Decay is added to the gradient. */
            ADAM,
            /** Decay shrinks the weights directly. */
            ADAMW,
            /** Orthogonalised momentum for the matrices that mix channels, and AdamW for the rest. */
            MUON
        }

        public Optimizer {
            requireRange("momentum", momentum, 0.01, 0.9999);
            requireRange("weightDecay", weightDecay, 0, 1);
            requireRange("clipNorm", clipNorm, 0, 1e6);
        }
    }

    /**
     * How the learning rate falls, epoch by epoch.
     *
     * @param factor what the rate has been multiplied by at the end, or at each step
     * @param stepEpochs the epochs between steps
     */
    public record Schedule(Curve curve, double factor, int stepEpochs) {
        public enum Curve {
            LINEAR,
            COSINE,
            STEP
        }

        public Schedule {
            requireRange("factor", factor, 0, 1);
            requireRange("stepEpochs", stepEpochs, 1, 10_000);
        }

        public double factorAt(int epoch, int epochs) {
            double done = (double) epoch / epochs;
            return switch (curve) {
                case LINEAR -> factor + (1 - factor) * (1 - done);
                case COSINE -> factor + (1 - factor) * (1 + Math.cos(Math.PI * done)) / 2;
                case STEP -> Math.pow(factor, Math.floorDiv(epoch, stepEpochs));
            };
        }
    }

    /**
     * A linear start, lasting the longer of {@code epochs} and {@code batches}. The rate rises from 0 and accumulation
     * from one batch.
     *
     * @param biasRate where the biases' learning rate starts
     * @param momentum where SGD's momentum starts
     */
    public record Warmup(double epochs, int batches, double biasRate, double momentum) {
        public static final Warmup NONE = new Warmup(0, 0, 0, 0.8);

        public Warmup {
            requireRange("epochs", epochs, 0, 10_000);
            requireRange("batches", batches, 0, 1e6);
            requireRange("biasRate", biasRate, 0, 1);
            requireRange("momentum", momentum, 0.01, 0.9999);
        }
    }

    /**
     * A moving average of the weights, which becomes the trained model. After update k it keeps the share decay·(1 −
     * exp(−k / ramp)) of itself. A decay of 0 turns it off.
     */
    public record Ema(double decay, int ramp) {
        public static final Ema NONE = new Ema(0, 2000);

        public Ema {
            requireRange("decay", decay, 0, 0.999999);
            requireRange("ramp", ramp, 1, 1e6);
        }

        public double decayAt(long update) {
            return decay * -Math.expm1((double) -update / ramp);
        }
    }
}
