package dev.irmill.opt.coro;

import dev.irmill.ir.Attr;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Attributes;
import dev.irmill.ir.CallSite;
import dev.irmill.ir.CallingConventions;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Function;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IntrinsicTrait;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Linkage;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.opt.pass.ModuleContext;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code coro-early} pass: lowers the intrinsics that work on a handle, in any function. */
public final class HandleLowering {
    /** How LLVM 14 marks an unsplit coroutine. */
    private static final String OLD_MARK = "coroutine.presplit";

    private final IrModule module;
    private final ModuleContext context;
    private final IrBuilder builder;
    private @Nullable Symbol idleFrame;

    private HandleLowering(IrModule module, ModuleContext context) {
        this.module = module;
        this.context = context;
        this.builder = IrBuilder.exact(module);
    }

    public static void run(IrModule module, ModuleContext context) {
        HandleLowering pass = new HandleLowering(module, context);
        for (Function function : module.definitions()) {
            context.change(function, pass::lowerAll);
        }
    }

    private boolean lowerAll(Function function, PassContext reporter) {
        AttributeSet attributes = function.attributes().function();
        boolean changed = attributes.string(OLD_MARK) != null;
        if (changed) {
            AttributeSet marked = attributes.without(OLD_MARK, true).with(Attr.PRESPLITCOROUTINE);
            function.setAttributes(function.attributes().withFunction(marked));
        }
        for (Instruction call : function.callsOf(IntrinsicTrait.COROUTINE)) {
            if (lower(call)) {
                reporter.fired(Rewrite.LOWER_COROUTINE_CALL);
                changed = true;
            }
        }
        return changed;
    }

    private boolean lower(Instruction call) {
        builder.before(call);
        switch (call.intrinsic()) {
            case CORO_RESUME -> callPart(call, Handles.RESUME);
            case CORO_DESTROY -> callPart(call, Handles.DESTROY);
            case CORO_DONE -> {
                Value part = Handles.loadPart(builder, call.operand(0), Handles.RESUME);
                call.replaceWith(builder.compare(Predicate.EQ, part, part.type().zero()));
            }
            case CORO_PROMISE -> {
                long offset = Handles.promiseOffset(module, ((ConstantInt) call.operand(1)).unsigned());
                boolean fromPromise = ((ConstantInt) call.operand(2)).isOne();
                call.replaceWith(builder.offset(call.operand(0), fromPromise ? -offset : offset, 0));
            }
            case CORO_NOOP -> call.replaceWith(idleFrame());
            default -> {
                return false;
            }
        }
        return true;
    }

    private void callPart(Instruction call, int which) {
        call.setOperand(call.operandCount() - 1, Handles.loadPart(builder, call.operand(0), which));
        CallSite site = call.callSite();
        call.setCallSite(new CallSite(site.type(), CallingConventions.FAST, Attributes.EMPTY, site.bundles()));
    }

    /** The frame of a coroutine that does nothing, and is never done. */
    private Symbol idleFrame() {
        if (idleFrame == null) {
            Function idle = Handles.addPart(module, "coro.noop");
            IrBuilder.exact(module).atEnd(idle.addBlock(null)).retVoid();
            context.added(idle);
            Type type = module.types().array(module.types().ptr(), 2);
            GlobalVariable frame = module.addVariable(module.freeName("coro.noop.frame"), type);
            frame.setLinkage(Linkage.PRIVATE);
            frame.setConstant(true);
            frame.setInitializer(Constants.aggregate(type, List.of(idle.symbol(), idle.symbol())));
            idleFrame = frame.symbol();
        }
        return idleFrame;
    }
}
