package io.bifocal.cli.experiment;

import io.bifocal.cli.api.Api;
import tools.jackson.databind.JsonNode;

/** The routes of experiments. */
final class Experiments {
    private Experiments() {}

    /** The path of an experiment, in the API and in the console. */
    static String path(String id) {
        return "/experiments/" + Api.encode(id);
    }

    static String path(JsonNode experiment) {
        return path(experiment.path("id").asString());
    }
}
