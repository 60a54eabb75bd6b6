package io.bifocal.cli.experiment;

import static org.assertj.core.api.Assertions.assertThat;

import io.bifocal.cli.api.Api;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class ReportTest {
    @Test
    void scoresThatFlatterTheModelAreLabelled() {
        assertThat(lines("""
                {"data": "d/val", "onValidationData": true, "images": 3, "metrics": {"s": 0.8}},
                {"data": "d/seen", "onTrainingData": true, "images": 3, "metrics": {"s": 0.9}},
                {"data": "d/like", "nearDuplicates": 2, "images": 3, "metrics": {"s": 0.8}},
                {"data": "d/test", "images": 1, "metrics": {"s": 0.7}}"""))
                .contains(
                        "d/val (validation data): s 0.800, on 3 images",
                        "d/seen (on training data): s 0.900, on 3 images",
                        "d/like (near duplicates of training images: 2): s 0.800, on 3 images",
                        "d/test: s 0.700, on 1 image");
    }

    @Test
    void aScoreComesWithItsIntervalAndThePapersFigure() {
        assertThat(lines("""
                {"data": "ssd/all", "images": 80, "metrics": {"s": 0.7}, "interval": {"low": 0.6, "high": 0.8},
                 "paper": {"source": "Table 1", "metrics": {"s": 0.918}}}"""))
                .contains(
                        "ssd/all: s 0.700 (95% interval 0.600 to 0.800), on 80 images",
                        "this run 0.700", "the paper (Table 1) 0.918");
    }

    private static Stream<String> lines(String scores) {
        JsonNode experiment =
                JsonMapper.shared().readTree("{\"id\": \"a\", \"headline\": \"s\", \"scores\": [" + scores + "]}");
        return Report.results(Api.remote("http://127.0.0.1", "unused"), experiment)
                .replaceAll(" +", " ")
                .lines();
    }
}
