package dev.irmill.opt.ipo;

import dev.irmill.ir.Argument;
import dev.irmill.ir.Attr;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Block;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.InlineAsm;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.StructType;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import dev.irmill.opt.memory.Allocas;
import org.jspecify.annotations.Nullable;

/**
 * What the inliner needs to know of a finished function, whatever the call.
 *
 * @param cost its size, in the units of {@link InlineCost}
 * @param isLeaf whether it calls no function, except on its way to a failure
 * @param stackBytes the size of its fixed allocas
 * @param lacksConstants whether its inline assembly compiles only once a caller gives it constants
 * @param passesWideVectors whether it has a call whose registers hang on the processor's features
 * @param obstacle why it cannot be inlined anywhere; null if it can
 */
record CalleeSummary(
        int cost,
        boolean isLeaf,
        long stackBytes,
        boolean hasDynamicAlloca,
        boolean lacksConstants,
        boolean passesWideVectors,
        @Nullable String obstacle) {
    private static final int NARROWEST_REGISTER_BITS = 128;

    static CalleeSummary of(Function function) {
        int cost = 0;
        boolean leaf = true;
        long stackBytes = 0;
        boolean dynamicAlloca = false;
        boolean lacksConstants = false;
        boolean wideVectors = false;
        String obstacle = obstacleInHeader(function);
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            if (block.isAddressTaken()) {
                obstacle = "it takes the address of a label";
            }
            for (Instruction at = block.first(); at != null; at = at.next()) {
                cost += InlineCost.of(at);
                if (at.opcode() == Opcode.ALLOCA) {
                    long size = block.isEntry()
                            ? Allocas.fixedSize(at, function.module().layout())
                            : -1;
                    dynamicAlloca |= size < 0;
                    stackBytes += Math.max(0, size);
                }
                leaf &= !at.opcode().isCall()
                        || at.intrinsic() != Intrinsic.NONE
                        || block.terminator().is(Opcode.UNREACHABLE);
                lacksConstants |= at.opcode().isCall() && at.callee() instanceof InlineAsm asm && asm.lacksConstant(at);
                wideVectors |= at.opcode().isCall() && passesWideVectors(at);
                obstacle = obstacle != null ? obstacle : obstacleIn(at);
            }
        }
        return new CalleeSummary(cost, leaf, stackBytes, dynamicAlloca, lacksConstants, wideVectors, obstacle);
    }

    private static boolean passesWideVectors(Instruction call) {
        boolean wide = isWide(call.type());
        for (int i = 0; i < call.argumentCount(); i++) {
            wide |= isWide(call.operand(i).type());
        }
        return wide && call.intrinsic() == Intrinsic.NONE && !(call.callee() instanceof InlineAsm);
    }

    /** The lanes of a mask travel as bytes. */
    private static boolean isWide(Type type) {
        if (type instanceof StructType struct) {
            return struct.fields().stream().anyMatch(CalleeSummary::isWide);
        }
        if (type.isAggregate()) {
            return isWide(type.elementAt(0));
        }
        int laneBits = type.scalar().isPointer() ? Long.SIZE : Math.max(Byte.SIZE, type.scalarBits());
        return type.isVector() && type.elementCount() * laneBits > NARROWEST_REGISTER_BITS;
    }

    private static @Nullable String obstacleInHeader(Function function) {
        if (function.linkage().isInterposable()) {
            return "the linker may replace it";
        }
        if (function.has(Attr.NAKED)
                || function.has(Attr.PRESPLITCOROUTINE)
                || function.has(Attr.RETURNS_TWICE)
                || function.garbageCollector() != null) {
            return "it needs a frame of its own";
        }
        if (function.prologueData() != null) {
            return "it has code before its body";
        }
        for (Argument argument : function.arguments()) {
            AttributeSet attributes = argument.attributes();
            if (attributes.has(Attr.INALLOCA) || attributes.has(Attr.PREALLOCATED) || attributes.has(Attr.SWIFTERROR)) {
                return "it needs a frame of its own";
            }
        }
        return null;
    }

    private static @Nullable String obstacleIn(Instruction instruction) {
        return switch (instruction.opcode()) {
            case INDIRECT_BR -> "it branches to the address of a label";
            case CATCH_SWITCH, CATCH_PAD, CLEANUP_PAD -> "it has exception funclets";
            case CALL, INVOKE, CALL_BR -> obstacleInCall(instruction);
            default -> null;
        };
    }

    private static @Nullable String obstacleInCall(Instruction call) {
        if (call.calledFunction() == call.function()) {
            return "it calls itself";
        }
        if (call.callHas(Attr.RETURNS_TWICE) || call.callHas(Attr.NODUPLICATE) || call.has(Flags.MUST_TAIL)) {
            return "it has a call that is tied to its frame";
        }
        if (call.callee() instanceof InlineAsm asm
                && asm.definesNames()
                && !call.function().has(Attr.ALWAYSINLINE)) {
            return "its assembly defines a name";
        }
        Intrinsic intrinsic = call.intrinsic();
        if (intrinsic == Intrinsic.EH_SJLJ_SETJMP || intrinsic == Intrinsic.EH_SJLJ_LONGJMP) {
            return "it has a call that is tied to its frame";
        }
        if (intrinsic == Intrinsic.VA_START) {
            return "it reads variable arguments";
        }
        boolean escapesLocals = call.callee() instanceof Symbol symbol && "llvm.localescape".equals(symbol.name());
        return escapesLocals ? "it needs a frame of its own" : null;
    }
}
