package dev.irmill.opt.analysis;

import dev.irmill.ir.Alias;
import dev.irmill.ir.Argument;
import dev.irmill.ir.Attr;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.GepOffset;
import dev.irmill.ir.Global;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Linkage;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.PointerType;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Value;
import org.jspecify.annotations.Nullable;

/** Facts about pointers: the object behind one, its size and alignment, and whether it can be null. */
public final class Pointers {
    private static final int MAX_DEPTH = 6;
    private static final int MAX_PHI_INPUTS = 4;

    /**
     * A pointer as a constant distance from another.
     *
     * @param flags those that every GEP on the way has
     */
    public record Displaced(Value base, long offset, int flags) {}

    private Pointers() {}

    /** Looks through GEPs with constant indices. */
    public static Displaced strip(Value pointer, DataLayout layout) {
        Value base = pointer;
        long offset = 0;
        int flags = Flags.INBOUNDS | Flags.NUW;
        for (int depth = 0;
                depth < MAX_DEPTH && GepOffset.isGep(base) && base.type().isPointer();
                depth++) {
            GepOffset step = GepOffset.of(base, layout);
            if (step == null || !step.isConstant()) {
                break;
            }
            offset += step.constant();
            flags &= GepOffset.flagsOf(base);
            base = GepOffset.baseOf(base);
        }
        return new Displaced(base, wrap(offset, pointer, layout), flags);
    }

    /** An offset from this pointer, as its address space adds it: signed, and modulo 2 to the index width. */
    public static long wrap(long offset, Value pointer, DataLayout layout) {
        return offset == 0 ? 0 : Bits.signExtend(offset, Math.min(Long.SIZE, layout.indexBits(pointer.type())));
    }

    /** Looks through a few GEPs of any kind. */
    public static Value underlyingObject(Value pointer) {
        return underlyingObject(pointer, MAX_DEPTH);
    }

    /** The same, through at most so many GEPs. */
    public static Value underlyingObject(Value pointer, int maxDepth) {
        Value base = pointer;
        for (int depth = 0; depth < maxDepth && GepOffset.isGep(base); depth++) {
            base = GepOffset.baseOf(base);
        }
        return base;
    }

    /** The initializer of the global that this names, if it is constant and no other can take its place. */
    public static @Nullable Constant constantContents(Value object) {
        GlobalVariable variable = object instanceof Symbol symbol ? symbol.asVariable() : null;
        return variable != null && variable.isConstant() ? variable.definitiveInitializer() : null;
    }

    /** The bytes of an alloca or of a global variable that is defined here for good; otherwise -1. */
    public static long objectSize(Value object, DataLayout layout) {
        Instruction alloca = Forms.as(object, Opcode.ALLOCA);
        if (alloca != null) {
            ConstantInt count = Forms.number(alloca.operand(0));
            if (count == null || alloca.sourceType().isScalable()) {
                return -1;
            }
            long each = layout.allocSize(alloca.sourceType());
            return Bits.unsignedMulOverflows(each, count.unsigned(), Long.SIZE - 1) ? -1 : each * count.unsigned();
        }
        GlobalVariable variable = object instanceof Symbol symbol ? symbol.asVariable() : null;
        boolean known = variable != null && variable.definitiveInitializer() != null;
        return variable != null && known ? layout.allocSize(variable.valueType()) : -1;
    }

    /** A power of two that divides the address. */
    public static long alignment(Value pointer, Function function) {
        Displaced displaced = strip(pointer, function.module().layout());
        Value base = displaced.base();
        long alignment = 1;
        if (base instanceof Instruction alloca && alloca.opcode() == Opcode.ALLOCA) {
            alignment = alloca.alignment();
        } else if (base instanceof Argument argument) {
            alignment = argument.attributes().number(Attr.ALIGN);
        } else if (base instanceof Symbol symbol && symbol.asVariable() != null) {
            alignment = symbol.global().alignment();
        }
        return DataLayout.alignmentAt(Math.max(1, alignment), displaced.offset());
    }

