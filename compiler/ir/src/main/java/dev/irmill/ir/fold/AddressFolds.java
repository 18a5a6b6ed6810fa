package dev.irmill.ir.fold;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantExpr;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.ConstantZero;
import dev.irmill.ir.Constants;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Global;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.IntType;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import dev.irmill.ir.Undef;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Folds operations on addresses that only the linker knows.
 *
 * <p>What cannot be finished becomes a constant expression, if LLVM 22 has one for it: a GEP, a cast between pointers
 * and integers, a trunc, an add, a sub or a xor.
 */
final class AddressFolds {
    /** Longer chains of arithmetic on an address stay instructions, so that expressions stay shallow. */
    private static final int DEEPEST = 4;

    private AddressFolds() {}

    /** A GEP of constants. One with a known offset takes the form {@code (i8, base, offset)}. */
    static @Nullable Constant gep(Type sourceType, int flags, List<Constant> operands, DataLayout layout) {
        ConstantExpr written = Constants.gep(sourceType, flags, operands, null);
        Type type = written.type();
        Constant base = operands.get(0);
        boolean allZero = true;
        for (int i = 0; i < operands.size(); i++) {
            Constant operand = operands.get(i);
            if (operand instanceof Poison) {
                return type.poison();
            }
            allZero &= i == 0 || operand.isZero() || operand instanceof Undef;
        }
        if (allZero) {
            return type == base.type() ? base : Constants.splat(type, base);
        }
        if (base instanceof Undef) {
            return type.undef();
        }
        if (sourceType.isScalable()) {
            return null;
        }
        if (type.isVector()) {
            return written;
        }
        Address address = Address.of(written, layout);
        if (address.base() == written) {
            return isShallow(written, 2 * DEEPEST) ? written : null;
        }
        return compose(address, layout);
    }

    private static Constant compose(Address address, DataLayout layout) {
        Constant base = address.base();
        if (address.offset() == 0) {
            return base;
        }
        IntType indexType = layout.indexType(base.type());
        ConstantInt offset = indexType.constant(address.offset());
        ConstantInt number = numberOf(base, layout);
        if (number != null && number.type() == indexType) {
            return pointerAt(IntegerFolds.wrapping(Opcode.ADD, number, offset), base.type());
        }
        // Stating all that is true gives each address within a global one form.
        boolean within = address.offset() > 0 && address.offset() <= address.knownSize(layout);
        int flags = within && !(base instanceof Symbol symbol && symbol.asFunction() != null)
                ? Flags.INBOUNDS | Flags.NUW
                : address.flags();
        return Constants.gep(base.type().types().i8(), flags, List.of(base, offset), null);
    }

    /** The integer value of null, or of a pointer that was made from a number. */
    private static @Nullable ConstantInt numberOf(Constant pointer, DataLayout layout) {
        if (layout.isNonIntegral(pointer.type())) {
            return null;
        }
        IntType type = (IntType) layout.intPtrType(pointer.type());
        if (operandOf(pointer, Opcode.INTTOPTR) instanceof ConstantInt number) {
            return IntegerFolds.resize(number, type, false);
        }
        return pointer.isZero() ? type.zero() : null;
    }

    private static Constant pointerAt(ConstantInt number, Type type) {
        return number.isZero() ? type.zero() : Constants.cast(Opcode.INTTOPTR, number, type);
    }

    private static @Nullable Constant operandOf(Constant value, Opcode cast) {
        return value instanceof ConstantExpr expression && expression.opcode() == cast ? expression.operand(0) : null;
    }

    /** A cast of a scalar, of which the operand or the result is no number. */
    static @Nullable Constant cast(Opcode opcode, Constant value, Type type, DataLayout layout) {
        Constant folded = switch (opcode) {
            case PTRTOINT, PTRTOADDR -> toInteger(value, (IntType) type, layout);
            case INTTOPTR -> toPointer(value, type, layout);
            case ADDRSPACECAST -> {
                Constant source = operandOf(value, Opcode.ADDRSPACECAST);
                yield source != null && source.type() == type ? source : null;
            }
            case TRUNC -> {
                Constant pointer = operandOf(value, Opcode.PTRTOINT);
                yield pointer == null ? null : Constants.cast(Opcode.PTRTOINT, pointer, type);
            }
            default -> null;
        };
        if (folded != null || opcode == Opcode.ZEXT || opcode == Opcode.SEXT || !isShallow(value, DEEPEST)) {
            return folded;
        }
        return Constants.cast(opcode, value, type);
    }

    private static @Nullable Constant toInteger(Constant pointer, IntType type, DataLayout layout) {
        Address address = Address.of(pointer, layout);
        ConstantInt number =
                numberOf(address.base() instanceof ConstantZero ? compose(address, layout) : pointer, layout);
        if (number != null) {
            return IntegerFolds.resize(number, type, false);
        }
        Constant source = operandOf(pointer, Opcode.INTTOPTR);
        boolean lossless = source != null && source.type() == type && type.width() <= layout.sizeInBits(pointer.type());
        return lossless && !layout.isNonIntegral(pointer.type()) ? source : null;
    }

    private static @Nullable Constant toPointer(Constant value, Type type, DataLayout layout) {
        if (value.isZero()) {
            return type.zero();
        }
        Constant source = operandOf(value, Opcode.PTRTOINT);
        boolean lossless = source != null && source.type() == type && holdsPointer(value, source, layout);
        return lossless ? source : null;
    }

