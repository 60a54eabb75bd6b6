package io.bifocal.stack;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** MLflow's tracking server, registry and web page, with its records in Postgres and its artifacts in a folder. */
public final class Mlflow {
    private static final String SCRIPT = "serve_mlflow.py";

    private Mlflow() {}

    public static Server server(Tools tools, Path folder, int port, Database database) throws IOException {
        Folders.createPrivate(folder);
        try (var script = Objects.requireNonNull(Mlflow.class.getResourceAsStream(SCRIPT))) {
            Files.write(folder.resolve(SCRIPT), script.readAllBytes());
        }
        String store = "postgresql+psycopg2://%s@%s:%d/%s"
                .formatted(database.user(), database.host(), database.port(), database.name());
        return new Server(
                "mlflow",
                List.of(tools.program("python"), "-I", SCRIPT, Loopback.HOST + ":" + port, store),
                folder,
                Server.isolated(Map.of(
                        "HOME",
                        folder.toString(),
                        "PGPASSWORD",
                        database.password(),
                        "OPENBLAS_NUM_THREADS",
                        "1",
                        "GIT_PYTHON_REFRESH",
                        "quiet")),
                () -> Loopback.answers(port, "/health"),
                "TERM");
    }
}
