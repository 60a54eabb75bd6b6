package io.bifocal.models.ldfe;

import static io.bifocal.models.Settings.requireRange;

import io.bifocal.models.layers.Sensors;
import java.util.List;

/**
 * LDFE's size, and the switches of the paper's ablations.
 *
 * @param stages the backbone stages, from 1 to 5, that an LDFE block follows
 * @param swap whether the global maps exchange half their channels before GS²E
 * @param global how the smooth parts are fused
 * @param local how the details are fused
 * @param globalDenoise whether each sensor's smooth part is gated by the other's
 * @param localDenoise whether details are L1-normalised
 * @param l1Axis what that norm runs over
 * @param l1Scale whether it divides by the sum of the magnitudes or by their mean
 */
public record LdfeConfig(
        Backbone backbone,
        Size size,
        Taps taps,
        Sensors sensors,
        List<Integer> stages,
        boolean swap,
        Fusion global,
        Fusion local,
        boolean globalDenoise,
        boolean localDenoise,
        L1Axis l1Axis,
        L1Scale l1Scale,
        Mixer mixer,
        BoxPrior boxPrior) {
    public enum Backbone {
        V8,
        V5,
        RESNET50
    }

    public enum Size {
        /** The widths and depths that give the paper's parameter counts. */
        PAPER,
        /** Those of the public YOLOv8l, YOLOv5l and ResNet-50. */
        STOCK,
        /** Those of YOLOv8n, with a mixer as light as VMamba-T's. */
        NANO
    }

    /** Which stages feed the neck. */
    public enum Taps {
        /** Stages 2, 3 and 5, as in the paper, with the first two halved to strides 8 and 16. */
        POOLED,
        /** The same stages as they are, so that the head works at strides 4, 8 and 32. */
        UNPOOLED,
        /** Stages 3, 4 and 5, as in YOLOv8. */
        STOCK
    }

    public enum Fusion {
        /** The paper's module: GS²E for the smooth parts, LC²E for the details. */
        ENHANCE,
        IDENTITY,
        /** Both sensors get the mean. */
        AVG,
        /** Both get a blend, weighted at each pixel by their L1 norms over channels. */
        L1
    }

    public enum L1Axis {
        WIDTH,
        CHANNEL
    }

    public enum L1Scale {
        SUM,
        MEAN
    }

    public enum Mixer {
        SCAN,
        ATTENTION
    }

    /** What an untrained head predicts. */
    public enum BoxPrior {
        /** Every distance alike, as in YOLOv8: boxes 15 cells wide, which hardly overlap a small object. */
        FLAT,
        /** Boxes two cells wide, so that a short run spends no time on shrinking them. */
        SMALL
    }

    public LdfeConfig {
        stages.forEach(stage -> requireRange("stages", stage, 1, 5));
        stages = stages.stream().distinct().sorted().toList();
    }

    /** The full model at a given size. The smallest has no block at stage 2, which would take a third of its time. */
    static LdfeConfig sized(Size size) {
        return new LdfeConfig(
                Backbone.V8,
                size,
                size == Size.PAPER ? Taps.POOLED : Taps.STOCK,
                Sensors.BOTH,
                size == Size.NANO ? List.of(3, 4, 5) : List.of(2, 3, 5),
                true,
                Fusion.ENHANCE,
                Fusion.ENHANCE,
                true,
                true,
                L1Axis.WIDTH,
                L1Scale.MEAN,
                Mixer.SCAN,
                size == Size.NANO ? BoxPrior.SMALL : BoxPrior.FLAT);
    }
}
