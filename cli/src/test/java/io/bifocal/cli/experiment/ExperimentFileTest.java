package io.bifocal.cli.experiment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bifocal.data.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExperimentFileTest {
    @TempDir
    Path folder;

    @Test
    void weightsLieBesideTheFileUnlessAnOverrideNamesThem() throws IOException {
        Path beside = Files.createFile(folder.resolve("first.pth"));

        assertThat(read("\uFEFFweights: first.pth\r\n").weights()).isEqualTo(beside);
        assertThatThrownBy(() -> read("weights: first.pth", "weights=first.pth"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(Path.of("first.pth").toAbsolutePath().toString());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "none", "hf:timm/resnet50.a1_in1k", "model:msrs@2", "/only/on/the/server.pth"})
    void otherSourcesOfWeightsAreLeftToTheServer(String source) throws IOException {
        assertThat(read("weights: " + source).weights()).isNull();
    }

    @Test
    void aFileThatIsTooLongIsRefusedAndNeverCutShort() {
        assertThatThrownBy(() -> read("# " + "€".repeat(200_000)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("at most");
    }

    private ExperimentFile read(String text, String... overrides) throws IOException {
        return ExperimentFile.read(Files.writeString(folder.resolve("run.yaml"), text), List.of(overrides));
    }
}
