package dev.irmill.ir.verify;

import dev.irmill.ir.ArrayType;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantExpr;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.ConstantSplat;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.StructType;
import dev.irmill.ir.TargetType;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.util.Set;

/** The types and flags of the operations that compute a value, as instructions and as constant expressions. */
final class OperandRules {
    private OperandRules() {}

    static void checkFlags(Instruction instruction) {
        int flags = instruction.flags() & Flags.OPTIONAL & ~Flags.TAIL;
        if (flags != 0) {
            Require.that(
                    (flags & ~allowedFlags(instruction)) == 0,
                    "%s cannot have these flags",
                    instruction.opcode().keyword());
        }
    }

    private static int allowedFlags(Instruction instruction) {
        return switch (instruction.opcode()) {
            case ADD, SUB, MUL, SHL, TRUNC -> Flags.NUW | Flags.NSW;
            case UDIV, SDIV, LSHR, ASHR -> Flags.EXACT;
            case OR -> Flags.DISJOINT;
            case ZEXT, UITOFP -> Flags.NNEG;
            case ICMP -> Flags.SAMESIGN;
            case GEP -> Flags.INBOUNDS | Flags.NUW;
            case FADD, FSUB, FMUL, FDIV, FREM, FNEG, FCMP, FPTRUNC, FPEXT -> Flags.FAST;
            case PHI, SELECT, CALL -> holdsFloats(instruction.type()) ? Flags.FAST : 0;
            default -> 0;
        };
    }

    /** Whether this is a floating-point type, or a vector, array or plain struct of one such type. */
    static boolean holdsFloats(Type type) {
        Type inner = type;
        if (type instanceof StructType struct
                && struct.isLiteral()
                && Set.copyOf(struct.fields()).size() == 1) {
            inner = struct.field(0);
        }
        while (inner instanceof ArrayType array) {
            inner = array.element();
        }
        return inner.scalar().isFloat();
    }

    /** For the opcodes that are {@link Opcode#isPure pure}. */
    static void check(Instruction instruction, DataLayout layout) {
        Type type = instruction.type();
        Opcode opcode = instruction.opcode();
        switch (opcode) {
            case GEP -> checkGep(instruction);
            case ICMP, FCMP -> checkCompare(instruction);
            case SELECT -> checkSelect(instruction);
            case FREEZE -> Require.type(instruction.operand(0), type, "the operand");
            case EXTRACT_ELEMENT, INSERT_ELEMENT -> checkLaneAccess(instruction);
            case SHUFFLE_VECTOR -> checkShuffle(instruction);
            case EXTRACT_VALUE, INSERT_VALUE -> checkElementAccess(instruction);
            default -> {
                if (opcode.isCast()) {
                    checkCast(opcode, instruction.operand(0).type(), type, layout);
                } else {
                    checkArithmetic(instruction);
                }
            }
        }
    }

    private static void checkArithmetic(Instruction instruction) {
        Type type = instruction.type();
        Opcode opcode = instruction.opcode();
        if (opcode.isIntBinary()) {
            Require.that(type.scalar().isInt(), "%s needs integers", opcode.keyword());
        } else {
            Require.that(type.scalar().isFloat(), "%s needs floating-point numbers", opcode.keyword());
        }
        for (int i = 0; i < instruction.operandCount(); i++) {
            Require.type(instruction.operand(i), type, "an operand");
        }
    }

    static boolean sameShape(Type first, Type second) {
        if (!first.isVector() || !second.isVector()) {
            return first.isVector() == second.isVector();
        }
        return first.elementCount() == second.elementCount() && first.isScalable() == second.isScalable();
    }

    private static void checkCast(Opcode opcode, Type source, Type target, DataLayout layout) {
        Type from = source.scalar();
        Type to = target.scalar();
        boolean fits = switch (opcode) {
            case TRUNC -> from.isInt() && to.isInt() && from.scalarBits() > to.scalarBits();
            case ZEXT, SEXT -> from.isInt() && to.isInt() && from.scalarBits() < to.scalarBits();
            case FPTRUNC -> from.isFloat() && to.isFloat() && from.scalarBits() > to.scalarBits();
            case FPEXT -> from.isFloat() && to.isFloat() && from.scalarBits() < to.scalarBits();
            case FPTOUI, FPTOSI -> from.isFloat() && to.isInt();
            case UITOFP, SITOFP -> from.isInt() && to.isFloat();
            case PTRTOINT -> from.isPointer() && to.isInt();
            case PTRTOADDR -> from.isPointer() && to == layout.indexType(from);
            case INTTOPTR -> from.isInt() && to.isPointer();
            case ADDRSPACECAST -> from.isPointer() && to.isPointer() && from != to;
            default -> isBitcast(source, target, layout);
        };
        if (!fits || (opcode != Opcode.BITCAST && !sameShape(source, target))) {
            throw CompileException.invalid(opcode.keyword() + " cannot turn " + source + " into " + target);
        }
    }

    private static boolean isBitcast(Type source, Type target, DataLayout layout) {
        if (source.scalar().isPointer() || target.scalar().isPointer()) {
            boolean sameLanes = Math.max(1, source.elementCount()) == Math.max(1, target.elementCount());
            return source.scalar() == target.scalar() && sameLanes && source.isScalable() == target.isScalable();
        }
        if (source.scalar() instanceof TargetType || target.scalar() instanceof TargetType) {
            return !source.isAggregate() && !target.isAggregate();
        }
        return hasBits(source)
                && hasBits(target)
                && layout.sizeInBits(source) == layout.sizeInBits(target)
                && source.isScalable() == target.isScalable();
    }

