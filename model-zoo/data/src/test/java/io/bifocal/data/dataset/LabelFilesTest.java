package io.bifocal.data.dataset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bifocal.data.BadInputException;
import io.bifocal.data.detection.Box;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LabelFilesTest {
    private final YoloLabels labels = new YoloLabels(List.of("person", "car"));

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1 0.5 0.25 0.5 0.25",
                "\uFEFF1  0.5\t0.25 0.5\u00A00.25  \r\n\r\n",
                "1,0.5,0.25,0.5,0.25\n,,,,\n",
                "1, 0.5, 0.25, 0.5, 0.25",
                "1;0,5;0,25;0,5;0,25",
                "\"1\",\"0.5\",\"0.25\",\"0.5\",\"0.25\"",
                "Export of 2024\n\nclass x y w h\n1.0 5e-1 .25 0.5 0.25",
                "# a comment\nCar 0.5 0.25 0.5 0.25"
            })
    void labelsAsPeopleSaveThemGiveTheSameBox(String text) throws IOException {
        assertThat(labels.read(file(text))).containsExactly(new Box(1, 0.25, 0.125, 0.75, 0.375));
    }

    @ParameterizedTest
    @CsvSource({
        "2 0.5 0.5 0.2 0.2, ids 0 to 1",
        "0.5 0.5 0.2 0.2 1, is unknown",
        "dog 0.5 0.5 0.2 0.2, is unknown",
        "0 320 240 50 80, fractions",
        "0 0.95 0.5 0.2 0.2, outside the image",
        "0 0.5 0.5 0 0.2, no area",
        "0 0.5 0.5 -0.2 0.2, no area",
        "0 NaN 0.5 0.2 0.2, not a number",
        "0 0.5 0.5 0.2, 4 values",
        "0 0.5 0.5 0.2 0.2 0.9, 6 values"
    })
    void aBadLineIsNamed(String line, String cause) {
        assertThatThrownBy(() -> labels.read(file("\n" + line + "\n0 0.5 0.5 0.2 0.2")))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("Line 2", line, cause);
    }

    @Test
    void anEdgeThatRoundingPushedOutIsBroughtBack() throws IOException {
        assertThat(labels.read(file("0 0.5 0.5 1.01 1"))).containsExactly(new Box(0, 0, 0, 1, 1));
    }

    @Test
    void onlyABlankFileMeansNoObjects() throws IOException {
        assertThat(labels.read(file(" \n"))).isEmpty();
        assertThatThrownBy(() -> labels.read(file("<annotation/>"))).hasMessageContaining("no box");
    }

    @Test
    void otherEncodingsAndHugeFilesAreRefused() throws IOException {
        Path utf16 = Files.writeString(folder.resolve("wide.txt"), "0 0.5 0.5 0.2 0.2", StandardCharsets.UTF_16);

        assertThatThrownBy(() -> labels.read(utf16)).hasMessageContaining("UTF-8");
        assertThatThrownBy(() -> labels.read(file(" ".repeat(2 << 20)))).hasMessageContaining("1 MB");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "person\nfire engine",
                "\uFEFFperson \r\n\r\nfire engine\r\n",
                "0 person\n1 fire engine",
                "1: fire engine\n0: person",
                "Classes\nid;name\n0;\"person\"\n1;\"fire engine\"\n;\n"
            })
    void classListsAsPeopleSaveThemGiveTheSameNames(String text) throws IOException {
        assertThat(ClassNames.read(file(text))).containsExactly("person", "fire engine");
    }

    @ParameterizedTest
    @CsvSource({
        "1 person/2 car, 0 to 1",
        "0 person/0 car, once each",
        "0 person/car, has no id",
        "car/Car, twice",
        "Name/car, may be a header",
        "/, no class"
    })
    void anAmbiguousClassListIsRefused(String lines, String cause) {
        assertThatThrownBy(() -> ClassNames.read(file(lines.replace('/', '\n'))))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("file.txt", cause);
    }

    private Path file(String text) throws IOException {
        return Files.writeString(folder.resolve("file.txt"), text);
    }
}
