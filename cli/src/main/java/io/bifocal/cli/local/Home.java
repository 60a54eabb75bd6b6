package io.bifocal.cli.local;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import io.bifocal.stack.Folders;
import io.bifocal.stack.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The folder that holds one local installation's data. */
public record Home(Path root) {
    static final String TOKEN = "token";
    static final String ADMIN_PASSWORD = "admin-password";
    static final String POSTGRES_PASSWORD = "postgres-password";

    public static Home fromEnvironment() {
        String given = System.getenv().getOrDefault("BIFOCAL_HOME", "");
        // Java takes user.home from the account, and ignores HOME.
        String user = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
        return new Home((given.isEmpty() ? Path.of(user, ".bifocal") : Path.of(given))
                .toAbsolutePath()
                .normalize());
    }

    /** A folder in the home, made for its owner alone on first use. */
    public Path folder(String name) throws IOException {
        return Folders.createPrivate(root.resolve(name));
    }

    Path log(String process) throws IOException {
        return folder("logs").resolve(process + ".log");
    }

    Path secretFile(String name) {
        return root.resolve("secrets").resolve(name);
    }

    String secret(String name) throws IOException {
        return Files.readString(secretFile(name)).strip();
    }

    void createMissingSecrets() throws IOException {
        folder("secrets");
        for (String name : new String[] {TOKEN, ADMIN_PASSWORD, POSTGRES_PASSWORD}) {
            if (!Files.exists(secretFile(name))) {
                write(secretFile(name), Secrets.random() + "\n");
            }
        }
    }

    /** Replaces a file in one step. Only its owner can read it. */
    static void write(Path file, String text) throws IOException {
        Path draft = Files.createTempFile(file.getParent(), ".", ".draft");
        try {
            Files.writeString(draft, text, WRITE, SYNC);
            Files.move(draft, file, ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
