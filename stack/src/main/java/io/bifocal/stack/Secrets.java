package io.bifocal.stack;

import java.security.SecureRandom;
import java.util.HexFormat;

/** Passwords and tokens. */
public final class Secrets {
    private static final SecureRandom RANDOM = new SecureRandom();

    private Secrets() {}

    /** 128 random bits in hex, which needs no quoting in a URL, a header or a shell. */
    public static String random() {
        byte[] bytes = new byte[16];
        RANDOM.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }
}
