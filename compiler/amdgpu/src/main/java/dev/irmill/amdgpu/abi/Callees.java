package dev.irmill.amdgpu.abi;

import dev.irmill.ir.Block;
import dev.irmill.ir.Function;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.InlineAsm;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * What the functions that were not inlined need from any kernel that makes a call.
 *
 * @param hiddenBytes those of the hidden arguments that they may read
 * @param variables in LDS, which have one address in all such kernels
 */
public record Callees(Set<Input> inputs, BitSet hiddenBytes, List<GlobalVariable> variables) {
    public static final Callees NONE = of(List.of());

    public static Callees of(List<Function> functions) {
        Set<Input> inputs = EnumSet.noneOf(Input.class);
        BitSet hiddenBytes = new BitSet();
        Set<GlobalVariable> variables = new LinkedHashSet<>();
        for (Function function : functions) {
            hiddenBytes.or(KernelArguments.hiddenBytesReadBy(function));
            for (Block block : function.blocks()) {
                for (Instruction at : block) {
                    KernelInterface.survey(at, inputs, variables);
                }
            }
        }
        if (!hiddenBytes.isEmpty()) {
            inputs.add(Input.KERNARG_PTR);
        }
        if (inputs.contains(Input.ITEM_Y) || inputs.contains(Input.ITEM_Z)) {
            inputs.add(Input.ITEM_X);
        }
        return new Callees(inputs, hiddenBytes, List.copyOf(variables));
    }

    /** Whether an instruction calls a function, and not an intrinsic or inline assembly. */
    public static boolean isCall(Instruction instruction) {
        return instruction.opcode().isCall()
                && instruction.intrinsic() == Intrinsic.NONE
                && !(instruction.is(Opcode.CALL) && instruction.callee() instanceof InlineAsm);
    }

    public static List<Instruction> callsIn(Function function) {
        List<Instruction> calls = new ArrayList<>();
        for (Block block : function.blocks()) {
            for (Instruction at : block) {
                if (isCall(at)) {
                    calls.add(at);
                }
            }
        }
        return calls;
    }
}
