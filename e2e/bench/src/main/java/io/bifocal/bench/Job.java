package io.bifocal.bench;

import io.bifocal.data.Samples;
import io.bifocal.data.dataset.DatasetFolder;
import io.bifocal.data.scene.SceneGenerator;
import io.bifocal.models.Model;
import io.bifocal.models.Recipe;
import io.bifocal.models.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Job in race.py. Each kind reads what it needs.
 *
 * @param keys those of an experiment's {@code model} section
 * @param sizes of scans, as {@link LoneScan} reads them
 * @param path a case's file, or a dataset's folder
 */
record Job(String kind, Map<String, Object> keys, int side, int batch, List<String> sizes, String path) {
    Model model() {
        return Model.of(keys).withClasses(3);
    }

    /** The model's own, with an update after every batch. */
    Recipe recipe(int epochs) {
        Recipe own = model().recipe();
        var augmentation = Map.of("mosaicOffEpochs", 0);
        return Settings.override(
                own,
                Map.of(
                        "imageSize",
                        side,
                        "batchSize",
                        batch,
                        "epochs",
                        epochs,
                        "accumulateTo",
                        0,
                        "augmentation",
                        augmentation),
                "");
    }

    Samples files() {
        return DatasetFolder.open(Path.of(path)).samples("train");
    }

    Samples scenes(int count) {
        return new SceneGenerator(model().task(), side, 1).samples("train", count);
    }
}
