package dev.irmill.opt.pass;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Job;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.ir.cfg.Dominators;
import dev.irmill.ir.io.IrReader;
import dev.irmill.opt.memory.AliasAnalysis;
import dev.irmill.opt.memory.Captures;
import java.util.List;
import org.junit.jupiter.api.Test;

class AnalysisCacheTest {
    private final Function function = IrReader.parse("""
                    define i32 @f(ptr %out, i1 %c) {
                      %slot = alloca i32
                      store ptr null, ptr %out
                      br i1 %c, label %yes, label %no
                    yes:
                      ret i32 1
                    no:
                      ret i32 0
                    }
                    """).definitions().get(0);
    private final Instruction slot = function.entry().first();
    private final Instruction store = slot.next();
    private final PassContext context = new PassContext(function, Job.UNLIMITED);

    @Test
    void keepsOnlyWhatAPassNames() {
        Dominators dominators = context.dominators();
        Captures captures = context.get(Captures.ANALYSIS);

        context.keepOnly(List.of(Analysis.DOMINATORS));

        assertThat(context.dominators()).isSameAs(dominators);
        assertThat(context.get(Captures.ANALYSIS)).isNotSameAs(captures);
    }

    @Test
    void noticesAnEditedEdgeByItself() {
        assertThat(context.loops().nestedOrder()).hasSize(3);

        CfgEdits.keepOnlyEdge(function.entry(), 0);

        context.verifyAnalyses();
        assertThat(context.loops().nestedOrder()).hasSize(2);
    }

    @Test
    void verifyingFindsCapturesThatWereWronglyKept() {
        context.get(Captures.ANALYSIS);
        context.verifyAnalyses();

        store.setOperand(0, slot);

        assertThatThrownBy(context::verifyAnalyses).hasMessage("stale analysis: Captures");
    }

    @Test
    void verifyingFindsALocationThatWasWronglyKept() {
        context.get(AliasAnalysis.ANALYSIS).locationOf(store);
        context.verifyAnalyses();

        store.setOperand(1, slot);

        assertThatThrownBy(context::verifyAnalyses).hasMessage("stale analysis: AliasAnalysis");
    }
}
