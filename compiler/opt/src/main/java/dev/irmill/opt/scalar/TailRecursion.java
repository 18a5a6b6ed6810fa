package dev.irmill.opt.scalar;

import dev.irmill.ir.Argument;
import dev.irmill.ir.Block;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.ir.debug.Records;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.ssa.Phis;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns a function's last call of itself into a jump to its start. If the call's result is first combined with another
 * value, as in {@code n * f(n - 1)}, those values gather in an accumulator, which every return then applies.
 */
final class TailRecursion {
    /** @param fold the operation between the call and the return; null if there is none */
    private record Site(Instruction call, @Nullable Instruction fold) {}

    private final Function function;
    private final List<Site> sites = new ArrayList<>();
    private final List<Instruction> parameters = new ArrayList<>();
    private @Nullable Opcode operation;

    private TailRecursion(Function function) {
        this.function = function;
    }

    /** Takes the function's calls of itself. It must have no stack slots. Returns whether it changed. */
    static boolean eliminate(Function function, List<Instruction> calls, PassContext context) {
        if (calls.isEmpty() || function.type().isVarArgs() || function.isInterposable() || hasMustTail(function)) {
            return false;
        }
        TailRecursion recursion = new TailRecursion(function);
        calls.forEach(recursion::consider);
        if (recursion.sites.isEmpty()) {
            return false;
        }
        recursion.makeLoop();
        context.fired(Rewrite.RECURSION_TO_LOOP);
        context.askForCleanup();
        return true;
    }

    /** No accumulator may come between such a call and its return. */
    private static boolean hasMustTail(Function function) {
        return function.blocks().stream()
                .map(block -> block.terminator().previous())
                .anyMatch(last -> last != null && last.is(Opcode.CALL) && last.has(Flags.MUST_TAIL));
    }

    private void consider(Instruction call) {
        if (!call.callSite().bundles().isEmpty() || call.has(Flags.NO_TAIL)) {
            return;
        }
        Instruction next = Objects.requireNonNull(call.next());
        if (isReturned(call, next)) {
            sites.add(new Site(call, null));
        } else if (accumulates(next, call) && isReturned(next, Objects.requireNonNull(next.next()))) {
            operation = next.opcode();
            sites.add(new Site(call, next));
        }
    }

    private boolean accumulates(Instruction fold, Instruction call) {
        Opcode opcode = fold.opcode();
        return (opcode == Opcode.ADD || opcode == Opcode.MUL || opcode.isBitwise())
                && (operation == null || operation == opcode)
                && call.hasOneUse()
                && (fold.operand(0) == call || fold.operand(1) == call);
    }

    /** Whether this instruction returns the value, at once or in the block that it jumps to. */
    private static boolean isReturned(Instruction value, Instruction end) {
        Instruction exit = end.is(Opcode.BR) ? end.successor(0).firstNonPhi() : end;
        if (!exit.is(Opcode.RET) || exit.operandCount() == 0) {
            return exit.is(Opcode.RET);
        }
        Value result = exit == end ? exit.operand(0) : Phis.translate(exit.operand(0), exit.block(), end.block());
        return result == value && value.hasOneUse();
    }

    private void makeLoop() {
        Block header = function.entry();
        Block entry = new Block(null);
        entry.placeBefore(header);
        entry.append(Instructions.br(function.types(), header));
        function.arguments().forEach(argument -> parameters.add(header.prepend(Instructions.phi(argument.type()))));
        useParameters();
        function.arguments()
                .forEach(argument -> parameters.get(argument.index()).addIncoming(argument, entry));
        Instruction total = operation == null
                ? null
                : header.prepend(Instructions.phi(function.type().result()));
        if (total != null) {
            long neutral = operation == Opcode.AND ? -1 : operation == Opcode.MUL ? 1 : 0;
            total.addIncoming(Constants.integer(total.type(), neutral), entry);
        }
        sites.forEach(site -> jump(site, header, total));
        for (Block block = header; block != null && total != null; block = block.next()) {
            Instruction end = block.terminator();
            if (end.is(Opcode.RET)) {
                end.setOperand(0, combined(total, end.operand(0), end));
            }
        }
        CfgEdits.removeUnreachable(function);
        parameters.forEach(Phis::removeIfTrivial);
    }

    private void useParameters() {
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            for (Instruction at = block.first(); at != null; at = at.next()) {
                // A scope holds for one call, which is now one iteration.
                at.setMetadata(at.metadata().without("noalias"));
                at.setDebugRecords(Records.translate(
                        at.debugRecords(),
                        function,
                        value -> value instanceof Argument argument ? parameters.get(argument.index()) : value));
                for (int i = 0; i < at.operandCount(); i++) {
                    if (at.operand(i) instanceof Argument argument) {
                        at.setOperand(i, parameters.get(argument.index()));
                    }
                }
            }
        }
    }

    private Value combined(Value total, Value value, Instruction position) {
        return IrBuilder.exact(function.module())
                .before(position)
                .binary(Objects.requireNonNull(operation), total, value);
    }

    private void jump(Site site, Block header, @Nullable Instruction total) {
        Instruction call = site.call();
        Instruction fold = site.fold();
        Block block = call.block();
        for (int i = 0; i < parameters.size(); i++) {
            parameters.get(i).addIncoming(call.operand(i), block);
        }
        if (total != null) {
            total.addIncoming(
                    fold == null ? total : combined(total, fold.operand(fold.operand(0) == call ? 1 : 0), call), block);
        }
        CfgEdits.makeUnreachable(call);
        block.terminator().erase();
        block.append(Instructions.br(function.types(), header)).setLocation(call.location());
    }
}
