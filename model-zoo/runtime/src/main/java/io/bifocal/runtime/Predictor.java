package io.bifocal.runtime;

import io.bifocal.data.Batch;
import io.bifocal.graph.Array;
import java.util.Map;

/** A trained model at one input size. Use it from one thread at a time. */
public interface Predictor extends AutoCloseable {
    /** The side of the square images that it takes. */
    int side();

    /** Each output's first axis is the batch. */
    Map<String, Array> predict(Batch batch);

    @Override
    void close();
}
