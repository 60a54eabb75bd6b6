package io.bifocal.graph;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The length of each axis. A negative length is a symbol, known only when the graph runs. */
public record Shape(List<Integer> lengths) {
    public static final int BATCH = -1;

    /** The number of labelled objects per image, padding included. */
    public static final int OBJECTS = -2;

    public Shape {
        lengths = List.copyOf(lengths);
    }

    public static Shape of(int... lengths) {
        return new Shape(Arrays.stream(lengths).boxed().toList());
    }

    public int rank() {
        return lengths.size();
    }

    /** Counts a negative axis from the end. */
    public int axis(int axis) {
        require(-rank() <= axis && axis < rank(), "%s has no axis %s", this, axis);
        return Math.floorMod(axis, rank());
    }

    public int get(int axis) {
        return lengths.get(axis(axis));
    }

    public Shape with(int axis, int length) {
        var changed = new ArrayList<>(lengths);
        changed.set(axis(axis), length);
        return new Shape(changed);
    }

    /** The axes from {@code from} up to but excluding {@code to}. */
    public Shape slice(int from, int to) {
        return new Shape(lengths.subList(from, to));
    }

    public Shape append(int... more) {
        var longer = new ArrayList<>(lengths);
        longer.addAll(of(more).lengths);
        return new Shape(longer);
    }

    /** The number of elements, with each symbol counted as one. */
    public long size() {
        return lengths.stream().mapToLong(length -> Math.max(length, 1)).reduce(1, Math::multiplyExact);
    }

    /** Whether some values of this shape's symbols give the other. */
    public boolean admits(Shape other) {
        return rank() == other.rank() && IntStream.range(0, rank()).allMatch(i -> get(i) < 0 || get(i) == other.get(i));
    }

    List<Integer> symbols() {
        return lengths.stream().filter(length -> length < 0).toList();
    }

    /** NumPy's rule: axes align at the end, and a length of one stretches. */
    Shape broadcast(Shape other) {
        if (other.rank() > rank()) {
            return other.broadcast(this);
        }
        Shape result = this;
        for (int axis = -other.rank(); axis < 0; axis++) {
            int mine = get(axis);
            int theirs = other.get(axis);
            require(mine == theirs || mine == 1 || theirs == 1, "%s and %s do not broadcast", this, other);
            result = result.with(axis, mine == 1 ? theirs : mine);
        }
        return result;
    }

    void expect(Shape expected, String role) {
        require(equals(expected), "the %s is %s but must be %s", role, this, expected);
    }

    @SuppressWarnings("AnnotateFormatMethod") // Its annotation would be the graph's only dependency.
    static void require(boolean condition, String format, Object... arguments) {
        if (!condition) {
            throw new IllegalArgumentException(format.formatted(arguments));
        }
    }

    @Override
    public String toString() {
        return lengths.stream()
                .map(length -> switch (length) {
                    case BATCH -> "batch";
                    case OBJECTS -> "objects";
                    default -> length.toString();
                })
                .collect(joining(", ", "[", "]"));
    }
}
