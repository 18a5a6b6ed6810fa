package dev.irmill.x86.assembler;

import com.github.icedland.iced.x86.Code;
import com.github.icedland.iced.x86.CpuidFeature;
import com.github.icedland.iced.x86.Mnemonic;
import com.github.icedland.iced.x86.info.OpCodeOperandKind;
import dev.irmill.codegen.assembly.Encoding;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** One way to encode an instruction, and the order in which such ways are preferred. */
record Choice(Form form, List<Arg> operands, Encoding encoding) {
    /** Of equal ones, the first is taken. */
    static final Comparator<Choice> PREFERENCE = Comparator.comparingInt(Choice::generation)
            .thenComparingInt(choice -> choice.encoding().bytes().length)
            .thenComparing(Choice::hasWideImmediate)
            .thenComparing(Choice::readsMemoryAsInteger)
            .thenComparing(Choice::isFusedWithoutW);

    /** Extensions that gave VEX forms to what AVX-512 had first. Those are used only when asked for. */
    private static final Set<Integer> LATE_VEX =
            Set.of(CpuidFeature.AVX_VNNI, CpuidFeature.AVX_IFMA, CpuidFeature.AVX_NE_CONVERT);

    /** If the text gives no size, these work on the least that they can, 16 bits aside. */
    private static final Set<Integer> SMALLEST_BY_DEFAULT = Set.of(
            Mnemonic.NOP,
            Mnemonic.BT,
            Mnemonic.BTC,
            Mnemonic.BTR,
            Mnemonic.BTS,
            Mnemonic.CALL,
            Mnemonic.JMP,
            Mnemonic.MOVSX,
            Mnemonic.MOVZX,
            Mnemonic.MOVSXD,
            Mnemonic.CVTSI2SS,
            Mnemonic.CVTSI2SD,
            Mnemonic.VCVTSI2SS,
            Mnemonic.VCVTSI2SD,
            Mnemonic.VCVTSI2SH,
            Mnemonic.VCVTUSI2SS,
            Mnemonic.VCVTUSI2SD,
            Mnemonic.VCVTUSI2SH);

    private int generation() {
        if (form.isEvex()) {
            return 1;
        }
        return form.isVex() && Arrays.stream(Code.cpuidFeatures(form.code())).anyMatch(LATE_VEX::contains) ? 2 : 0;
    }

    private boolean hasWideImmediate() {
        return form.has(OpCodeOperandKind.IMM16);
    }

    /** {@code movq} has such a form beside the one for vectors. */
    private boolean readsMemoryAsInteger() {
        return form.has(OpCodeOperandKind.R64_OR_MEM) && touchesMemory();
    }

    /** FMA4 has two encodings for four registers. */
    private boolean isFusedWithoutW() {
        return form.isVex() && form.info().getW() == 0 && Code.cpuidFeatures(form.code())[0] == CpuidFeature.FMA4;
    }

    private boolean touchesMemory() {
        return !form.isBranch() && operands.stream().anyMatch(Arg.Mem.class::isInstance);
    }

    /** Whether the text leaves open which of the two it means. */
    boolean conflictsWith(Choice other) {
        boolean sized = touchesMemory() || form.info().isInputOutput();
        boolean differ = form.memorySize() != other.form.memorySize()
                || (form.info().isInputOutput()
                        && form.info().getOperandSize() != other.form.info().getOperandSize());
        return sized && differ && !SMALLEST_BY_DEFAULT.contains(form.info().getMnemonic());
    }
}
