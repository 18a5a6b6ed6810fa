package dev.irmill.x86.harden;

import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Block;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import java.util.Set;

/** Calls a profiler at a function's entry and exits, for {@code -pg} and {@code -finstrument-functions-after-inlining}. */
public final class ProfilerCalls {
    /** These two are told the function and its caller. The others find that out from the frame. */
    private static final Set<String> WITH_ARGUMENTS = Set.of("__cyg_profile_func_enter", "__cyg_profile_func_exit");

    private ProfilerCalls() {}

    public static void insert(Function function) {
        AttributeSet attributes = function.attributes().function();
        String onEntry = attributes.string("instrument-function-entry-inlined");
        if (onEntry != null) {
            call(onEntry, function.entry().firstNonPhi());
        }
        String onExit = attributes.string("instrument-function-exit-inlined");
        if (onExit == null) {
            return;
        }
        for (Block block : function.blocks()) {
            if (block.terminator().is(Opcode.RET)) {
                call(onExit, lastStep(block));
            }
        }
    }

    /** The return, or the {@code musttail} call that stands for it. */
    private static Instruction lastStep(Block block) {
        Instruction before = block.terminator().previous();
        return before != null && before.is(Opcode.CALL) && before.has(Flags.MUST_TAIL) ? before : block.terminator();
    }

    private static void call(String profiler, Instruction next) {
        Function function = next.function();
        Types types = function.types();
        IrBuilder builder = IrBuilder.exact(function.module()).before(next);
        Instruction call;
        if (WITH_ARGUMENTS.contains(profiler)) {
            Value caller = builder.call(
                    Intrinsic.RETURNADDRESS.baseName(), types.ptr(), types.i32().zero());
            call = builder.call(profiler, types.voidType(), function.symbol(), caller);
        } else {
            call = builder.call(profiler, types.voidType());
        }
        call.addFlags(Flags.NO_TAIL);
    }
}
