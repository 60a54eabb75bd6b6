package io.bifocal.cli.experiment;

import static org.assertj.core.api.Assertions.assertThat;

import io.bifocal.cli.api.Api;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class ReportTest {
    @Test
    void scoresThatFlatterTheModelAreLabelled() {
        JsonNode experiment = JsonMapper.shared().readTree("""
                {"id": "a", "onTrainingData": ["d/seen"],
                 "data": [{"role": "validate", "label": "d/val"},
                          {"role": "test", "label": "d/seen"},
                          {"role": "test", "label": "d/test"}],
                 "metrics": {"d/val": {"s": 0.8}, "d/seen": {"s": 0.9}, "d/test": {"s": 0.7}}}""");

        String text = Report.results(Api.remote("http://127.0.0.1", "unused"), experiment);

        assertThat(text.replaceAll(" +", " ").lines())
                .contains("d/val (validation data) 0.800", "d/seen (on training data) 0.900", "d/test 0.700");
    }
}
