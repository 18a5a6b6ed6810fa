package dev.irmill.amdgpu.emulator;

import java.util.Arrays;
import java.util.List;

/** Executes vector arithmetic. */
final class VectorUnit {
    private final Wave wave;
    private final Parts parts;

    VectorUnit(Wave wave) {
        this.wave = wave;
        this.parts = new Parts(wave);
    }

    void execute(Statement statement) {
        long[] result = compute(statement);
        if (statement.partner() != null) {
            checkPorts(statement, statement.partner());
            wave.write(statement.partner().term(0), compute(statement.partner()));
        }
        if (result != null) {
            parts.write(statement, result);
        }
    }

    private void checkPorts(Statement x, Statement y) {
        if (wave.chip.isGfx12()
                && x.mnemonic().equals("v_mov_b32")
                && y.mnemonic().equals("v_mov_b32")) {
            return; // the second move reads through the port of a third source
        }
        for (int i = 1; i < 3 && i < Math.min(x.terms().size(), y.terms().size()); i++) {
            boolean literalForm = x.mnemonic().contains("fmamk") || y.mnemonic().contains("fmamk");
            boolean clash = x.term(i).isVector()
                    && y.term(i).isVector()
                    && (x.term(i).index() - y.term(i).index()) % 4 == 0;
            Fault.unless(!clash || (literalForm && i == 2), "both halves read one bank");
        }
    }

    private long[] read(Term term, char type) {
        return wave.read(term, type);
    }

    /** The values for the first operand; null if the instruction has written all that it writes. */
    private long[] compute(Statement statement) {
        String name = statement.mnemonic();
        if (name.startsWith("v_cmp")) {
            compare(statement);
            return null;
        }
        if (name.startsWith("v_pk_")) {
            return new PackedUnit(wave).compute(statement);
        }
        if (name.startsWith("v_dot")) {
            return new PackedUnit(wave).dotProduct(statement);
        }
        if (name.contains("_co_")) {
            return addWithCarry(statement);
        }
        if (name.startsWith("v_div_scale") || name.startsWith("v_div_fmas")) {
            return divisionStep(statement);
        }
        return switch (name) {
            case "v_readfirstlane_b32", "v_readlane_b32", "v_writelane_b32" -> moveLane(statement);
            case "v_cndmask_b32", "v_cndmask_b16" -> select(statement);
            case "v_bitop3_b32", "v_bitop3_b16" -> truthTable(statement);
            case "v_mbcnt_lo_u32_b32", "v_mbcnt_hi_u32_b32" -> countBelow(statement);
            case "v_permlane16_b32", "v_permlanex16_b32" -> new CrossLaneUnit(wave).permuteRows(statement);
            case "v_nop" -> null;
            default -> lookUp(statement);
        };
    }

    private long[] lookUp(Statement statement) {
        String name = statement.mnemonic().replace("v_s_", "v_");
        VectorTable.Entry entry = VectorTable.find(name);
        boolean wideProduct = entry.types().equals("iil");
        long[][] sources = new long[3][wave.lanes];
        for (int i = 0; i < entry.types().length(); i++) {
            char type = entry.types().charAt(i);
            boolean accumulator = i == 2 && (name.startsWith("v_fmac") || name.startsWith("v_mac"));
            Term source = statement.term(accumulator ? 0 : wideProduct ? i + 2 : i + 1);
            sources[i] = wave.flushed(parts.read(statement, source, i, type), type, false);
            if (wideProduct && wave.chip.isEarlyGfx11() && source.overlaps(statement.term(0))) {
                // LLVM lets the result overlap the high word of an addend that it has left undefined.
                Fault.unless(
                        source.index() + 1 == statement.term(0).index(), "hazard: a 64-bit product overlaps a source");
                Arrays.setAll(sources[i], lane -> sources[2][lane] ^ 0xbad00000000L);
            }
        }
        if (wideProduct) {
            wave.writeScalar(statement.term(1), 0x5a5a_5a5a_5a5a_5a5aL); // no code here reads this carry
        }
        char type = VectorTable.resultOf(name);
        boolean ignoresNan = !wave.ieee && (name.startsWith("v_min_f") || name.startsWith("v_max_f"));
        long[] result = new long[wave.lanes];
        for (int lane = 0; lane < wave.lanes; lane++) {
            long value = entry.lane().apply(sources[0][lane], sources[1][lane], sources[2][lane]);
            if (ignoresNan && Double.isNaN(Floats.decode(value, type))) {
                long other = sources[Double.isNaN(Floats.decode(sources[0][lane], type)) ? 1 : 0][lane];
                value = wave.chip.isGfx12() && Double.isNaN(Floats.decode(other, type)) ? value : other;
            }
            result[lane] = statement.modifiers().isEmpty() ? value : modified(statement, value, type);
        }
        return wave.flushed(result, type, true);
    }

    private static long modified(Statement statement, long value, char type) {
        Fault.unless(!statement.has("mul") && !statement.has("div"), "output modifiers are not emulated");
        if (!statement.has("clamp")) {
            return value;
        }
        if ("hfd".indexOf(type) >= 0) {
            double real = Floats.decode(value, type);
            return Floats.encode(real > 0 ? Math.min(real, 1) : 0, type);
        }
        Fault.unless(statement.mnemonic().endsWith("_nc_u32"), "this clamp is not emulated");
        return VectorTable.saturate(value);
    }

