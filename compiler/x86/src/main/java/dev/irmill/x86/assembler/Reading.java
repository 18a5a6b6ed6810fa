package dev.irmill.x86.assembler;

import java.util.List;

/**
 * One meaning that a mnemonic and its operands may have.
 *
 * @param name as {@link Forms} has it
 * @param size the bytes of the operation, by a suffix; or 0
 * @param sourceSize the bytes of the source of an extension or a conversion, or of an x87 operand; or 0
 * @param absolute whether an immediate or an address takes 64 bits
 */
record Reading(String name, List<Arg> operands, int size, int sourceSize, boolean absolute) {
    Reading(String name, List<Arg> operands) {
        this(name, operands, 0, 0, false);
    }

    Reading named(String other) {
        return new Reading(other, operands, size, sourceSize, absolute);
    }

    Reading with(List<Arg> others) {
        return new Reading(name, others, size, sourceSize, absolute);
    }

    Reading sized(int bytes, int sourceBytes) {
        return new Reading(name, operands, bytes, sourceBytes, absolute);
    }
}
