package io.bifocal.models;

import io.bifocal.graph.Tensor;
import java.util.Map;

/** A network's raw result, which can be decoded or compared with the truth. */
public interface Prediction {
    /** The input that holds a training batch's targets. */
    String TARGET = "target";

    /** The loss that training minimises: a mean over the batch. */
    String LOSS = "loss";

    /** What the task scores and an exported file returns, by name. */
    Map<String, Tensor> outputs();

    /** Scalars by name: {@link #LOSS} and the terms that it sums. */
    Map<String, Tensor> losses();
}
