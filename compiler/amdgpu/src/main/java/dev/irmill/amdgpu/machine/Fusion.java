package dev.irmill.amdgpu.machine;

import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.WaveCode;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Joins two vector instructions of a block into one with three sources. The first is left for {@link DeadCode}. */
public final class Fusion {
    /** {@code outer(inner(a, b), c)} is {@code fused(a, b, c)}, where a shift's amount is its second operand. */
    private record Rule(Op outer, Op inner, Op fused) {}

    private static final List<Rule> RULES = List.of(
            new Rule(Op.V_ADD_NC_U32, Op.V_LSHLREV_B32, Op.V_LSHL_ADD_U32),
            new Rule(Op.V_ADD_NC_U32, Op.V_MUL_U32_U24, Op.V_MAD_U32_U24),
            new Rule(Op.V_ADD_NC_U32, Op.V_MUL_I32_I24, Op.V_MAD_I32_I24),
            new Rule(Op.V_ADD_NC_U32, Op.V_XOR_B32, Op.V_XAD_U32),
            new Rule(Op.V_ADD_NC_U32, Op.V_ADD_NC_U32, Op.V_ADD3_U32),
            new Rule(Op.V_OR_B32, Op.V_LSHLREV_B32, Op.V_LSHL_OR_B32),
            new Rule(Op.V_OR_B32, Op.V_AND_B32, Op.V_AND_OR_B32),
            new Rule(Op.V_OR_B32, Op.V_OR_B32, Op.V_OR3_B32),
            new Rule(Op.V_XOR_B32, Op.V_XOR_B32, Op.V_XOR3_B32),
            new Rule(Op.V_LSHLREV_B32, Op.V_ADD_NC_U32, Op.V_ADD_LSHL_U32),
            new Rule(Op.V_AND_B32, Op.V_LSHRREV_B32, Op.V_BFE_U32));

    private static final Set<Op> PARTS =
            RULES.stream().flatMap(rule -> Stream.of(rule.outer, rule.inner)).collect(Collectors.toSet());

    private final WaveCode wave;
    private final MachineFunction code;
    private final int[] uses;

    /** The two-source instructions of the block so far, by their result. */
    private final Map<Long, Integer> candidates = new HashMap<>();

    private Fusion(WaveCode wave) {
        this.wave = wave;
        this.code = wave.code();
        this.uses = new int[code.registerCount()];
    }

    public static void run(WaveCode wave) {
        Fusion fusion = new Fusion(wave);
        wave.code().blocks().forEach(fusion::countUses);
        wave.code().blocks().forEach(fusion::fuseWithin);
    }

    private void countUses(MachineBlock block) {
        for (int instruction : block.code().toArray()) {
            for (int i = 0; i < code.operandCount(instruction); i++) {
                long operand = code.operand(instruction, i);
                if (Operand.isVirtual(operand) && Operand.isUse(operand)) {
                    uses[Operand.index(operand)]++;
                }
            }
        }
    }

    private void fuseWithin(MachineBlock block) {
        candidates.clear();
        for (int i = 0; i < block.code().size(); i++) {
            int instruction = block.code().get(i);
            if (!PARTS.contains(Op.of(code, instruction))) {
                continue;
            }
            int fused = fuse(instruction);
            if (fused >= 0) {
                block.code().set(i, fused);
            } else if (uses[Operand.index(code.operand(instruction, 0))] == 1) {
                candidates.put(Operands.read(code.operand(instruction, 0)), instruction);
            }
        }
    }

    private int fuse(int outer) {
        for (Rule rule : RULES) {
            for (int side = 2; rule.outer == Op.of(code, outer) && side >= (rule.outer.commutes() ? 1 : 2); side--) {
                Integer inner = candidates.get(code.operand(outer, side));
                long third = thirdSource(rule, code.operand(outer, 3 - side));
                if (inner == null || rule.inner != Op.of(code, inner) || third == Operands.NONE) {
                    continue;
                }
                // Those that do not commute are the shifts, which take the amount first.
                int first = rule.inner.commutes() ? 1 : 2;
                long[] sources = {code.operand(inner, first), code.operand(inner, 3 - first), third};
                if (wave.processor().has(rule.fused) && wave.excessSource(rule.fused, sources) < 0) {
                    return wave.create(rule.fused, code.operand(outer, 0), sources[0], sources[1], sources[2]);
                }
            }
        }
        return -1;
    }

    /** A field extraction takes the width of its mask, which must be of low bits. */
    private static long thirdSource(Rule rule, long source) {
        if (rule.fused != Op.V_BFE_U32) {
            return source;
        }
        boolean lowBits = Operand.isImmediate(source) && Integer.bitCount(Operands.value(source) + 1) == 1;
        return lowBits ? Operands.word(Integer.bitCount(Operands.value(source))) : Operands.NONE;
    }
}
