package dev.irmill.amdgpu.emulator;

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
            Map.entry("ctz_i32_b32", (a, b) -> a == 0 ? -1 : Long.numberOfTrailingZeros(a)),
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
            Map.entry("bcnt1_i32_b32", (a, b) -> Long.bitCount(a)),
            Map.entry("lshl_b32", (a, b) -> (int) a << b),
            Map.entry("lshr_b32", (a, b) -> (int) a >>> b),
            Map.entry("ashr_i32", (a, b) -> (int) a >> b),
            Map.entry("lshl_b64", (a, b) -> a << b),
            Map.entry("lshr_b64", (a, b) -> a >>> b),
            Map.entry("ashr_i64", (a, b) -> a >> b),
            Map.entry("bfe_u32", (a, b) -> VectorTable.field(a, b & 31, b >> 16 & 127, false)),
            Map.entry("bfe_i32", (a, b) -> VectorTable.field(a, b & 31, b >> 16 & 127, true)));

    private static final Set<String> HINTS =
            Set.of("s_nop", "s_delay_alu", "s_clause", "s_set_inst_prefetch_distance", "s_setprio", "s_sleep");

    /** The number of the queue's doorbell, with other bits above it. */
    private static final int DOORBELL = 0x7000_0123;

    private static final Term EXEC = Term.parse("exec_lo");
    private static final Term VCC = Term.parse("vcc_lo");

    private final Wave wave;

    ScalarUnit(Wave wave) {
        this.wave = wave;
    }

    void execute(Statement statement) {
        switch (statement.mnemonic()) {
            case "s_endpgm" -> wave.ended = true;
            case "s_trap" -> {} // as for a wave with privileges
            case "s_sendmsg_rtn_b32" -> askForDoorbell(statement);
            case "s_sendmsg" ->
                wave.reportedAbort |= statement.text().contains("MSG_INTERRUPT") && wave.scalars[Term.M0] == 0x523;
            case "s_sethalt" -> throw new Fault(wave.reportedAbort ? "the queue is aborted" : "the wave hangs");
            case "s_denorm_mode" -> wave.denormals = (int) source(statement, 0);
            case "s_barrier" -> wave.atBarrier = true;
            case "s_waitcnt" -> {
                Counters.await(wave.counters.vmcnt, statement.modifier("vmcnt", Integer.MAX_VALUE));
                Counters.await(wave.counters.lgkmcnt, statement.modifier("lgkmcnt", Integer.MAX_VALUE));
            }
            case "s_waitcnt_vscnt" -> Counters.await(wave.counters.vscnt, (int) source(statement, 1));
            case "s_branch" -> branch(statement, true);
            case "s_cbranch_scc0" -> branch(statement, !wave.scc);
            case "s_cbranch_scc1" -> branch(statement, wave.scc);
            case "s_cbranch_execz" -> branch(statement, wave.exec() == 0);
            case "s_cbranch_execnz" -> branch(statement, wave.exec() != 0);
            case "s_cbranch_vccz" -> branch(statement, wave.scalar(VCC, 'i') == 0);
            case "s_cbranch_vccnz" -> branch(statement, wave.scalar(VCC, 'i') != 0);
            case "s_getpc_b64" -> wave.writeScalar(statement.term(0), CodeObject.BASE + wave.pc);
            case "s_setpc_b64" -> wave.pc = source(statement, 0) - CodeObject.BASE;
            case "s_swappc_b64" -> {
                long target = source(statement, 1);
                wave.writeScalar(statement.term(0), CodeObject.BASE + wave.pc);
                wave.pc = target - CodeObject.BASE;
            }
            default -> {
                if (statement.mnemonic().startsWith("s_cmp_")) {
                    compare(statement);
                } else if (!HINTS.contains(statement.mnemonic())) {
                    wave.writeScalar(statement.term(0), compute(statement));
                }
            }
        }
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
        wave.scc = VectorTable.compare(parts[2], parts[3], source(statement, 0), source(statement, 1));
    }

    private long compute(Statement statement) {
        String name = statement.mnemonic().substring(2);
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
            case "cselect_b32", "cselect_b64" -> wave.scc ? a : b;
            case "min_u32" -> choosing(a < b, a, b);
            case "max_u32" -> choosing(a >= b, a, b);
            case "min_i32" -> choosing((int) a < (int) b, a, b);
            case "max_i32" -> choosing((int) a >= (int) b, a, b);
            default -> lookUp(name, a, b);
        };
    }

    private long lookUp(String name, long a, long b) {
        if (name.endsWith("_saveexec_b32")) {
            long saved = wave.scalar(EXEC, 'i');
            wave.writeScalar(EXEC, lookUp(name.replace("_saveexec", ""), a, saved));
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
