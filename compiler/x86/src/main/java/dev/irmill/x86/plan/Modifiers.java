package dev.irmill.x86.plan;

import dev.irmill.ir.Constant;
import dev.irmill.x86.isa.Listed;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a step has beside its operands.
 *
 * @param mask the lanes that are written
 * @param otherwise what the other lanes get; null if they are cleared, stay, or are no lanes of a vector
 * @param rounding as {@link Listed} has it
 */
public record Modifiers(
        @Nullable Source mask, @Nullable Source otherwise, boolean zeroing, int rounding, List<Pinned> pinned) {
    public static final Modifiers NONE = new Modifiers(null, null, false, Listed.AS_USUAL, List.of());

    /** A register that an instruction does not name. It reads the input there, or writes it if that is null. */
    public record Pinned(int register, @Nullable Source input) {}

    /** The same under a mask. Lanes of a null {@code rest} are left to the instruction. */
    public Modifiers masked(Source enabled, @Nullable Source rest) {
        boolean clears = rest instanceof Source.Immediate
                || (rest instanceof Source.Given given
                        && given.value() instanceof Constant constant
                        && (constant.isZero() || constant.isUndefOrPoison()));
        return new Modifiers(enabled, clears ? null : rest, clears, rounding, pinned);
    }

    List<Source> inputs() {
        List<Source> inputs = new ArrayList<>();
        for (Pinned register : pinned) {
            if (register.input() != null) {
                inputs.add(register.input());
            }
        }
        if (mask != null) {
            inputs.add(mask);
        }
        if (otherwise != null) {
            inputs.add(otherwise);
        }
        return inputs;
    }
}
