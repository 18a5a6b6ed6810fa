package dev.irmill.opt.peephole.rules;

import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IntrinsicTrait;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a rule can name at the head of a term: an opcode, a compare with its predicate, or an intrinsic.
 *
 * @param key a small number that tells operators apart, and indexes tables
 */
record Operator(int key, Opcode opcode, @Nullable Predicate predicate, Intrinsic intrinsic) {
    private static final int FIRST_PREDICATE = Opcode.values().length;
    private static final int FIRST_INTRINSIC = FIRST_PREDICATE + Predicate.values().length;
    static final int KEY_COUNT = FIRST_INTRINSIC + Intrinsic.values().length;

    private static final Map<String, Operator> BY_NAME = new HashMap<>();

    static {
        for (Intrinsic intrinsic : Intrinsic.values()) {
            Operator operator = new Operator(FIRST_INTRINSIC + intrinsic.ordinal(), Opcode.CALL, null, intrinsic);
            BY_NAME.put(intrinsic.name().toLowerCase(Locale.ROOT), operator);
        }
        for (Opcode opcode : Opcode.values()) {
            boolean arithmetic =
                    opcode.ordinal() >= Opcode.ADD.ordinal() && opcode.ordinal() <= Opcode.SITOFP.ordinal();
            if (arithmetic || opcode == Opcode.SELECT) {
                BY_NAME.put(opcode.keyword(), new Operator(opcode.ordinal(), opcode, null, Intrinsic.NONE));
            }
        }
        for (Predicate predicate : Predicate.values()) {
            BY_NAME.put(predicate.isFloat() ? "f".concat(predicate.keyword()) : predicate.keyword(), of(predicate));
        }
    }

    static @Nullable Operator named(String name) {
        return BY_NAME.get(name);
    }

    private static Operator of(Predicate predicate) {
        Opcode opcode = predicate.isFloat() ? Opcode.FCMP : Opcode.ICMP;
        return new Operator(FIRST_PREDICATE + predicate.ordinal(), opcode, predicate, Intrinsic.NONE);
    }

    static int keyOf(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        if (opcode.isCompare()) {
            return FIRST_PREDICATE + instruction.predicate().ordinal();
        }
        return opcode == Opcode.CALL ? FIRST_INTRINSIC + instruction.intrinsic().ordinal() : opcode.ordinal();
    }

    /** The operator that means the same with its first two operands exchanged, if there is one. */
    @Nullable
    Operator swapped() {
        if (predicate != null) {
            return of(predicate.swapped());
        }
        return opcode.isCommutative() || intrinsic.has(IntrinsicTrait.COMMUTES) ? this : null;
    }

    /** Whether this operand is a scalar i1 whatever the others are, as the second of {@code ctlz}. */
    boolean takesSwitchAt(int operand) {
        return operand == 1
                && (intrinsic == Intrinsic.ABS || intrinsic == Intrinsic.CTLZ || intrinsic == Intrinsic.CTTZ);
    }
}
