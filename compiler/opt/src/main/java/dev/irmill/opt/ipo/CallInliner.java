package dev.irmill.opt.ipo;

import dev.irmill.ir.Argument;
import dev.irmill.ir.Attr;
import dev.irmill.ir.Block;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.CfgEdits;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Replaces one call or invoke by the body of its callee. Whether that is allowed and wise is the caller's concern. */
public final class CallInliner {
    private final Instruction call;
    private final Function caller;
    private final Function callee;
    private final IrBuilder builder;

    private CallInliner(Instruction call) {
        this.call = call;
        this.caller = call.function();
        this.callee = Objects.requireNonNull(call.calledFunction(), "only a direct call can be inlined");
        this.builder = IrBuilder.exact(caller.module());
    }

    /** Inlines the call, and returns the copied calls that were indirect in the callee and are direct now. */
    public static List<Instruction> inline(Instruction call) {
        return new CallInliner(call).run();
    }

    private List<Instruction> run() {
        List<Value> arguments = new ArrayList<>();
        for (Argument argument : callee.arguments()) {
            arguments.add(pass(argument));
        }
        inheritProperties();
        BodyCopier copier = new BodyCopier(callee, arguments, call);
        boolean straight =
                call.opcode() == Opcode.CALL && callee.entry().terminator().opcode() == Opcode.RET;
        if (straight && !hasDynamicAlloca()) {
            call.replaceWith(copier.copyStraightLine());
            return copier.madeDirect();
        }
        Value stack = hasDynamicAlloca() ? saveStack() : null;
        Block head = call.block();
        Block rest = call.opcode() == Opcode.CALL
                ? CfgEdits.splitBefore(Objects.requireNonNull(call.next()))
                : CfgEdits.splitEdge(head, 0);
        List<Block> body = copier.copyBlocksAfter(head);
        if (stack != null) {
            builder.before(rest.firstNonPhi());
            builder.intrinsic(
                    Intrinsic.STACKRESTORE,
                    List.of(stack.type()),
                    caller.types().voidType(),
                    stack);
        }
        Value result = joinReturns(body, rest);
        List<Instruction> madeDirect = copier.madeDirect();
        if (call.opcode() == Opcode.INVOKE) {
            new InlinedUnwinding(call).redirect(body, madeDirect);
            CfgEdits.dropPhiEntries(head, call.successor(1));
        } else {
            head.terminator().erase();
        }
        call.replaceWith(result);
        head.append(Instructions.br(caller.types(), body.get(0))).setLocation(call.location());
        return madeDirect;
    }

    /** What the callee's parameter stands for: the argument, or under {@code byval} a copy of what it points to. */
    private Value pass(Argument parameter) {
        Value given = call.operand(parameter.index());
        Type copied = parameter.attributes().type(Attr.BYVAL);
        if (copied == null) {
            return given;
        }
        DataLayout layout = caller.module().layout();
        Types types = caller.types();
        long alignment = Math.max(parameter.attributes().number(Attr.ALIGN), layout.preferredAlignment(copied));
        Instruction slot = Instructions.alloca(copied, types.i32().constant(1), alignment, layout.allocaAddressSpace());
        caller.entry().prepend(slot);
        builder.before(call);
        List<Type> overloads = List.of(slot.type(), given.type(), types.i64());
        Value size = types.i64().constant(layout.allocSize(copied));
        builder.intrinsic(Intrinsic.MEMCPY, overloads, types.voidType(), slot, given, size, types.bool(false));
        return builder.cast(Opcode.ADDRSPACECAST, slot, given.type());
    }

    private void inheritProperties() {
        if (caller.personality() == null) {
            caller.setPersonality(callee.personality());
        }
        InlineAttributes.merge(caller, callee);
    }

    private boolean hasDynamicAlloca() {
        for (Block block = callee.firstBlock(); block != null; block = block.next()) {
            for (Instruction at = block.first(); at != null; at = at.next()) {
                if (at.opcode() == Opcode.ALLOCA && !BodyCopier.isFixedSlot(at)) {
                    return true;
                }
            }
        }
        return false;
    }

    private Value saveStack() {
        Type pointer = caller.types().pointer(caller.module().layout().allocaAddressSpace());
        return builder.before(call).intrinsic(Intrinsic.STACKSAVE, List.of(pointer), pointer);
    }

    /** Turns the copied returns into branches to the rest of the caller, and gives the value that they return. */
    private Value joinReturns(List<Block> body, Block rest) {
        Instruction result = Instructions.phi(call.type());
        for (Block block : body) {
            Instruction end = block.terminator();
            if (end.opcode() == Opcode.RET) {
                if (end.operandCount() > 0) {
                    result.addIncoming(end.operand(0), block);
                }
                builder.before(end).br(rest);
                end.erase();
            }
        }
        if (result.operandCount() == 0) {
            return call.type().poison();
        }
        return result.operandCount() == 1 ? result.operand(0) : rest.prepend(result);
    }
}
