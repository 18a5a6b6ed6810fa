package dev.irmill.x86.assembler;

import com.github.icedland.iced.x86.Register;
import dev.irmill.codegen.object.FrameSteps;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The registers by their names, as iced-x86 numbers them. */
final class RegisterNames {
    private static final Map<String, Integer> NUMBERS = numbers();
    private static final List<String> UNWIND_ORDER = List.of("rax", "rdx", "rcx", "rbx", "rsi", "rdi", "rbp", "rsp");
    private static final int UNWIND_VECTORS = 17;
    private static final int UNWIND_X87 = 33;
    private static final int UNWIND_MMX = 41;
    private static final int UNWIND_FLAGS = 49;
    private static final int UNWIND_SEGMENTS = 50;
    private static final int UNWIND_UPPER_VECTORS = 67 - 16;
    private static final int UNWIND_MASKS = 118;

    private RegisterNames() {}

    private static Map<String, Integer> numbers() {
        Map<String, Integer> numbers = new HashMap<>();
        Constants.namesIn(Register.class).forEach((number, name) -> {
            if (number != Register.NONE && number <= Register.TMM7 && !name.matches("(tr|st)[0-9]")) {
                numbers.put(name.replaceFirst("(?<=[0-9])l", "b"), number);
            }
        });
        numbers.put("st", Register.ST0);
        return numbers;
    }

    /** {@link Register#NONE} if the name, which is in lower case, is no register's. */
    static int numberOf(String name) {
        return NUMBERS.getOrDefault(name, Register.NONE);
    }

    /** A register's number in unwind tables; or -1. */
    static int unwindNumber(String name) {
        int register = numberOf(name);
        if (UNWIND_ORDER.contains(name)) {
            return UNWIND_ORDER.indexOf(name);
        }
        if (register == Register.NONE) {
            return name.equals("rflags") ? UNWIND_FLAGS : -1;
        }
        int index = Register.getNumber(register);
        if (Register.isVectorRegister(register)) {
            return index + (index < Short.SIZE ? UNWIND_VECTORS : UNWIND_UPPER_VECTORS);
        }
        return switch (Register.getBaseRegister(register)) {
            case Register.RAX -> index;
            case Register.EIP -> FrameSteps.RETURN_ADDRESS;
            case Register.ST0 -> UNWIND_X87 + index;
            case Register.MM0 -> UNWIND_MMX + index;
            case Register.ES -> UNWIND_SEGMENTS + index;
            case Register.K0 -> UNWIND_MASKS + index;
            default -> -1;
        };
    }
}