    /** Whether an object may lie at address 0 of this pointer's address space. */
    public static boolean isNullValid(Value pointer, Function function) {
        return addressSpace(pointer) != 0 || function.has(Attr.NULL_POINTER_IS_VALID);
    }

    private static int addressSpace(Value pointer) {
        return ((PointerType) pointer.type().scalar()).addressSpace();
    }

    public static boolean isNonNull(Value pointer, Function function) {
        return isNonNull(pointer, function, 0);
    }

    private static boolean isNonNull(Value pointer, Function function, int depth) {
        if (pointer instanceof Argument argument) {
            AttributeSet attributes = argument.attributes();
            return promisesNonNull(attributes, pointer, function)
                    || (attributes.has(Attr.BYVAL) && !isNullValid(pointer, function));
        }
        if (pointer instanceof Symbol symbol) {
            Global global = symbol.global();
            return !(global instanceof Alias)
                    && global.linkage() != Linkage.EXTERN_WEAK
                    && !global.metadata().has("absolute_symbol")
                    && !isNullValid(pointer, function);
        }
        if (depth >= MAX_DEPTH) {
            return false;
        }
        if (GepOffset.isGep(pointer)) {
            return isGepNonNull(pointer, function, depth);
        }
        if (!(pointer instanceof Instruction instruction)) {
            return false;
        }
        return switch (instruction.opcode()) {
            case ALLOCA -> isNonZeroAlloca(instruction, function);
            case LOAD -> instruction.metadata().has("nonnull");
            case CALL, INVOKE -> {
                Function callee = instruction.calledFunction();
                yield promisesNonNull(instruction.callSite().attributes().result(), pointer, function)
                        || (callee != null
                                && promisesNonNull(callee.attributes().result(), pointer, function));
            }
            case SELECT -> areNonNull(instruction, 1, function, depth + 2);
            case PHI -> instruction.operandCount() <= MAX_PHI_INPUTS && areNonNull(instruction, 0, function, depth + 3);
            default -> false;
        };
    }

    private static boolean areNonNull(Instruction choice, int first, Function function, int depth) {
        for (int i = first; i < choice.operandCount(); i++) {
            if (!isNonNull(choice.operand(i), function, depth)) {
                return false;
            }
        }
        return true;
    }

    private static boolean promisesNonNull(AttributeSet attributes, Value pointer, Function function) {
        return attributes.has(Attr.NONNULL)
                || (attributes.has(Attr.DEREFERENCEABLE) && !isNullValid(pointer, function));
    }

    /** Outside address space 0 this is the data layout's promise: {@code A5} makes it, and {@code A5z} does not. */
    private static boolean isNonZeroAlloca(Instruction alloca, Function function) {
        return !function.has(Attr.NULL_POINTER_IS_VALID)
                && function.module().layout().allocasAreNonZero(addressSpace(alloca));
    }

    private static boolean isGepNonNull(Value gep, Function function, int depth) {
        int flags = GepOffset.flagsOf(gep);
        boolean inbounds = (flags & Flags.INBOUNDS) == Flags.INBOUNDS;
        boolean cannotReachNull = (flags & Flags.NUW) != 0 || (inbounds && !isNullValid(gep, function));
        if (cannotReachNull) {
            GepOffset offset = GepOffset.of(gep, function.module().layout());
            boolean moves = offset != null && offset.isConstant() && offset.constant() != 0;
            return moves || isNonNull(GepOffset.baseOf(gep), function, depth + 1);
        }
        // Where null is a valid address, only staying inside an object that does not cover it helps.
        Value base = gep;
        for (int i = depth; i < MAX_DEPTH && isInbounds(base); i++) {
            base = GepOffset.baseOf(base);
        }
        Instruction alloca = Forms.as(base, Opcode.ALLOCA);
        return alloca != null && isNonZeroAlloca(alloca, function);
    }

    public static boolean isInbounds(Value pointer) {
        return GepOffset.isGep(pointer) && (GepOffset.flagsOf(pointer) & Flags.INBOUNDS) == Flags.INBOUNDS;
    }
}
