package io.bifocal.models;

import io.bifocal.data.Task;
import io.bifocal.graph.Scope;
import io.bifocal.graph.Tensor;
import io.bifocal.models.layers.Sensors;
import io.bifocal.models.layers.Streams;
import java.util.List;
import java.util.Optional;

/**
 * An architecture with its switches, loss and recipes. {@link java.util.ServiceLoader} finds each one.
 *
 * @param <C> the record whose components are the family's keys in an experiment's {@code model} section
 */
public interface ModelFamily<C extends Record> {
    /** A named configuration and the recipe that suits it. */
    record Preset<C>(String name, C config, Recipe recipe) {}

    String name();

    Task task();

    /** The first is the default. */
    List<Preset<C>> presets();

    /** Which sensors the network reads. */
    Sensors sensors(C config);

    /** What to tell someone who trains this configuration from scratch, if its recipe expects pretrained weights. */
    default Optional<String> pretrainedAdvice(C config) {
        return Optional.empty();
    }

    /** By default no public checkpoint suits the model, and only Bifocal's own weights load. */
    default Pretrained pretrained(C config) {
        return _ -> List.of();
    }

    /** The results in the family's paper that this configuration is to be held against. */
    default List<Published> published(C config) {
        return List.of();
    }

    /** Records the network. Images are [batch, height, width, 3], from 0 to 1. */
    Prediction forward(C config, int classes, Scope root, Streams<Tensor> images);
}
