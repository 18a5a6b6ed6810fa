package dev.irmill.opt.coro;

import dev.irmill.ir.Attributes;
import dev.irmill.ir.Block;
import dev.irmill.ir.CallSite;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.ConstantZero;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IntrinsicTrait;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.ir.cfg.Dominators;
import dev.irmill.opt.memory.Captures;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An unsplit coroutine, put into the form that the rest of the splitting needs. */
final class Coroutine {
    final Function function;
    final Instruction begin;
    final @Nullable Instruction promise;

    /** The alignment of the memory that the frame is given. */
    final long givenAlignment;

    final List<Suspension> suspensions = new ArrayList<>();

    /** The calls of {@code llvm.coro.end} on the way to a return. Each ends its block. */
    final List<Instruction> ends = new ArrayList<>();

    /** The calls that resume another coroutine in this one's place. Each ends its block. */
    final List<Instruction> transfers = new ArrayList<>();

    private final IrBuilder builder;
    private final Dominators dominators;

    /** What the block of {@link #begin} does before it. */
    private final Set<Instruction> earlier = new HashSet<>();

    Coroutine(Instruction id, Instruction begin) {
        this.function = begin.function();
        this.begin = begin;
        this.builder = IrBuilder.exact(function.module());
        Value promised = Captures.objectOf(id.operand(1));
        promise = promised.is(Opcode.ALLOCA) ? (Instruction) promised : null;
        if (promise == null && !(promised instanceof ConstantZero)) {
            throw refuse("a promise that is no alloca");
        }
        long stated = id.operand(0) instanceof ConstantInt number ? number.unsigned() : 0;
        givenAlignment = stated > 0 ? Long.lowestOneBit(stated) : 2 * Handles.wordSize(function.module());
        id.replaceWith(id.type().zero());
        List<Instruction> suspends = new ArrayList<>();
        for (Instruction call : function.callsOf(IntrinsicTrait.COROUTINE)) {
            prepare(call, suspends);
        }
        // These splits come first, so that each suspension's block stays whole.
        transfers.forEach(Coroutine::endBlockAt);
        ends.forEach(Coroutine::endBlockAt);
        suspends.forEach(suspend -> suspensions.add(Suspension.replace(suspend)));
        CfgEdits.removeUnreachable(function);
        suspensions.removeIf(suspension -> !suspension.block().isPlaced());
        ends.removeIf(Instruction::isErased);
        transfers.removeIf(Instruction::isErased);
        for (Block block : function.blocks()) {
            if (block.terminator().is(Opcode.INVOKE) && !block.terminator().isUnused()) {
                placeAfter(block.terminator());
            }
        }
        dominators = new Dominators(function);
        for (Instruction at = begin.previous(); at != null; at = at.previous()) {
            earlier.add(at);
        }
    }

    /** Whether every path to an instruction has made the frame. */
    boolean hasFrameAt(Instruction instruction) {
        return !earlier.contains(instruction) && dominators.dominates(begin.block(), instruction.block());
    }

    /** Whether every path that makes the frame has passed an instruction, which is not after {@link #begin}. */
    boolean precedesFrame(Instruction instruction) {
        return dominators.dominates(instruction.block(), begin.block());
    }

    /** The blocks, each after those that dominate it. */
    List<Block> blocksInOrder() {
        return dominators.reversePostOrder();
    }

    CompileException refuse(String construct) {
        return CompileException.unsupported("a coroutine with " + construct, function);
    }

    private void prepare(Instruction call, List<Instruction> suspends) {
        switch (call.intrinsic()) {
            case CORO_ALLOC -> call.replaceWith(function.types().bool(true));
            case CORO_FRAME -> call.replaceWith(begin);
            case CORO_AWAIT_SUSPEND_VOID, CORO_AWAIT_SUSPEND_BOOL -> callAwaiter(call, call.type());
            case CORO_AWAIT_SUSPEND_HANDLE -> {
                Instruction next = callAwaiter(call, function.types().ptr());
                transfers.add(Handles.resume(builder.before(placeAfter(next)), next));
            }
            case CORO_END -> {
                if (!isUnwinding(call)) {
                    ends.add(call);
                }
            }
            case CORO_SUSPEND -> {
                suspends.add(call);
                noteOldTransfer(call);
            }
            default -> {}
        }
    }

    static boolean isUnwinding(Instruction end) {
        return end.argumentCount() > 1 && end.operand(1) instanceof ConstantInt flag && flag.isOne();
    }

    /** Calls the wrapper around {@code await_suspend}, which is the intrinsic's last argument. */
    private Instruction callAwaiter(Instruction call, Type result) {
        Types types = function.types();
        Attributes attributes =
                Attributes.EMPTY.withFunction(call.callSite().attributes().function());
        CallSite site =
                CallSite.of(types.function(result, types.ptr(), types.ptr())).withAttributes(attributes);
        Block[] successors = new Block[call.successorCount()];
        Arrays.setAll(successors, call::successor);
        List<Value> arguments = List.of(call.operand(0), call.operand(1));
        Instruction direct = Instructions.call(call.opcode(), site, call.operand(2), arguments, successors);
        builder.before(call).insert(direct);
        call.replaceWith(result == call.type() ? direct : call.type().poison());
        return direct;
    }

    /** Before LLVM 19, a transfer is a plain resumption just before the coroutine suspends and returns. */
    private void noteOldTransfer(Instruction suspend) {
        Instruction before = suspend.previous();
        while (before != null && before.intrinsic().isLifetimeMarker()) {
            before = before.previous();
        }
        Instruction end = suspend.block().terminator();
        if (before != null && Handles.isResume(before) && !transfers.contains(before) && suspend.next() == end) {
            boolean returns =
                    end.is(Opcode.SWITCH) && end.successor(0).firstNonPhi().intrinsic() == Intrinsic.CORO_END;
            if (returns) {
                transfers.add(before);
            }
        }
    }

    private static void endBlockAt(Instruction last) {
        CfgEdits.splitBefore(Objects.requireNonNull(last.next()));
    }

    /** The instruction before which a value is first known. An invoke's edge gets a block if it needs one. */
    static Instruction placeAfter(Instruction value) {
        if (value.isTerminator()) {
            Block next = value.successor(0);
            boolean alone = next.predecessorCount() == 1 && !next.hasPhis();
            return (alone ? next : CfgEdits.splitEdge(value.block(), 0)).insertionPoint();
        }
        return value.is(Opcode.PHI) ? value.block().insertionPoint() : Objects.requireNonNull(value.next());
    }
}
