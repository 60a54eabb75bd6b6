package io.bifocal.cli;

import io.bifocal.cli.api.Api;
import io.bifocal.models.Model;

/** Loads the classes that commands need, so that the launcher's build can save them ready for use. */
final class Rehearsal {
    private Rehearsal() {}

    public static void main(String[] arguments) {
        Bifocal.commandLine().execute("--help");
        Bifocal.commandLine().execute("status");
        Bifocal.commandLine().execute("status", "--json");
        Model.families().forEach(family -> Bifocal.commandLine().execute("describe", family.name(), "--json"));
        Api.remote("http://127.0.0.1", "unused");
    }
}
