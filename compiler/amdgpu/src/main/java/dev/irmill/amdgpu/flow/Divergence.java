package dev.irmill.amdgpu.flow;

import dev.irmill.amdgpu.abi.FrameMarks;
import dev.irmill.amdgpu.isa.Space;
import dev.irmill.ir.Block;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.UseLists;
import dev.irmill.ir.cfg.Loop;
import dev.irmill.ir.cfg.Loops;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Which values may differ between the lanes that use them. It only ever learns of more. */
public final class Divergence {
    private static final List<String> VARYING_INTRINSICS = List.of(
            "llvm.amdgcn.workitem.id.",
            FrameMarks.PARAMETER,
            "llvm.amdgcn.mbcnt.",
            "llvm.amdgcn.ds.bpermute",
            "llvm.amdgcn.ds.permute",
            "llvm.amdgcn.ds.swizzle",
            "llvm.amdgcn.update.dpp",
            "llvm.amdgcn.mov.dpp",
            "llvm.amdgcn.permlane",
            "llvm.amdgcn.writelane",
            "llvm.amdgcn.inverse.ballot",
            "llvm.amdgcn.mfma",
            "llvm.amdgcn.wmma");
    private static final List<String> UNIFORM_INTRINSICS =
            List.of("llvm.amdgcn.readfirstlane", "llvm.amdgcn.readlane", "llvm.amdgcn.ballot", "llvm.amdgcn.icmp");

    private final Loops loops;
    private final UseLists users;
    private final BitSet divergent = new BitSet();

    /** The headers of the loops that lanes leave at different times. */
    private final BitSet divergentLoops = new BitSet();

    private int discoveries;

    Divergence(Function function, Loops loops) {
        this.loops = loops;
        this.users = new UseLists(function);
        for (Block block : function.blocks()) {
            for (Instruction at : block) {
                if (isSource(at)) {
                    mark(at);
                }
            }
        }
    }

    private static boolean isSource(Instruction instruction) {
        return switch (instruction.opcode()) {
            case ATOMIC_RMW, CMPXCHG -> true;
            // One private address names another word in each lane.
            case LOAD ->
                Space.SCRATCH.mayAlias(Objects.requireNonNullElse(
                        Space.of(instruction.pointer().type()), Space.FLAT));
            case CALL -> instruction.intrinsic() == Intrinsic.NONE || calls(instruction, VARYING_INTRINSICS);
            default -> false;
        };
    }

    private static boolean calls(Instruction instruction, List<String> prefixes) {
        Function callee = instruction.calledFunction();
        return callee != null && prefixes.stream().anyMatch(callee.name()::startsWith);
    }

    /** For a branch, whether lanes may go both ways. */
    public boolean isDivergent(Instruction instruction) {
        return divergent.get(instruction.id());
    }

    public UseLists users() {
        return users;
    }

    /**
     * Whether a loop that lanes leave at different times ends between a value and a user in this block. Each lane then
     * needs the value of its own last iteration, which no SGPR can hold. A null block stands for the function's end.
     */
    public boolean outlivesLoop(Instruction value, @Nullable Block user) {
        for (Loop loop = loops.loopOf(value.block()); loop != null; loop = loop.parent()) {
            if (user != null && loops.contains(loop, user)) {
                return false;
            }
            if (divergentLoops.get(loop.header().id())) {
                return true;
            }
        }
        return false;
    }

    /** Grows with each value and loop that is marked. */
    int discoveries() {
        return discoveries;
    }

    void mark(Instruction source) {
        Deque<Instruction> work = new ArrayDeque<>(List.of(source));
        while (!work.isEmpty()) {
            Instruction value = work.pop();
            if (!divergent.get(value.id()) && !calls(value, UNIFORM_INTRINSICS)) {
                divergent.set(value.id());
                discoveries++;
                for (int i = 0; i < users.count(value); i++) {
                    work.push(users.user(value, i));
                }
            }
        }
    }

    void mark(Loop loop) {
        if (divergentLoops.get(loop.header().id())) {
            return;
        }
        divergentLoops.set(loop.header().id());
        discoveries++;
        for (Block block : loops.blocksOf(loop)) {
            for (Instruction value : block) {
                for (int i = 0; i < users.count(value); i++) {
                    if (!loops.contains(loop, users.user(value, i).block())) {
                        mark(users.user(value, i));
                    }
                }
            }
        }
    }
}
