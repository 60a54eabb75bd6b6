package io.bifocal.data.augment;

import java.util.stream.IntStream;

/** Multiplies hue (which wraps), saturation and value (which clip), by table and without a division. */
record HsvGains(double hue, double saturation, double value) {
    private static final int SECTOR = 256;
    private static final int CIRCLE = 6 * SECTOR;
    private static final int[] RECIPROCAL = IntStream.range(0, 256)
            .map(n -> n == 0 ? 0 : Math.round(65_536f / n))
            .toArray();

    void apply(byte[] pixels, int from, int to) {
        if (hue == 1 && saturation == 1 && value == 1) {
            return;
        }
        int[] shortfalls = shortfalls();
        int[] values = new int[256];
        int[] chromaGains = new int[256];
        for (int v = 1; v < 256; v++) {
            values[v] = Math.clamp(Math.round(v * value), 0, 255);
            chromaGains[v] = (int) Math.round(SECTOR * Math.max(saturation, 0) * values[v] / v);
        }
        for (int i = from; i < to; i += 3) {
            int r = pixels[i] & 255;
            int g = pixels[i + 1] & 255;
            int b = pixels[i + 2] & 255;
            int max = Math.max(r, Math.max(g, b));
            int chroma = max - Math.min(r, Math.min(g, b));
            // All ones where red, or else green, is the largest: a branch would be mispredicted on noisy pixels.
            int red = (max - r - 1) >> 31;
            int green = ((max - g - 1) >> 31) & ~red;
            int blue = ~(red | green);
            int sixths = (red & (g - b)) | (green & (b - r + 2 * chroma)) | (blue & (r - g + 4 * chroma));
            sixths += (sixths >> 31) & (6 * chroma);
            int shortfall = shortfalls[(sixths * RECIPROCAL[chroma] + 128) >> 8];
            int newValue = values[max];
            int newChroma = Math.min(chroma * chromaGains[max], newValue * SECTOR);
            int top = (newValue << 16) + (1 << 15);
            pixels[i] = (byte) ((top - newChroma * (shortfall & 1023)) >> 16);
            pixels[i + 1] = (byte) ((top - newChroma * ((shortfall >> 10) & 1023)) >> 16);
            pixels[i + 2] = (byte) ((top - newChroma * (shortfall >> 20)) >> 16);
        }
    }

    /** For each old hue, how far each channel of the new hue lies below the value, in 256ths of the chroma. */
    private int[] shortfalls() {
        // Rounded reciprocals can overshoot the circle by a few steps.
        int[] shortfalls = new int[CIRCLE + 4];
        for (int old = 0; old < shortfalls.length; old++) {
            int turned = (int) Math.round(old * hue);
            for (int channel = 0; channel < 3; channel++) {
                int k = Math.floorMod(turned + (5 - 2 * channel) * SECTOR, CIRCLE);
                shortfalls[old] |= Math.clamp(Math.min(k, 4 * SECTOR - k), 0, SECTOR) << (10 * channel);
            }
        }
        return shortfalls;
    }
}
