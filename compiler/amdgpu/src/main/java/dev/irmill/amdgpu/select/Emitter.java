package dev.irmill.amdgpu.select;

import dev.irmill.amdgpu.isa.FloatMode;
import dev.irmill.amdgpu.isa.Generation;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.WaveCode;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.Operand;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Appends instructions to a block, makes their sources encodable, and reuses results within the block. */
final class Emitter {
    /** Four bits from bit 4 of hardware register 1, which is the mode. */
    private static final int DENORMAL_FIELD = 3 << 11 | 4 << 6 | 1;

    private final WaveCode wave;
    private final Map<List<Long>, Words> results = new HashMap<>();
    private final FloatMode mode;
    private MachineBlock block;

    /**
     * The {@link FloatMode#denormals} that the next instructions need, and those that the wave has. The mode register
     * is the whole wave's, so every block finds and leaves it as the kernel started.
     */
    private int denormalsWanted;

    private int denormalsInForce;

    Emitter(WaveCode wave, MachineBlock entry, FloatMode mode) {
        this.wave = wave;
        this.block = entry;
        this.mode = mode;
        this.denormalsWanted = mode.denormals();
        this.denormalsInForce = mode.denormals();
    }

    WaveCode wave() {
        return wave;
    }

    Generation generation() {
        return wave.generation();
    }

    boolean has(Op op) {
        return wave.processor().has(op);
    }

    void enter(MachineBlock next) {
        block = next;
        results.clear();
    }

    /** The mode in which the kernel starts. */
    FloatMode mode() {
        return mode;
    }

    /** Sets how the next instructions treat subnormal numbers. */
    void useDenormals(int denormals) {
        denormalsWanted = denormals;
    }

    /** For a sequence whose own results may be subnormal and must not be lost. Returns the mode to go back to. */
    int keepSubnormals(Precision precision) {
        int around = denormalsWanted;
        denormalsWanted |= precision == Precision.SINGLE ? FloatMode.SINGLE : FloatMode.SINGLE << FloatMode.FORMAT_BITS;
        return around;
    }

    /** Whether the next instructions want the mode in which the kernel starts. */
    boolean wantsOwnMode() {
        return denormalsWanted == mode.denormals();
    }

    /** Goes before the end of a block, and before a call. */
    void restoreMode() {
        switchTo(mode.denormals());
    }

    private void switchTo(int denormals) {
        if (denormals != denormalsInForce) {
            if (has(Op.S_DENORM_MODE)) {
                append(Op.S_DENORM_MODE, Operands.word(denormals));
            } else {
                append(Op.S_SETREG_IMM32_B32, Operands.word(DENORMAL_FIELD), Operands.word(denormals));
            }
            denormalsInForce = denormals;
        }
    }

    /** Appends an instruction exactly as it is given. */
    int append(Op op, long... operands) {
        if (op.obeysFloatMode()) {
            switchTo(denormalsWanted);
        }
        int instruction = wave.create(op, operands);
        block.code().add(instruction);
        return instruction;
    }

    void copy(long destination, long source) {
        append(Op.COPY, Operands.written(destination), source);
    }

    void copyMask(long destination, long source) {
        if (!Operand.isVirtual(source)) {
            append(wave.onMasks(Op.S_MOV_B32), Operands.written(destination), source);
            return;
        }
        for (int i = 0; i < wave.maskWords(); i++) {
            copy(Operands.slice(destination, i, 1), Operands.slice(source, i, 1));
        }
    }

    /** The result of an operation that depends on its sources alone. A carry is discarded. */
    long op(Op op, long... sources) {
        return once(op, sources, () -> emit(op, false, sources)).low();
    }

    /** The result as the low word, and the carries as the high one. */
    Words withCarry(Op op, long... sources) {
        long[] key = Arrays.copyOf(sources, sources.length + 1);
        return once(op, key, () -> emit(op, true, sources));
    }

    /** Like {@link #op}, for an instruction that must stand exactly here, as those that pass SCC on do. */
    long here(Op op, long... sources) {
        return emit(op, false, sources).low();
    }

    /** What a sequence gave earlier in the block for the same sources, or else what it gives now. */
    Words once(Op op, long[] sources, Supplier<Words> sequence) {
        List<Long> key = new ArrayList<>(sources.length + 1);
        key.add((long) (op.obeysFloatMode() ? denormalsWanted : 0) << Integer.SIZE | op.ordinal());
        for (long source : sources) {
            key.add(source);
        }
        Words result = results.get(key);
        if (result == null) {
            result = sequence.get();
            results.put(key, result);
        }
        return result;
    }

