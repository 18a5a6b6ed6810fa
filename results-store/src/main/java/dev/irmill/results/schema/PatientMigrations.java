package dev.irmill.results.schema;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.boot.flyway.autoconfigure.FlywayConfigurationCustomizer;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.stereotype.Component;

/**
 * Lets a migration take as long as it needs, while other replicas wait for it.
 *
 * <p>Flyway holds its lock in one transaction, which idles while another does the work, so the server's timeouts must
 * spare both. A replica that has waited for the lock reads in the same transaction what was migrated meanwhile, so it
 * needs READ COMMITTED. Flyway's own hook sets up sessions, which a pooler does not keep; this sets up transactions.
 */
@Component
public class PatientMigrations implements FlywayConfigurationCustomizer {
    private static final int FOR_EVER = -1;

    private static final String SETTINGS = """
            SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
            SET LOCAL idle_in_transaction_session_timeout = 0;
            SET LOCAL statement_timeout = 0""";

    @Override
    public void customize(FluentConfiguration flyway) {
        flyway.lockRetryCount(FOR_EVER);
        flyway.dataSource(new DelegatingDataSource(flyway.getDataSource()) {
            @Override
            public Connection getConnection() throws SQLException {
                return withSettings(super.getConnection());
            }
        });
    }

    private static Connection withSettings(Connection connection) {
        ProxyFactory proxies = new ProxyFactory(connection);
        proxies.addAdvice((MethodInterceptor) call -> setUpIfBeginning(connection, call));
        return (Connection) proxies.getProxy();
    }

    /** Flyway begins each transaction by turning auto-commit off. */
    private static @Nullable Object setUpIfBeginning(Connection connection, MethodInvocation call) throws Throwable {
        boolean mayBegin = call.getMethod().getName().equals("setAutoCommit") && connection.getAutoCommit();
        Object result = call.proceed();
        if (mayBegin && !connection.getAutoCommit()) {
            try (Statement statement = connection.createStatement()) {
                statement.execute(SETTINGS);
            }
        }
        return result;
    }
}
