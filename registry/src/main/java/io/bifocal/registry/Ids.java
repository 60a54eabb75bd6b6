package io.bifocal.registry;

import java.security.SecureRandom;

/** Identifiers that are short enough to type and never read as a number. */
public final class Ids {
    private static final String LETTERS = "abcdefghjkmnpqrstvwxyz";
    private static final String SYMBOLS = LETTERS + "0123456789";
    private static final SecureRandom RANDOM = new SecureRandom();

    private Ids() {}

    public static String next() {
        var id = new StringBuilder().append(LETTERS.charAt(RANDOM.nextInt(LETTERS.length())));
        RANDOM.ints(9, 0, SYMBOLS.length()).forEach(index -> id.append(SYMBOLS.charAt(index)));
        return id.toString();
    }
}
