package io.bifocal.data.scene;

import io.bifocal.data.Label;
import io.bifocal.data.Sample;
import io.bifocal.data.detection.Boxes;
import io.bifocal.data.image.Image;
import io.bifocal.data.image.Mask;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;

/** A street with figures in it, as a colour camera and a thermal one record it. */
final class Scene {
    private static final int PLACING_ATTEMPTS = 30;
    private static final double THERMAL_NOISE = 0.02;

    /** Reflective paint: were a cold figure as dark as the night, neither sensor would see it. */
    private static final double REFLECTIVE = 0.6;

    private final RandomGenerator random;
    private final boolean salient;
    private final Street street;
    private final List<Prop> props = new ArrayList<>();
    private final double light;
    private final double colourNoise;

    /** A salient scene has one or two large figures; any other has up to four. */
    Scene(RandomGenerator random, boolean salient, boolean night) {
        this.random = random;
        this.salient = salient;
        street = new Street(random);
        light = night ? random.nextDouble(0.14, 0.26) : random.nextDouble(0.85, 1.05);
        colourNoise = night ? 0.045 : 0.012;
        int wanted = salient ? random.nextInt(1, 3) : random.nextInt(2, 5);
        for (int attempt = 0; attempt < PLACING_ATTEMPTS && props.size() < wanted; attempt++) {
            Prop prop = Prop.random(random, salient ? 0.38 : 0.3);
            if (props.stream().noneMatch(prop::touches)) {
                props.add(prop);
            }
        }
    }

    Sample render(String name, int side) {
        byte[] rgb = new byte[side * side * 3];
        byte[] aux = new byte[rgb.length];
        byte[] mask = new byte[side * side];
        for (int i = 0; i < mask.length; i++) {
            int row = i / side;
            double x = (i % side + 0.5) / side;
            double y = (row + 0.5) / side;
            Tone tone = street.at(x, y).lit(light);
            for (Prop prop : props) {
                Tone own = prop.at(x, y);
                if (own != null) {
                    own = own.lit(prop.warm() ? light : Math.max(light, REFLECTIVE));
                    tone = tone.towards(own, prop.visible() ? 1 : 0, prop.warm() ? 1 : 0);
                    mask[i] = (byte) 255;
                }
            }
            rgb[3 * i] = reading(tone.red(), colourNoise);
            rgb[3 * i + 1] = reading(tone.green(), colourNoise);
            rgb[3 * i + 2] = reading(tone.blue(), colourNoise);
            Arrays.fill(aux, 3 * i, 3 * i + 3, reading(tone.heat(), THERMAL_NOISE));
        }
        Label label = salient
                ? new Mask(side, side, mask)
                : new Boxes(props.stream().map(Prop::box).toList());
        return new Sample(name, new Image(side, side, rgb), new Image(side, side, aux), label);
    }

    private byte reading(double level, double noise) {
        return (byte) Math.clamp(Math.round(255 * random.nextGaussian(level, noise)), 0, 255);
    }
}