    private long[] truthTable(Statement statement) {
        char type = VectorTable.resultOf(statement.mnemonic());
        long[] result = new long[wave.lanes];
        for (int row = 0; row < 8; row++) {
            long[] matches = new long[wave.lanes];
            Arrays.fill(matches, -(statement.modifier("bitop3", 0) >> row & 1));
            for (int i = 0; i < 3; i++) {
                long[] source = parts.read(statement, statement.term(i + 1), i, type);
                long flip = (row >> (2 - i) & 1) - 1L;
                Arrays.setAll(matches, lane -> matches[lane] & (source[lane] ^ flip));
            }
            Arrays.setAll(result, lane -> result[lane] | matches[lane]);
        }
        return result;
    }

    private void compare(Statement statement) {
        String[] words = statement.mnemonic().split("_", -1);
        boolean toExec = words[1].equals("cmpx");
        char type = VectorTable.letter(words[3]);
        long[] a = parts.read(statement, statement.term(toExec ? 0 : 1), 0, type);
        long[] b = parts.read(statement, statement.term(toExec ? 1 : 2), 1, words[2].equals("class") ? 'i' : type);
        if (!words[2].equals("class")) {
            wave.flushed(a, type, false);
            wave.flushed(b, type, false);
        }
        long mask = 0;
        for (int lane = 0; lane < wave.lanes; lane++) {
            mask |= VectorTable.compare(words[2], words[3], a[lane], b[lane]) ? 1L << lane : 0;
        }
        wave.writeScalar(toExec ? wave.execRegister : statement.term(0), mask & wave.exec());
    }

    private long[] select(Statement statement) {
        char type = statement.mnemonic().endsWith("16") ? 'h' : 'f';
        long[] ifClear = parts.read(statement, statement.term(1), 0, type);
        long[] ifSet = parts.read(statement, statement.term(2), 1, type);
        long mask = wave.scalar(statement.terms().size() > 3 ? statement.term(3) : wave.vccRegister, 'l');
        long[] result = new long[wave.lanes];
        Arrays.setAll(result, lane -> (mask >> lane & 1) != 0 ? ifSet[lane] : ifClear[lane]);
        return result;
    }

    private long[] addWithCarry(Statement statement) {
        boolean reversed = statement.mnemonic().startsWith("v_subrev");
        long[] first = parts.read(statement, statement.term(2), 0, 'i');
        long[] second = parts.read(statement, statement.term(3), 1, 'i');
        long[] a = reversed ? second : first;
        long[] b = reversed ? first : second;
        long carries = statement.terms().size() > 4 ? wave.scalar(statement.term(4), 'l') : 0;
        int sign = statement.mnemonic().startsWith("v_add") ? 1 : -1;
        long mask = 0;
        for (int lane = 0; lane < wave.lanes; lane++) {
            a[lane] += sign * (b[lane] + (carries >> lane & 1));
            mask |= a[lane] >>> 32 != 0 ? 1L << lane : 0;
        }
        wave.writeScalar(statement.term(1), mask & wave.exec());
        return a;
    }

    private long[] divisionStep(Statement statement) {
        boolean scale = statement.mnemonic().startsWith("v_div_scale");
        char type = statement.mnemonic().endsWith("32") ? 'f' : 'd';
        int first = scale ? 2 : 1;
        long[] a = read(statement.term(first), type);
        long[] b = read(statement.term(first + 1), type);
        long[] c = read(statement.term(first + 2), type);
        if (scale) { // the last step never flushes its operands
            List.of(a, b, c).forEach(source -> wave.flushed(source, type, false));
        }
        long mask = scale ? 0 : wave.scalar(wave.vccRegister, 'l');
        for (int lane = 0; lane < wave.lanes; lane++) {
            double x = Floats.decode(a[lane], type);
            double y = Floats.decode(b[lane], type);
            double z = Floats.decode(c[lane], type);
            if (scale) {
                Floats.Scaled scaled = Floats.divScale(x, y, z, type);
                mask |= scaled.rescale() ? 1L << lane : 0;
                a[lane] = Floats.encode(scaled.value(), type);
            } else {
                a[lane] = Floats.encode(Floats.divFmas(x, y, z, (mask >> lane & 1) != 0, type), type);
            }
        }
        if (scale) {
            wave.writeScalar(statement.term(1), mask & wave.exec());
        }
        return wave.flushed(a, type, true);
    }

    private long[] moveLane(Statement statement) {
        long[] source = read(statement.term(1), 'i');
        boolean named = statement.terms().size() > 2;
        int lane = (named ? (int) wave.scalar(statement.term(2), 'i') : Long.numberOfTrailingZeros(wave.exec()))
                & (wave.lanes - 1);
        if (statement.term(0).isVector()) {
            wave.check(statement.term(0), null);
            wave.written.add(statement.term(0));
            wave.words(statement.term(0), 0)[lane] = (int) source[0];
        } else {
            wave.writeScalar(statement.term(0), source[lane]);
        }
        return null;
    }

    private long[] countBelow(Statement statement) {
        long[] mask = read(statement.term(1), 'i');
        long[] result = read(statement.term(2), 'i');
        int shift = statement.mnemonic().contains("_lo_") ? 0 : 32;
        for (int lane = 0; lane < wave.lanes; lane++) {
            result[lane] += Long.bitCount(mask[lane] << shift & ((1L << lane) - 1));
        }
        return result;
    }
}
