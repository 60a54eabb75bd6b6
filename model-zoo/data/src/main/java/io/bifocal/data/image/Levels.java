package io.bifocal.data.image;

/** A file's values as they were saved, whatever their depth. */
record Levels(int width, int height, float[] values) {
    static final float SIXTEEN_BIT = 65_535;

    float max() {
        float max = Float.NEGATIVE_INFINITY;
        for (float value : values) {
            max = value > max ? value : max;
        }
        return max;
    }

    /** The value that stands for white: the lowest of 1, 255 and 65,535 that none exceeds. */
    float white() {
        float max = max();
        return max <= 1 ? 1 : max <= 255 ? 255 : SIXTEEN_BIT;
    }

    /** Over the range of the readings. No distance is negative, so in a map of {@code distances} that marks a hole. */
    byte[] stretched(boolean distances) {
        float min = Float.POSITIVE_INFINITY;
        float max = Float.NEGATIVE_INFINITY;
        for (float value : values) {
            // Holes and saturated pixels are no readings, and one of them would squeeze the rest into a few levels.
            if ((distances ? value > 0 : value != 0) && value != SIXTEEN_BIT && Float.isFinite(value)) {
                min = Math.min(min, value);
                max = Math.max(max, value);
            }
        }
        return min < max ? bytes(min, max) : bytes(0, max());
    }

    /** Maps black to 0 and white to 255, and clips what lies beyond. NaN becomes 0. */
    byte[] bytes(float black, float white) {
        float gain = 255 / (white - black);
        byte[] bytes = new byte[values.length];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) Math.clamp(Math.round((values[i] - black) * gain), 0, 255);
        }
        return bytes;
    }
}
