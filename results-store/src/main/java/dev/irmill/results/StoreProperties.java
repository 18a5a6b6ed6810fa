package dev.irmill.results;

import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings under {@code irmill.store}.
 *
 * @param retention how long a batch is kept after its end; null for ever
 * @param resendAfter how long a module may be on the bus before it is taken for lost; doubled at each sending
 * @param spool the folder that holds uploads while they arrive; null for the temporary folder
 * @param leave how long a stopping store waits to have left the group that reads reports
 */
@ConfigurationProperties("irmill.store")
public record StoreProperties(
        @Nullable Duration retention,
        @DefaultValue("30m") Duration resendAfter,
        @Nullable Path spool,
        @DefaultValue("300ms") Duration leave) {}
