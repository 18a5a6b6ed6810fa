package dev.irmill.amdgpu.emit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.amdgpu.isa.Access;
import dev.irmill.amdgpu.isa.CacheBits;
import dev.irmill.amdgpu.isa.Format;
import dev.irmill.amdgpu.isa.Generation;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.Processor;
import dev.irmill.amdgpu.isa.RowCheck;
import dev.irmill.amdgpu.isa.Space;
import dev.irmill.amdgpu.isa.WaitField;
import dev.irmill.amdgpu.isa.WaveCode;
import dev.irmill.codegen.bytes.ByteSink;
import dev.irmill.codegen.demand.Refusals;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.io.IrReader;
import dev.irmill.testing.Command;
import dev.irmill.testing.Llvm;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Compares the encoding of every instruction in the table with llvm-mc's for its text. */
class EncoderTest {
    private final IrModule module = IrReader.parse("define void @f() {\n ret void\n}");
    private WaveCode wave;
    private Generation generation;

    @ParameterizedTest
    @FieldSource("dev.irmill.amdgpu.isa.Processor#ALL")
    void agreesWithLlvm(Processor processor) {
        wave = new WaveCode(module.definitions().get(0), processor);
        generation = processor.generation();
        List<Integer> instructions = new ArrayList<>();
        for (Op op : Op.values()) {
            if (!processor.has(op) || isCheckedInKernels(op)) {
                continue;
            }
            if (op.isAccess()) {
                instructions.addAll(accesses(op));
            } else if (op.on(generation).format() != Format.PSEUDO && !op.isBranch()) {
                for (int variant = 0; variant < 6; variant++) {
                    int instruction = arithmetic(op, variant);
                    if (variant == 0 || RowCheck.faultOf(wave, instruction) == null) {
                        instructions.add(instruction);
                    }
                }
            }
        }
        InstructionPrinter printer =
                new InstructionPrinter(wave.code(), generation, "", new ModuleData(module, new Refusals()));
        String text = instructions.stream().map(printer::print).collect(Collectors.joining("\n"));
        byte[] input = text.getBytes(StandardCharsets.UTF_8);
        List<String> theirs = Command.runWithInput(
                        input, Llvm.tool("llvm-mc"), "-triple=amdgcn", "-mcpu=" + processor, "-show-encoding")
                .succeeded()
                .text()
                .lines()
                .filter(line -> line.contains("encoding:"))
                .toList();
        List<String> different = new ArrayList<>();
        for (int i = 0; i < instructions.size(); i++) {
            ByteSink ours = new ByteSink();
            new Encoder(wave.code(), generation, ours).encode(instructions.get(i));
            if (!theirs.get(i)
                    .endsWith("[" + HexFormat.ofDelimiter(",").withPrefix("0x").formatHex(ours.toArray()) + "]")) {
                different.add(theirs.get(i));
            }
        }
        assertThat(different).isEmpty();
    }

    /** The operands of these depend on each other. The tests that run them also reassemble their text. */
    private static boolean isCheckedInKernels(Op op) {
        return op == Op.V_DUAL
                || op == Op.V_MOV_B32_DPP
                || op == Op.DS_SWIZZLE_B32
                || op.isDotProduct()
                || op.isMatrixProduct()
                || op.mnemonic().matches("image_.*|.*format.*|v_permlane.*");
    }

    private static long vgprs(int first, int count) {
        return sgprs(Operands.FIRST_VGPR + first, count);
    }

    private static long sgprs(int first, int count) {
        return Operand.part(Operand.physical(first, Operand.USE), 0, count);
    }

    /**
     * The variants have registers, a literal, an inline float, a negative integer, modifiers, and masks outside VCC.
     */
    private int arithmetic(Op op, int variant) {
        List<Long> operands = new ArrayList<>();
        long mask = sgprs(
                variant == 5 && op.encodedSources() == op.sources().length() ? 10 : Operands.VCC, wave.maskWords());
        for (char kind : op.results().toCharArray()) {
            int width = kind == 'w' || kind == 't' ? 2 : 1;
            operands.add(Operands.written(
                    kind == 'c' ? mask : kind == 's' || kind == 't' ? sgprs(20, width) : vgprs(200, width)));
        }
        for (int i = 0; i < op.sources().length(); i++) {
            char kind = op.sources().charAt(i);
            operands.add(
                    switch (kind) {
                        case 'm' -> mask;
                        case 'r' ->
                            Operands.word(
                                    variant + 1 + (Operands.isFloat(op.sources().charAt(0)) ? variant % 2 * 8 : 0));
                        case 'k' -> Operands.word(field(op, variant));
                        default -> source(op, i, variant);
                    });
        }
        return wave.create(op, operands.stream().mapToLong(Long::longValue).toArray());
    }

