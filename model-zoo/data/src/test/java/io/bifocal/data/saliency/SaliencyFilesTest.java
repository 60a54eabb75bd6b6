package io.bifocal.data.saliency;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bifocal.data.BadInputException;
import io.bifocal.data.Fixtures;
import io.bifocal.data.ScoredFiles;
import io.bifocal.data.image.ImageCodec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SaliencyFilesTest {
    @TempDir
    Path predictions;

    @TempDir
    Path masks;

    @Test
    void mapsArePairedByNameAndScoredAtTheMasksSize() throws IOException {
        write(masks.resolve("a.png"), 4, 255);
        write(predictions.resolve("A.PNG"), 8, 20);
        write(predictions.resolve("spare.png"), 4, 255);
        Files.writeString(masks.resolve("readme.txt"), "Masks");

        ScoredFiles scored = SaliencyFiles.score(predictions, masks);

        assertThat(scored.images()).isOne();
        assertThat(scored.assessment().metrics()).containsEntry("mae", 0.0);
        assertThat(String.join(" ", scored.notes())).contains("size: 1", "no mask: 1 (spare)");
    }

    @Test
    void aMissingPredictionIsAnError() throws IOException {
        write(masks.resolve("a.png"), 4, 255);
        write(masks.resolve("b.png"), 4, 255);
        write(predictions.resolve("a.png"), 4, 255);

        assertRefused("no prediction for 1 of the 2 masks", ": b.");
    }

    @Test
    void anUnreadablePredictionIsAnError() throws IOException {
        write(masks.resolve("a.png"), 4, 255);
        Files.createFile(predictions.resolve("a.png"));

        assertRefused(predictions.resolve("a.png") + ": ");
    }

    @Test
    void twoPredictionsForOneMaskAreAnError() throws IOException {
        write(predictions.resolve("a.png"), 4, 255);
        write(predictions.resolve("a.jpg"), 4, 255);

        assertRefused("a.jpg", "a.png", "same name");
    }

    private void assertRefused(String... message) {
        assertThatThrownBy(() -> SaliencyFiles.score(predictions, masks))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll(message);
    }

    private static void write(Path file, int side, int level) throws IOException {
        Files.write(file, ImageCodec.png(Fixtures.mask(side, side, (x, y) -> x < side / 2 ? level : 0)));
    }
}
