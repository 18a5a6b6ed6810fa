package dev.irmill.amdgpu.select;

import dev.irmill.amdgpu.isa.Controls;
import dev.irmill.amdgpu.isa.Generation;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.codegen.mir.Operand;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Dot products of packed numbers, and products of matrices that are spread over the lanes of a wave. */
final class Products {
    private static final Pattern NAME = Pattern.compile("llvm\\.amdgcn\\.(.*?)(\\.v\\d+\\w+)*");

    private static final Map<String, Op> OPS = Map.ofEntries(
            Map.entry("fdot2", Op.V_DOT2_F32_F16),
            Map.entry("sdot2", Op.V_DOT2_I32_I16),
            Map.entry("udot2", Op.V_DOT2_U32_U16),
            Map.entry("sdot4", Op.V_DOT4_I32_I8),
            Map.entry("udot4", Op.V_DOT4_U32_U8),
            Map.entry("sdot8", Op.V_DOT8_I32_I4),
            Map.entry("udot8", Op.V_DOT8_U32_U4),
            Map.entry("sudot4", Op.V_DOT4_I32_IU8),
            Map.entry("sudot8", Op.V_DOT8_I32_IU4),
            Map.entry("mfma.f32.32x32x2f32", Op.V_MFMA_F32_32X32X2_F32),
            Map.entry("mfma.f32.16x16x4f32", Op.V_MFMA_F32_16X16X4_F32),
            Map.entry("mfma.f32.32x32x8f16", Op.V_MFMA_F32_32X32X8_F16),
            Map.entry("mfma.f32.16x16x16f16", Op.V_MFMA_F32_16X16X16_F16),
            Map.entry("mfma.f32.32x32x8bf16.1k", Op.V_MFMA_F32_32X32X8_BF16),
            Map.entry("mfma.f32.16x16x16bf16.1k", Op.V_MFMA_F32_16X16X16_BF16),
            Map.entry("mfma.f64.16x16x4f64", Op.V_MFMA_F64_16X16X4_F64),
            Map.entry("mfma.i32.32x32x8i8", Op.V_MFMA_I32_32X32X8_I8),
            Map.entry("mfma.i32.16x16x16i8", Op.V_MFMA_I32_16X16X16_I8),
            Map.entry("mfma.i32.32x32x16.i8", Op.V_MFMA_I32_32X32X16_I8),
            Map.entry("mfma.i32.16x16x32.i8", Op.V_MFMA_I32_16X16X32_I8),
            Map.entry("mfma.f32.32x32x16.fp8.fp8", Op.V_MFMA_F32_32X32X16_FP8_FP8),
            Map.entry("mfma.f32.16x16x32.fp8.fp8", Op.V_MFMA_F32_16X16X32_FP8_FP8),
            Map.entry("wmma.f32.16x16x16.f16", Op.V_WMMA_F32_16X16X16_F16),
            Map.entry("wmma.f32.16x16x16.bf16", Op.V_WMMA_F32_16X16X16_BF16),
            Map.entry("wmma.f16.16x16x16.f16", Op.V_WMMA_F16_16X16X16_F16),
            Map.entry("wmma.i32.16x16x16.iu8", Op.V_WMMA_I32_16X16X16_IU8));

    /** RDNA has no signed product but the one that is told the sign of each factor. */
    private static final Map<Op, Op> WITH_SIGNS =
            Map.of(Op.V_DOT4_I32_I8, Op.V_DOT4_I32_IU8, Op.V_DOT8_I32_I4, Op.V_DOT8_I32_IU4);

    private final Emitter emit;
    private final Values values;

    Products(Emitter emit, Values values) {
        this.emit = emit;
        this.values = values;
    }

    private static @Nullable Op opOf(String name) {
        Matcher stem = NAME.matcher(name);
        return stem.matches() ? OPS.get(stem.group(1)) : null;
    }

    static boolean knows(String name) {
        return opOf(name) != null;
    }

    /** Returns the tuple of the result. */
    long select(WordCall call) {
        Op named = Objects.requireNonNull(opOf(WordCall.nameOf(call.call())));
        Op op = values.available(emit.has(named) ? named : WITH_SIGNS.getOrDefault(named, named), call.call());
        // With mixed signs a flag stands before each factor.
        boolean mixed = named.mnemonic().contains("_iu");
        long[] first = call.words(mixed ? 1 : 0, values);
        long[] second = call.words(mixed ? 3 : 1, values);
        long[] addend = call.words(mixed ? 4 : 2, values);
        int controls = op == named ? 0 : Controls.FIRST_SIGNED | Controls.SECOND_SIGNED;
        if (mixed) {
            controls = call.constant(0, values) * Controls.FIRST_SIGNED
                    | call.constant(2, values) * Controls.SECOND_SIGNED;
        }
        if (mixed || op.isDotProduct()) {
            controls |= call.constant(call.operandCount() - 1, values) * Controls.CLAMP;
        }
        if (op.isDotProduct()) {
            // What an inline constant means to a packed source differs between processors.
            return emit.op(
                    op, inRegister(first[0]), inRegister(second[0]), inRegister(addend[0]), Operands.word(controls));
        }
        long a = emit.sharedTuple(true, first);
        long b = emit.sharedTuple(true, second);
        long sum = emit.tuple(true, addend);
        if (emit.generation().isCdna()) {
            controls = broadcast(call, op);
        } else {
            checkShape(call, op, first.length, addend.length);
            emit.append(Op.V_NOP); // a product cannot take a factor straight from the one before
        }
        emit.append(op, Operands.written(sum) | Operand.EARLY, a, b, sum, Operands.word(controls));
        return sum;
    }

    private long inRegister(long word) {
        return Operand.isImmediate(word) ? emit.vgpr(word) : word;
    }

    private int broadcast(WordCall call, Op op) {
        int size = call.constant(3, values);
        int block = call.constant(4, values);
        int lanes = call.constant(5, values);
        if (size >>> 3 != 0
                || block >>> 4 != 0
                || lanes >>> 3 != 0
                || (lanes != 0 && op == Op.V_MFMA_F64_16X16X4_F64)) {
            throw values.unsupported(call.call(), "with this broadcast");
        }
        return Controls.broadcast(size, block, lanes);
    }

    /** RDNA3 holds each factor twice, and a half's sum in a word of its own. The types must be those for wave32. */
    private void checkShape(WordCall call, Op op, int factorWords, int sumWords) {
        int copies = emit.generation() == Generation.RDNA3 ? 2 : 1;
        boolean halves = op == Op.V_WMMA_F16_16X16X16_F16;
        if (factorWords != copies * (op == Op.V_WMMA_I32_16X16X16_IU8 ? 2 : 4)
                || sumWords != (halves ? 4 * copies : 8)) {
            throw values.unsupported(
                    call.call(), "with these types on " + emit.wave().processor());
        }
        if (halves && call.constant(3, values) != 0) {
            throw values.unsupported(call.call(), "into the upper halves");
        }
    }
}
