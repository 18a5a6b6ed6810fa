package dev.irmill.x86.assembler;

import com.github.icedland.iced.x86.Register;
import dev.irmill.codegen.assembly.Expression;

/** An operand as it was written. Registers have iced-x86's numbers. */
sealed interface Arg {
    record Reg(int number) implements Arg {}

    record Imm(Expression value) implements Arg {
        static Imm of(long value) {
            return new Imm(new Expression.Literal(value));
        }
    }

    /**
     * @param size in bytes; 0 if the text does not say
     * @param bare whether it is an expression and nothing else, which a branch takes as its target
     */
    record Mem(int segment, int base, int index, int scale, Expression displacement, int size, boolean bare)
            implements Arg {
        boolean isAbsolute() {
            return base == Register.NONE && index == Register.NONE;
        }

        /** Whether it is a register's contents, with nothing added. */
        boolean isJust(int register) {
            return base == register && index == Register.NONE && displacement.equals(Expression.Literal.ZERO);
        }
    }

    default boolean is(int register) {
        return this instanceof Reg reg && reg.number() == register;
    }
}
