package io.bifocal.orchestrator.spec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bifocal.data.corruption.Corruption;
import io.bifocal.models.Settings;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RobustnessTest {
    @ParameterizedTest
    @EnumSource
    void eachCorruptionIsChosenByItsKey(Corruption corruption) {
        Robustness tests = Robustness.of(Map.of("all", "none", corruption.key(), List.of(5, 1, 5)));

        assertThat(tests.corruptions()).containsExactly(corruption);
        assertThat(tests.severities(corruption)).containsExactly(1, 5);
        assertThatThrownBy(() -> Robustness.of(Map.of(corruption.key(), 6)))
                .hasMessageStartingWith("robustness." + corruption.key() + " must be from 1 to 5");
    }

    @Test
    void allStandsForTheCorruptionsThatAreNotNamed() {
        Robustness tests = Robustness.of(Map.of("all", 3, "fog", "none"));

        assertThat(tests.corruptions()).hasSize(Corruption.values().length - 1).doesNotContain(Corruption.FOG);
        assertThat(tests.overexposure()).containsExactly(3);
        assertThat(Robustness.of(Settings.toMap(tests))).isEqualTo(tests);
    }

    @Test
    void byDefaultOnlyOverexposureIsTested() {
        assertThat(Robustness.of(Map.of()).corruptions()).containsExactly(Corruption.OVEREXPOSURE);
    }
}
