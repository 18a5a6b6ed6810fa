package dev.irmill.pipeline.stage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.codegen.branch.BranchFolder;
import dev.irmill.opt.Optimizer;
import java.util.List;
import org.junit.jupiter.api.Test;

class CodeClosureTest {
    @Test
    void resourcesCountWithThePackageThatLoadsThem() {
        assertThat(CodeClosure.of(List.of(Optimizer.class), List.of()).keySet())
                .anyMatch(file -> file.endsWith(".rules"));
        assertThat(CodeClosure.of(List.of(BranchFolder.class), List.of()).keySet())
                .noneMatch(file -> file.endsWith(".rules"));
    }
}
