package dev.irmill.x86.select;

import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IntType;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Cuts a vector of any length into the registers that an x86 intrinsic takes, and joins the results again. */
final class Slices {
    static final int XMM_BITS = 128;

    private final IrBuilder builder;

    Slices(IrBuilder builder) {
        this.builder = builder;
    }

    /** Registers of so many bits. The last one is filled up with zeros. */
    List<Value> cut(Value vector, int bits) {
        int length = (int) vector.type().elementCount();
        int lanes = bits / vector.type().scalarBits();
        List<Value> registers = new ArrayList<>();
        for (int first = 0; first < length; first += lanes) {
            IntStream sources =
                    IntStream.range(first, first + lanes).map(lane -> lane < length ? lane : length + lane % length);
            registers.add(
                    length == lanes ? vector : shuffle(vector, vector.type().zero(), sources));
        }
        return registers;
    }

    /** The first lanes of some registers, whose number is a power of two. */
    Value join(List<Value> registers, int length) {
        Value low = registers.get(0);
        if (registers.size() == 1) {
            return low.type().elementCount() == length
                    ? low
                    : shuffle(low, low.type().poison(), IntStream.range(0, length));
        }
        int half = registers.size() / 2;
        return shuffle(
                join(registers.subList(0, half), length / 2),
                join(registers.subList(half, 2 * half), length / 2),
                IntStream.range(0, length));
    }

    private Value shuffle(Value first, Value second, IntStream sources) {
        IntType index = builder.types().i32();
        List<ConstantInt> mask = sources.mapToObj(index::constant).toList();
        return builder.emit(Instructions.shuffle(
                first, second, Constants.aggregate(builder.types().vector(index, mask.size()), mask)));
    }
}
