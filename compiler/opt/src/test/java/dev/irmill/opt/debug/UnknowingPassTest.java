package dev.irmill.opt.debug;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.ir.Block;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Job;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.text.IrPrinter;
import dev.irmill.ir.verify.Verifier;
import dev.irmill.opt.pass.PassContext;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Edits as a new pass might make them, with no thought of debug records. The variable may be lost, but never stale. */
class UnknowingPassTest {
    private static final String LOOP = """
            declare void @use(i32)
            define void @f(i32 %n) !dbg !3 {
            entry:
                #dbg_value(i32 0, !4, !DIExpression(), !5)
              br label %loop, !dbg !5
            loop:
              %i = phi i32 [0, %entry], [%next, %loop]
                #dbg_value(i32 %i, !4, !DIExpression(), !5)
              call void @use(i32 %i), !dbg !5
              %next = add i32 %i, 1, !dbg !5
                #dbg_value(i32 %next, !4, !DIExpression(), !5)
              %more = icmp ult i32 %next, %n, !dbg !5
              br i1 %more, label %loop, label %exit, !dbg !5
            exit:
              ret void, !dbg !5
            }
            !llvm.dbg.cu = !{!0}
            !llvm.module.flags = !{!2}
            !0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
            !1 = !DIFile(filename: "a.c", directory: "/")
            !2 = !{i32 2, !"Debug Info Version", i32 3}
            !3 = distinct !DISubprogram(name: "f", file: !1, line: 1, spFlags: DISPFlagDefinition, unit: !0)
            !4 = !DILocalVariable(name: "i", scope: !3)
            !5 = !DILocation(line: 2, scope: !3)
            """;

    private final Function function = IrReader.parse(LOOP).findFunction("f");
    private final Block entry = function.entry();
    private final Block loop = entry.next();
    private final Block exit = loop.next();
    private final Instruction call = loop.firstNonPhi();
    private final Instruction step = call.next();

    private void run(Runnable edit) {
        RecordKeeper keeper = RecordKeeper.before("a-new-pass", new PassContext(function, Job.UNLIMITED));
        edit.run();
        keeper.after(true);
        Verifier.verify(function);
    }

    /** The last thing that the instruction's own block says of the variable before it. */
    private static Value shownAt(Instruction instruction) {
        Instruction at = instruction;
        while (at.debugRecords().isEmpty()) {
            at = at.previous();
        }
        return at.debugRecords().get(at.debugRecords().size() - 1).values().get(0);
    }

    @Test
    void aPreheaderLosesNothing() {
        run(() -> CfgEdits.splitEdge(entry, 0));

        assertThat(shownAt(call)).isSameAs(loop.first());
        assertThat(loop.previous().terminator().debugRecords()).isEmpty();
    }

    @Test
    void aWayAroundTheLoopGivesItsVariableUp() {
        run(() -> {
            CfgEdits.dropPhiEntries(entry, loop);
            entry.terminator().setSuccessor(0, exit);
        });

        assertThat(shownAt(exit.terminator())).isInstanceOf(Poison.class);
    }

    @Test
    void aSecondTurnInTheSameBlockDoesNotShowTheFirstTurnsValue() {
        Instruction[] second = new Instruction[1];
        run(() -> {
            second[0] = call.copy().insertAfter(step);
            second[0].setOperand(0, step);
        });

        assertThat(shownAt(call)).isSameAs(loop.first());
        assertThat(shownAt(second[0])).isInstanceOf(Poison.class);
        assertThat(shownAt(loop.terminator())).isInstanceOf(Poison.class);
    }

    @Test
    void aCounterThatCountsOtherwiseIsNoLongerTheVariable() {
        run(() -> step.setOperand(1, function.types().i32().constant(4)));

        assertThat(shownAt(call)).isInstanceOf(Poison.class);
        assertThat(shownAt(loop.terminator())).isInstanceOf(Poison.class);
    }

    @Test
    void anErasedBlockLeavesItsVariableUnknownAndAnErasedSumIsSalvaged() {
        run(() -> {
            Instruction sum = Instructions.binary(
                    Opcode.ADD, function.argument(0), function.types().i32().constant(3), 0);
            sum.insertBefore(entry.terminator());
            entry.terminator().addDebugRecord(call.debugRecords().get(0).withValues(List.of(sum)));
            sum.erase();
            entry.terminator().erase();
            entry.append(Instructions.br(function.types(), exit));
            CfgEdits.removeUnreachable(function);
        });

        assertThat(IrPrinter.toText(function)).contains("i32 %n", "DW_OP_constu, 3, DW_OP_plus, DW_OP_stack_value");
        assertThat(shownAt(entry.terminator())).isSameAs(function.argument(0));
        assertThat(shownAt(exit.terminator())).isInstanceOf(Poison.class);
    }
}
