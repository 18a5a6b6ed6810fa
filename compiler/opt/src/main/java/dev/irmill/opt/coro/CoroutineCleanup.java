package dev.irmill.opt.coro;

import dev.irmill.ir.Attr;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IntrinsicTrait;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Value;
import dev.irmill.opt.pass.ModuleContext;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;

/** The {@code coro-cleanup} pass: lowers what LLVM's own splitting leaves behind. Ours leaves nothing. */
public final class CoroutineCleanup {
    private CoroutineCleanup() {}

    public static void run(IrModule module, ModuleContext context) {
        for (Function function : module.definitions()) {
            if (!function.has(Attr.PRESPLITCOROUTINE)) {
                context.change(function, CoroutineCleanup::lowerAll);
            }
        }
    }

    private static boolean lowerAll(Function function, PassContext context) {
        IrBuilder builder = IrBuilder.exact(function.module());
        boolean changed = false;
        for (Instruction call : function.callsOf(IntrinsicTrait.COROUTINE)) {
            Value lowered = switch (call.intrinsic()) {
                case CORO_ID -> call.type().zero();
                case CORO_ALLOC -> function.types().bool(true);
                case CORO_BEGIN, CORO_FREE -> call.operand(1);
                case CORO_SUBFN_ADDR ->
                    Handles.loadPart(builder.before(call), call.operand(0), ((ConstantInt) call.operand(1)).unsigned());
                default -> null;
            };
            if (lowered != null) {
                call.replaceWith(lowered);
                context.fired(Rewrite.LOWER_COROUTINE_CALL);
                changed = true;
            }
        }
        return changed;
    }
}
