package dev.irmill.ir;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An operation on constants that only the linker or loader can finish. Operands are laid out as an instruction's. */
public final class ConstantExpr extends Constant {
    /** A GEP's promise that accesses stay within these byte offsets of its result. */
    public record InRange(long start, long end) {}

    /** All that tells one expression from another. */
    record Shape(
            Opcode opcode,
            Type type,
            int flags,
            List<Constant> operands,
            @Nullable Type sourceType,
            @Nullable InRange inRange) {

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Shape that
                    && opcode == that.opcode
                    && type.equals(that.type)
                    && flags == that.flags
                    && operands.equals(that.operands)
                    && Objects.equals(sourceType, that.sourceType)
                    && Objects.equals(inRange, that.inRange);
        }

        @Override
        public int hashCode() {
            int hash = opcode.hashCode();
            hash = 31 * hash + type.hashCode();
            hash = 31 * hash + flags;
            hash = 31 * hash + operands.hashCode();
            hash = 31 * hash + Objects.hashCode(sourceType);
            return 31 * hash + Objects.hashCode(inRange);
        }
    }

    private final Shape shape;

    ConstantExpr(Shape shape) {
        super(shape.type());
        this.shape = shape;
    }

    public Opcode opcode() {
        return shape.opcode();
    }

    /** Bits of {@link Flags}. */
    public int flags() {
        return shape.flags();
    }

    @Override
    public List<Constant> operands() {
        return shape.operands();
    }

    public Constant operand(int index) {
        return shape.operands().get(index);
    }

    /** The type that a GEP's first index steps over. */
    public Type sourceType() {
        return Objects.requireNonNull(shape.sourceType(), "only a GEP has a source type");
    }

    public @Nullable InRange inRange() {
        return shape.inRange();
    }

    /** The same expression of other operands, which have the same types. */
    public ConstantExpr withOperands(List<Constant> operands) {
        return unique(new Shape(opcode(), type(), flags(), List.copyOf(operands), shape.sourceType(), inRange()));
    }

    /** An instruction, in no block, that computes the same value. */
    public Instruction toInstruction() {
        Instruction instruction = new Instruction(opcode(), type(), operands().toArray(new Value[0]));
        instruction.setFlags(flags());
        instruction.detail = shape.sourceType();
        return instruction;
    }

    static ConstantExpr unique(Shape shape) {
        return (ConstantExpr) shape.type().types().unique(shape, new ConstantExpr(shape));
    }
}
