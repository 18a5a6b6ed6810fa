package dev.irmill.amdgpu.prepare;

import dev.irmill.amdgpu.abi.Callees;
import dev.irmill.amdgpu.abi.Convention;
import dev.irmill.amdgpu.abi.FrameMarks;
import dev.irmill.amdgpu.isa.Space;
import dev.irmill.ir.Block;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.CfgEdits;
import java.util.ArrayList;
import java.util.List;

/**
 * Allocates on the stack at run time. Lanes allocate different sizes at different times, so each keeps its own end of
 * the stack in a variable. The wave's stack pointer, which only calls need, rises to the highest of these and stays.
 */
public final class DynamicAllocas {
    private final IrBuilder builder;
    private final Types types;
    private final Value end;
    private final boolean calls;

    private DynamicAllocas(Function function) {
        builder = IrBuilder.exact(function.module()).before(function.entry().firstNonPhi());
        types = function.types();
        calls = !Callees.callsIn(function).isEmpty();
        end = builder.alloca(types.i32(), Integer.BYTES);
        builder.store(builder.call(FrameMarks.STACK_END, types.i32()), end, Integer.BYTES);
    }

    public static void lower(Function function) {
        List<Instruction> found = new ArrayList<>();
        for (Block block : function.blocks()) {
            for (Instruction at : block) {
                boolean dynamic = at.is(Opcode.ALLOCA) && !(block.isEntry() && at.operand(0) instanceof ConstantInt);
                if (dynamic
                        || (at.is(Opcode.CALL)
                                && (at.intrinsic() == Intrinsic.STACKSAVE
                                        || at.intrinsic() == Intrinsic.STACKRESTORE))) {
                    found.add(at);
                }
            }
        }
        if (found.stream().anyMatch(at -> at.is(Opcode.ALLOCA))) {
            found.forEach(new DynamicAllocas(function)::rewrite);
        }
    }

    private void rewrite(Instruction at) {
        builder.before(at);
        if (at.is(Opcode.ALLOCA)) {
            allocate(at);
        } else if (at.intrinsic() == Intrinsic.STACKSAVE) {
            at.replaceWith(pointerTo(builder.load(types.i32(), end, Integer.BYTES), at.type()));
        } else {
            builder.store(builder.cast(Opcode.PTRTOINT, at.operand(0), types.i32()), end, Integer.BYTES);
            at.erase();
        }
    }

    private Value pointerTo(Value address, Type type) {
        Value pointer = builder.cast(Opcode.INTTOPTR, address, types.pointer(Space.PRIVATE_ADDRESS_SPACE));
        return pointer.type() == type ? pointer : builder.cast(Opcode.ADDRSPACECAST, pointer, type);
    }

    private Value alignUp(Value address, long alignment) {
        return builder.binary(Opcode.AND, builder.binary(Opcode.ADD, address, alignment - 1), -alignment);
    }

    private void allocate(Instruction alloca) {
        Value start = alignUp(builder.load(types.i32(), end, Integer.BYTES), alloca.alignment());
        Value count = builder.resize(alloca.operand(0), types.i32(), false);
        Value size = builder.binary(Opcode.MUL, count, builder.module().layout().allocSize(alloca.sourceType()));
        Value behind = alignUp(builder.binary(Opcode.ADD, start, size), Convention.STACK_ALIGNMENT);
        builder.store(behind, end, Integer.BYTES);
        Value pointer = pointerTo(start, alloca.type());
        if (calls) {
            raiseStackPointer(behind, alloca);
        }
        alloca.replaceWith(pointer);
    }

    /** Takes the address of some lane that wants a higher one, for as long as there is such a lane. */
    private void raiseStackPointer(Value wanted, Instruction before) {
        Block start = before.block();
        Block done = CfgEdits.splitBefore(before);
        Block search = before.function().addBlock("highest");
        start.terminator().setSuccessor(0, search);
        Instruction highest = builder.atEnd(search).phi(types.i32());
        Value above =
                builder.call("llvm.amdgcn.ballot.i64", types.i64(), builder.compare(Predicate.UGT, wanted, highest));
        Value lane = builder.resize(builder.intrinsic(Intrinsic.CTTZ, above, types.bool(false)), types.i32(), false);
        highest.addIncoming(types.i32().zero(), start);
        highest.addIncoming(builder.call("llvm.amdgcn.readlane.i32", types.i32(), wanted, lane), search);
        builder.condBr(builder.compare(Predicate.NE, above, 0), search, done);
        builder.before(before).call(FrameMarks.STACK_RAISE, types.voidType(), highest);
    }
}
