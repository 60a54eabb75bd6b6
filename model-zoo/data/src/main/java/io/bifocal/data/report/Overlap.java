package io.bifocal.data.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Finds the same picture, or nearly the same, among others. Only pictures whose 64-bit hashes differ in at most 2 bits
 * of some quarter are compared, so a search looks into 4 × 137 of the 4 × 65,536 buckets. That finds every hash within
 * 11 bits, and most within 14.
 */
public final class Overlap {
    private static final int MAX_FLIPS = 2;
    private static final int MAX_DIFFERENT_BITS = 18;
    private static final int QUARTERS = 4;
    private static final int BUCKETS = 1 << 16;
    private static final int[] NEARBY = IntStream.range(0, BUCKETS)
            .filter(flips -> Integer.bitCount(flips) <= MAX_FLIPS)
            .boxed()
            .sorted(Comparator.comparingInt(Integer::bitCount))
            .mapToInt(Integer::intValue)
            .toArray();

    /** A fixed camera gives thousands of pictures with one hash. If one resembles them, an early one will show it. */
    private static final int MAX_COMPARISONS = 256;

    private final Map<String, String> exact = new HashMap<>();
    private final List<String> names = new ArrayList<>();
    private final List<Look> looks = new ArrayList<>();

    /** Each bucket is a chain through {@link #next} of positions in {@link #looks}, counted from 1. */
    private final int[] first = new int[QUARTERS * BUCKETS];

    private int[] next = new int[0];
    private long[] hashes = new long[0];

    /**
     * @param digest of the picture's file
     * @param look as in {@link io.bifocal.data.dataset.Traits}, or empty if it is not known
     */
    public record Item(String name, String digest, String look) {}

    /** @param exact the same file or the same pixels */
    public record Match(String name, String other, boolean exact) {}

    Overlap() {}

    /** One match for each item of {@code test} that has any in {@code train}, an exact one if there is one. */
    public static List<Match> between(List<Item> train, List<Item> test) {
        var overlap = new Overlap();
        train.forEach(overlap::add);
        return test.stream().flatMap(item -> overlap.find(item).stream()).toList();
    }

    void add(Item item) {
        exact.putIfAbsent(item.digest, item.name);
        if (item.look.isEmpty() || exact.putIfAbsent(item.look, item.name) != null) {
            return;
        }
        Look look = new Look(item.look);
        if (look.isFlat()) {
            return;
        }
        names.add(item.name);
        looks.add(look);
        int position = looks.size();
        if (position >= hashes.length) {
            hashes = Arrays.copyOf(hashes, 2 * position);
            next = Arrays.copyOf(next, QUARTERS * hashes.length);
        }
        hashes[position] = look.hash();
        for (int quarter = 0; quarter < QUARTERS; quarter++) {
            int bucket = bucket(hashes[position], quarter);
            next[QUARTERS * position + quarter] = first[bucket];
            first[bucket] = position;
        }
    }

    Optional<Match> find(Item item) {
        String same = exact.getOrDefault(item.digest, exact.get(item.look));
        if (same != null) {
            return Optional.of(new Match(item.name, same, true));
        }
        if (item.look.isEmpty() || looks.isEmpty()) {
            return Optional.empty();
        }
        Look look = new Look(item.look);
        long hash = look.hash();
        int comparisons = look.isFlat() ? MAX_COMPARISONS : 0;
        for (int flips : NEARBY) {
            for (int quarter = 0; quarter < QUARTERS; quarter++) {
                int at = first[bucket(hash, quarter) ^ flips];
                for (; at > 0 && comparisons < MAX_COMPARISONS; at = next[QUARTERS * at + quarter]) {
                    if (Long.bitCount(hash ^ hashes[at]) <= MAX_DIFFERENT_BITS) {
                        comparisons++;
                        if (look.resembles(looks.get(at - 1))) {
                            return Optional.of(new Match(item.name, names.get(at - 1), false));
                        }
                    }
                }
            }
        }
        return Optional.empty();
    }

    private static int bucket(long hash, int quarter) {
        return quarter * BUCKETS + (int) (hash >>> (16 * quarter) & (BUCKETS - 1));
    }
}
