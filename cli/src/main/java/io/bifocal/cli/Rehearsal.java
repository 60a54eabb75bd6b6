package io.bifocal.cli;

import io.bifocal.cli.api.Api;
import io.bifocal.models.Model;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Loads the classes that commands need, so that the launcher's build can save them ready for use. */
final class Rehearsal {
    private Rehearsal() {}

    public static void main(String[] arguments) throws IOException {
        Bifocal.commandLine().execute("--help");
        Bifocal.commandLine().execute("status");
        Bifocal.commandLine().execute("status", "--json");
        Model.families().forEach(family -> Bifocal.commandLine().execute("describe", family.name(), "--json"));
        scoreDetections();
        Api.remote("http://127.0.0.1", "unused");
    }

    private static void scoreDetections() throws IOException {
        Path file = Files.writeString(Files.createTempFile("bifocal", ".json"), """
                {"images": [{"id": 1}], "categories": [{"id": 1}],
                 "annotations": [{"image_id": 1, "category_id": 1, "bbox": [0, 0, 1.5, 1.5], "score": 0.5}]}""");
        Bifocal.commandLine().execute("score", "detection", file.toString(), file.toString(), "--json");
        Files.delete(file);
    }
}
