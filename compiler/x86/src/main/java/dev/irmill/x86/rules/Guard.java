package dev.irmill.x86.rules;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Local;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.x86.isa.Shape;
import dev.irmill.x86.plan.Source;
import org.jspecify.annotations.Nullable;

/** What a rule can ask of a value. All goes by the form of a few instructions, and false only means not seen. */
enum Guard {
    CONSTANT,
    VARIABLE,
    /** A load that the root may do itself. */
    LOADED,
    /** Neither a constant nor such a load. */
    PLAIN,
    ONE_USE,
    /** A constant that is an instruction's 32-bit immediate; and one whose negation is too. */
    SMALL,
    NEGATABLE,
    /** A count by which an address can shift its index. */
    SCALE,
    /** A vector that takes all of its register. */
    FILLS,
    UNIFORM,
    ALL_SIGNS,
    SIGNED16,
    SIGNED32,
    UNSIGNED32,
    STREAMING;

    private static final int DEEPEST = 5;
    private static final int LARGEST_SCALE_LOG2 = 3;

    /** From a name in camel case. */
    static Guard named(String word) {
        for (Guard guard : values()) {
            if (guard.name().replace("_", "").equalsIgnoreCase(word)) {
                return guard;
            }
        }
        throw new IllegalArgumentException("there is no type or guard " + word);
    }

    boolean holds(Value value, RuleMatcher.Scope scope) {
        return switch (this) {
            case CONSTANT -> value instanceof Constant;
            case VARIABLE -> !(value instanceof Constant);
            case LOADED -> value.is(Opcode.LOAD) && scope.inner(value) != null;
            case PLAIN -> VARIABLE.holds(value, scope) && !LOADED.holds(value, scope);
            case ONE_USE -> value instanceof Local local && local.hasOneUse();
            case SMALL -> isBetween(value, Integer.MIN_VALUE, Integer.MAX_VALUE);
            case NEGATABLE -> isBetween(value, -Integer.MAX_VALUE, Integer.MAX_VALUE);
            case SCALE -> isBetween(value, 1, LARGEST_SCALE_LOG2);
            case FILLS -> fills(value.type());
            case UNIFORM -> isUniform(value);
            case ALL_SIGNS -> fitsBits(value, 1, true, DEEPEST);
            case SIGNED16 -> fitsBits(value, Short.SIZE, true, DEEPEST);
            case SIGNED32 -> fitsBits(value, Integer.SIZE, true, DEEPEST);
            case UNSIGNED32 -> fitsBits(value, Integer.SIZE, false, DEEPEST);
            case STREAMING -> isStreaming((Instruction) value);
        };
    }

    private static boolean isBetween(Value value, int least, int most) {
        return value instanceof ConstantInt number && number.signed() >= least && number.signed() <= most;
    }

    /** The integer that a value is, or that all its lanes are; or null. */
    static @Nullable ConstantInt numberOf(Value value) {
        return value instanceof Constant constant && constant.splatValue() instanceof ConstantInt number
                ? number
                : null;
    }

    /** Whether a vector takes all of its register. */
    static boolean fills(Type type) {
        return type.isVector() && Source.bytesOf(type) >= Shape.XMM.bytes();
    }

    private static boolean isUniform(Value value) {
        return value.is(Opcode.SHUFFLE_VECTOR) && ((Constant) ((Instruction) value).operand(2)).isZero();
    }

    /** Whether a store asks to bypass the caches, and is as aligned as the instructions for that need it. */
    private static boolean isStreaming(Instruction store) {
        Type type = store.accessType();
        return store.metadata().get("nontemporal") != null
                && store.isSimpleAccess()
                && (!type.isVector() || (fills(type) && store.alignment() >= Source.bytesOf(type)));
    }

    /** Whether each lane is the extension of so many low bits. */
    private static boolean numberFits(ConstantInt number, int bits, boolean signed) {
        if (signed) {
            return number.signed() >> (bits - 1) == number.signed() >> (Long.SIZE - 1);
        }
        return number.unsigned() >>> bits == 0;
    }

    private static boolean fitsBits(Value value, int bits, boolean signed, int depth) {
        if (value instanceof Constant constant) {
            return fitsBits(constant, bits, signed);
        }
        if (!(value instanceof Instruction at) || depth == 0 || at.operandCount() == 0) {
            return false;
        }
        Value first = at.operand(0);
        int spare = value.type().scalarBits() - bits;
        return switch (at.opcode()) {
            case SEXT -> signed && (first.type().scalarBits() <= bits || fitsBits(first, bits, true, depth - 1));
            case ZEXT -> first.type().scalarBits() + (signed ? 1 : 0) <= bits;
            case ASHR -> signed && shiftsBy(at, spare);
            case LSHR -> shiftsBy(at, spare + (signed ? 1 : 0));
            case AND, OR, XOR, SHUFFLE_VECTOR, INSERT_ELEMENT -> {
                boolean left = fitsBits(first, bits, signed, depth - 1);
                boolean right = fitsBits(at.operand(1), bits, signed, depth - 1);
                yield (at.is(Opcode.AND) && !signed) ? left || right : left && right;
            }
            default -> false;
        };
    }

    private static boolean shiftsBy(Instruction shift, int least) {
        ConstantInt count = numberOf(shift.operand(1));
        return count != null && count.unsigned() >= least;
    }

    private static boolean fitsBits(Constant constant, int bits, boolean signed) {
        for (int i = 0; i < Math.max(1, constant.type().elementCount()); i++) {
            Constant lane = constant.type().isVector() ? constant.element(i) : constant;
            boolean fits =
                    lane instanceof ConstantInt number ? numberFits(number, bits, signed) : lane instanceof Poison;
            if (!fits) {
                return false;
            }
        }
        return true;
    }

    /** A value with the same low half in each 64-bit lane: itself, or what it only extends. */
    static Value withAnyHighHalf(Value value) {
        if (!(value instanceof Instruction at) || !at.opcode().isIntBinary()) {
            return value;
        }
        ConstantInt right = numberOf(at.operand(1));
        if (right != null && at.is(Opcode.AND) && (int) right.signed() == -1) {
            return at.operand(0);
        }
        boolean extendsSign = right != null
                && right.signed() == Integer.SIZE
                && at.is(Opcode.ASHR)
                && at.operand(0).is(Opcode.SHL)
                && ((Instruction) at.operand(0)).operand(1) == at.operand(1);
        return extendsSign ? ((Instruction) at.operand(0)).operand(0) : value;
    }
}
