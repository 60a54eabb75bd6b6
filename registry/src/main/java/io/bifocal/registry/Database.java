package io.bifocal.registry;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;

/** SQL with rows as records. Postgres renders each row as JSON, so that nested results take one query. */
@Component
public class Database {
    private static final JsonMapper ROWS = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    private final JdbcClient jdbc;
    private final TransactionTemplate transactions;

    Database(JdbcClient jdbc, PlatformTransactionManager transactionManager) {
        this.jdbc = jdbc;
        this.transactions = new TransactionTemplate(transactionManager);
    }

    /** A value for a json parameter, with the key names that {@link #list} reads. */
    public static String json(Object value) {
        return ROWS.writeValueAsString(value);
    }

    /** The rows of a query, or of a statement with {@code returning}. Column {@code a_b} fills component {@code aB}. */
    public <T> List<T> list(Class<T> type, String sql, @Nullable Object... parameters) {
        return jdbc.sql("with result as (" + sql + ") select to_json(result) from result")
                .params(Arrays.asList(parameters))
                .query((row, _) -> ROWS.readValue(row.getString(1), type))
                .list();
    }

    public <T> Optional<T> find(Class<T> type, String sql, @Nullable Object... parameters) {
        return list(type, sql, parameters).stream().findFirst();
    }

    /** The single column of a query's single row. */
    public <T> T value(Class<T> type, String sql, @Nullable Object... parameters) {
        return jdbc.sql(sql).params(Arrays.asList(parameters)).query(type).single();
    }

    /** Returns the number of rows changed. */
    public int update(String sql, @Nullable Object... parameters) {
        return jdbc.sql(sql).params(Arrays.asList(parameters)).update();
    }

    /** Runs the work in one transaction, or in the one that is already open. */
    public <T> T inTransaction(Supplier<T> work) {
        return requireNonNull(transactions.execute(_ -> work.get()));
    }

    public void atomically(Runnable work) {
        transactions.executeWithoutResult(_ -> work.run());
    }

    /** Makes other transactions that lock this key wait until the open one ends. */
    public void lock(String key) {
        // A frozen or cut-off process must not hold up the one that takes over from it.
        jdbc.sql("select set_config('idle_in_transaction_session_timeout', '20s', true),"
                        + " pg_advisory_xact_lock(hashtextextended(?, 0))")
                .param(key)
                .query(_ -> {});
    }
}
