package dev.irmill.x86.inline;

import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.ir.Constant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the machine instruction for inline assembly refers to: its text, and where each of the text's operands is. */
public final class InlineStatement {
    /** An operand of the text. An {@code index} is that of a machine operand. */
    public sealed interface Part {}

    public record Allocated(int index, int bytes) implements Part {}

    /** In a register that the allocator does not give out. */
    public record Named(Place place, int bytes) implements Part {}

    public record InMemory(int index) implements Part {}

    /** @param base a symbol or a block's address, if it is no plain number */
    public record Immediate(@Nullable Constant base, long offset) implements Part {}

    public record Target(int index) implements Part {}

    /** A move between a {@link Named} register and a slot, which stands before or after the text. */
    public record Transfer(Named register, InMemory slot) {}

    final Template template;
    final List<Part> operands;
    final List<Transfer> loads;
    final List<Transfer> stores;

    /** The registers that the frame depends on and that the text destroys. They wait on the stack meanwhile. */
    int guarded;

    private int pad = -1;

    public InlineStatement(Template template, List<Part> operands, List<Transfer> loads, List<Transfer> stores) {
        this.template = template;
        this.operands = operands;
        this.loads = loads;
        this.stores = stores;
    }

    /** The statement may unwind to the block that this operand names. The next operand refers to its landing pad. */
    public void unwindsTo(int index) {
        pad = index;
    }

    /** The index of that operand; or -1. */
    public int pad() {
        return pad;
    }

    public void guard(int registers) {
        guarded = registers;
    }

    public boolean usesIntelSyntax() {
        return template.intel();
    }

    /** The statement of an {@link Op#INLINE_ASM}. */
    public static InlineStatement of(MachineFunction function, int instruction) {
        return (InlineStatement) function.referent(function.operand(instruction, 0));
    }
}
