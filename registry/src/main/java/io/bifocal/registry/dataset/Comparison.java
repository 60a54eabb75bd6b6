package io.bifocal.registry.dataset;

import io.bifocal.data.dataset.SampleRecord;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Queue;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * How one dataset version differs from another. Samples are named {@code split/name}.
 *
 * @param unchanged samples that both hold alike
 */
public record Comparison(
        String from,
        String to,
        List<String> addedClasses,
        List<String> removedClasses,
        int unchanged,
        List<String> added,
        List<String> removed,
        List<Change> changed) {
    /** @param what the parts that differ, such as {@code split}, {@code rgb} or {@code boxes} */
    public record Change(String from, String to, List<String> what) {}

    /** How a sample is recognised in the other version, surest first. */
    private static final List<Function<SampleRecord, Object>> IDENTITIES = List.of(
            sample -> List.of(sample.split(), sample.name()),
            sample -> List.of(sample.picture(), sample.name()),
            SampleRecord::picture);

    public static Comparison of(DatasetVersion from, DatasetVersion to, Datasets datasets) {
        // On one list, so that a class that only changed its place changes no box.
        var classes = ClassList.of(List.of(from, to));
        List<SampleRecord> before = records(from, classes, datasets);
        List<SampleRecord> after = records(to, classes, datasets);
        var changed = new ArrayList<Change>();
        int total = after.size();
        for (Function<SampleRecord, Object> identity : IDENTITIES) {
            var waiting = new LinkedHashMap<Object, Queue<SampleRecord>>();
            before.forEach(old -> waiting.computeIfAbsent(identity.apply(old), _ -> new ArrayDeque<>(1))
                    .add(old));
            var unmatched = new ArrayList<SampleRecord>();
            for (SampleRecord sample : after) {
                Queue<SampleRecord> candidates = waiting.get(identity.apply(sample));
                SampleRecord old = candidates == null ? null : candidates.poll();
                if (old == null) {
                    unmatched.add(sample);
                } else if (!old.equals(sample)) {
                    changed.add(new Change(name(old), name(sample), differences(old, sample)));
                }
            }
            before = waiting.values().stream().flatMap(Queue::stream).toList();
            after = unmatched;
        }
        return new Comparison(
                from.reference(),
                to.reference(),
                new ClassList(from.classes()).lacking(to.classes()),
                new ClassList(to.classes()).lacking(from.classes()),
                total - after.size() - changed.size(),
                after.stream().map(Comparison::name).toList(),
                before.stream().map(Comparison::name).toList(),
                changed);
    }

    private static List<SampleRecord> records(DatasetVersion version, ClassList classes, Datasets datasets) {
        return version.splits().keySet().stream()
                .flatMap(split -> datasets.records(version, split, classes).stream())
                .toList();
    }

    private static List<String> differences(SampleRecord one, SampleRecord other) {
        JsonNode left = JsonMapper.shared().valueToTree(one);
        JsonNode right = JsonMapper.shared().valueToTree(other);
        return Stream.concat(left.propertyNames().stream(), right.propertyNames().stream())
                .distinct()
                .filter(part -> !left.path(part).equals(right.path(part)))
                .toList();
    }

    private static String name(SampleRecord sample) {
        return sample.split() + "/" + sample.name();
    }
}
