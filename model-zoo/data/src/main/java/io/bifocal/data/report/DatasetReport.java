package io.bifocal.data.report;

import io.bifocal.data.Problem;
import io.bifocal.data.dataset.DatasetFolder;
import io.bifocal.data.dataset.Outcome;
import java.util.List;
import java.util.Map;
import java.util.stream.Gatherers;
import org.jspecify.annotations.Nullable;

/**
 * What a folder holds once every file in it has been read.
 *
 * @param layout the published dataset that the folder was recognised as, or {@code folders}
 * @param samples how many are usable
 * @param objects the boxes in those samples, without crowd regions and difficult objects
 * @param splits usable samples by split
 * @param counts by split
 * @param depth null unless the second sensor is depth
 * @param notes what was chosen or changed, and is no fault
 * @param problems what was left out, then warnings about what was kept
 */
public record DatasetReport(
        String task,
        String layout,
        List<String> sensors,
        List<String> classes,
        int samples,
        long objects,
        Map<String, Integer> splits,
        Map<String, Counts> counts,
        BoxSizes boxSizes,
        @Nullable Depth depth,
        List<String> notes,
        List<Problem> problems) {

    /** Checks the entries on all cores. */
    public static DatasetReport of(DatasetFolder folder) {
        var survey = new Survey(folder);
        folder.entries().stream()
                .gather(Gatherers.mapConcurrent(
                        4 * Runtime.getRuntime().availableProcessors(),
                        entry -> folder.check(entry).outcome()))
                .forEachOrdered(survey::add);
        return survey.report();
    }

    /** From the outcomes of the folder's entries, each seen once and not kept. No file is read. */
    public static DatasetReport of(DatasetFolder folder, Iterable<Outcome> outcomes) {
        var survey = new Survey(folder);
        outcomes.forEach(survey::add);
        return survey.report();
    }
}
