package dev.irmill.opt.flow;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.ir.fold.ConstantFolder;
import dev.irmill.opt.memory.ObjectSizes;
import dev.irmill.opt.pass.ModuleContext;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.peephole.InstCombine;
import dev.irmill.opt.peephole.InstructionSimplifier;
import dev.irmill.opt.ssa.Phis;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The {@code lower-constant-intrinsics} pass: gives {@code llvm.is.constant} and {@code llvm.objectsize} their last
 * answers, and removes the code that those rule out. Headers count on that at every level of optimization: behind such
 * a test they call functions that nobody defines.
 *
 * <p>It is a module pass because it must wait for all inlining: a callee's "unknown" is often known in its caller.
 */
public final class ConstantQueries {
    private ConstantQueries() {}

    public static void run(IrModule module, ModuleContext context) {
        if (module.functions().stream().noneMatch(function -> isQuery(function.intrinsic()))) {
            return;
        }
        for (Function function : module.definitions()) {
            if (!function.has(Attr.OPTNONE) && !function.has(Attr.NAKED) && hasQuery(function)) {
                context.change(function, ConstantQueries::settleAndTidy);
            }
        }
    }

    /** For a back end, which must answer whatever the pass list has left. */
    public static void settle(Function function) {
        if (hasQuery(function)) {
            settle(function, new PassContext(function, Job.UNLIMITED));
        }
    }

    private static boolean settleAndTidy(Function function, PassContext context) {
        settle(function, context);
        new InstCombine().run(function, context);
        SimplifyCfg.run(function, context);
        return true;
    }

    private static boolean isQuery(Intrinsic intrinsic) {
        return intrinsic == Intrinsic.IS_CONSTANT || intrinsic == Intrinsic.OBJECTSIZE;
    }

    private static boolean hasQuery(Function function) {
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            for (Instruction at = block.first(); at != null; at = at.next()) {
                if (at.opcode() == Opcode.CALL && isQuery(at.intrinsic())) {
                    return true;
                }
            }
        }
        return false;
    }

    private static void settle(Function function, PassContext context) {
        CfgEdits.removeUnreachable(function);
        InstructionSimplifier simplifier = new InstructionSimplifier(context);
        boolean again = true;
        while (again) {
            again = false;
            for (Block block : List.copyOf(context.dominators().reversePostOrder())) {
                again |= settle(block, simplifier, context);
            }
            again |= CfgEdits.removeUnreachable(function);
            context.poll();
        }
    }

    private static boolean settle(Block block, InstructionSimplifier simplifier, PassContext context) {
        if (block.predecessorCount() == 0 && !block.isEntry()) {
            return false;
        }
        boolean changed = Phis.removeTrivial(block);
        for (Instruction at : block) {
            Value known = at.opcode() == Opcode.CALL && isQuery(at.intrinsic())
                    ? answer(at, context)
                    : consequence(at, simplifier);
            if (known != null) {
                at.replaceWith(known);
                changed = true;
            }
        }
        Instruction end = block.terminator();
        int taken = end.operandCount() == 0 ? -1 : Branches.takenSlot(end, end.operand(0));
        if (taken >= 0) {
            Branches.keepOnly(block, taken);
            context.fired(Rewrite.CONSTANT_BRANCH);
        }
        return changed || taken >= 0;
    }

    private static Value answer(Instruction query, PassContext context) {
        if (query.intrinsic() == Intrinsic.OBJECTSIZE) {
            context.fired(Rewrite.OBJECT_SIZE);
            return ObjectSizes.answer(query);
        }
        context.fired(Rewrite.IS_CONSTANT);
        Constant folded = ConstantFolder.fold(query, context.layout());
        return folded != null ? folded : query.type().zero();
    }

    private static @Nullable Value consequence(Instruction instruction, InstructionSimplifier simplifier) {
        if (instruction.opcode() == Opcode.SELECT && instruction.operand(0) instanceof ConstantInt condition) {
            return instruction.operand(condition.isZero() ? 2 : 1);
        }
        boolean computes = instruction.opcode().isPure()
                || (instruction.opcode() == Opcode.CALL
                        && instruction.intrinsic().effect() == Intrinsic.Effect.PURE);
        Value simpler = computes && instruction.type().isInt() ? simplifier.simplify(instruction) : null;
        return simpler instanceof ConstantInt ? simpler : null;
    }
}
