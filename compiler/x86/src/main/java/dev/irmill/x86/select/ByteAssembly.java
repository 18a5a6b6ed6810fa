package dev.irmill.x86.select;

import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Registers;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Recognizes an integer that is put together from neighboring bytes in memory, in either order, and loads it whole. */
final class ByteAssembly {
    private static final int DEEPEST = 16;

    private final Selection selection;
    private final Addresses addresses;

    /** By the byte of the result that it fills: a load. */
    private final @Nullable Instruction[] loads = new Instruction[Long.BYTES];

    private int count;

    ByteAssembly(Selection selection, Addresses addresses) {
        this.selection = selection;
        this.addresses = addresses;
    }

    /** The register of an {@code or}'s result; {@link Values#NONE} if it is not of this kind. */
    int select(Instruction or) {
        if (!or.operand(0).is(Opcode.SHL)
                && !or.operand(1).is(Opcode.SHL)
                && !or.operand(0).is(Opcode.OR)
                && !or.operand(1).is(Opcode.OR)) {
            return Values.NONE;
        }
        Arrays.fill(loads, null);
        count = 0;
        int width = or.type().scalarBits();
        if (!collect(or.operand(0), 0, width, 0)
                || !collect(or.operand(1), 0, width, 0)
                || Integer.bitCount(count) != 1) {
            return Values.NONE;
        }
        Instruction lowest = loads[0];
        Instruction highest = loads[count - 1];
        boolean bigEndian = highest != null && followInMemory(highest, count - 1, -1);
        Instruction first = bigEndian ? highest : lowest;
        if (first == null || !(bigEndian || followInMemory(first, 0, 1))) {
            return Values.NONE;
        }
        Emitter out = selection.out;
        Type whole = or.type().types().integer(count * Byte.SIZE);
        int size = Emitter.sizeOf(whole);
        int loaded = out.unary(Accesses.loadOpcode(whole), Registers.GENERAL, addresses.of(first));
        if (!bigEndian) {
            return loaded;
        }
        return size == Op.WORD ? out.binary(Op.ROL, size, loaded, Byte.SIZE) : out.inPlace(Op.BSWAP, size, loaded);
    }

    /** Finds the bytes of a value that is shifted left so far, and of which the bits from {@code limit} on are lost. */
    private boolean collect(Value value, int shift, int limit, int depth) {
        if (!(value instanceof Instruction part) || depth > DEEPEST || selection.match(part, part.opcode()) == null) {
            return false;
        }
        int kept = Math.min(limit, shift + part.type().scalarBits());
        return switch (part.opcode()) {
            case OR ->
                collect(part.operand(0), shift, kept, depth + 1) && collect(part.operand(1), shift, kept, depth + 1);
            case ZEXT -> collect(part.operand(0), shift, kept, depth + 1);
            case SHL ->
                part.operand(1) instanceof ConstantInt amount
                        && Long.compareUnsigned(amount.unsigned(), Long.SIZE) < 0
                        && collect(part.operand(0), shift + (int) amount.unsigned(), kept, depth + 1);
            case LOAD -> part.type().isInt(Byte.SIZE) && shift + Byte.SIZE <= limit && place(part, shift);
            default -> false;
        };
    }

    private boolean place(Instruction load, int shift) {
        if (shift % Byte.SIZE != 0 || loads[shift / Byte.SIZE] != null || selection.matchLoad(load) == null) {
            return false;
        }
        loads[shift / Byte.SIZE] = load;
        count++;
        return true;
    }

    /** Whether the loads, taken from this index in this direction, read one byte after another from the first's on. */
    private boolean followInMemory(Instruction first, int start, int direction) {
        Value base = baseOf(first.pointer());
        for (int i = 0; i < count; i++) {
            Instruction load = loads[start + i * direction];
            if (load == null
                    || baseOf(load.pointer()) != base
                    || offsetOf(load.pointer()) != offsetOf(first.pointer()) + i) {
                return false;
            }
        }
        return true;
    }

    private boolean isConstantStep(Value pointer) {
        return pointer.is(Opcode.GEP)
                && selection.folding.offsetOf((Instruction) pointer).isConstant();
    }

    private Value baseOf(Value pointer) {
        return isConstantStep(pointer) ? ((Instruction) pointer).operand(0) : pointer;
    }

    private long offsetOf(Value pointer) {
        return isConstantStep(pointer)
                ? selection.folding.offsetOf((Instruction) pointer).constant()
                : 0;
    }
}
