package dev.irmill.amdgpu.emulator;

import java.util.Deque;
import java.util.Map;
import java.util.Set;
import java.util.function.LongBinaryOperator;

/** Executes scalar arithmetic and control flow. */
final class ScalarUnit {
    /** Operations that leave SCC alone. */
    private static final Map<String, LongBinaryOperator> PLAIN = Map.ofEntries(
            Map.entry("mov", (a, b) -> a),
            Map.entry("movk", (a, b) -> (short) a),
            Map.entry("brev", (a, b) -> Integer.reverse((int) a)),
            Map.entry("sext_i32_i8", (a, b) -> (byte) a),
            Map.entry("sext_i32_i16", (a, b) -> (short) a),
            Map.entry("mul", (a, b) -> a * b),
            Map.entry("mul_hi_u32", (a, b) -> (a * b) >>> 32),
            Map.entry("mul_hi_i32", (a, b) -> ((long) (int) a * (int) b) >> 32),
            Map.entry("pack_ll_b32_b16", (a, b) -> (a & 0xffff) | b << 16),
            Map.entry("pack_lh_b32_b16", (a, b) -> (a & 0xffff) | (b & 0xffff0000L)),
            Map.entry("add_nc_u64", (a, b) -> a + b),
            Map.entry("sub_nc_u64", (a, b) -> a - b),
            Map.entry("bfm_b32", (a, b) -> ((1 << a) - 1) << b),
            Map.entry("ctz_i32", (a, b) -> a == 0 ? -1 : Long.numberOfTrailingZeros(a)),
            Map.entry("clz_i32_u64", (a, b) -> a == 0 ? -1 : Long.numberOfLeadingZeros(a)),
            Map.entry("clz_i32_u32", (a, b) -> a == 0 ? -1 : Integer.numberOfLeadingZeros((int) a)));

    /** Operations that set SCC if the result is not zero. */
    private static final Map<String, LongBinaryOperator> TESTING = Map.ofEntries(
            Map.entry("and", (a, b) -> a & b),
            Map.entry("or", (a, b) -> a | b),
            Map.entry("xor", (a, b) -> a ^ b),
            Map.entry("xnor", (a, b) -> ~(a ^ b)),
            Map.entry("not", (a, b) -> ~a),
            Map.entry("and_not1", (a, b) -> a & ~b),
            Map.entry("and_not0", (a, b) -> ~a & b),
            Map.entry("or_not1", (a, b) -> a | ~b),
            Map.entry("abs", (a, b) -> Math.abs((long) (int) a)),
            Map.entry("bcnt1_i32", (a, b) -> Long.bitCount(a)),
            Map.entry("lshl_b32", (a, b) -> (int) a << b),
            Map.entry("lshr_b32", (a, b) -> (int) a >>> b),
            Map.entry("ashr_i32", (a, b) -> (int) a >> b),
            Map.entry("lshl_b64", (a, b) -> a << b),
            Map.entry("lshr_b64", (a, b) -> a >>> b),
            Map.entry("ashr_i64", (a, b) -> a >> b),
            Map.entry("bfe_u32", (a, b) -> VectorTable.field(a, b & 31, b >> 16 & 127, false)),
            Map.entry("bfe_i64", (a, b) -> a << (64 - (b & 63) - (b >> 16 & 127)) >> (64 - (b >> 16 & 127))),
            Map.entry("bfe_i32", (a, b) -> VectorTable.field(a, b & 31, b >> 16 & 127, true)));

    private static final Set<String> HINTS = Set.of(
            "s_nop",
            "s_delay_alu",
            "s_clause",
            "s_set_inst_prefetch_distance",
            "s_setprio",
            "s_sleep",
            "s_waitcnt_depctr",
            "s_wait_bvhcnt",
            "s_wait_expcnt");

    /** The number of the queue's doorbell, with other bits above it. */
    private static final int DOORBELL = 0x7000_0123;

    private final Wave wave;
    private boolean signaled;

    ScalarUnit(Wave wave) {
        this.wave = wave;
    }

