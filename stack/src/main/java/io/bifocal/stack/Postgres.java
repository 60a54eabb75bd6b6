package io.bifocal.stack;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** Postgres with a password, on one TCP port and no socket file. */
public final class Postgres {
    /** Postgres refuses to run as root, so root runs it as nobody. */
    private static final boolean ROOT = new UnixSystem().getUid() == 0;

    private static final int NOBODY = 65_534;

    /**
     * The data folder is the working directory. Named through /proc, it is reached without passing its parents, so an
     * unprivileged Postgres can keep its data under root's closed home.
     */
    private static final String DATA = "/proc/self/cwd";

    private Postgres() {}

    /** The server of the given maintenance database. The folder is initialised on first use. */
    public static Server server(Tools tools, Path folder, Database database) throws IOException {
        Path data = folder.resolve("data");
        List<String> command = List.of(
                tools.program("postgres"),
                "-D",
                DATA,
                "--listen_addresses=" + database.host(),
                "--port=" + database.port(),
                "--unix_socket_directories=");
        if (!Files.exists(data)) {
            initialise(tools, folder, database);
        }
        return new Server(
                "postgres",
                unprivileged(command),
                data,
                Server.isolated(Map.of()),
                () -> accepts(database),
                // TERM would wait for every client to leave.
                "INT");
    }

    /** Builds the cluster beside its final place, so that an interrupted first start leaves nothing half made. */
    private static void initialise(Tools tools, Path folder, Database database) throws IOException {
        Folders.createPrivate(folder);
        Path draft = folder.resolve("draft");
        Folders.delete(draft);
        Folders.createPrivate(draft);
        Path password = Files.writeString(folder.resolve("password"), database.password());
        try {
            if (ROOT) {
                for (Path path : List.of(folder, draft, password)) {
                    Files.setAttribute(path, "unix:uid", NOBODY);
                }
            }
            List<String> command = List.of(
                    tools.program("initdb"),
                    "--pgdata=" + DATA,
                    "--username=" + database.user(),
                    "--pwfile=../password",
                    "--auth=scram-sha-256",
                    "--encoding=UTF8",
                    "--locale=C",
                    "--locale-provider=builtin",
                    "--builtin-locale=C.UTF-8");
            var builder = Commands.builder(unprivileged(command), draft, Server.isolated(Map.of()));
            String hint = ROOT ? " It runs as the user nobody, who must be able to read " + tools.prefix() + "." : "";
            Commands.run(builder, "Could not set up Postgres in " + folder + "." + hint);
        } finally {
            Files.delete(password);
        }
        Files.move(draft, folder.resolve("data"));
    }

    private static List<String> unprivileged(List<String> command) {
        if (!ROOT) {
            return command;
        }
        var setpriv = List.of(
                "setpriv",
                "--reuid=" + NOBODY,
                "--regid=" + NOBODY,
                "--clear-groups",
                "--no-new-privs",
                "--pdeathsig=keep");
        return Commands.join(setpriv, command);
    }

    private static boolean accepts(Database database) {
        try (var _ = database.connect()) {
            return true;
        } catch (SQLException e) {
            // Unlike a server that is still starting, a refused password will not mend itself.
            if ("28P01".equals(e.getSQLState())) {
                throw new StackException("Postgres on port " + database.port() + " refused the stored password.", e);
            }
            return false;
        }
    }
}
