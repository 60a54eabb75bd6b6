package io.bifocal.stack;

import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;

/** The conda environment that holds the servers' programs. */
public record Tools(Path prefix) {

    /** Finds the environment that the checkout's environment.yml describes, installing it on first use. */
    public static Tools install(Path checkout) {
        return install(checkout, "environment.yml");
    }

    /** @param environment a file of the checkout */
    public static Tools install(Path checkout, String environment) {
        var builder = new ProcessBuilder(
                        checkout.resolve("tools/install").toString(),
                        checkout.resolve(environment).toString())
                .redirectError(Redirect.INHERIT);
        return new Tools(Path.of(Commands.run(builder, "The servers are not installed.")));
    }

    public String program(String name) {
        return prefix.resolve("bin").resolve(name).toString();
    }
}
