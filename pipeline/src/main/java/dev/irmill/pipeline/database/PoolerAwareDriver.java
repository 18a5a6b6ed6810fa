package dev.irmill.pipeline.database;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.PGConnection;
import org.postgresql.PGProperty;

/**
 * PostgreSQL's driver, keeping state in a session only if the session is the connection's own.
 *
 * <p>Prepared statements spare the server its planning, and let blobs travel as bytes rather than as hexadecimal text.
 * But they belong to a session, and only newer poolers can carry them from one to the next. An operator who has such a
 * pooler sets {@code prepareThreshold} in the URL, which is then left alone.
 */
public final class PoolerAwareDriver extends Driver {
    private static final int NEVER = 0;
    private static final int FROM_FIRST_USE = -1;

    static {
        // The pool looks for its driver among those that are registered.
        try {
            DriverManager.registerDriver(new PoolerAwareDriver());
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public @Nullable Connection connect(String url, @Nullable Properties given) throws SQLException {
        Properties settings = parseURL(url, given);
        if (settings == null) {
            return null;
        }
        boolean chosen = PGProperty.PREPARE_THRESHOLD.isPresent(settings);
        if (!chosen) {
            PGProperty.PREPARE_THRESHOLD.set(settings, NEVER);
        }
        Connection connection = super.connect(url, settings);
        try (Statement statement = connection.createStatement()) {
            if (hasOwnSession(statement)) {
                // For statements outside a transaction; see TransactionManager for the others.
                statement.execute("SET default_transaction_isolation = 'read committed'");
                if (!chosen) {
                    connection.unwrap(PGConnection.class).setPrepareThreshold(FROM_FIRST_USE);
                }
            }
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
        return connection;
    }

    /** A server greets a client with the id of the process that serves it. A pooler has to make one up. */
    private static boolean hasOwnSession(Statement statement) throws SQLException {
        int greeting = statement.getConnection().unwrap(PGConnection.class).getBackendPID();
        try (ResultSet row = statement.executeQuery("SELECT pg_backend_pid()")) {
            return row.next() && row.getInt(1) == greeting;
        }
    }
}
