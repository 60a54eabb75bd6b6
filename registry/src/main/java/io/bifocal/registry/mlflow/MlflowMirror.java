package io.bifocal.registry.mlflow;

import io.bifocal.registry.Chore;
import io.bifocal.registry.Database;
import io.bifocal.registry.RegistryProperties;
import io.bifocal.registry.artifact.ArtifactStore;
import io.bifocal.registry.experiment.Curves;
import io.bifocal.registry.experiment.Experiments;
import io.bifocal.registry.experiment.Outbox;
import java.io.UncheckedIOException;
import java.net.URI;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** Empties the outbox into MLflow. Nothing waits for it, so an outage only delays what MLflow shows. */
@Configuration(proxyBeanMethods = false)
class MlflowMirror {
    private static final Logger LOG = LoggerFactory.getLogger(MlflowMirror.class);

    /** All the notes about one part of one experiment, which one delivery settles. */
    private record Due(String experimentId, Outbox.Topic topic, long[] ids) {}

    private final DataSource dataSource;
    private final Database database;
    private final Experiments experiments;
    private final Curves curves;
    private final ArtifactStore store;

    MlflowMirror(
            DataSource dataSource, Database database, Experiments experiments, Curves curves, ArtifactStore store) {
        this.dataSource = dataSource;
        this.database = database;
        this.experiments = experiments;
        this.curves = curves;
        this.store = store;
    }

    /** Absent where no MLflow is configured; the outbox then keeps everything for a later one. */
    @Bean
    @Nullable
    Chore mlflowDelivery(RegistryProperties properties) {
        URI url = properties.mlflow().url();
        if (url == null) {
            return null;
        }
        var api = new MlflowApi(url);
        return new Chore("MLflow mirror", Duration.ofMillis(500), () -> asOnlyMirror(() -> deliverAll(api)));
    }

    /** Does nothing while another program is at it. The lock ends with its connection's transaction. */
    private void asOnlyMirror(Runnable work) {
        try (Connection connection = dataSource.getConnection()) {
            connection.setAutoCommit(false);
            boolean locked = JdbcClient.create(new SingleConnectionDataSource(connection, true))
                    .sql("select pg_try_advisory_xact_lock(hashtextextended('mlflow mirror', 0))")
                    .query(Boolean.class)
                    .single();
            if (locked) {
                work.run();
            }
        } catch (SQLException e) {
            throw new IllegalStateException("Postgres does not answer", e);
        }
    }

    private void deliverAll(MlflowApi api) {
        List<Due> due = database.list(Due.class, """
                select experiment_id, topic, array_agg(id) as ids
                from (select * from mlflow_outbox where due_at <= now() order by id limit 500) oldest
                group by experiment_id, topic order by min(id)""");
        due.forEach(part -> deliver(api, part));
    }

    private void deliver(MlflowApi api, Due part) {
        try {
            experiments
                    .find(part.experimentId())
                    .ifPresent(
                            experiment -> new RunWriter(api, database, curves, store, experiment).send(part.topic()));
            database.update("delete from mlflow_outbox where id = any (?)", (Object) part.ids());
        } catch (UncheckedIOException outage) {
            throw outage;
        } catch (RuntimeException e) {
            // This part alone is at fault, as when its run was deleted in MLflow. The others must not wait for it.
            LOG.warn("MLflow has not taken the {} of {}: {}", part.topic(), part.experimentId(), e.getMessage());
            database.update("""
                    update mlflow_outbox
                    set failures = failures + 1, due_at = now() + interval '1 second' * power(2, least(failures, 12))
                    where id = any (?)""", (Object) part.ids());
        }
    }
}
