package io.bifocal.cli.local;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The programs that the launcher built, and the checkout that it built them from. */
public final class Build {
    private Build() {}

    public static Path checkout() {
        return Path.of(System.getProperty("bifocal.root"));
    }

    static Path folder() {
        return Path.of(System.getProperty("bifocal.build"));
    }

    /** The command that runs a module's main class on the JDK that runs us. */
    static List<String> java(String module, String mainClass, List<String> options) throws IOException {
        var command = new ArrayList<String>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(options);
        command.add("-XX:+ExitOnOutOfMemoryError");
        command.add("-Dbifocal.build=" + folder());
        command.addAll(List.of("-cp", Files.readString(folder().resolve(module + ".classpath")), mainClass));
        return command;
    }
}