    void execute(Statement statement) {
        switch (statement.mnemonic()) {
            case "s_endpgm" -> wave.ended = true;
            // A wave of gfx11 that has privileges goes on.
            case "s_trap" -> Fault.unless(wave.chip.isGfx11() || source(statement, 0) != 2, "the queue is aborted");
            case "s_sendmsg_rtn_b32" -> askForDoorbell(statement);
            case "s_sendmsg" ->
                wave.reportedAbort |= statement.text().contains("MSG_INTERRUPT") && wave.scalars[Term.M0] == 0x523;
            case "s_sethalt" -> throw new Fault(wave.reportedAbort ? "the queue is aborted" : "the wave hangs");
            case "s_denorm_mode" -> wave.denormals = (int) source(statement, 0);
            case "s_setreg_imm32_b32" -> setMode(statement);
            case "s_barrier" -> wave.atBarrier = true;
            case "s_barrier_signal" -> signaled = true;
            case "s_barrier_wait" -> {
                Fault.unless(signaled, "the wave waits at a barrier that it has not signaled");
                signaled = false;
                wave.atBarrier = true;
            }
            case "s_waitcnt" -> {
                Counters.await(wave.counters.loads, statement.modifier("vmcnt", Integer.MAX_VALUE));
                Counters.await(wave.counters.lds, statement.modifier("lgkmcnt", Integer.MAX_VALUE));
            }
            case "s_waitcnt_vscnt" -> Counters.await(wave.counters.stores, (int) source(statement, 1));
            case "s_wait_loadcnt" -> Counters.await(wave.counters.loads, (int) source(statement, 0));
            case "s_wait_storecnt" -> Counters.await(wave.counters.stores, (int) source(statement, 0));
            case "s_wait_samplecnt" -> Counters.await(wave.counters.samples, (int) source(statement, 0));
            case "s_wait_dscnt" -> Counters.await(wave.counters.lds, (int) source(statement, 0));
            case "s_wait_kmcnt" -> Counters.await(wave.counters.scalars, (int) source(statement, 0));
            case "s_wait_loadcnt_dscnt" -> awaitWithLds(wave.counters.loads, (int) source(statement, 0));
            case "s_wait_storecnt_dscnt" -> awaitWithLds(wave.counters.stores, (int) source(statement, 0));
            case "s_branch" -> branch(statement, true);
            case "s_cbranch_scc0" -> branch(statement, !wave.scc);
            case "s_cbranch_scc1" -> branch(statement, wave.scc);
            case "s_cbranch_execz" -> branch(statement, wave.exec() == 0);
            case "s_cbranch_execnz" -> branch(statement, wave.exec() != 0);
            case "s_cbranch_vccz" -> branch(statement, wave.scalar(wave.vccRegister, 'i') == 0);
            case "s_cbranch_vccnz" -> branch(statement, wave.scalar(wave.vccRegister, 'i') != 0);
            case "s_getpc_b64" -> wave.writeScalar(statement.term(0), CodeObject.BASE + wave.pc);
            case "s_setpc_b64" -> wave.pc = source(statement, 0) - CodeObject.BASE;
            case "s_swappc_b64" -> {
                long target = source(statement, 1);
                wave.writeScalar(statement.term(0), CodeObject.BASE + wave.pc);
                wave.pc = target - CodeObject.BASE;
            }
            default -> {
                if (statement.mnemonic().startsWith("s_bitcmp")) {
                    wave.scc = (source(statement, 0) >> (source(statement, 1) & 31) & 1)
                            == statement.mnemonic().charAt(8) - '0';
                } else if (statement.mnemonic().startsWith("s_cmp")) {
                    compare(statement);
                } else if (!HINTS.contains(statement.mnemonic())) {
                    wave.writeScalar(statement.term(0), compute(statement));
                }
            }
        }
    }

    private void awaitWithLds(Deque<Counters.Event> other, int field) {
        Counters.await(other, field >> 8);
        Counters.await(wave.counters.lds, field & 63);
    }

    /** Only the bits for subnormal numbers, from bit 4 on, may be set. */
    private void setMode(Statement statement) {
        String[] field = statement.term(0).text().split("[(), ]+", -1);
        Fault.unless(field[1].endsWith("_MODE"), "unknown hardware register");
        int shift = Integer.parseInt(field[2]) - 4;
        int mask = ((1 << Integer.parseInt(field[3])) - 1) << shift;
        Fault.unless(shift >= 0 && mask <= 15, "unknown mode bits");
        wave.denormals = (wave.denormals & ~mask) | ((int) source(statement, 1) << shift & mask);
    }

    private void askForDoorbell(Statement statement) {
        Fault.unless(statement.text().contains("MSG_RTN_GET_DOORBELL"), "unknown message");
        Counters.Event answer = new Counters.Event(wave, Counters.Kind.SCALAR, wave.memory.tick(), false);
        wave.counters.issue(answer);
        wave.writeScalar(statement.term(0), DOORBELL);
        wave.expect(statement.term(0), answer);
    }

