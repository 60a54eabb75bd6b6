package io.bifocal.stack;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The Temporal server with its database file and its web page. It serves the namespace {@code default}. */
public final class Temporal {
    /** Queues keep strict order only with one partition. */
    public static final List<String> SETTINGS = List.of(
            "--dynamic-config-value=matching.numTaskqueueReadPartitions=1",
            "--dynamic-config-value=matching.numTaskqueueWritePartitions=1",
            "--dynamic-config-value=matching.enableFairness=true");

    private Temporal() {}

    public static Server server(Tools tools, Path folder, int port, int pagePort) throws IOException {
        List<String> command = List.of(
                tools.program("temporal"),
                "server",
                "start-dev",
                "--disable-config-file",
                "--db-filename=temporal.db",
                "--ip=" + Loopback.HOST,
                "--port=" + port,
                "--ui-port=" + pagePort);
        return new Server(
                "temporal",
                Commands.join(command, SETTINGS),
                Folders.createPrivate(folder),
                Server.isolated(Map.of("HOME", folder.toString())),
                () -> Loopback.answers(pagePort, "/api/v1/namespaces/default"),
                "TERM");
    }
}
