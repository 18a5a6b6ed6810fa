package dev.irmill.amdgpu.emulator;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Executes vector arithmetic, and watches for the hazards that gfx1100 has in wave32. */
final class VectorUnit {
    private static final Pattern TRANSCENDENTAL = Pattern.compile("v_(rcp|rsq|sqrt|exp|log|sin|cos)_.*");
    private static final Pattern TYPE = Pattern.compile("[fiub](16|32|64)");
    private static final Term EXEC = Term.parse("exec_lo");
    private static final Term VCC = Term.parse("vcc_lo");

    /** A transcendental result, with the counts of instructions when it was issued. */
    private record Recent(Term register, int issued, int transcendentals) {}

    private final Wave wave;
    private final List<Recent> recent = new ArrayList<>();
    private int issued;
    private int transcendentals;

    VectorUnit(Wave wave) {
        this.wave = wave;
    }

    /** All results are written: after a wait for them, or a memory instruction, which implies one. */
    void drain() {
        recent.clear();
    }

    void execute(Statement statement) {
        recent.removeIf(result -> issued - result.issued > 5 || transcendentals - result.transcendentals > 1);
        long[] result = compute(statement);
        if (statement.partner() != null) {
            wave.write(statement.partner().term(0), compute(statement.partner()));
        }
        if (result != null) {
            wave.write(statement.term(0), result);
        }
        issued++;
        if (TRANSCENDENTAL.matcher(statement.mnemonic()).matches()) {
            recent.add(new Recent(statement.term(0), issued, ++transcendentals));
        }
    }

    private long[] read(Term term, char type) {
        for (Recent result : recent) {
            Fault.unless(!result.register.overlaps(term), "hazard: a transcendental result is read too soon");
        }
        return wave.read(term, type);
    }

    /** What arithmetic sees of a source. */
    private long[] operand(Term term, char type) {
        return wave.flushed(read(term, type), type, false);
    }

    /** The values for the first operand; null if the instruction has written all that it writes. */
    private long[] compute(Statement statement) {
        String name = statement.mnemonic();
        if (name.startsWith("v_cmp")) {
            compare(statement);
            return null;
        }
        if (name.contains("_co_")) {
            return addWithCarry(statement);
        }
        if (name.startsWith("v_div_scale") || name.startsWith("v_div_fmas")) {
            return divisionStep(statement);
        }
        return switch (name) {
            case "v_readfirstlane_b32", "v_readlane_b32", "v_writelane_b32" -> moveLane(statement);
            case "v_cndmask_b32" -> select(statement);
            case "v_mbcnt_lo_u32_b32", "v_mbcnt_hi_u32_b32" -> countBelow(statement);
            default -> lookUp(statement);
        };
    }

    private long[] lookUp(Statement statement) {
        VectorTable.Entry entry = VectorTable.find(statement.mnemonic());
        boolean wideProduct = entry.types().equals("iil");
        long[][] sources = new long[3][Wave.LANES];
        for (int i = 0; i < entry.types().length(); i++) {
            boolean accumulator = i == 2 && statement.mnemonic().startsWith("v_fmac");
            Term source = statement.term(accumulator ? 0 : wideProduct ? i + 2 : i + 1);
            sources[i] = operand(source, entry.types().charAt(i));
            if (wideProduct && source.overlaps(statement.term(0))) {
                // LLVM lets the result overlap the high word of an addend that it has left undefined.
                Fault.unless(
                        source.index() + 1 == statement.term(0).index(), "hazard: a 64-bit product overlaps a source");
                Arrays.setAll(sources[i], lane -> sources[2][lane] ^ 0xbad00000000L);
            }
        }
        Fault.unless(!wideProduct || statement.term(1).index() == Term.NULL, "the carry of a product is not emulated");
        boolean clamp = statement.modifier("clamp", 0) != 0;
        Fault.unless(!clamp || statement.mnemonic().endsWith("_nc_u32"), "this clamp is not emulated");
        char type = entry.types().charAt(0);
        boolean ignoresNan = !wave.ieee && statement.mnemonic().matches("v_(min|max)_f..");
        long[] result = new long[Wave.LANES];
        for (int lane = 0; lane < Wave.LANES; lane++) {
            long value = entry.lane().apply(sources[0][lane], sources[1][lane], sources[2][lane]);
            if (ignoresNan && Double.isNaN(Floats.decode(value, type))) {
                value = sources[Double.isNaN(Floats.decode(sources[0][lane], type)) ? 1 : 0][lane];
            }
            result[lane] = clamp ? VectorTable.saturate(value) : value;
        }
        Matcher resultType = TYPE.matcher(statement.mnemonic());
        return resultType.find() ? wave.flushed(result, VectorTable.letter(resultType.group()), true) : result;
    }

    private void compare(Statement statement) {
        String[] parts = statement.mnemonic().split("_", -1);
        boolean toExec = parts[1].equals("cmpx");
        char type = VectorTable.letter(parts[3]);
        long[] a = read(statement.term(toExec ? 0 : 1), type);
        long[] b = read(statement.term(toExec ? 1 : 2), parts[2].equals("class") ? 'i' : type);
        if (!parts[2].equals("class")) {
            wave.flushed(a, type, false);
            wave.flushed(b, type, false);
        }
        int mask = 0;
        for (int lane = 0; lane < Wave.LANES; lane++) {
            mask |= VectorTable.compare(parts[2], parts[3], a[lane], b[lane]) ? 1 << lane : 0;
        }
        wave.writeScalar(toExec ? EXEC : statement.term(0), mask & wave.exec());
    }

    private long[] select(Statement statement) {
        long[] ifClear = read(statement.term(1), 'f');
        long[] ifSet = read(statement.term(2), 'f');
        long mask = wave.scalar(statement.terms().size() > 3 ? statement.term(3) : VCC, 'i');
        long[] result = new long[Wave.LANES];
        Arrays.setAll(result, lane -> (mask >> lane & 1) != 0 ? ifSet[lane] : ifClear[lane]);
        return result;
    }

    private long[] addWithCarry(Statement statement) {
        boolean reversed = statement.mnemonic().startsWith("v_subrev");
        long[] a = read(statement.term(reversed ? 3 : 2), 'i');
        long[] b = read(statement.term(reversed ? 2 : 3), 'i');
        long carries = statement.terms().size() > 4 ? wave.scalar(statement.term(4), 'i') : 0;
        int sign = statement.mnemonic().startsWith("v_add") ? 1 : -1;
        int mask = 0;
        for (int lane = 0; lane < Wave.LANES; lane++) {
            a[lane] += sign * (b[lane] + (carries >> lane & 1));
            mask |= a[lane] >>> 32 != 0 ? 1 << lane : 0;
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
        long mask = scale ? 0 : wave.scalar(VCC, 'i');
        for (int lane = 0; lane < Wave.LANES; lane++) {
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
        int lane =
                (named ? (int) wave.scalar(statement.term(2), 'i') : Integer.numberOfTrailingZeros(wave.exec())) & 31;
        if (statement.term(0).isVector()) {
            wave.check(statement.term(0), null);
            wave.vectors[statement.term(0).index() - Term.VGPR][lane] = (int) source[0];
        } else {
            wave.writeScalar(statement.term(0), source[lane]);
        }
        return null;
    }

    private long[] countBelow(Statement statement) {
        long[] mask = read(statement.term(1), 'i');
        long[] result = read(statement.term(2), 'i');
        for (int lane = 0; lane < Wave.LANES && statement.mnemonic().contains("_lo_"); lane++) {
            result[lane] += Long.bitCount(mask[lane] & ((1L << lane) - 1));
        }
        return result;
    }
}
