package io.bifocal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The commands that need no server. */
class BifocalTest {
    private record Outcome(int status, String out, String err) {
        JsonNode json() {
            return JsonMapper.shared().readTree(out);
        }
    }

    @Test
    void describeCountsWhatTheKeysAskFor() {
        JsonNode few = bifocal("describe", "ldfe", "--set", "preset=nano", "--set", "classes=3", "--json")
                .json();
        JsonNode many = bifocal("describe", "ldfe", "--set=preset=nano", "--set=classes=30", "--json")
                .json();
        JsonNode small = bifocal(
                        "describe", "ldfe", "--set=preset=nano", "--set=classes=3", "--image-size=64", "--json")
                .json();

        assertThat(few.path("parameters").asLong())
                .isPositive()
                .isLessThan(many.path("parameters").asLong())
                .isEqualTo(small.path("parameters").asLong());
        assertThat(small.path("macs").asLong())
                .isPositive()
                .isLessThan(few.path("macs").asLong());
    }

    @Test
    void checkNamesTheBrokenFileOfAGeneratedDatasetAndCountsTheRest(@TempDir Path folder) throws Exception {
        assertThat(bifocal("dataset", "generate", "detection", folder.toString(), "--train=3", "--test=2", "--size=32")
                        .status())
                .isZero();
        Files.writeString(folder.resolve("train/ir/train_00000D.png"), "not an image");

        JsonNode report =
                bifocal("dataset", "check", folder.toString(), "--json").json();

        assertThat(report.path("task").asString()).isEqualTo("detection");
        assertThat(report.path("samples").asInt()).isEqualTo(4);
        assertThat(report.path("objects").asInt()).isPositive();
        assertThat(report.at("/problems/0/file").asString()).contains("train_00000D.png");
        assertThat(bifocal("dataset", "check", folder.toString()).out()).contains("train_00000D.png");
    }

    @Test
    void checkTakesADescriptionFromElsewhereAndDraws(@TempDir Path scratch) throws Exception {
        String folder = scratch.resolve("data").toString();
        bifocal("dataset", "generate", "detection", folder, "--train=2", "--test=1", "--size=32");
        Path description = Files.writeString(scratch.resolve("my.yaml"), "rename: {person: walker}");
        Path drawings = scratch.resolve("drawings");

        String text = bifocal("dataset", "check", folder, "--description=" + description, "--draw=" + drawings)
                .out();

        assertThat(text).contains("Classes   walker", "scene night", "Drawn     3 samples");
        assertThat(drawings.resolve("test_test_00000D.jpg")).isNotEmptyFile();
    }

    @ParameterizedTest
    @CsvSource({
        "describe ldfx, ldfe",
        "describe ldfe --set prset=nano, preset",
        "describe ldfe --set nano, nano",
        "dataset check /no/such/folder, /no/such/folder",
        "dataset add name /no/such/folder, /no/such/folder",
        "dataset generate weather /no/such/folder, saliency",
        "run /no/such/file.yaml, /no/such/file.yaml",
        "show, ID",
        "statsu, statsu"
    })
    void badInputExitsWithTwoAndOneDocumentThatNamesTheCause(String arguments, String cause) {
        Outcome outcome = bifocal((arguments + " --json").split(" ", -1));

        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.err()).contains(cause).doesNotContain("Exception");
        assertThat(outcome.json().path("error").asString()).contains(cause);
    }

    private static Outcome bifocal(String... arguments) {
        var out = new StringWriter();
        var err = new StringWriter();
        int status = Bifocal.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(arguments);
        return new Outcome(status, out.toString(), err.toString());
    }
}
