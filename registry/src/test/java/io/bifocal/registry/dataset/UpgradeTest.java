package io.bifocal.registry.dataset;

import static org.assertj.core.api.Assertions.assertThat;

import io.bifocal.data.image.Calibration;
import io.bifocal.fixture.Services;
import io.bifocal.registry.RegistryConfiguration;
import java.nio.file.Path;
import java.sql.SQLException;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.Banner;
import org.springframework.boot.builder.SpringApplicationBuilder;

class UpgradeTest {
    @Test
    void versionsThatWereStoredBeforeSamplesWereSharedKeepTheirOrderAndProblems(@TempDir Path folder)
            throws SQLException {
        var postgres = Services.newDatabase();
        Flyway.configure()
                .dataSource(postgres.jdbcUrl(), postgres.user(), postgres.password())
                .locations("classpath:io/bifocal/migrations")
                .target("6")
                .load()
                .migrate();
        try (var connection = postgres.connect();
                var statement = connection.createStatement()) {
            statement.execute("""
                    insert into dataset_import (id, name, source, status, problems)
                    values ('i', 'old', '/data', 'succeeded', '[{"file": "c.png", "message": "Cut short."}]');
                    insert into dataset_version
                        (name, version, digest, task, classes, sensors, samples, objects, splits, scenes, import_id)
                    select 'old', n, n, 'saliency', '[]', '["rgb"]', n, 0, '{}', '{}', 'i' from generate_series(1, 2) n;
                    update dataset_import set version_id = 2;
                    insert into dataset_sample values
                        (1, 'all', 0, 'a', '[]', '[]', 'x', 0, 'record a'),
                        (2, 'all', 1, 'a', '[]', '[]', 'x', 0, 'record a'),
                        (2, 'all', 0, 'é', '[]', '[]', 'y', 0, 'record é')""");
        }

        try (var registry = new SpringApplicationBuilder(RegistryConfiguration.class)
                .bannerMode(Banner.Mode.OFF)
                .run(
                        "--bifocal.database.url=" + postgres.jdbcUrl(),
                        "--bifocal.database.user=" + postgres.user(),
                        "--bifocal.database.password=" + postgres.password(),
                        "--bifocal.artifacts=" + folder)) {
            Datasets datasets = registry.getBean(Datasets.class);
            assertThat(datasets.samples(1, "all"))
                    .extracting(StoredSample::name)
                    .containsExactly("a");
            assertThat(datasets.samples(2, "all"))
                    .extracting(StoredSample::name)
                    .containsExactly("é", "a");
            assertThat(datasets.get(2).calibration()).isEqualTo(Calibration.NONE);
            assertThat(datasets.depth(datasets.get(2))).isEmpty();
            assertThat(registry.getBean(DatasetImports.class)
                            .find("i")
                            .orElseThrow()
                            .problems())
                    .containsExactly(new DatasetImport.Problem("c.png", "Cut short.", null));
        }
    }
}
