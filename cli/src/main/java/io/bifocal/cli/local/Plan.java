package io.bifocal.cli.local;

import io.bifocal.stack.Database;
import io.bifocal.stack.Loopback;
import io.bifocal.stack.Mlflow;
import io.bifocal.stack.Postgres;
import io.bifocal.stack.Server;
import io.bifocal.stack.Temporal;
import io.bifocal.stack.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The processes of the local stack and how each is configured. */
record Plan(Home home, Ports ports, Tools tools, Gpus gpus) {
    /** The web program does little, so it should compile and collect little: training needs the cores. */
    private static final List<String> WEB_OPTIONS = List.of(
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-Xmx1g",
            "--enable-native-access=ALL-UNNAMED",
            "--sun-misc-unsafe-memory-access=allow");

    /**
     * @param needs the steps that must have been ready once before this one starts
     * @param optional whether the stack goes on without it, once it has failed
     */
    record Step(String name, List<String> needs, Preparation server, boolean optional) {
        Step(String name, List<String> needs, Preparation server) {
            this(name, needs, server, false);
        }
    }

    /** Runs before every start. */
    interface Preparation {
        Server prepare() throws IOException;
    }

    List<Step> steps() {
        Stream<Step> servers = Stream.of(
                new Step("postgres", List.of(), () -> Postgres.server(tools, home.folder("postgres"), postgres())),
                new Step(
                        "temporal",
                        List.of(),
                        () -> Temporal.server(tools, home.folder("temporal"), ports.temporal(), ports.temporalPage())),
                new Step(
                        "mlflow",
                        List.of("postgres"),
                        () -> Mlflow.server(
                                tools,
                                home.folder("mlflow"),
                                ports.mlflow(),
                                postgres().create("mlflow"))),
                new Step("web", List.of("postgres", "temporal"), this::web));
        Stream<Step> workers = Worker.all(gpus).stream()
                .map(worker ->
                        new Step(worker.name(), List.of("postgres", "temporal"), () -> worker(worker), worker.gpu()));
        return Stream.concat(servers, workers).toList();
    }

    private Database postgres() throws IOException {
        return Database.maintenance(Loopback.HOST, ports.postgres(), home.secret(Home.POSTGRES_PASSWORD));
    }

    private Server web() throws IOException {
        Map<String, String> environment = environment();
        environment.put("BIFOCAL_API_TOKEN", home.secret(Home.TOKEN));
        environment.put("BIFOCAL_ADMIN_PASSWORD", home.secret(Home.ADMIN_PASSWORD));
        environment.put("BIFOCAL_WEB_ADDRESS", Loopback.HOST);
        environment.put("BIFOCAL_WEB_PORT", Integer.toString(ports.web()));
        environment.put("BIFOCAL_UPLOADS", home.folder("uploads").toString());
        environment.put("BIFOCAL_MLFLOW_URL", Loopback.url(ports.mlflow()).toString());
        List<String> command = Build.java("web", "io.bifocal.web.WebApplication", WEB_OPTIONS);
        return new Server(
                "web",
                command,
                home.root(),
                environment,
                () -> Loopback.answers(ports.web(), "/health/readiness"),
                "TERM");
    }

    private Server worker(Worker worker) throws IOException {
        Path ready = home.folder("run").resolve(worker.name() + ".ready");
        Files.deleteIfExists(ready);
        Map<String, String> environment = environment();
        environment.putAll(worker.environment());
        environment.put("BIFOCAL_READY_FILE", ready.toString());
        List<String> command = Build.java("workers", "io.bifocal.workers.WorkerApplication", Worker.OPTIONS);
        return new Server(worker.name(), command, home.root(), environment, () -> Files.exists(ready), "TERM");
    }

    /** The user's environment, less what is meant for other Spring programs and would rebind or rewire ours. */
    private Map<String, String> environment() throws IOException {
        Database database = postgres().create("bifocal");
        var environment = new HashMap<>(System.getenv());
        environment
                .keySet()
                .removeIf(
                        name -> name.matches(
                                "(?i)(SPRING|SERVER|MANAGEMENT|MLFLOW|TEMPORAL)[_.].*|PYTORCH_(LIBRARY_PATH|FLAVOR)|DEBUG|TRACE|BIFOCAL_(TOKEN|MLFLOW_URL|TEMPORAL_NAMESPACE)"));
        environment.putAll(Server.NO_TELEMETRY);
        if (!gpus.cards().isEmpty()) {
            environment.putIfAbsent("BIFOCAL_POOLS_TRAIN", Worker.GPU_POOL);
        }
        environment.put("BIFOCAL_DATABASE_URL", database.jdbcUrl());
        environment.put("BIFOCAL_DATABASE_USER", database.user());
        environment.put("BIFOCAL_DATABASE_PASSWORD", database.password());
        environment.put("BIFOCAL_ARTIFACTS", home.folder("artifacts").toString());
        environment.put("BIFOCAL_TEMPORAL_ADDRESS", Loopback.HOST + ":" + ports.temporal());
        // Whoever holds the local token is the user who owns these processes.
        String roots = environment.getOrDefault("BIFOCAL_DATA_ROOTS", "");
        environment.put("BIFOCAL_DATA_ROOTS", roots.isEmpty() ? "/" : roots + "," + home.folder("uploads"));
        return environment;
    }
}
