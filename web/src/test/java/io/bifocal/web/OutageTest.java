package io.bifocal.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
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
        HikariDataSource pool = SITE.bean(HikariDataSource.class);
        long patience = pool.getConnectionTimeout();
        String name = SITE.bean(Database.class).value(String.class, "select current_database()");

        try (Connection elsewhere = Services.newDatabase().connect();
                Statement sql = elsewhere.createStatement()) {
            sql.execute("alter database " + name + " allow_connections false");
            try {
                pool.setConnectionTimeout(250);
                sql.execute(
                        "select pg_terminate_backend(pid, 10000) from pg_stat_activity where datname = '" + name + "'");

                SITE.get("/experiments").isProblem(503, "database cannot be reached");
                assertThat(status("/sign-in")).isEqualTo(503);
                assertThat(status("/health/readiness")).isEqualTo(503);
                assertThat(status("/health/liveness")).isEqualTo(200);
            } finally {
                sql.execute("alter database " + name + " allow_connections true");
                pool.setConnectionTimeout(patience);
            }
        }

        await().atMost(Duration.ofMinutes(1)).until(() -> status("/health/readiness") == 200);
    }

    private static int status(String path) {
        return Site.send(SITE.anonymous(path)).status();
    }
}
