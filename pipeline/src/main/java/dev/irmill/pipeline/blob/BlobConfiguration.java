package dev.irmill.pipeline.blob;

import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/** Chooses where a service keeps blobs. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(S3Properties.class)
public class BlobConfiguration {
    @Bean
    BlobStore blobStore(JdbcTemplate jdbc, TransactionTemplate transaction, S3Properties s3) {
        return s3.isSet() ? new S3BlobStore(jdbc, transaction, s3) : new PostgresBlobStore(jdbc, transaction);
    }

    /** The database has an indicator of its own. */
    @Bean
    HealthIndicator blobsHealthIndicator(BlobStore blobs) {
        return () -> blobs instanceof S3BlobStore s3 ? s3.health() : Health.up().build();
    }

    @Bean
    Claims claims(JdbcTemplate jdbc, TransactionTemplate transaction) {
        return new Claims(jdbc, transaction);
    }
}
