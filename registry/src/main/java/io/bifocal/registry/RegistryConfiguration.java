package io.bifocal.registry;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.bifocal.migrations.Migrations;
import io.bifocal.registry.artifact.ArtifactStore;
import io.bifocal.registry.artifact.BucketStore;
import io.bifocal.registry.artifact.Buckets;
import io.bifocal.registry.artifact.FolderStore;
import io.bifocal.registry.artifact.S3Address;
import java.nio.file.Path;
import java.time.Duration;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;

/** The registry's beans, on a database that has been migrated. */
@Configuration(proxyBeanMethods = false)
@ComponentScan
@EnableConfigurationProperties(RegistryProperties.class)
public class RegistryConfiguration {
    @Bean
    HikariDataSource dataSource(RegistryProperties properties) {
        var config = new HikariConfig();
        config.setJdbcUrl(required(properties.database().url(), "BIFOCAL_DATABASE_URL"));
        config.setUsername(properties.database().user());
        config.setPassword(properties.database().password());
        config.setMinimumIdle(2);
        config.setMaximumPoolSize(16);
        // Longer than a restart of Postgres takes, so that callers wait one out.
        config.setConnectionTimeout(Duration.ofSeconds(15).toMillis());
        var dataSource = new HikariDataSource(config);
        Migrations.apply(dataSource);
        return dataSource;
    }

    @Bean
    PlatformTransactionManager transactionManager(DataSource dataSource) {
        return new JdbcTransactionManager(dataSource);
    }

    @Bean
    JdbcClient jdbcClient(DataSource dataSource) {
        return JdbcClient.create(dataSource);
    }

    @Bean
    Buckets buckets(RegistryProperties properties) {
        return new Buckets(properties.s3());
    }

    @Bean
    ArtifactStore artifactStore(RegistryProperties properties, Buckets buckets) {
        String location = required(properties.artifacts(), "BIFOCAL_ARTIFACTS");
        if (!S3Address.isOne(location)) {
            return new FolderStore(Path.of(location));
        }
        RegistryProperties.Cache cache = properties.s3().cache();
        return new BucketStore(
                buckets.open(S3Address.parse(location)),
                Path.of(required(cache.folder(), "BIFOCAL_S3_CACHE_FOLDER")),
                cache.size().toBytes());
    }

    private static String required(@Nullable String value, String variable) {
        if (value == null || value.isBlank()) {
            throw new IllegalStateException(variable + " is not set. docs/configuration.md says what it takes.");
        }
        return value;
    }
}
