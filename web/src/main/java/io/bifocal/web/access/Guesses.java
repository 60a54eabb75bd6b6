package io.bifocal.web.access;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/** Slows password guessing: a client has five tries, then one for each wait, which doubles up to a minute. */
final class Guesses {
    private static final int FREE = 5;
    private static final int LONGEST_WAIT_SECONDS = 60;

    private record Tries(int count, Instant next) {}

    private final InstantSource clock;
    private final Cache<String, Tries> clients = Caffeine.newBuilder()
            .maximumSize(100_000)
            .expireAfterWrite(Duration.ofHours(1))
            .build();

    Guesses(InstantSource clock) {
        this.clock = clock;
    }

    /** Counts a try before its password is checked, so that parallel tries gain nothing. False if it is too soon. */
    synchronized boolean admit(String client) {
        Instant now = clock.instant();
        Tries tries = clients.get(client, _ -> new Tries(0, now));
        if (now.isBefore(tries.next())) {
            return false;
        }
        int count = tries.count() + 1;
        long wait = count < FREE ? 0 : (long) Math.min(5 * Math.pow(2, count - FREE), LONGEST_WAIT_SECONDS);
        clients.put(client, new Tries(count, now.plusSeconds(wait)));
        return true;
    }

    void forget(String client) {
        clients.invalidate(client);
    }
}