    private static boolean holdsPointer(Constant integer, Constant pointer, DataLayout layout) {
        return integer.type() == layout.intPtrType(pointer.type()) && !layout.isNonIntegral(pointer.type());
    }

    /** Integer arithmetic with an expression as an operand. */
    static @Nullable Constant binary(Opcode opcode, Constant left, Constant right, DataLayout layout) {
        if (opcode.isCommutative() && left instanceof ConstantInt) {
            return binary(opcode, right, left, layout);
        }
        Constant pointer = operandOf(left, Opcode.PTRTOINT);
        Constant other = operandOf(right, Opcode.PTRTOINT);
        IntType type = (IntType) left.type();
        if (opcode == Opcode.SUB && pointer != null && other != null) {
            Address first = Address.of(pointer, layout);
            Address second = Address.of(other, layout);
            if (first.base() == second.base()
                    && type.width() <= layout.indexType(pointer.type()).width()) {
                return type.constant(first.offset() - second.offset());
            }
        }
        if (opcode == Opcode.AND && pointer != null && right instanceof ConstantInt mask) {
            Address address = Address.of(pointer, layout);
            GlobalVariable variable = address.base() instanceof Symbol symbol ? symbol.asVariable() : null;
            if (variable != null && IntegerFolds.isBelow(mask, variable.alignment())) {
                return type.constant(address.offset() & mask.unsigned());
            }
        }
        if (opcode != Opcode.ADD && opcode != Opcode.SUB && opcode != Opcode.XOR) {
            return null;
        }
        if (right.isZero()) {
            return left;
        }
        boolean shallow = isShallow(left, DEEPEST) && isShallow(right, DEEPEST);
        return shallow ? Constants.expression(opcode, type, 0, List.of(left, right)) : null;
    }

    private static boolean isShallow(Constant value, int depth) {
        for (Constant operand : value.operands()) {
            if (depth == 0 || !isShallow(operand, depth - 1)) {
                return false;
            }
        }
        return true;
    }

    /** A compare of two pointers, or of two integers of which one is an expression. */
    static @Nullable Constant compare(Predicate predicate, Constant left, Constant right, DataLayout layout) {
        int possible = possibleOutcomes(left, right, predicate.isSigned(), layout);
        int accepted = possible & predicate.outcomes();
        return accepted == 0 || accepted == possible ? left.type().types().bool(accepted != 0) : null;
    }

    private static int possibleOutcomes(Constant left, Constant right, boolean signed, DataLayout layout) {
        int unequal = Predicate.LESS | Predicate.GREATER;
        if (left == right) {
            return Predicate.EQUAL;
        }
        Constant leftPointer = asPointer(left, right, layout);
        Constant rightPointer = asPointer(right, left, layout);
        if (leftPointer == null || rightPointer == null || leftPointer.type() != rightPointer.type()) {
            return unequal | Predicate.EQUAL;
        }
        ConstantInt leftNumber = numberOf(leftPointer, layout);
        ConstantInt rightNumber = numberOf(rightPointer, layout);
        if (leftNumber != null && rightNumber != null) {
            boolean less = IntegerFolds.holds(signed ? Predicate.SLT : Predicate.ULT, leftNumber, rightNumber);
            if (leftNumber == rightNumber) {
                return Predicate.EQUAL;
            }
            return less ? Predicate.LESS : Predicate.GREATER;
        }
        Address first = Address.of(leftPointer, layout);
        Address second = Address.of(rightPointer, layout);
        if (first.base() == second.base()) {
            if (first.offset() == second.offset()) {
                return Predicate.EQUAL;
            }
            boolean ordered = !signed && isInBounds(first, layout) && isInBounds(second, layout);
            if (!ordered) {
                return unequal;
            }
            return first.offset() < second.offset() ? Predicate.LESS : Predicate.GREATER;
        }
        if (left.isZero() || right.isZero()) {
            int order = signed ? unequal : left.isZero() ? Predicate.LESS : Predicate.GREATER;
            return (left.isZero() ? second : first).isNonNull(layout) ? order : order | Predicate.EQUAL;
        }
        return hasOwnAddress(first, layout) && hasOwnAddress(second, layout) ? unequal : unequal | Predicate.EQUAL;
    }

    /** The pointer that a compared value is, or that it holds whole. Zero stands for null beside such an integer. */
    private static @Nullable Constant asPointer(Constant value, Constant other, DataLayout layout) {
        if (value.type().isPointer()) {
            return value;
        }
        Constant pointer = operandOf(value.isZero() ? other : value, Opcode.PTRTOINT);
        if (pointer == null || !holdsPointer(value, pointer, layout)) {
            return null;
        }
        return value.isZero() ? pointer.type().zero() : pointer;
    }

    private static boolean isInBounds(Address address, DataLayout layout) {
        return (address.flags() & Flags.INBOUNDS) == Flags.INBOUNDS
                || (address.offset() >= 0 && address.offset() <= address.knownSize(layout));
    }

    /** Whether the address lies in a global that the linker can neither replace nor merge with another. */
    private static boolean hasOwnAddress(Address address, DataLayout layout) {
        return address.isInside(layout)
                && address.base() instanceof Symbol symbol
                && !symbol.global().isInterposable()
                && symbol.global().unnamedAddress() != Global.UnnamedAddress.GLOBAL;
    }
}
