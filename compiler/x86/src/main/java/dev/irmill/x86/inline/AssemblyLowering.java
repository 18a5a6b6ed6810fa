package dev.irmill.x86.inline;

import dev.irmill.codegen.demand.Refusals;
import dev.irmill.ir.Attr;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Block;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Function;
import dev.irmill.ir.InlineAsm;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IntType;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.opt.machine.Subtarget;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Settles the constraints of a function's inline assembly. Afterwards each operand is one of:
 *
 * <ul>
 *   <li>a register, by the code of a {@link Place}, with a type that it holds;
 *   <li>{@code *m}, memory at a pointer;
 *   <li>{@code i}, a constant;
 *   <li>a number, for an input that shares the register of that output;
 *   <li>{@code !} and a number, for that successor of a {@code callbr}.
 * </ul>
 */
public final class AssemblyLowering {
    /** What would put code into a naked function. */
    private static final List<String> FRAME_ATTRIBUTES = List.of(
            "frame-pointer",
            "stackrealign",
            "probe-stack",
            "fentry-call",
            "zero-call-used-regs",
            "instrument-function-entry-inlined",
            "instrument-function-exit-inlined");

    private AssemblyLowering() {}

    public static void run(Function function, Subtarget subtarget, Refusals refusals) {
        if (function.has(Attr.NAKED)) {
            dropFrameAttributes(function);
        }
        if (calls(function).isEmpty()) {
            return;
        }
        CfgEdits.removeUnreachable(function);
        Codes codes = new Codes(function.module(), subtarget);
        List<Instruction> calls = calls(function).stream()
                .map(AssemblyLowering::withoutNeedlessPad)
                .toList();
        Map<Instruction, Instruction> slots = BranchExits.prepare(function, calls, codes);
        for (Instruction call : calls) {
            InlineAsm asm = (InlineAsm) call.callee();
            try {
                new CallRewriter(call, asm, codes, slots.get(call)).run();
            } catch (CompileException refusal) {
                refusals.add(refusal);
                drop(call);
            }
        }
    }

    /** So that the rest of the function can be looked at for more causes. */
    private static void drop(Instruction call) {
        if (call.is(Opcode.INVOKE)) {
            CfgEdits.keepOnlyEdge(call.block(), 0);
        } else if (call.isTerminator()) {
            IntType exit = call.function().types().i32();
            Instruction anyExit =
                    Instructions.switchOn(exit.undef(), call.successor(0)).insertBefore(call);
            for (int slot = 1; slot < call.successorCount(); slot++) {
                anyExit.addCase(exit.constant(slot), call.successor(slot));
            }
            call.erase();
        } else if (call.type().isVoid()) {
            call.erase();
        } else {
            call.replaceWith(call.type().poison());
        }
    }

    private static List<Instruction> calls(Function function) {
        List<Instruction> calls = new ArrayList<>(0);
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            for (Instruction at = block.first(); at != null; at = at.next()) {
                if (at.opcode().isCall() && at.callee() instanceof InlineAsm) {
                    calls.add(at);
                }
            }
        }
        return calls;
    }

    /** Whether an argument of a lowered call must stay a constant. */
    public static boolean isImmediate(Instruction call, int argument) {
        if (!call.opcode().isCall() || !(call.callee() instanceof InlineAsm asm)) {
            return false;
        }
        List<Constraint> passed = Constraint.parseAll(asm.constraints()).stream()
                .filter(Constraint::hasArgument)
                .toList();
        return passed.get(argument).code().equals("i");
    }

    /** Makes a plain call of an invoke that cannot unwind. */
    private static Instruction withoutNeedlessPad(Instruction invoke) {
        InlineAsm asm = (InlineAsm) invoke.callee();
        if (!invoke.is(Opcode.INVOKE)
                || (asm.has(InlineAsm.Option.UNWIND) && !asm.text().isBlank())) {
            return invoke;
        }
        List<Value> arguments = IntStream.range(0, invoke.argumentCount())
                .mapToObj(invoke::operand)
                .toList();
        Instruction call = Instructions.call(invoke.callSite(), asm, arguments).insertBefore(invoke);
        call.setLocation(invoke.location());
        CfgEdits.dropPhiEntries(invoke.block(), invoke.successor(1));
        Instructions.br(invoke.function().types(), invoke.successor(0)).insertBefore(invoke);
        invoke.replaceWith(call);
        return call;
    }

    private static void dropFrameAttributes(Function function) {
        AttributeSet kept = function.attributes().function();
        for (Attr attribute : List.of(Attr.SSP, Attr.SSPSTRONG, Attr.SSPREQ, Attr.ALIGNSTACK)) {
            kept = kept.without(attribute);
        }
        for (String name : FRAME_ATTRIBUTES) {
            kept = kept.without(name, true);
        }
        function.setAttributes(function.attributes().withFunction(kept));
    }
}
