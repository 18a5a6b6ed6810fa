package dev.irmill.x86.plan;

import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.x86.isa.Condition;
import dev.irmill.x86.isa.Encoding;
import dev.irmill.x86.isa.Form;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Registers;
import dev.irmill.x86.isa.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A node of a plan. One that stands in a plan twice is computed once. */
public sealed interface Source {
    /** {@link Shape#MEMORY} for an address, and for an instruction without a result. */
    Shape shape();

    /** The nodes that it is computed from. */
    default List<Source> inputs() {
        return List.of();
    }

    /** How many instructions it takes. */
    default int cost() {
        int cost = this instanceof Step ? 1 : 0;
        for (Source input : inputs()) {
            cost += input.cost();
        }
        return cost;
    }

    /** The shape of the register that holds a legal type. */
    static Shape shapeOf(Type type) {
        if (type.isInt() || type.isPointer()) {
            return Shape.general(Math.max(0, Integer.numberOfTrailingZeros(laneBits(type)) - 3));
        }
        if (type.isVector() && type.scalar().isInt(1)) {
            return Shape.K;
        }
        return type.isVoid() || type.isAggregate() ? Shape.MEMORY : Shape.vector(bytesOf(type));
    }

    static int laneBits(Type type) {
        return type.scalar().isPointer() ? Long.SIZE : type.scalarBits();
    }

    static int bytesOf(Type type) {
        return (int) Math.max(1, type.elementCount()) * laneBits(type) / Byte.SIZE;
    }

    /** A value of the IR. */
    record Given(Value value) implements Source {
        @Override
        public Shape shape() {
            return shapeOf(value.type());
        }
    }

    record Immediate(long value) implements Source {
        @Override
        public Shape shape() {
            return Shape.IMMEDIATE;
        }
    }

    /** A constant vector whose lanes repeat. It takes the width that an instruction wants of it. */
    record Repeated(int laneBytes, List<Long> lanes, Shape shape) implements Source {
        public static Repeated of(int laneBytes, long lane) {
            return new Repeated(laneBytes, List.of(lane), Shape.XMM);
        }

        public static Repeated of(int laneBytes, int[] lanes) {
            return new Repeated(
                    laneBytes, Arrays.stream(lanes).asLongStream().boxed().toList(), Shape.XMM);
        }
    }

    /** What a pointer points to; with an index, each lane of which gives an address of its own. */
    record Location(@Nullable Value pointer, @Nullable Source index, int scale) implements Source {
        @Override
        public Shape shape() {
            return Shape.MEMORY;
        }

        @Override
        public List<Source> inputs() {
            return index == null ? List.of() : List.of(index);
        }
    }

    /** The same register at another width. What a wider one gains is undefined. */
    record Resized(Source source, Shape shape) implements Source {
        @Override
        public List<Source> inputs() {
            return List.of(source);
        }
    }

    /** An instruction of the short table. */
    record Arithmetic(int opcode, List<Source> inputs) implements Source {
        @Override
        public Shape shape() {
            Op op = Op.of(opcode);
            boolean sse = op.signature().takesAsRegister(Registers.XMM0) && op.form() != Form.FROM_REGISTER;
            return sse ? Shape.XMM : Shape.general(Op.size(opcode));
        }
    }

    /** What {@code lea} computes. */
    record Sum(@Nullable Value base, Value index, int scaleLog2, int displacement, Shape shape) implements Source {}

    record Product(Value value, long factor, Shape shape) implements Source {}

    /** An integer, with the rest of a wider register filled. */
    record Extended(Value value, boolean signed, Shape shape) implements Source {}

    /** A shift's count. */
    record Count(Value value) implements Source {
        @Override
        public Shape shape() {
            return Shape.R8;
        }
    }

    /** An {@code i1} that is added, and so had best be in the carry flag. */
    record Bit(Value condition) implements Source {
        @Override
        public Shape shape() {
            return Shape.R32;
        }
    }

    /** One of two values, by an {@code i1}. */
    record Choice(Value condition, Value ifTrue, Value ifFalse) implements Source {
        @Override
        public Shape shape() {
            return shapeOf(ifTrue.type());
        }
    }

    /** 1 if a condition holds after an instruction, and else 0. */
    record Flag(Condition condition, Source setter) implements Source {
        @Override
        public Shape shape() {
            return Shape.R32;
        }

        @Override
        public List<Source> inputs() {
            return List.of(setter);
        }
    }

    /** What an instruction leaves in a register that it does not name. */
    record Left(int register, Shape shape, Source step) implements Source {
        @Override
        public List<Source> inputs() {
            return List.of(step);
        }
    }

    /** Its inputs in order. The last is its value. */
    record InOrder(List<Source> inputs) implements Source {
        @Override
        public Shape shape() {
            return inputs.get(inputs.size() - 1).shape();
        }
    }

    /** The fields of a struct, computed in order. */
    record Fields(List<Source> inputs) implements Source {
        @Override
        public Shape shape() {
            return Shape.MEMORY;
        }
    }

    /**
     * An instruction of the long table.
     *
     * @param operands one for each of the row's, or for all but a first one that is only written
     */
    record Step(Encoding row, Shape shape, List<Source> operands, Modifiers modifiers) implements Source {
        @Override
        public List<Source> inputs() {
            List<Source> inputs = new ArrayList<>(operands);
            inputs.addAll(modifiers.inputs());
            return inputs;
        }

        /** Whether the result replaces the first operand. */
        public boolean readsResult() {
            return shape != Shape.MEMORY && operands.size() == row.operands().size();
        }
    }
}
