package io.bifocal.models;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CountsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            84.5  | name=leaf-mamba
            81.3  | name=ldfe classes=6
            56.0  | name=ldfe classes=3 backbone=v5
            187.6 | name=ldfe classes=3 backbone=resnet50
            43.7  | name=ldfe classes=80 preset=stock sensors=rgb
            81.3  | name=ldfe classes=6 swap=false
            74.2  | name=ldfe classes=6 global=identity
            80.1  | name=ldfe classes=6 local=identity
            73.5  | name=ldfe classes=6 stages=2
            75.2  | name=ldfe classes=6 stages=2,3
            73.0  | name=ldfe classes=6 stages=none
            73.0  | name=ldfe classes=6 global=avg local=avg
            73.0  | name=ldfe classes=6 global=l1 local=l1
            80.1  | name=ldfe classes=6 local=l1
            74.2  | name=ldfe classes=6 global=avg
            79.8  | name=ldfe classes=6 globalDenoise=false
            81.3  | name=ldfe classes=6 localDenoise=false
            75.3  | name=ldfe classes=6 stages=1,2,3
            81.4  | name=ldfe classes=6 stages=2,3,4
            87.0  | name=ldfe classes=6 stages=3,4,5
            85.8  | name=ldfe classes=6 stages=2,4,5
            """)
    void parametersAreWithinHalfAPercentOfThePapers(double millions, String keys) {
        assertThat(describe(keys).parameters() / 1e6).isCloseTo(millions, withinPercentage(0.5));
    }

    /** Released weights fit only while these stay as they are. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            84680140  | name=leaf-mamba
            67727436  | name=leaf-mamba sim=false sem=false
            81334338  | name=ldfe classes=6
            56029113  | name=ldfe classes=3 backbone=v5
            187579817 | name=ldfe classes=3 backbone=resnet50
            43691504  | name=ldfe classes=80 preset=stock sensors=aux
            """)
    void parametersAreExactly(long count, String keys) {
        assertThat(describe(keys).parameters()).isEqualTo(count);
    }

    @Test
    void leafMambaCostsWhatItsPaperSays() {
        assertThat(describe("name=leaf-mamba").macs() / 1e9).isCloseTo(18.1, withinPercentage(2));
    }

    @Test
    void layersAreListedByStage() {
        assertThat(describe("name=leaf-mamba").layers())
                .extracting(Description.Layer::name)
                .contains("rgb.patch_embed.0", "aux.layers.2", "fusion.3", "decoder.0");
    }

    private static Description describe(String keys) {
        Map<String, String> section = new HashMap<>();
        for (String pair : keys.split(" ", -1)) {
            section.put(pair.substring(0, pair.indexOf('=')), pair.substring(pair.indexOf('=') + 1));
        }
        Model model = Model.of(section);
        return model.describe(model.recipe().imageSize());
    }
}
