package io.bifocal.cli.local;

import io.bifocal.cli.terminal.Action;
import io.bifocal.data.BadInputException;
import io.bifocal.stack.Loopback;
import io.bifocal.stack.StackException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/** A home's ports. They are chosen once, so that bookmarks and stored links keep working. */
record Ports(int web, int mlflow, int temporal, int temporalPage, int postgres) {

    static Ports of(Home home) throws IOException {
        Path file = file(home);
        if (!Files.exists(file)) {
            var ports = new Ports(
                    Loopback.freePort(),
                    Loopback.freePort(),
                    Loopback.freePort(),
                    Loopback.freePort(),
                    Loopback.freePort());
            Home.write(file, Action.toJson(ports) + "\n");
        }
        try {
            Ports ports = JsonMapper.shared().readValue(Files.readAllBytes(file), Ports.class);
            if (ports != null
                    && Set.copyOf(ports.all()).size() == ports.all().size()
                    && ports.all().stream().allMatch(port -> port > 0 && port < 65_536)) {
                return ports;
            }
            throw unusable(file, "the ports must differ, and lie between 1 and 65535");
        } catch (JacksonException e) {
            throw unusable(
                    file,
                    "it must be a JSON object with a number for each of web, mlflow, temporal, temporalPage and postgres");
        }
    }

    void requireFree(Home home) {
        for (int port : all()) {
            if (!Loopback.isFree(port)) {
                throw new StackException(
                        "Port %d is taken. Stop the program that uses it, or change the number in %s (delete the file to have free ports chosen)."
                                .formatted(port, file(home)));
            }
        }
    }

    private List<Integer> all() {
        return List.of(web, mlflow, temporal, temporalPage, postgres);
    }

    private static Path file(Home home) {
        return home.root().resolve("ports.json");
    }

    private static BadInputException unusable(Path file, String why) {
        return new BadInputException("%s: %s. Mend it, or delete it to have free ports chosen.".formatted(file, why));
    }
}
