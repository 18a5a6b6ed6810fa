package dev.irmill.amdgpu.machine;

import dev.irmill.amdgpu.isa.DualPart;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.WaveCode;
import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Pairs short vector instructions on RDNA, where a wave of 32 lanes can issue two at once. Each half has its own ports
 * to the register file: the results must be one even and one odd, and sources in the same place must be in different
 * banks, of which there are four. The two share the constant bus.
 */
public final class DualIssue {
    private static final int REACH = 8;
    private static final int BANKS = 4;

    /** One half. Its second source is a VGPR, or zero if it has none. */
    private record Half(DualPart part, long result, long first, long second, long implied) {}

    private final WaveCode wave;
    private final MachineFunction code;

    private DualIssue(WaveCode wave) {
        this.wave = wave;
        this.code = wave.code();
    }

    /** Runs on allocated code. */
    public static void form(WaveCode wave) {
        if (wave.processor().has(Op.V_DUAL)) {
            wave.code().blocks().forEach(new DualIssue(wave)::pairWithin);
        }
    }

    private void pairWithin(MachineBlock block) {
        int[] all = block.code().toArray();
        BitSet taken = new BitSet();
        IntList paired = new IntList();
        for (int i = taken.nextClearBit(0); i < all.length; i = taken.nextClearBit(i + 1)) {
            paired.add(formsOf(all[i]).isEmpty() ? all[i] : withPartner(all, i, taken));
        }
        block.setCode(paired);
    }

    /** Looks for a later instruction that can move up to this one. */
    private int withPartner(int[] all, int position, BitSet taken) {
        Footprint passed = new Footprint(code);
        passed.add(all[position]);
        for (int i = taken.nextClearBit(position + 1);
                i < Math.min(all.length, position + REACH) && !passed.isBarrier();
                i = taken.nextClearBit(i + 1)) {
            int dual = passed.conflictsWith(all[i]) ? -1 : pair(all[position], all[i]);
            if (dual >= 0) {
                taken.set(i);
                return dual;
            }
            passed.add(all[i]);
        }
        return all[position];
    }

    private int pair(int earlier, int later) {
        for (Half a : formsOf(earlier)) {
            for (Half b : formsOf(later)) {
                if (fit(a, b)) {
                    return a.part.canBeFirst() ? create(a, b) : create(b, a);
                }
            }
        }
        return -1;
    }

    /** The ways in which an instruction can be a half. */
    private List<Half> formsOf(int instruction) {
        Op op = Op.of(code, instruction);
        DualPart part = DualPart.standingFor(op);
        if (part == null) {
            return List.of();
        }
        long result = code.operand(instruction, 0);
        long first = code.operand(instruction, 1);
        long second = part == DualPart.MOV_B32 ? Operands.ZERO : code.operand(instruction, 2);
        long implied = op.sources().length() > 2 ? code.operand(instruction, 3) : Operands.NONE;
        boolean impliedFits = implied == Operands.NONE
                || implied == (part == DualPart.FMAC_F32 ? Operands.read(result) : Operands.physical(Operands.VCC, 1));
        if (!impliedFits || isModified(first) || isModified(second)) {
            return List.of();
        }
        List<Half> forms = new ArrayList<>();
        if (part == DualPart.MOV_B32 || Operands.isVgpr(second)) {
            forms.add(new Half(part, result, first, second, implied));
        }
        if ((op.commutes() || part == DualPart.FMAC_F32) && Operands.isVgpr(first)) {
            forms.add(new Half(part, result, second, first, implied));
        }
        return forms;
    }

    private static boolean isModified(long source) {
        return Operand.isRegister(source) && Operand.has(source, Operands.MODIFIERS);
    }

    private static boolean fit(Half a, Half b) {
        boolean twoLiterals =
                Operands.isLiteral(a.first, 'i') && Operands.isLiteral(b.first, 'i') && a.first != b.first;
        long onBus = LongStream.of(a.first, b.first, a.implied, b.implied)
                .filter(DualIssue::takesBus)
                .count();
        return (a.part.canBeFirst() || b.part.canBeFirst())
                && (Operand.index(a.result) + Operand.index(b.result)) % 2 == 1
                && !shareBank(a.first, b.first)
                && !shareBank(a.second, b.second)
                && !twoLiterals
                && onBus <= 2;
    }

    private static boolean takesBus(long source) {
        return Operands.isLiteral(source, 'i') || (Operand.isRegister(source) && !Operands.isVgpr(source));
    }

    private static boolean shareBank(long a, long b) {
        return Operands.isVgpr(a) && Operands.isVgpr(b) && Operand.index(a) % BANKS == Operand.index(b) % BANKS;
    }

    private int create(Half x, Half y) {
        return wave.create(
                Op.V_DUAL,
                x.result,
                y.result,
                x.first,
                x.second,
                y.first,
                y.second,
                Operands.word(x.part.ordinal()),
                Operands.word(y.part.ordinal()),
                x.implied,
                y.implied);
    }
}
