package dev.irmill.x86.inline;

import dev.irmill.ir.Constant;
import dev.irmill.ir.Type;

/** What one code of a constraint makes of its operand. */
sealed interface Option {
    record InMemory() implements Option {}

    /** The operand is itself an address, which is printed as memory is. */
    record AsAddress() implements Option {}

    /** @param value an {@code i64}, or a symbol plus an offset */
    record Immediate(Constant value) implements Option {}

    record Tied(int output) implements Option {}

    /**
     * @param allowed the set of the bank's registers that will do
     * @param held the type that the register holds it in
     * @param paired whether the value has an upper half, which goes to {@code rdx}
     */
    record InRegister(Place.Bank bank, long allowed, Type held, boolean paired) implements Option {}
}
