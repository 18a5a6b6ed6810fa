package dev.irmill.pipeline.bus;

import dev.irmill.pipeline.blob.Hash;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One module on its way to a stage.
 *
 * @param weight the size that the source has, or would have, as text
 * @param input the module in a standard format: the source, or for a back end the optimized IR
 * @param handOver the same module in a form that is quicker to read, if the stage before stored one
 * @param optimized for the front end, the optimized IR if the cache has it: the mid-end is then passed over
 * @param ran the results of the stages that have run so far
 */
public record Task(
        long module,
        long weight,
        Hash input,
        @Nullable Hash handOver,
        @Nullable Hash optimized,
        List<StageResult> ran) {}
