package io.bifocal.web;

import static java.util.concurrent.CompletableFuture.supplyAsync;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bifocal.fixture.Services;
import io.bifocal.registry.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class OutageTest {
    private static final Site SITE = Site.shared();

    @Test
    void withoutItsDatabaseTheProgramSaysSoAndThenRecovers() throws SQLException {
        String name = SITE.bean(Database.class).value(String.class, "select current_database()");

        try (Connection elsewhere = Services.newDatabase().connect();
                Statement sql = elsewhere.createStatement()) {
            sql.execute("alter database " + name + " allow_connections false");
            try {
                sql.execute(
                        "select pg_terminate_backend(pid, 10000) from pg_stat_activity where datname = '" + name + "'");

                // Each request waits for the database to come back before it gives up, so they go side by side.
                var page = supplyAsync(() -> status("/sign-in"), Thread::startVirtualThread);
                var readiness = supplyAsync(() -> status("/health/readiness"), Thread::startVirtualThread);
                SITE.get("/experiments").isProblem(503, "database cannot be reached");
                assertThat(page.join()).isEqualTo(503);
                assertThat(readiness.join()).isEqualTo(503);
                assertThat(status("/health/liveness")).isEqualTo(200);
            } finally {
                sql.execute("alter database " + name + " allow_connections true");
            }
        }

        await().atMost(Duration.ofMinutes(1)).until(() -> status("/health/readiness") == 200);
    }

    private static int status(String path) {
        return Site.send(SITE.anonymous(path)).status();
    }
}