    private Words emit(Op op, boolean keepCarry, long[] given) {
        long[] sources = given.clone();
        for (int i = wave.excessSource(op, sources); i >= 0; i = wave.excessSource(op, sources)) {
            sources[i] =
                    toRegister(sources[i], op.sources().charAt(i), op.isVectorAlu() && !fitsAsSgpr(op, sources, i));
        }
        int count = op.results().length();
        long[] operands = new long[count + sources.length];
        System.arraycopy(sources, 0, operands, count, sources.length);
        long[] made = {Operands.NONE, Operands.NONE};
        for (int i = 0; i < count; i++) {
            char kind = op.results().charAt(i);
            boolean vector = kind == 'v' || kind == 'w' || kind == 'h';
            made[i] = i > 0 && !keepCarry ? wave.newDiscard() : wave.newRegister(vector, wave.wordsOf(kind));
            operands[i] = Operands.written(made[i]) | (op.clobbersEarly(wave.processor()) ? Operand.EARLY : 0);
        }
        append(op, operands);
        return new Words(made[0], made[1]);
    }

    /** Whether a constant that an instruction cannot hold can come from the scalar unit, which loads it for less. */
    private boolean fitsAsSgpr(Op op, long[] sources, int index) {
        long[] changed = sources.clone();
        changed[index] = Operands.M0;
        return Operand.isImmediate(sources[index]) && wave.excessSource(op, changed) < 0;
    }

    private long toRegister(long source, char type, boolean vector) {
        if (Operand.isImmediate(source)) {
            return register(type == 'd' ? new Words(Operands.ZERO, source) : Words.of(source), vector);
        }
        return register(Words.split(Operands.read(source)), vector) | (source & Operands.MODIFIERS);
    }

    boolean isVector(long word) {
        return wave.isVector(word);
    }

    boolean isVector(Words value) {
        return isVector(value.low()) || isVector(value.high());
    }

    long vgpr(long word) {
        return register(Words.of(word), true);
    }

    /** A uniform word, as an SGPR or an immediate. */
    long scalar(long word) {
        return isVector(word) ? op(Op.V_READFIRSTLANE_B32, word) : word;
    }

    /** The value in consecutive registers of one bank. It must be uniform to go into SGPRs. */
    long register(Words value, boolean vector) {
        long low = value.low();
        if (Operand.isVirtual(low) && isVector(low) == vector) {
            boolean aligned = Operand.lane(low) % wave.alignmentOf(2, vector) == 0;
            if (!value.isWide() || (aligned && value.high() == Operands.slice(low, 1, 1))) {
                return Operands.slice(low, 0, value.count());
            }
        }
        Words words = vector ? value : value.map(this::scalar);
        long[] key = {words.low(), words.high(), vector ? 1 : 0};
        return once(Op.COPY, key, () -> Words.of(gather(vector, words))).low();
    }

    /** A new tuple that holds these values one after another. */
    long gather(boolean vector, Words... parts) {
        long tuple = wave.newRegister(vector, parts.length * parts[0].count());
        int lane = 0;
        for (Words part : parts) {
            for (int i = 0; i < part.count(); i++) {
                copy(Operands.slice(tuple, lane++, 1), part.get(i));
            }
        }
        return tuple;
    }

    /** A new tuple of these words. They must be uniform to go into SGPRs. */
    long tuple(boolean vector, long... words) {
        return gather(
                vector,
                Arrays.stream(words)
                        .mapToObj(word -> Words.of(vector ? word : scalar(word)))
                        .toArray(Words[]::new));
    }

    /** Like {@link #tuple}, for one that nothing writes. */
    long sharedTuple(boolean vector, long... words) {
        if (words.length == 1) {
            return register(Words.of(words[0]), vector);
        }
        long[] key = Arrays.copyOf(words, words.length + 2);
        key[words.length] = vector ? 1 : 0;
        return once(Op.DEFINE, key, () -> Words.of(tuple(vector, words))).low();
    }

    /** A 64-bit integer as one source. */
    long wide(Words value) {
        boolean small = value.isConstant() && value.bits() == Operand.value(value.low());
        return small && !Operands.isLiteral(value.low(), 'l') ? value.low() : register(value, isVector(value));
    }
}
