package dev.irmill.opt.coro;

import dev.irmill.ir.Attributes;
import dev.irmill.ir.CallSite;
import dev.irmill.ir.CallingConventions;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.FunctionType;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Linkage;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import java.util.List;

/** What any code may do with a coroutine's handle. */
final class Handles {
    static final int RESUME = 0;
    static final int DESTROY = 1;

    private Handles() {}

    static long wordSize(IrModule module) {
        return module.layout().allocSize(module.types().ptr());
    }

    static long promiseOffset(IrModule module, long alignment) {
        return DataLayout.alignUp(2 * wordSize(module), Math.max(1, alignment));
    }

    /** The type of the functions that resume and destroy. */
    static FunctionType partType(Types types) {
        return types.function(types.voidType(), types.ptr());
    }

    static CallSite partSite(Types types) {
        return new CallSite(partType(types), CallingConventions.FAST, Attributes.EMPTY, List.of());
    }

    static Function addPart(IrModule module, String name) {
        Function part = module.addFunction(module.freeName(name), partType(module.types()));
        part.setLinkage(Linkage.INTERNAL);
        part.setCallingConvention(CallingConventions.FAST);
        return part;
    }

    static Instruction loadPart(IrBuilder builder, Value handle, long which) {
        long word = wordSize(builder.module());
        return builder.load(builder.types().ptr(), builder.offset(handle, which * word, Flags.INBOUNDS), word);
    }

    static void storePart(IrBuilder builder, Value handle, long which, Value part) {
        long word = wordSize(builder.module());
        builder.store(part, builder.offset(handle, which * word, Flags.INBOUNDS), word);
    }

    static Instruction resume(IrBuilder builder, Value handle) {
        Value part = loadPart(builder, handle, RESUME);
        return builder.insert(Instructions.call(partSite(builder.types()), part, List.of(handle)));
    }

    /** Whether an instruction is a call as {@link #resume} makes it. */
    static boolean isResume(Instruction call) {
        return call.is(Opcode.CALL)
                && call.callSite().equals(partSite(call.type().types()))
                && call.callee() instanceof Instruction load
                && load.is(Opcode.LOAD)
                && load.pointer() == call.operand(0);
    }
}
