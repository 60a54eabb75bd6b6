package io.bifocal.data.dataset;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.bifocal.data.image.Glance;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a report needs to know of a sample's pixels. Decoders differ in their last bit, so this is no part of a
 * version's content.
 *
 * @param look in Base64, a grey thumbnail of the colour image, or of the only sensor's, then its pixels' checksum
 * @param rgbColour see {@link Glance#colourfulness}; null if the dataset lacks that sensor. Likewise {@code auxColour}
 * @param alike whether the two sensors show the same picture, apart from colour
 * @param nearContrast of depth only: how much brighter, from -255 to 255, what is probably near is than the rest
 * @param changes how often each rule changed this sample's labels, by what it did
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Traits(
        String look,
        @Nullable Integer rgbColour,
        @Nullable Integer auxColour,
        boolean alike,
        @Nullable Integer nearContrast,
        Map<String, Integer> changes) {

    /** The thumbnails of two sensors that looked at one scene differ by tens of levels, and copies by under one. */
    private static final double ALIKE = 1.5;

    private static final int FLAT = 16;

    static Traits of(
            @Nullable Glance rgb,
            @Nullable Glance aux,
            @Nullable Glance mask,
            boolean depth,
            Map<String, Integer> changes) {
        Glance view = rgb != null ? rgb : Objects.requireNonNull(aux);
        byte[] grey = view.grey();
        byte[] look = ByteBuffer.allocate(grey.length + Integer.BYTES)
                .put(grey)
                .putInt(view.checksum())
                .array();
        return new Traits(
                Base64.getEncoder().encodeToString(look),
                rgb == null ? null : rgb.colourfulness(),
                aux == null ? null : aux.colourfulness(),
                rgb != null && aux != null && areAlike(grey, aux.grey()),
                depth && aux != null ? nearContrast(aux.grey(), mask) : null,
                changes);
    }

    private static boolean areAlike(byte[] one, byte[] other) {
        int difference = 0;
        int low = 255;
        int high = 0;
        for (int i = 0; i < one.length; i++) {
            difference += Math.abs((one[i] & 255) - (other[i] & 255));
            low = Math.min(low, one[i] & 255);
            high = Math.max(high, one[i] & 255);
        }
        return high - low > FLAT && difference < ALIKE * one.length;
    }

    /** A salient object is mostly nearer than its background; with no mask, so is the lower half of a picture. */
    private static int nearContrast(byte[] depth, @Nullable Glance mask) {
        byte[] object = mask == null ? null : mask.grey();
        double nearSum = 0;
        double nearShare = 0;
        double sum = 0;
        for (int i = 0; i < depth.length; i++) {
            double near = object != null ? (object[i] & 255) / 255.0 : i < depth.length / 2 ? 0 : 1;
            nearSum += near * (depth[i] & 255);
            nearShare += near;
            sum += depth[i] & 255;
        }
        double farShare = depth.length - nearShare;
        return Math.min(nearShare, farShare) < 1 ? 0 : (int) (nearSum / nearShare - (sum - nearSum) / farShare);
    }
}
