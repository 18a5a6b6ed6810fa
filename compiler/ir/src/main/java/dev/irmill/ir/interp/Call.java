package dev.irmill.ir.interp;

import dev.irmill.ir.Argument;
import dev.irmill.ir.Attr;
import dev.irmill.ir.Attributes;
import dev.irmill.ir.Function;
import dev.irmill.ir.InlineAsm;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Type;
import dev.irmill.ir.fp.FloatOperation;
import org.jspecify.annotations.Nullable;

/** One execution of a call: it finds the callee, and holds arguments and result to their attributes. */
final class Call {
    private final Run run;
    private final Instruction call;
    private final Datum[] operands;

    Call(Run run, Instruction call, Datum[] operands) {
        this.run = run;
        this.call = call;
        this.operands = operands;
    }

    Datum execute() {
        Function callee = callee();
        Attributes declared = callee != null && callee.isDeclaration() ? callee.attributes() : Attributes.EMPTY;
        Attributes own = call.callSite().attributes();
        for (int i = 0; i < call.argumentCount(); i++) {
            Type type = call.operand(i).type();
            operands[i] = run.promises.apply(own.parameter(i), operands[i], type);
            operands[i] = run.promises.apply(declared.parameter(i), operands[i], type);
        }
        Datum result = dispatch(callee);
        Type type = call.type();
        result = run.promises.apply(declared.result(), result, type);
        result = run.promises.apply(own.result(), result, type);
        return run.promises.apply(call.metadata(), result, type);
    }

    /** Null for inline assembly, and for a function of the caller's. */
    private @Nullable Function callee() {
        Function callee = call.calledFunction();
        if (callee == null && !(call.callee() instanceof InlineAsm)) {
            Scalar pointer = (Scalar) operands[operands.length - 1];
            pointer.decide("a callee");
            Region region = pointer.region;
            if (region == null || region.isLocal()) {
                throw Halt.undefined("a call of something that is no function");
            }
            callee = region.kind == Region.Kind.GLOBAL && run.symbols.globalAt(region) instanceof Function found
                    ? found
                    : null;
        }
        if (callee != null && callee.type() != call.callSite().type()) {
            throw Halt.unsupported("a call with another signature than its callee's");
        }
        if (callee != null && callee.callingConvention() != call.callSite().callingConvention()) {
            throw Halt.undefined("a call with another convention than its callee's");
        }
        return callee;
    }

    private Datum dispatch(@Nullable Function callee) {
        if (callee != null && !callee.isDeclaration()) {
            copyByValueArguments(callee);
            try {
                return run.operations.underFlags(call, new Activation(run, callee, operands).execute());
            } catch (Halt halt) {
                boolean promised = call.callSite().attributes().function().has(Attr.NOUNWIND);
                throw halt.kind == Outcome.Kind.UNWOUND && promised ? Halt.undefined("a nounwind call unwinds") : halt;
            }
        }
        FloatOperation operation = FloatOperation.of(call);
        if (operation != null) {
            return run.operations.floating(call, operation, operands);
        }
        if (call.intrinsic() != Intrinsic.NONE) {
            return new IntrinsicCall(run, call, operands).execute();
        }
        Datum known = callee == null ? null : new LibraryCall(run, call, operands).execute(callee);
        return known != null
                ? known
                : run.operations.underFlags(call, new ExternalCall(run, call, operands).execute(callee));
    }

    private void copyByValueArguments(Function callee) {
        for (Argument argument : callee.arguments()) {
            Type type = argument.attributes().type(Attr.BYVAL);
            if (type != null) {
                long size = run.layout.allocSize(type);
                long alignment = Math.max(argument.attributes().number(Attr.ALIGN), run.layout.abiAlignment(type));
                Scalar copy = run.memory().allocate(Region.Kind.STACK, size, alignment, argument.type());
                run.memory().copy(copy, (Scalar) operands[argument.index()], size, 1, 1);
                operands[argument.index()] = copy;
            }
        }
    }
}
