package io.bifocal.cli.dataset;

import static java.util.Objects.requireNonNullElse;

import io.bifocal.data.BadInputException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** {@code NAME@N}, or {@code NAME} for the version added last. */
record VersionName(String name, String version) {
    static VersionName parse(String text) {
        Matcher parts = Pattern.compile("(\\w[\\w.-]*)(?:@([0-9]+))?").matcher(text);
        if (!parts.matches()) {
            throw new BadInputException("`" + text + "` must name a dataset version as NAME or NAME@VERSION.");
        }
        return new VersionName(parts.group(1), requireNonNullElse(parts.group(2), "current"));
    }

    static VersionName of(JsonNode version) {
        return new VersionName(
                version.path("name").asString(), version.path("version").asString());
    }

    String route() {
        return "/datasets/" + name + "/versions/" + version;
    }

    @Override
    public String toString() {
        return name + "@" + version;
    }
}
