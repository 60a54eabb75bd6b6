package io.bifocal.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bifocal.web.Site.Answer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ComparisonApiTest {
    private static final Site SITE = Site.shared();
    private static final ScriptedWorker WORKER = new ScriptedWorker(SITE);
    private static final double GOOD = 1;
    private static final double POOR = 0;

    @BeforeAll
    static void addData() {
        WORKER.addDataset("lanes", 12);
        WORKER.addDataset("lanes-copy", 12);
        WORKER.addDataset("alleys", 3);
    }

    @Test
    void runsOnTheSameImagesAreRankedWhateverTheDatasetIsCalled() {
        Answer answer = compare(run("train: lanes", POOR), run("train: lanes-copy", GOOD), run("train: lanes", POOR));

        assertThat(answer.json().at("/splits/0/runs").findValues("rank")).hasToString("[2, 1, 2]");
        assertThat(answer.json().at("/splits/0/runs/1/difference"))
                .hasToString("{\"value\":1.0,\"interval\":{\"low\":1.0,\"high\":1.0},\"verdict\":\"better\"}");
        assertThat(answer.text("/splits/0/runs/2/difference/verdict")).isEqualTo("unclear");
    }

    @Test
    void runsOnDifferentDataAreRefused() {
        compare(run("train: lanes", GOOD), run("train: alleys", POOR)).isProblem(400, "tested on different data");
    }

    @Test
    void aHandfulOfImagesDecidesNothing() {
        Answer answer = compare(run("train: alleys", GOOD), run("train: alleys", POOR));

        assertThat(answer.text("/splits/0/runs/1/difference/verdict")).isEqualTo("unclear");
        assertThat(answer.text("/notes/0")).contains("fewer than 10 images");
    }

    @Test
    void aRunThatTrainedOnTheSplitIsNotRanked() {
        String seen = run("train: lanes/val, test: lanes/val, allowOverlap: true", GOOD);

        Answer answer = compare(run("train: lanes", POOR), seen);

        assertThat(answer.json().at("/splits/0/runs/1").hasNonNull("rank")).isFalse();
        assertThat(answer.text("/splits/0/runs/1/difference/verdict")).isEqualTo("unclear");
    }

    @Test
    void itTakesTwoRunsThatHaveScores() {
        String scored = run("train: lanes", GOOD);

        compare(scored, scored).isProblem(400, "2 to 10 different");
        compare(scored, "absent").isProblem(404, "absent");
        compare(scored, submit("train: lanes")).isProblem(400, "no scores");
    }

    @Test
    void theListLabelsAScoreOnValidationData() {
        String id = run("train: lanes/train, validate: lanes/val, test: none", GOOD);

        assertThat(SITE.get("/experiments?after=" + id).text("/items/0/onValidationData"))
                .isEqualTo("true");
    }

    private static Answer compare(String... ids) {
        return SITE.get("/comparison?id=" + String.join("&id=", ids));
    }

    private static String run(String data, double map50) {
        String id = submit(data);
        WORKER.finish(WORKER.train(id, 0, 1), map50);
        return id;
    }

    private static String submit(String data) {
        String file = "{model: {name: ldfe, preset: nano}, data: {%s}}".formatted(data);
        return SITE.post("/experiments", "application/yaml", file.getBytes(UTF_8))
                .text("/id");
    }
}
