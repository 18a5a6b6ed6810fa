package dev.irmill.pipeline.inspect;

import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.pipeline.stage.StageInput;
import org.jspecify.annotations.Nullable;

/** A module as it is stored, with no stage before to hand it over. */
record StoredInput(byte[] bytes) implements StageInput {
    @Override
    public @Nullable IrModule takeHandedOver(Job job) {
        return null;
    }
}
