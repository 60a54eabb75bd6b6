package io.bifocal.models;

import java.util.List;

/** How the public checkpoints that suit a model map onto its parameters. */
@FunctionalInterface
public interface Pretrained {
    /** What those checkpoints may call a parameter. */
    List<String> names(String parameter);

    /** Parameters of one layer make sense only together: if one has the wrong shape in a file, none is loaded. */
    default String layer(String parameter) {
        return parameter.substring(0, parameter.lastIndexOf('.') + 1);
    }

    /** Whether a 1×1 convolution with fewer inputs keeps its function here, once the further inputs weigh zero. */
    default boolean widens(String parameter) {
        return false;
    }
}
