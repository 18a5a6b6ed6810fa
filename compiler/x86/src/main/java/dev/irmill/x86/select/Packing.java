package dev.irmill.x86.select;

import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IntType;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.opt.machine.Feature;
import dev.irmill.opt.machine.Subtarget;
import dev.irmill.opt.ssa.DeadValues;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Truncates vectors to words or bytes with the instructions that take two registers and give one. They saturate, so a
 * clamp before the truncation is free; without one, the upper bits are cleared first. A rounded mean is one instruction
 * too. The legalizer would cut such a pattern up before any rule could see it.
 */
public final class Packing {
    private static final String SSE2 = "llvm.x86.sse2.";

    /** A value that is held within signed bounds. */
    private record Clamp(Value value, long least, long most) {}

    private final Subtarget subtarget;
    private final IrBuilder builder;
    private final Slices slices;

    private Packing(Function function, Subtarget subtarget) {
        this.subtarget = subtarget;
        builder = IrBuilder.folding(function.module());
        slices = new Slices(builder);
    }

    public static void run(Function function, Subtarget subtarget) {
        for (Block block = function.firstBlock(); block != null && subtarget.hasSse(); block = block.next()) {
            for (Instruction at = block.first(); at != null; at = at.next()) {
                Value packed =
                        at.is(Opcode.TRUNC) && at.type().isVector() ? new Packing(function, subtarget).pack(at) : null;
                if (packed != null) {
                    at.replaceWith(packed);
                    DeadValues.eraseIfDead(at.operand(0));
                }
            }
        }
    }

    private @Nullable Value pack(Instruction trunc) {
        Value source = trunc.operand(0);
        int from = source.type().scalarBits();
        int to = trunc.type().scalarBits();
        int length = (int) trunc.type().elementCount();
        boolean packable = (from == Short.SIZE || from == Integer.SIZE) && (to == Byte.SIZE || to == Short.SIZE);
        if (!packable
                || trunc.type().isScalable()
                || Integer.bitCount(length) != 1
                || length * from < Slices.XMM_BITS) {
            return null;
        }
        builder.before(trunc);
        Value mean = mean(source, trunc.type());
        if (mean != null) {
            return mean;
        }
        Clamp clamp = clampOf(source);
        boolean signed = clamp.least() == -(1L << (to - 1)) && clamp.most() == (1L << (to - 1)) - 1;
        if (signed || (to == Byte.SIZE && clamp.least() == 0 && clamp.most() == 0xff)) {
            return narrow(clamp.value(), to, signed);
        }
        if (length * from == Slices.XMM_BITS || subtarget.has(Feature.AVX512F)) {
            return null;
        }
        return to == Byte.SIZE
                ? narrow(builder.binary(Opcode.AND, source, 0xff), to, false)
                : narrow(
                        builder.binary(Opcode.ASHR, builder.binary(Opcode.SHL, source, Short.SIZE), Short.SIZE),
                        to,
                        true);
    }

    private static Clamp clampOf(Value value) {
        if (value instanceof Instruction call
                && call.is(Opcode.CALL)
                && call.argumentCount() == 2
                && numberOf(call.operand(1)) != null) {
            long bound = Objects.requireNonNull(numberOf(call.operand(1))).signed();
            Clamp inner = clampOf(call.operand(0));
            boolean between = bound >= inner.least() && bound <= inner.most();
            if (between && call.intrinsic() == Intrinsic.SMAX) {
                return new Clamp(inner.value(), bound, inner.most());
            }
            if (between
                    && (call.intrinsic() == Intrinsic.SMIN
                            || (call.intrinsic() == Intrinsic.UMIN && inner.least() >= 0))) {
                return new Clamp(inner.value(), inner.least(), bound);
            }
        }
        return new Clamp(value, Long.MIN_VALUE, Long.MAX_VALUE);
    }

    private static @Nullable ConstantInt numberOf(Value value) {
        return value instanceof Constant constant && constant.splatValue() instanceof ConstantInt number
                ? number
                : null;
    }

    /** Saturates signed lanes to so many bits. Unsigned saturation is for bytes only. */
    private Value narrow(Value vector, int bits, boolean signed) {
        List<Value> registers = slices.cut(vector, Slices.XMM_BITS);
        if (vector.type().scalarBits() == Integer.SIZE) {
            registers = inPairs("packssdw.128", registers, builder.types().i16());
        }
        if (bits == Byte.SIZE) {
            registers = inPairs(
                    signed ? "packsswb.128" : "packuswb.128",
                    registers,
                    builder.types().i8());
        }
        return slices.join(registers, (int) vector.type().elementCount());
    }

    private List<Value> inPairs(String name, List<Value> registers, IntType lane) {
        Type result = builder.types().vector(lane, Slices.XMM_BITS / lane.width());
        List<Value> packed = new ArrayList<>();
        for (int i = 0; i < registers.size(); i += 2) {
            packed.add(builder.call(
                    SSE2 + name, result, registers.get(i), registers.get(Math.min(i + 1, registers.size() - 1))));
        }
        return packed;
    }

    /** {@code (a + b + 1) >> 1} of two extended vectors of the result's type; else null. */
    private @Nullable Value mean(Value source, Type result) {
        Value sum = withOne(withOne(source, Opcode.LSHR), Opcode.ADD);
        if (!(sum instanceof Instruction add) || !add.is(Opcode.ADD)) {
            return null;
        }
        Value left = add.operand(0) instanceof Instruction zext && zext.is(Opcode.ZEXT) ? zext.operand(0) : null;
        Value right = add.operand(1) instanceof Instruction zext && zext.is(Opcode.ZEXT) ? zext.operand(0) : null;
        if (left == null || right == null || left.type() != result || right.type() != result) {
            return null;
        }
        boolean wide = subtarget.has(Feature.AVX2) && result.elementCount() * result.scalarBits() > Slices.XMM_BITS;
        String name = (wide ? "llvm.x86.avx2." : SSE2) + (result.scalarBits() == Byte.SIZE ? "pavg.b" : "pavg.w");
        List<Value> lefts = slices.cut(left, (wide ? 2 : 1) * Slices.XMM_BITS);
        List<Value> rights = slices.cut(right, (wide ? 2 : 1) * Slices.XMM_BITS);
        List<Value> means = new ArrayList<>();
        for (int i = 0; i < lefts.size(); i++) {
            means.add(builder.call(name, lefts.get(i).type(), lefts.get(i), rights.get(i)));
        }
        return slices.join(means, (int) result.elementCount());
    }

    /** The first operand of such an operation with 1; else null. */
    private static @Nullable Value withOne(@Nullable Value value, Opcode opcode) {
        if (!(value instanceof Instruction at) || !at.is(opcode)) {
            return null;
        }
        ConstantInt number = numberOf(at.operand(1));
        return number != null && number.isOne() ? at.operand(0) : null;
    }
}
