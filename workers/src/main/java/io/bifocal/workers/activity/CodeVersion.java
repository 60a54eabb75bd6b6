package io.bifocal.workers.activity;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Properties;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.support.PropertiesLoaderUtils;

/** The code that this worker runs. */
public final class CodeVersion {
    /** Such as {@code 0.1.0+3fa9c2d1e0ab}, with {@code .dirty} if the checkout had changes. */
    public static final String TEXT = read();

    private CodeVersion() {}

    private static String read() {
        var file = new ClassPathResource("git.properties", CodeVersion.class);
        if (!file.exists()) {
            return "unknown (built outside a git checkout)";
        }
        try {
            Properties git = PropertiesLoaderUtils.loadProperties(file);
            return git.getProperty("git.build.version") + "+" + git.getProperty("git.commit.id.abbrev")
                    + (Boolean.parseBoolean(git.getProperty("git.dirty")) ? ".dirty" : "");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
