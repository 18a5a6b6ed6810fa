package dev.irmill.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a GEP adds to its base, in bytes: a constant, plus indices that are each sign-extended or truncated to the
 * index width and scaled. The arithmetic wraps at 64 bits; a narrower index width keeps the low bits.
 */
public record GepOffset(long constant, List<Term> terms) {
    /** An index that is not a scalar integer constant, and the bytes that one step of it covers. */
    public record Term(Value index, long scale) {}

    /** The offset of a GEP instruction or constant expression; null if it steps over a scalable type. */
    public static @Nullable GepOffset of(Value gep, DataLayout layout) {
        Instruction instruction =
                gep instanceof ConstantExpr expression ? expression.toInstruction() : (Instruction) gep;
        Type type = instruction.sourceType();
        if (instruction.operandCount() == 2
                && type.isInt(Byte.SIZE)
                && instruction.operand(1) instanceof ConstantInt bytes
                && bytes.width() <= layout.indexBits(gep.type())) {
            return new GepOffset(bytes.signed(), List.of());
        }
        if (type.isScalable()) {
            return null;
        }
        long constant = 0;
        List<Term> terms = List.of();
        for (int i = 1; i < instruction.operandCount(); i++) {
            Value index = instruction.operand(i);
            if (i > 1 && type instanceof StructType struct) {
                int field = (int) ((ConstantInt) Objects.requireNonNull(((Constant) index).splatValue())).unsigned();
                constant += layout.offsetOf(struct, field);
                type = struct.field(field);
                continue;
            }
            long scale = i == 1 ? layout.allocSize(type) : layout.elementStride(type);
            type = i == 1 ? type : type.elementAt(0);
            if (index instanceof ConstantInt number) {
                constant += number.signed() * scale;
            } else {
                terms = terms.isEmpty() ? new ArrayList<>(2) : terms;
                terms.add(new Term(index, scale));
            }
        }
        int spare = Math.max(0, Long.SIZE - layout.indexBits(gep.type()));
        return new GepOffset((constant << spare) >> spare, terms);
    }

    public boolean isConstant() {
        return terms.isEmpty();
    }

    /** Whether the value is a GEP, as an instruction or as a constant expression. */
    public static boolean isGep(Value value) {
        return value.is(Opcode.GEP) || (value instanceof ConstantExpr expression && expression.opcode() == Opcode.GEP);
    }

    /** The base of a GEP instruction or constant expression. */
    public static Value baseOf(Value gep) {
        return gep instanceof ConstantExpr expression ? expression.operand(0) : ((Instruction) gep).operand(0);
    }

    /** The flags of a GEP instruction or constant expression. */
    public static int flagsOf(Value gep) {
        return gep instanceof ConstantExpr expression ? expression.flags() : ((Instruction) gep).flags();
    }
}
