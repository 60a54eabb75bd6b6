package io.bifocal.data.report;

import io.bifocal.data.dataset.SampleRecord;
import io.bifocal.data.detection.Box;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What one split holds.
 *
 * @param ignored crowd regions and difficult objects, which {@code objects} leaves out
 * @param classes objects by class, in order of id
 * @param scenes samples by scene. A sample may be in several or in none
 */
public record Counts(int samples, long objects, long ignored, Map<String, Long> classes, Map<String, Integer> scenes) {
    static final class Tally {
        private final List<String> classes;
        private final long[] objects;
        private final Map<String, Integer> scenes = new TreeMap<>();
        private int samples;
        private long boxes;

        Tally(List<String> classes) {
            this.classes = classes;
            this.objects = new long[classes.size()];
        }

        void add(SampleRecord sample) {
            samples++;
            boxes += sample.boxes().size();
            sample.boxes().stream().filter(Box::counts).forEach(box -> objects[box.classId()]++);
            sample.scenes().forEach(scene -> scenes.merge(scene, 1, Integer::sum));
        }

        Counts counts() {
            Map<String, Long> byClass = new LinkedHashMap<>();
            long total = 0;
            for (int id = 0; id < objects.length; id++) {
                byClass.put(classes.get(id), objects[id]);
                total += objects[id];
            }
            return new Counts(samples, total, boxes - total, byClass, scenes);
        }
    }
}
