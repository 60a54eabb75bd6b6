package io.bifocal.migrations;

import javax.sql.DataSource;
import org.flywaydb.core.Flyway;

/** Brings a database up to this version's schema. */
public final class Migrations {
    private Migrations() {}

    /** Programs may call this at the same moment: Flyway holds a lock in Postgres, and the others wait for it. */
    public static void apply(DataSource database) {
        Flyway.configure()
                .dataSource(database)
                .locations("classpath:io/bifocal/migrations")
                .failOnMissingLocations(true)
                .load()
                .migrate();
    }
}
