package dev.irmill.x86.assembler;

import com.github.icedland.iced.x86.Code;
import com.github.icedland.iced.x86.EncodingKind;
import com.github.icedland.iced.x86.MemorySize;
import com.github.icedland.iced.x86.info.OpCodeInfo;
import com.github.icedland.iced.x86.info.OpCodeOperandKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** One encoding of an instruction, with what each of its operands may be. */
record Form(OpCodeInfo info, List<Kind> kinds) {
    private static final Map<Integer, Kind> KINDS = new HashMap<>();

    static {
        Constants.namesIn(OpCodeOperandKind.class).forEach((number, name) -> KINDS.put(number, Kind.of(number, name)));
    }

    enum Sort {
        REGISTER,
        REGISTER_OR_MEMORY,
        MEMORY,
        /** The memory that a string instruction or its like reaches through a fixed register. */
        IMPLIED_MEMORY,
        IMMEDIATE,
        BRANCH
    }

    /**
     * @param number an {@link OpCodeOperandKind}
     * @param generalSize the bytes of the general register that it may be, unless that is a count or a port; or 0
     * @param vectorSize those of the vector register that it may be; or 0
     */
    record Kind(int number, Sort sort, int generalSize, int vectorSize) {
        private static final int XMM_BYTES = 16;
        private static final Pattern GENERAL = Pattern.compile("r([0-9]+)_.*");

        static Kind of(int number, String name) {
            Matcher general = GENERAL.matcher(name);
            int accumulator = List.of("al", "ax", "eax", "rax").indexOf(name);
            int size = general.matches()
                    ? Integer.parseInt(general.group(1)) / Byte.SIZE
                    : accumulator < 0 ? 0 : 1 << accumulator;
            int vector = name.matches("[xyz]mm.*") ? XMM_BYTES << "xyz".indexOf(name.charAt(0)) : 0;
            return new Kind(number, sortOf(name), size, vector);
        }

        private static Sort sortOf(String name) {
            if (name.contains("_or_mem")) {
                return Sort.REGISTER_OR_MEMORY;
            }
            if (name.startsWith("mem") || name.equals("sibmem")) {
                return Sort.MEMORY;
            }
            if (name.matches("(seg|es)_r(si|di|bx_al)")) {
                return Sort.IMPLIED_MEMORY;
            }
            if (name.startsWith("br") || name.startsWith("xbegin")) {
                return Sort.BRANCH;
            }
            return name.startsWith("imm") ? Sort.IMMEDIATE : Sort.REGISTER;
        }
    }

    static Form of(OpCodeInfo info) {
        return new Form(
                info,
                IntStream.range(0, info.getOpCount())
                        .mapToObj(i -> KINDS.get(info.getOpKind(i)))
                        .toList());
    }

    int code() {
        return info.getCode();
    }

    boolean has(int kind) {
        return kinds.stream().anyMatch(own -> own.number() == kind);
    }

    /** The bytes of its memory operand; 0 if it has none, or of no one size. */
    int memorySize() {
        return MemorySize.getSize(info.getMemorySize());
    }

    int broadcastSize() {
        return MemorySize.getSize(info.getBroadcastMemorySize());
    }

    boolean isEvex() {
        return info.getEncoding() == EncodingKind.EVEX;
    }

    boolean isVex() {
        return info.getEncoding() == EncodingKind.VEX || info.getEncoding() == EncodingKind.XOP;
    }

    /** Whether it takes the operand-size prefix to work on 16 bits. */
    boolean isNarrow() {
        return info.getOperandSize() == Short.SIZE;
    }

    boolean isBranch() {
        return !kinds.isEmpty() && kinds.get(0).sort() == Sort.BRANCH;
    }

    /** Whether it calls or jumps through a register or memory. */
    boolean transfers() {
        return Code.isCallNearIndirect(code()) || Code.isJmpNearIndirect(code());
    }
}
