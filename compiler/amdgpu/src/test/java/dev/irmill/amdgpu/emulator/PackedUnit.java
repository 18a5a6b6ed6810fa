package dev.irmill.amdgpu.emulator;

import java.util.Arrays;

/** Executes the instructions that work on two numbers in each lane: halves of a register, or a pair of floats. */
final class PackedUnit {
    private final Wave wave;

    PackedUnit(Wave wave) {
        this.wave = wave;
    }

    long[] compute(Statement statement) {
        boolean move = statement.mnemonic().equals("v_pk_mov_b32");
        String name = statement.mnemonic().replace("v_pk_", "v_").replaceFirst("(add|sub)_[ui]16", "$1_nc_u16");
        VectorTable.Entry entry = VectorTable.find(name);
        char type = entry.types().charAt(0);
        int bits = type == 'f' || type == 'i' ? 32 : 16;
        long[] result = new long[wave.lanes];
        for (int half = 0; half < 2; half++) {
            long[][] sources = new long[3][wave.lanes];
            for (int i = 0; i < entry.types().length(); i++) {
                // A move takes each half of its result from a source of its own.
                sources[i] = move ? source(statement, half, 0, type) : source(statement, i, half, type);
            }
            long[] values = new long[wave.lanes];
            Arrays.setAll(values, lane -> entry.lane().apply(sources[0][lane], sources[1][lane], sources[2][lane]));
            wave.flushed(values, type, true);
            for (int lane = 0; lane < wave.lanes; lane++) {
                result[lane] |= (values[lane] & ((1L << bits) - 1)) << (half * bits);
            }
        }
        return result;
    }

    private long[] source(Statement statement, int index, int half, char type) {
        Term term = statement.term(index + 1);
        int selected = statement.entry(half == 0 ? "op_sel" : "op_sel_hi", index, half);
        boolean wide = type == 'f' || type == 'i';
        long[] values =
                wave.read(wide ? term.part(selected, 1) : term.withHalf(selected == 0 ? Term.LOW : Term.HIGH), type);
        if (wide && selected == 1 && term.index() == Term.CONSTANT) {
            Arrays.fill(values, 0);
        }
        long sign = (long) statement.entry(half == 0 ? "neg_lo" : "neg_hi", index, 0) << (wide ? 31 : 15);
        Arrays.setAll(values, lane -> values[lane] ^ sign);
        return wave.flushed(values, type, false);
    }

    long[] dotProduct(Statement statement) {
        String name = statement.mnemonic();
        int count = name.charAt("v_dot".length()) - '0';
        int bits = 32 / count;
        long[] a = wave.read(statement.term(1), 'i');
        long[] b = wave.read(statement.term(2), 'i');
        long[] sums = wave.read(statement.term(statement.terms().size() > 3 ? 3 : 0), 'i');
        boolean signed = name.contains("_i32_");
        int plainSign = signed && !name.contains("_iu") ? 1 : 0;
        for (int lane = 0; lane < wave.lanes; lane++) {
            long sum = signed ? (int) sums[lane] : sums[lane];
            double real = Floats.decode(sums[lane], 'f');
            for (int shift = 0; shift < 32; shift += bits) {
                sum += VectorTable.field(a[lane], shift, bits, statement.entry("neg_lo", 0, plainSign) == 1)
                        * VectorTable.field(b[lane], shift, bits, statement.entry("neg_lo", 1, plainSign) == 1);
                real += Floats.decode(a[lane] >> shift & 0xffff, 'h') * Floats.decode(b[lane] >> shift & 0xffff, 'h');
            }
            if (statement.has("clamp")) {
                sum = signed
                        ? Math.max(Integer.MIN_VALUE, Math.min(sum, Integer.MAX_VALUE))
                        : VectorTable.saturate(sum);
                real = Math.max(0, Math.min(real, 1));
            }
            sums[lane] = name.endsWith("f16") ? Floats.encode(real, 'f') : sum;
        }
        return sums;
    }
}
