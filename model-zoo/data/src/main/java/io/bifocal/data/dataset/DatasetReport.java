package io.bifocal.data.dataset;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a folder holds once every file in it has been read.
 *
 * @param samples how many are usable
 * @param objects the boxes in those samples
 * @param splits usable samples by split
 */
public record DatasetReport(
        String task,
        List<String> sensors,
        List<String> classes,
        int samples,
        long objects,
        Map<String, Integer> splits,
        List<Problem> problems) {

    /** Checks the entries on all cores. */
    public static DatasetReport of(DatasetFolder folder) {
        List<Problem> problems = new ArrayList<>(folder.problems());
        Map<String, Integer> splits = new TreeMap<>();
        int samples = 0;
        long objects = 0;
        for (CheckedEntry checked :
                folder.entries().parallelStream().map(folder::check).toList()) {
            problems.addAll(checked.problems());
            SampleRecord sample = checked.sample();
            if (sample != null) {
                samples++;
                objects += sample.objects();
                splits.merge(sample.split(), 1, Integer::sum);
            }
        }
        return new DatasetReport(
                folder.task().name(), folder.sensors(), folder.classes(), samples, objects, splits, problems);
    }
}
