package dev.irmill.pipeline.database;

import javax.sql.DataSource;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.transaction.support.TransactionTemplate;

/** What takes the place of Spring Boot's defaults. The pool's settings are among the services' default properties. */
@Configuration(proxyBeanMethods = false)
public class DatabaseConfiguration {
    @Bean
    TransactionManager transactionManager(DataSource dataSource) {
        return new TransactionManager(dataSource);
    }

    @Bean
    TransactionTemplate transactionTemplate(TransactionManager transactions) {
        return new TransactionTemplate(transactions);
    }
}