    private void branch(Statement statement, boolean taken) {
        if (taken) {
            wave.pc += 4L * (short) source(statement, 0);
        }
    }

    private long source(Statement statement, int index) {
        if (index >= statement.terms().size()) {
            return 0;
        }
        boolean wide = statement.mnemonic().endsWith("64");
        long value = wave.scalar(statement.term(index), wide ? 'l' : 'i');
        return wide ? value : value & 0xffffffffL;
    }

    private void compare(Statement statement) {
        String[] parts = statement.mnemonic().split("_", -1);
        if (parts[3].startsWith("f")) {
            char type = VectorTable.letter(parts[3]);
            wave.scc = VectorTable.compare(parts[2], parts[3], real(statement, 0, type), real(statement, 1, type));
            return;
        }
        boolean shortSigned = parts[1].equals("cmpk") && parts[3].equals("i32");
        long second = shortSigned ? (short) source(statement, 1) : source(statement, 1);
        wave.scc = VectorTable.compare(parts[2], parts[3], source(statement, 0), second);
    }

    private long real(Statement statement, int index, char type) {
        return wave.flushed(wave.read(statement.term(index), type), type, false)[0];
    }

    /** From gfx1150 on the scalar unit computes with floats, as the vector unit does. */
    private long floatingPoint(Statement statement, String name) {
        VectorTable.Entry entry = VectorTable.find("v_" + name);
        long[] sources = new long[3];
        for (int i = 0; i < entry.types().length(); i++) {
            sources[i] = real(
                    statement,
                    i == 2 && name.startsWith("fmac") ? 0 : i + 1,
                    entry.types().charAt(i));
        }
        long[] result = new long[wave.lanes];
        result[0] = entry.lane().apply(sources[0], sources[1], sources[2]);
        return wave.flushed(result, VectorTable.resultOf(name), true)[0];
    }

    private long compute(Statement statement) {
        String name = statement.mnemonic().substring(2);
        if (name.contains("_f32") || name.contains("_f16")) {
            return floatingPoint(statement, name);
        }
        long a = source(statement, 1);
        long b = source(statement, 2);
        long carry = wave.scc ? 1 : 0;
        return switch (name) {
            case "add_u32" -> carrying(a + b);
            case "addc_u32" -> carrying(a + b + carry);
            case "sub_u32" -> carrying(a - b);
            case "subb_u32" -> carrying(a - b - carry);
            case "add_i32" -> overflowing((long) (int) a + (int) b);
            case "addk_i32" -> overflowing((long) (int) source(statement, 0) + (short) a);
            case "sub_i32" -> overflowing((long) (int) a - (int) b);
            case "mulk_i32" -> source(statement, 0) * (short) a;
            case "bitset1_b32" -> source(statement, 0) | 1L << (a & 31);
            case "bitset0_b32" -> source(statement, 0) & ~(1L << (a & 31));
            case "lshl1_add_u32", "lshl2_add_u32", "lshl3_add_u32", "lshl4_add_u32" ->
                carrying((a << (name.charAt(4) - '0')) + b);
            case "cselect_b32", "cselect_b64" -> wave.scc ? a : b;
            case "min_u32" -> choosing(a < b, a, b);
            case "max_u32" -> choosing(a >= b, a, b);
            case "min_i32" -> choosing((int) a < (int) b, a, b);
            case "max_i32" -> choosing((int) a >= (int) b, a, b);
            default -> lookUp(name, a, b);
        };
    }

    private long lookUp(String name, long a, long b) {
        if (name.contains("_saveexec_")) {
            long saved = wave.exec();
            wave.writeScalar(wave.execRegister, lookUp(name.replace("_saveexec", ""), a, saved));
            return saved;
        }
        String stem = name.substring(0, name.lastIndexOf('_'));
        LongBinaryOperator plain = PLAIN.getOrDefault(name, PLAIN.get(stem));
        if (plain != null) {
            return plain.applyAsLong(a, b);
        }
        LongBinaryOperator testing = TESTING.getOrDefault(name, TESTING.get(stem));
        Fault.unless(testing != null, "unknown instruction");
        long result = testing.applyAsLong(a, b);
        wave.scc = (name.endsWith("64") ? result : (int) result) != 0;
        return result;
    }

    private long carrying(long result) {
        wave.scc = result >>> 32 != 0;
        return result;
    }

    private long overflowing(long result) {
        wave.scc = result != (int) result;
        return result;
    }

    private long choosing(boolean first, long a, long b) {
        wave.scc = first;
        return first ? a : b;
    }
}
