package dev.irmill.x86.rules;

import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import java.util.HashMap;
import java.util.Map;

/** Numbers what an instruction does, so that rules can be found and matched without looking at names. */
final class Operators {
    private static final int FIRST_PREDICATE = Opcode.values().length;
    private static final int FIRST_INTRINSIC = FIRST_PREDICATE + Predicate.values().length;

    /** A shuffle that puts one scalar into all lanes. */
    static final int SPLAT = FIRST_INTRINSIC + Intrinsic.values().length;

    static final int COUNT = SPLAT + 1;

    private static final Map<String, Integer> BY_WORD = new HashMap<>();

    static {
        for (Intrinsic intrinsic : Intrinsic.values()) {
            String name = intrinsic.baseName();
            BY_WORD.put(name.substring(name.indexOf('.') + 1), FIRST_INTRINSIC + intrinsic.ordinal());
        }
        for (Predicate predicate : Predicate.values()) {
            BY_WORD.put((predicate.isFloat() ? "f" : "") + predicate.keyword(), FIRST_PREDICATE + predicate.ordinal());
        }
        for (Opcode opcode : Opcode.values()) {
            BY_WORD.put(opcode.keyword(), opcode.ordinal());
        }
        BY_WORD.put("llvm.trunc", FIRST_INTRINSIC + Intrinsic.TRUNC.ordinal());
        BY_WORD.put("not", Opcode.XOR.ordinal());
        BY_WORD.put("splat", SPLAT);
    }

    private Operators() {}

    static int of(Instruction instruction) {
        return switch (instruction.opcode()) {
            case ICMP, FCMP -> FIRST_PREDICATE + instruction.predicate().ordinal();
            case CALL -> FIRST_INTRINSIC + instruction.intrinsic().ordinal();
            default -> instruction.opcode().ordinal();
        };
    }

    static int named(String word) {
        Integer operator = BY_WORD.get(word);
        if (operator == null) {
            throw new IllegalArgumentException("there is no operator " + word);
        }
        return operator;
    }
}
