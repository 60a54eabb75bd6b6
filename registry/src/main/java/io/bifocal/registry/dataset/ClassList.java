package io.bifocal.registry.dataset;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The classes of a model that learns from several datasets. They are matched by name, whatever its letter case. */
public record ClassList(List<String> names) {
    public static final int ABSENT = -1;

    /** The first version's classes, and then each other class in the order in which it appears. */
    public static ClassList of(List<DatasetVersion> versions) {
        var names = new ArrayList<>(versions.getFirst().classes());
        for (DatasetVersion version : versions) {
            names.addAll(new ClassList(List.copyOf(names)).lacking(version.classes()));
        }
        return new ClassList(List.copyOf(names));
    }

    /** The id that each of these classes has here, or {@link #ABSENT}. */
    public int[] ids(List<String> classes) {
        return IntStream.range(0, classes.size())
                .map(id -> id < names.size() && names.get(id).equals(classes.get(id)) ? id : find(classes.get(id)))
                .toArray();
    }

    public List<String> lacking(List<String> classes) {
        return classes.stream().filter(name -> find(name) == ABSENT).toList();
    }

    private int find(String name) {
        return names.contains(name)
                ? names.indexOf(name)
                : IntStream.range(0, names.size())
                        .filter(id -> names.get(id).equalsIgnoreCase(name))
                        .findFirst()
                        .orElse(ABSENT);
    }
}
