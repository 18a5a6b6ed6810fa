package dev.irmill.pipeline.service;

import dev.irmill.ir.io.Limits;
import dev.irmill.pipeline.input.InputLimits;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;

/**
 * The settings under {@code irmill.limits}, which {@code --local} also takes from the environment.
 *
 * @param unpackedBytes the most in one upload, both as it is sent and unpacked
 * @param timeoutSeconds for one module in one stage
 */
@ConfigurationProperties("irmill.limits")
public record LimitProperties(
        @Nullable Long moduleBytes,
        @Nullable Integer nesting,
        @Nullable Integer integerBits,
        @Nullable Integer archiveEntries,
        @Nullable Long unpackedBytes,
        @Nullable Long timeoutSeconds) {
    private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(10);

    public Limits modules() {
        return new Limits(
                Objects.requireNonNullElse(moduleBytes, Limits.DEFAULT.moduleBytes()),
                Objects.requireNonNullElse(nesting, Limits.DEFAULT.nesting()),
                Objects.requireNonNullElse(integerBits, Limits.DEFAULT.integerBits()));
    }

    public InputLimits uploads() {
        return new InputLimits(
                Objects.requireNonNullElse(archiveEntries, InputLimits.DEFAULT.entries()),
                Objects.requireNonNullElse(unpackedBytes, InputLimits.DEFAULT.unpackedBytes()));
    }

    public Duration timeout() {
        return timeoutSeconds == null ? DEFAULT_TIMEOUT : Duration.ofSeconds(timeoutSeconds);
    }
}
