package io.bifocal.runtime.peers;

import static java.util.stream.Collectors.toMap;

import io.bifocal.graph.Array;
import io.bifocal.graph.Shape;
import io.bifocal.models.Model;
import io.bifocal.runtime.Feed;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** What both sides of a comparison are given. The oracle takes bytes as floats. */
public final class Inputs {
    private Inputs() {}

    /** From keys such as {@code name=ldfe preset=nano}. */
    public static Model model(String keys) {
        return Model.of(Stream.of(keys.split(" ", -1))
                .map(pair -> pair.split("=", 2))
                .collect(toMap(pair -> pair[0], pair -> pair[1])));
    }

    /** Random pixels from both sensors. The caller may add more. */
    public static Map<String, Array> images(RandomGenerator random, int count, int height, int width) {
        var arrays = new HashMap<String, Array>();
        Stream.of("rgb", "aux")
                .forEach(name ->
                        arrays.put(name, Array.generate(Shape.of(count, height, width, 3), _ -> random.nextInt(256))));
        return arrays;
    }

    public static Map<String, Feed> feeds(Map<String, Array> arrays) {
        var feeds = new HashMap<String, Feed>();
        arrays.forEach((name, array) -> feeds.put(name, name.matches("rgb|aux") ? bytes(array) : Feed.of(array)));
        return feeds;
    }

    private static Feed bytes(Array array) {
        var pixels = new byte[array.values().length];
        for (int i = 0; i < pixels.length; i++) {
            pixels[i] = (byte) array.values()[i];
        }
        return new Feed(array.shape(), MemorySegment.ofArray(pixels));
    }
}
