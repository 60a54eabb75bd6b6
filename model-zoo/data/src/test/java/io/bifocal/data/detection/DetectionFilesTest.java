package io.bifocal.data.detection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bifocal.data.BadInputException;
import io.bifocal.data.ScoredFiles;
import io.bifocal.data.detection.DetectionFiles.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DetectionFilesTest {
    private static final Options USUAL = new Options(false, false);
    private static final String TRUTH = """
            {"images": [{"id": 1}, {"id": 2}], "categories": [{"id": 7, "name": "car"}], "annotations": [
              {"id": 1, "image_id": 1, "category_id": 7, "bbox": [0, 0, 10, 10], "segmentation": [[1, 2]]},
              {"id": 2, "image_id": 2, "category_id": 7, "bbox": [0, 0, 10, 10], "ignore": 1}]}""";
    private static final String HIT = "{\"image_id\": 1, \"category_id\": 7, \"bbox\": [0, 0, 10, 10], \"score\": 0.9}";

    @TempDir
    Path folder;

    @Test
    void anImageWithNoResultCountsAsMissed() throws IOException {
        ScoredFiles scored = score("\uFEFF[" + HIT + "]\r\n", USUAL);

        assertThat(scored.assessment().metrics()).containsEntry("ar100", 0.5);
        assertThat(scored.notes()).anyMatch(note -> note.startsWith("Images with no result"));
        assertThat(score("[]", USUAL).assessment().metrics()).containsEntry("map", 0.0);
    }

    @Test
    void theIgnoreKeyMakesARegionOnlyWhenAsked() throws IOException {
        assertThat(score("[" + HIT + "]", USUAL).notes()).anyMatch(note -> note.contains("--ignore-regions"));
        assertThat(score("[" + HIT + "]", new Options(true, false)).assessment().metrics())
                .containsEntry("map", 1.0);
    }

    @Test
    void otherCategoriesAreDroppedOnlyWhenAsked() throws IOException {
        String results = "{\"annotations\": [%s, %s]}".formatted(HIT.replace("7", "0"), HIT);

        assertThat(score(results, new Options(true, true)).assessment().metrics())
                .containsEntry("map", 1.0);
        assertThatThrownBy(() -> score(results, USUAL)).hasMessageContaining("entry 1: category_id 0 is not in");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "image_id": 1 | "image_id": 3   | image_id 3 is not in
            "image_id": 1 | "image_id": "1" | image_id "1" is not in
            "score"       | "confidence"    | entry 1 has no `score`
            0.9           | 0.9,            | line 1 is not valid JSON
            0.9           | NaN             | `score` needs a finite number
            0.9           | "0.9"           | `score` needs a finite number
            10, 10        | 10              | must be four numbers
            10, 10        | 10, 10, 45      | must be four numbers
            10, 10        | -10, 10         | negative width
            }             | }] [            | a second JSON document
            """)
    void aFaultyResultIsRefusedWithItsCause(String sound, String faulty, String message) {
        assertThatThrownBy(() -> score("[" + HIT.replace(sound, faulty) + "]", USUAL))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("results.json", message);
    }

    @Test
    void swappedFilesAreRecognised() throws IOException {
        score("[" + HIT + "]", USUAL);

        assertThatThrownBy(
                        () -> DetectionFiles.score(folder.resolve("truth.json"), folder.resolve("results.json"), USUAL))
                .hasMessageContaining("Name the results first");
    }

    private ScoredFiles score(String results, Options options) throws IOException {
        return DetectionFiles.score(
                Files.writeString(folder.resolve("results.json"), results),
                Files.writeString(folder.resolve("truth.json"), TRUTH),
                options);
    }
}
