package dev.irmill.pipeline.database;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.TransactionDefinition;

/**
 * Starts each transaction with the settings that the services rely on.
 *
 * <p>They take a lock and then read what it guards, which is right only if each statement sees all that was committed
 * before it. And a process that freezes inside a transaction must not hold its locks for ever.
 */
public final class TransactionManager extends JdbcTransactionManager {
    private static final long serialVersionUID = 1;

    private static final String SETTINGS = """
            SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
            SET LOCAL idle_in_transaction_session_timeout = '60s'""";

    public TransactionManager(DataSource dataSource) {
        super(dataSource);
    }

    @Override
    protected void prepareTransactionalConnection(Connection connection, TransactionDefinition definition)
            throws SQLException {
        try (PreparedStatement settings = connection.prepareStatement(SETTINGS)) {
            settings.execute();
        }
    }
}