    private int field(Op op, int variant) {
        if (op.on(generation).format() == Format.CACHE) {
            return generation == Generation.CDNA3
                    ? variant % 4
                    : generation == Generation.RDNA4 ? variant % 4 << CacheBits.SCOPE_SHIFT : 0;
        }
        return op == Op.S_WAITCNT ? new WaitField(9 * variant, 7).bits(generation) : variant;
    }

    private static long source(Op op, int index, int variant) {
        if (op == Op.S_BARRIER_SIGNAL) {
            return Operands.ALL_ONES;
        }
        char kind = op.sources().charAt(index);
        int width = kind == 'l' || kind == 'd' ? 2 : 1;
        if (op.mnemonic().contains("lane")) {
            return index == 0 && op != Op.V_WRITELANE_B32 ? vgprs(3, 1) : sgprs(4, 1);
        }
        long register = op.isVectorAlu() ? vgprs(130 + 2 * index, width) : sgprs(30 + 2 * index, width);
        if (index > 0 || kind == 'l' || op.mnemonic().contains("div_scale")) {
            return register;
        }
        return switch (variant) {
            case 1 -> Operands.word(0x1234);
            case 2 -> Operands.word(kind == 'h' ? 0xbc00 : kind == 'd' ? 0xbff00000 : 0xbf800000);
            case 3 -> Operands.word(kind == 'i' ? -7 : 0);
            case 4 -> Operands.isFloat(kind) ? register | Operands.MODIFIERS : register;
            default -> register;
        };
    }

    private List<Integer> accesses(Op op) {
        long none = Operands.NONE;
        int words = Processor.divideUp(op.bytes(), 4);
        if (op.hasTwoOffsets()) {
            Access both = new Access(none, vgprs(1, 1), none, none, none, 0xfe03, Space.LDS, 0);
            Access form = op.isLoad()
                    ? both.withResult(vgprs(140, words))
                    : both.withData(vgprs(150, words / 2), vgprs(160, words / 2));
            return List.of(wave.create(op, form.operands()));
        }
        boolean store = op.mnemonic().matches("(ds_)?store_.*");
        long result = store
                ? none
                : Operands.written(op.on(generation).format() == Format.SMEM ? sgprs(8, words) : vgprs(140, words));
        long data = op.isLoad() ? none : vgprs(150, op.mnemonic().contains("cmpswap") ? 2 * words : words);
        int forStores = switch (generation) {
            case CDNA2 -> CacheBits.SLC;
            case CDNA3 -> CacheBits.SC1 | CacheBits.NT;
            case RDNA3 -> CacheBits.DLC | CacheBits.SLC;
            case RDNA4 -> CacheBits.SCOPE_DEV | CacheBits.TH_NT;
        };
        int cache = store ? forStores : CacheBits.RETURNS;
        List<Access> forms = new ArrayList<>();
        if (op.on(generation).format() == Format.SMEM) {
            forms.add(new Access(result, none, none, none, sgprs(4, 2), 0x12340, Space.SCALAR, 0));
        } else if (op.on(generation).format() == Format.DS) {
            long compared = op.mnemonic().contains("cmpstore") ? vgprs(160, words) : none;
            forms.add(new Access(result, vgprs(1, 1), data, compared, none, 0xabc0, Space.LDS, 0));
        } else {
            forms.add(new Access(result, vgprs(2, 2), data, none, none, 4092, Space.FLAT, cache));
            forms.add(new Access(result, vgprs(1, 1), data, none, sgprs(6, 2), -8, Space.GLOBAL, cache));
            if (store || op.isLoad()) {
                forms.add(new Access(result, vgprs(1, 1), data, none, none, 16, Space.SCRATCH, 0));
                forms.add(new Access(result, none, data, none, sgprs(7, 1), 0, Space.SCRATCH, 0));
            }
        }
        return forms.stream().map(form -> wave.create(op, form.operands())).toList();
    }
}