    private static boolean hasBits(Type type) {
        return type.scalarBits() > 0 || type.kind() == Type.Kind.X86_AMX;
    }

    private static void checkCompare(Instruction compare) {
        Type type = compare.operand(0).type();
        Type lane = type.scalar();
        boolean floating = compare.is(Opcode.FCMP);
        Require.that(floating ? lane.isFloat() : lane.isInt() || lane.isPointer(), "this compare cannot take %s", type);
        Require.that(compare.predicate().isFloat() == floating, "the predicate is of the other compare");
        Require.type(compare.operand(1), type, "the second operand");
        Require.that(
                compare.type().scalar().isInt(1) && sameShape(compare.type(), type),
                "a compare gives i1 for each lane");
    }

    private static void checkSelect(Instruction select) {
        Type condition = select.operand(0).type();
        boolean fits = condition.scalar().isInt(1) && (!condition.isVector() || sameShape(condition, select.type()));
        Require.that(fits, "this select's condition cannot be of type %s", condition);
        Require.that(select.type().kind() != Type.Kind.TOKEN, "a select cannot choose between tokens");
        Require.type(select.operand(1), select.type(), "the first choice");
        Require.type(select.operand(2), select.type(), "the second choice");
    }

    private static void checkGep(Instruction gep) {
        Type base = gep.operand(0).type();
        Require.that(base.scalar().isPointer(), "getelementptr's base must be a pointer, not %s", base);
        Require.that(gep.type().scalar() == base.scalar(), "getelementptr stays in its base's address space");
        Type indexed = gep.sourceType();
        Require.that(
                gep.operandCount() == 1 || indexed.isSized(),
                "getelementptr cannot step over %s, which has no size",
                indexed);
        boolean anyVector = base.isVector();
        Require.that(!anyVector || base == gep.type(), "getelementptr's vectors differ in length");
        for (int i = 1; i < gep.operandCount(); i++) {
            Value index = gep.operand(i);
            Require.that(index.type().scalar().isInt(), "an index must be an integer, not %s", index.type());
            if (index.type().isVector()) {
                anyVector = true;
                Require.that(sameShape(index.type(), gep.type()), "getelementptr's vectors differ in length");
            }
            if (i > 1) {
                indexed = stepInto(indexed, index);
            }
        }
        Require.that(anyVector == gep.type().isVector(), "getelementptr gives a vector only from one");
    }

    private static Type stepInto(Type container, Value index) {
        if (!(container instanceof StructType struct)) {
            Require.that(
                    container instanceof ArrayType || container.isVector(), "%s has no elements to index", container);
            return container.elementAt(0);
        }
        if (index instanceof Constant constant
                && constant.splatValue() instanceof ConstantInt field
                && field.width() == Integer.SIZE
                && !index.type().isScalable()
                && field.unsigned() < struct.elementCount()) {
            return struct.elementAt(field.unsigned());
        }
        throw CompileException.invalid("an index into " + struct + " must be an i32 constant that names a field");
    }

    private static void checkLaneAccess(Instruction access) {
        Type vector = access.operand(0).type();
        Require.that(vector.isVector(), "%s has no lanes", vector);
        Require.that(access.operand(access.operandCount() - 1).type().isInt(), "a lane's index must be an integer");
        if (access.is(Opcode.INSERT_ELEMENT)) {
            Require.type(access.operand(1), vector.scalar(), "the lane");
        }
        Require.type(access, access.is(Opcode.INSERT_ELEMENT) ? vector : vector.scalar(), "the result");
    }

    private static void checkShuffle(Instruction shuffle) {
        Type vector = shuffle.operand(0).type();
        Require.that(vector.isVector(), "%s has no lanes", vector);
        Require.type(shuffle.operand(1), vector, "the second vector");
        Value mask = shuffle.operand(2);
        Type type = mask.type();
        Require.that(
                mask instanceof Constant && type.isVector() && type.scalar().isInt(Integer.SIZE),
                "a shuffle's mask must be a constant vector of i32");
        Require.type(shuffle, type.withScalar(vector.scalar()), "the result");
        Require.that(type.isScalable() == vector.isScalable(), "a shuffle's vectors are all scalable, or none is");
        Require.that(
                !(mask instanceof ConstantExpr) && (!type.isScalable() || !(mask instanceof ConstantSplat)),
                "the shuffle's mask names no lanes");
        for (Constant lane : ((Constant) mask).operands()) {
            boolean exists = lane instanceof ConstantInt index && index.unsigned() < 2 * vector.elementCount();
            Require.that(exists || lane.isUndefOrPoison(), "the shuffle's mask names a lane that does not exist");
        }
    }

    private static void checkElementAccess(Instruction access) {
        Type whole = access.operand(0).type();
        Type part = whole;
        Require.that(
                !access.indices().isEmpty(),
                "%s needs an index",
                access.opcode().keyword());
        for (int index : access.indices()) {
            boolean exists = part.isAggregate() && index >= 0 && Long.compareUnsigned(index, part.elementCount()) < 0;
            Require.that(exists, "%s has no such element", part);
            part = part.elementAt(index);
        }
        if (access.is(Opcode.INSERT_VALUE)) {
            Require.type(access.operand(1), part, "the element");
        }
        Require.type(access, access.is(Opcode.INSERT_VALUE) ? whole : part, "the result");
    }
}
