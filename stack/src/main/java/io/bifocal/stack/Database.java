package io.bifocal.stack;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Set;

/** One Postgres database and how to sign in to it. */
public record Database(String host, int port, String name, String user, String password) {
    /** The second code is what the loser of a race to create it gets. */
    private static final Set<String> ALREADY_EXISTS = Set.of("42P04", "23505");

    /** The database that every server has, from which others are made. */
    public static Database maintenance(String host, int port, String password) {
        return new Database(host, port, "postgres", "bifocal", password);
    }

    public String jdbcUrl() {
        return "jdbc:postgresql://%s:%d/%s".formatted(host, port, name);
    }

    public Connection connect() throws SQLException {
        return DriverManager.getConnection(jdbcUrl(), user, password);
    }

    /** Another database on the same server, made if it is not there. */
    public Database create(String other) {
        try (var connection = connect();
                var statement = connection.createStatement()) {
            statement.execute("CREATE DATABASE " + statement.enquoteIdentifier(other, true));
        } catch (SQLException e) {
            if (!ALREADY_EXISTS.contains(String.valueOf(e.getSQLState()))) {
                throw new StackException("Could not create the database " + other + ": " + e.getMessage(), e);
            }
        }
        return new Database(host, port, other, user, password);
    }

    @Override
    public String toString() {
        return jdbcUrl();
    }
}
