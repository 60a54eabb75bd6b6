package io.bifocal.web.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bifocal.data.BadInputException;
import java.security.MessageDigest;
import java.util.Objects;
import org.springframework.core.env.Environment;
import org.springframework.security.core.token.Sha512DigestUtils;
import org.springframework.stereotype.Component;

/** The API token and the admin's password. */
@Component
final class Secrets {
    private static final int SHORTEST = 12;

    private final String token;
    private final String password;

    Secrets(Environment environment) {
        token = required(environment, "BIFOCAL_API_TOKEN");
        password = required(environment, "BIFOCAL_ADMIN_PASSWORD");
    }

    boolean isToken(String given) {
        return same(given, token);
    }

    boolean isPassword(String given) {
        return same(given, password);
    }

    /** Changes with either secret. The random token keeps a stored fingerprint from giving away a weak password. */
    String fingerprint() {
        return Sha512DigestUtils.shaHex(token + '\n' + password);
    }

    /** Takes a time that depends on the length of {@code given} alone. */
    private static boolean same(String given, String secret) {
        return MessageDigest.isEqual(given.getBytes(UTF_8), secret.getBytes(UTF_8));
    }

    private static String required(Environment environment, String name) {
        String secret = Objects.requireNonNullElse(environment.getProperty(name), "");
        if (secret.strip().length() < SHORTEST) {
            throw new BadInputException(
                    "Set %s to a random secret of at least %d characters.".formatted(name, SHORTEST));
        }
        return secret;
    }
}
