package io.bifocal.runtime.peers;

import static io.bifocal.runtime.Numbers.relativeError;
import static java.util.Comparator.comparingDouble;
import static org.assertj.core.api.Assertions.assertThat;

import io.bifocal.graph.Array;
import java.util.List;
import java.util.Map;

/**
 * How far one result lies from the float64 twin's, relative to its size.
 *
 * @param error Bifocal's distance
 * @param noise the float32 twin's distance, which is what rounding alone does to PyTorch
 */
record Agreement(String name, double error, double noise) {
    private static final double TOLERANCE = 1e-4;

    /** Two float32 programs round differently, so one may be unluckier than the other by this factor. */
    private static final double LUCK = 10;

    /** Requires each result within 1e-4, unless float32 itself is shown to fall short. Prints the worst. */
    static void require(String title, Map<String, Array> actual, Map<String, Array> twin) {
        List<Agreement> all = actual.entrySet().stream()
                .map(result -> new Agreement(
                        result.getKey(),
                        relativeError(
                                result.getValue().values(),
                                twin.get(result.getKey()).values()),
                        twin.get("noise/" + result.getKey()).values()[0]))
                .toList();
        System.out.printf(
                "%s: %d of %d within 1e-4 (float32 twin: %d); worst %s%n",
                title,
                all.stream().filter(each -> each.error <= TOLERANCE).count(),
                all.size(),
                all.stream().filter(each -> each.noise <= TOLERANCE).count(),
                all.stream().max(comparingDouble(Agreement::error)).orElseThrow());
        // One result's noise can be small by chance, so the median is its floor.
        double typical = all.stream().mapToDouble(Agreement::noise).sorted().toArray()[all.size() / 2];
        assertThat(all.stream()
                        .filter(each -> !(each.error <= Math.max(TOLERANCE, LUCK * Math.max(each.noise, typical)))))
                .as(title)
                .isEmpty();
    }

    @Override
    public String toString() {
        return "%s %.1e (float32 twin: %.1e)".formatted(name, error, noise);
    }
}
