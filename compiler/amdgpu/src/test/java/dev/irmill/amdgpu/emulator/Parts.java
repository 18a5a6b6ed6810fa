package dev.irmill.amdgpu.emulator;

import java.util.Arrays;
import java.util.Set;
import java.util.stream.IntStream;

/** The bytes and halves of registers that a vector instruction selects, by {@code op_sel} or as gfx9's SDWA does. */
final class Parts {
    /** On gfx9 these keep the other half of their result's register, as all do later. The others clear it. */
    private static final Set<String> KEEPING =
            Set.of("v_fma_f16", "v_mad_u16", "v_div_fixup_f16", "v_med3_f16", "v_bitop3_b16");

    private record Field(int offset, int width) {
        static Field of(String name) {
            int width = name.startsWith("BYTE") ? 8 : name.startsWith("WORD") ? 16 : 32;
            return new Field(width == 32 ? 0 : width * (name.charAt(5) - '0'), width);
        }
    }

    private final Wave wave;

    /** The lanes that the current DPP instruction leaves alone. */
    private int[] unwritten = {};

    Parts(Wave wave) {
        this.wave = wave;
    }

    long[] read(Statement statement, Term source, int index, char type) {
        if (statement.modifiers().isEmpty()) {
            return wave.read(source, type);
        }
        if (index == 0 && statement.has("row_mask")) {
            long[] values = new CrossLaneUnit(wave).shifted(statement, wave.read(source, type));
            unwritten = IntStream.range(0, wave.lanes)
                    .filter(lane -> values[lane] < 0)
                    .toArray();
            return values;
        }
        Field field = Field.of(statement.modifiers().getOrDefault("src" + index + "_sel", "DWORD"));
        if (field.width == 32) {
            return wave.read(statement.entry("op_sel", index, 0) == 1 ? source.withHalf(Term.HIGH) : source, type);
        }
        if (type == 'h') {
            return wave.read(source.withHalf(field.offset == 0 ? Term.LOW : Term.HIGH), type);
        }
        long[] values = wave.read(source, 'i');
        long mask = type == 's' ? 0xffff : 0xffffffffL;
        Arrays.setAll(
                values,
                lane -> VectorTable.field(
                                values[lane],
                                field.offset,
                                field.width,
                                source.text().startsWith("sext"))
                        & mask);
        return values;
    }

    void write(Statement statement, long[] values) {
        Term result = statement.term(0);
        if (!result.isVector()) {
            wave.writeScalar(result, values[0]);
            return;
        }
        if (statement.has("row_mask")) {
            long[] old = wave.read(result, 'i');
            IntStream.of(unwritten).forEach(lane -> values[lane] = old[lane]);
        }
        boolean half = result.half() == 0
                && !statement.mnemonic().startsWith("v_pk_")
                && "hs".indexOf(VectorTable.resultOf(statement.mnemonic())) >= 0;
        if (half && (!wave.chip.isGfx9() || KEEPING.contains(statement.mnemonic()))) {
            wave.write(
                    result.withHalf(
                            statement.entry("op_sel", statement.terms().size() - 1, 0) == 1 ? Term.HIGH : Term.LOW),
                    values);
            return;
        }
        Field field = Field.of(statement.modifiers().getOrDefault("dst_sel", "DWORD"));
        if (half || field.width < 32) {
            String unused = statement.modifiers().getOrDefault("dst_unused", "UNUSED_PAD");
            Fault.unless(!unused.equals("UNUSED_SEXT"), "a sign-extended result is not emulated");
            long mask = ((1L << Math.min(field.width, half ? 16 : 32)) - 1) << field.offset;
            long[] old = unused.equals("UNUSED_PRESERVE") ? wave.read(result, 'i') : new long[wave.lanes];
            Arrays.setAll(values, lane -> (old[lane] & ~mask) | (values[lane] << field.offset & mask));
        }
        wave.write(result, values);
    }
}
