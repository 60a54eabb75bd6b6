package io.bifocal.data;

import io.bifocal.data.image.Mask;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;

/**
 * The training samples as one run sees them. With an epoch and a sample's index, this fixes every random choice. Keep
 * one view for the whole run: it holds the decoded samples, at training size, in up to a quarter of the heap.
 */
public final class TrainingView {
    private final Samples samples;
    private final int side;
    private final Augmentation augmentation;
    private final int epochs;
    private final long seed;
    private final Map<Integer, Sample> cache = new ConcurrentHashMap<>();
    private final AtomicLong bytesLeft;

    public TrainingView(Samples samples, int side, Augmentation augmentation, int epochs, long seed) {
        this(samples, side, augmentation, epochs, seed, Runtime.getRuntime().maxMemory() / 4);
    }

    TrainingView(Samples samples, int side, Augmentation augmentation, int epochs, long seed, long cacheBytes) {
        this.samples = samples;
        this.side = side;
        this.augmentation = augmentation;
        this.epochs = epochs;
        this.seed = seed;
        this.bytesLeft = new AtomicLong(cacheBytes);
    }

    public Samples samples() {
        return samples;
    }

    public int side() {
        return side;
    }

    public Augmentation augmentation() {
        return augmentation;
    }

    public int epochs() {
        return epochs;
    }

    public long seed() {
        return seed;
    }

    /** A sample after {@code fit}, its task's way of bringing it to training size. */
    public Sample fitted(int index, UnaryOperator<Sample> fit) {
        Sample cached = cache.get(index);
        if (cached != null) {
            return cached;
        }
        Sample sample = fit.apply(samples.get(index));
        long bytes = (long) sample.rgb().pixels().length
                + sample.aux().pixels().length
                + (sample.label() instanceof Mask mask ? mask.values().length : 0);
        // Every sample is as likely to be next as any other, so evicting one for another would gain nothing.
        if (bytesLeft.addAndGet(-bytes) < 0 || cache.putIfAbsent(index, sample) != null) {
            bytesLeft.addAndGet(bytes);
        }
        return sample;
    }
}
