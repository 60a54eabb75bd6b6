package io.bifocal.data.saliency;

import io.bifocal.data.image.Mask;

/** A model's square of probabilities as the picture that would be saved: resized bilinearly, then rounded to 8 bits. */
final class SaliencyMap {
    private SaliencyMap() {}

    static Mask of(float[] probabilities, int side, int width, int height) {
        float[] wide = new float[side * width];
        for (int x = 0; x < width; x++) {
            float position = position(x, width, side);
            int near = (int) position;
            int far = Math.min(near + 1, side - 1);
            for (int y = 0; y < side; y++) {
                wide[y * width + x] =
                        blend(probabilities[y * side + near], probabilities[y * side + far], position - near);
            }
        }
        byte[] values = new byte[width * height];
        for (int y = 0; y < height; y++) {
            float position = position(y, height, side);
            int near = (int) position;
            int far = Math.min(near + 1, side - 1);
            for (int x = 0; x < width; x++) {
                float probability = blend(wide[near * width + x], wide[far * width + x], position - near);
                values[y * width + x] = (byte) Math.max(Math.min((int) (255 * probability + 0.5f), 255), 0);
            }
        }
        return new Mask(width, height, values);
    }

    private static float position(int pixel, int length, int side) {
        return (float) Math.clamp((pixel + 0.5) * side / length - 0.5, 0, side - 1);
    }

    private static float blend(float near, float far, float weight) {
        return near + (far - near) * weight;
    }
}
