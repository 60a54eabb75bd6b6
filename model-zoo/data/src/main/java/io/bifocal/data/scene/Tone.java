package io.bifocal.data.scene;

/** What the two sensors see of a point, each from 0 to 1. */
record Tone(double red, double green, double blue, double heat) {
    /** A strong colour; hue runs from 0 to 1. */
    static Tone vivid(double hue, double heat) {
        return new Tone(channel(hue), channel(hue - 1 / 3.0), channel(hue - 2 / 3.0), heat);
    }

    Tone lit(double light) {
        return new Tone(red * light, green * light, blue * light, heat);
    }

    Tone withHeat(double newHeat) {
        return new Tone(red, green, blue, newHeat);
    }

    /** Moves colour and heat towards another tone, each by its own share. */
    Tone towards(Tone other, double colourShare, double heatShare) {
        return new Tone(
                red + (other.red - red) * colourShare,
                green + (other.green - green) * colourShare,
                blue + (other.blue - blue) * colourShare,
                heat + (other.heat - heat) * heatShare);
    }

    private static double channel(double turn) {
        return Math.clamp(0.5 + 0.7 * StrictMath.cos(2 * Math.PI * turn), 0.08, 0.98);
    }
}
