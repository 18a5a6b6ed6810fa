package dev.irmill.ir.fp;

import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Type;
import java.util.List;

/** What a function's arithmetic does with subnormal results and operands: its {@code denormal-fp-math}. */
public record DenormalMode(Flush output, Flush input) {
    public static final DenormalMode IEEE = new DenormalMode(Flush.NEVER, Flush.NEVER);
    public static final DenormalMode UNKNOWN = new DenormalMode(Flush.DYNAMIC, Flush.DYNAMIC);

    /** What stands in for a subnormal number. */
    public enum Flush {
        NEVER,
        PRESERVE_SIGN,
        POSITIVE_ZERO,
        /** Any of the others; which one is known only when the program runs. */
        DYNAMIC;

        /** The modes that may be in force. */
        public List<Flush> possibilities() {
            return this == DYNAMIC ? List.of(NEVER, PRESERVE_SIGN, POSITIVE_ZERO) : List.of(this);
        }

        public FloatValue apply(FloatValue value) {
            if (this == NEVER || !value.is(FloatClass.SUBNORMAL)) {
                return value;
            }
            return FloatValue.zero(value.format(), this == PRESERVE_SIGN && value.isNegative());
        }

        /** These classes, and the zeros that their subnormal numbers may become. */
        public int widen(int classes) {
            if (this == NEVER || (classes & FloatClass.SUBNORMAL) == 0) {
                return classes;
            }
            boolean negative = (classes & FloatClass.NEGATIVE_SUBNORMAL) != 0;
            boolean toPositive = (classes & FloatClass.POSITIVE_SUBNORMAL) != 0 || this != PRESERVE_SIGN;
            return classes
                    | (toPositive ? FloatClass.POSITIVE_ZERO : 0)
                    | (negative && this != POSITIVE_ZERO ? FloatClass.NEGATIVE_ZERO : 0);
        }

        private static Flush named(String keyword) {
            return switch (keyword) {
                case "", "ieee" -> NEVER;
                case "preserve-sign" -> PRESERVE_SIGN;
                case "positive-zero" -> POSITIVE_ZERO;
                default -> DYNAMIC;
            };
        }
    }

    /** The mode for a floating-point type, or a vector of one, in this function. */
    public static DenormalMode of(Function function, Type type) {
        AttributeSet attributes = function.attributes().function();
        String text = type.scalar() == function.types().f32() ? attributes.string("denormal-fp-math-f32") : null;
        text = text != null ? text : attributes.string("denormal-fp-math");
        if (text == null) {
            return IEEE;
        }
        int comma = text.indexOf(',');
        Flush output = Flush.named(comma < 0 ? text : text.substring(0, comma));
        return new DenormalMode(output, Flush.named(text.substring(comma + 1)));
    }

    /** The mode where an instruction stands; unknown for one that is in no function yet. */
    public static DenormalMode at(Instruction instruction, Type type) {
        return instruction.isErased() ? UNKNOWN : of(instruction.function(), type);
    }

    public boolean isIeee() {
        return output == Flush.NEVER && input == Flush.NEVER;
    }
}
