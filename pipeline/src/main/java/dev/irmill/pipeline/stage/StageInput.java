package dev.irmill.pipeline.stage;

import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import org.jspecify.annotations.Nullable;

/** A module on its way into a stage. */
public interface StageInput {
    /** The module in a standard format: the source, or for a back end the optimized IR. */
    byte[] bytes();

    /** The module as the stage before left it, if that is to be had. It can be taken once. */
    @Nullable
    IrModule takeHandedOver(Job job);
}
