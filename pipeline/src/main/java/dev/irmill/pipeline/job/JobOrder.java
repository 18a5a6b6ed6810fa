package dev.irmill.pipeline.job;

import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.stage.StageKind;
import java.time.Duration;
import java.util.UUID;

/**
 * A job as it is announced on the bus.
 *
 * @param id that of its row
 * @param stage with the toolchain, says which workers can do it
 * @param question as JSON
 * @param maxAnswerBytes what the one who waits has room for
 */
public record JobOrder(
        UUID id,
        String kind,
        StageKind stage,
        String toolchain,
        Hash input,
        String question,
        Duration timeLimit,
        long maxAnswerBytes) {}
