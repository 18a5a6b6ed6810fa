package dev.irmill.x86.select;

import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.Value;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Registers;

/**
 * Reads and sets the rounding mode. C's {@code FLT_ROUNDS} counts toward zero, to nearest, up, down; the processor
 * counts to nearest, down, up, toward zero. Each translation is a table of four two-bit entries in one number.
 */
final class RoundingModes {
    private static final int FROM_PROCESSOR = 0b00_10_11_01;
    private static final int TO_PROCESSOR = 0b01_10_00_11;
    private static final int FIELD = 0b11;
    private static final int X87_POSITION = 10;
    private static final int SSE_POSITION = 13;

    private final Values values;
    private final Emitter out;
    private final Rm cell;

    RoundingModes(Selection selection, Values values) {
        this.values = values;
        out = selection.out;
        cell = Rm.memory(Operand.slot(selection.function.frame().addSlot(Integer.BYTES, Integer.BYTES)), 0);
    }

    int get() {
        out.emit(Op.STMXCSR.code()).with(cell);
        int mode = out.binary(Op.SHR, Op.LONG, out.unary(Op.LOAD, Op.LONG, cell), SSE_POSITION);
        return lookUp(FROM_PROCESSOR, mode);
    }

    /** Sets both floating-point units. */
    void set(Value mode) {
        int translated = lookUp(TO_PROCESSOR, values.register(mode));
        replaceField(Op.FNSTCW, Op.FLDCW, translated, X87_POSITION);
        replaceField(Op.STMXCSR, Op.LDMXCSR, translated, SSE_POSITION);
    }

    private int lookUp(int table, int index) {
        int count = out.binary(Op.SHL, Op.LONG, out.binary(Op.AND, Op.LONG, index, FIELD), 1);
        Rm inCountRegister = Rm.only(Operand.fixed(Operand.use(count), Registers.RCX));
        return out.binary(Op.AND, Op.LONG, out.binary(Op.SHR, Op.LONG, values.number(table), inCountRegister), FIELD);
    }

    private void replaceField(Op store, Op load, int mode, int position) {
        out.emit(store.code()).with(cell);
        int cleared = out.binary(Op.AND, Op.LONG, out.unary(Op.LOAD, Op.LONG, cell), ~(FIELD << position));
        int changed = out.binary(Op.OR, Op.LONG, cleared, Rm.register(out.binary(Op.SHL, Op.LONG, mode, position)));
        out.emit(Op.STORE.code(Op.LONG), Operand.use(changed), cell);
        out.emit(load.code()).with(cell);
    }
}
