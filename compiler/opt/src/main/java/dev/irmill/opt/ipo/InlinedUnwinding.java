package dev.irmill.opt.ipo;

import dev.irmill.ir.Block;
import dev.irmill.ir.Effects;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.opt.flow.Calls;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Makes exceptions that leave an inlined body arrive where the invoke's did. Calls become invokes of the same landing
 * pad; the body's own pads also catch what that pad catches; and a {@code resume} joins the code behind that pad.
 */
final class InlinedUnwinding {
    private final Block invoking;
    private final Block padBlock;
    private final Instruction pad;
    private final List<Instruction> padPhis;
    private final List<Value> padPhiValues = new ArrayList<>();

    InlinedUnwinding(Instruction invoke) {
        this.invoking = invoke.block();
        this.padBlock = invoke.successor(1);
        this.pad = padBlock.firstNonPhi();
        this.padPhis = padBlock.phis();
        for (Instruction phi : padPhis) {
            padPhiValues.add(phi.incomingValue(invoking));
        }
    }

    /** Calls of the given list that become invokes are replaced in it. */
    void redirect(List<Block> body, List<Instruction> tracked) {
        List<Instruction> resumes = new ArrayList<>();
        for (Block block : body) {
            if (block.terminator().opcode() == Opcode.RESUME) {
                resumes.add(block.terminator());
            }
            if (block.isExceptionPad()) {
                inheritClauses(block.firstNonPhi());
            }
            Instruction at = block.last();
            while (at != null) {
                Instruction earlier = at.previous();
                if (at.opcode() == Opcode.CALL && Effects.mayUnwind(at)) {
                    Collections.replaceAll(tracked, at, toInvoke(at));
                }
                at = earlier;
            }
        }
        if (!resumes.isEmpty()) {
            joinBehindPad(resumes);
        }
    }

    private void inheritClauses(Instruction inner) {
        Set<Value> clauses = new LinkedHashSet<>();
        for (Instruction from : List.of(inner, pad)) {
            for (int i = 0; i < from.operandCount(); i++) {
                clauses.add(from.operand(i));
            }
        }
        Instruction merged = Instructions.of(Opcode.LANDING_PAD, inner.type(), clauses.toArray(new Value[0]));
        merged.setFlags(inner.flags() | pad.flags());
        merged.setLocation(inner.location());
        inner.replaceWith(merged.insertBefore(inner));
    }

    private Instruction toInvoke(Instruction call) {
        Block block = call.block();
        Block rest = CfgEdits.splitBefore(Objects.requireNonNull(call.next()));
        block.terminator().erase();
        Instruction invoke = block.append(Calls.withOpcode(call, Opcode.INVOKE, rest, padBlock));
        call.replaceWith(invoke);
        for (int i = 0; i < padPhis.size(); i++) {
            padPhis.get(i).addIncoming(padPhiValues.get(i), block);
        }
        return invoke;
    }

    private void joinBehindPad(List<Instruction> resumes) {
        Block behind = CfgEdits.splitBefore(Objects.requireNonNull(pad.next()));
        for (int i = 0; i < padPhis.size(); i++) {
            Instruction joined = reroute(padPhis.get(i), behind);
            for (Instruction resume : resumes) {
                joined.addIncoming(padPhiValues.get(i), resume.block());
            }
        }
        Instruction exception = reroute(pad, behind);
        for (Instruction resume : resumes) {
            Block block = resume.block();
            exception.addIncoming(resume.operand(0), block);
            resume.erase();
            block.append(Instructions.br(block.function().types(), behind));
        }
    }

    /** Makes all users of one of the pad block's values use a new phi behind it, and returns that phi. */
    private Instruction reroute(Instruction value, Block behind) {
        Instruction twin = value.copy().insertBefore(value);
        Instruction phi = behind.prepend(Instructions.phi(value.type()));
        value.replaceWith(phi);
        phi.addIncoming(twin, padBlock);
        return phi;
    }
}
