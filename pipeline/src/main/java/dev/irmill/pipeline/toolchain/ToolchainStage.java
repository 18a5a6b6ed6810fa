package dev.irmill.pipeline.toolchain;

import dev.irmill.pipeline.stage.Stage;

/** A stage whose work an LLVM installation does. */
interface ToolchainStage extends Stage {
    Toolchain llvm();

    @Override
    default String toolchain() {
        return llvm().name();
    }

    @Override
    default String build() {
        return llvm().build();
    }
}
