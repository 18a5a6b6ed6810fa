package dev.irmill.amdgpu.prepare;

import dev.irmill.amdgpu.isa.Space;
import dev.irmill.ir.Block;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.CfgEdits;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The hardware drops a flat atomic of 64 bits whose address leads to scratch. Each one that may do so gets a test of
 * its address, and a twin in the private address space, where a load and a store do the work.
 */
public final class PrivateAtomics {
    private PrivateAtomics() {}

    /** Runs before the legalizer, which expands the twins. */
    public static void separate(Function function) {
        if (!endangered(function).isEmpty()) {
            AddressSpaces.infer(function);
            endangered(function).forEach(PrivateAtomics::separate);
        }
    }

    private static List<Instruction> endangered(Function function) {
        List<Instruction> found = new ArrayList<>();
        for (Block block : function.blocks()) {
            for (Instruction at : block) {
                if ((at.is(Opcode.ATOMIC_RMW) || at.is(Opcode.CMPXCHG)) && isEndangered(at)) {
                    found.add(at);
                }
            }
        }
        return found;
    }

    private static boolean isEndangered(Instruction atomic) {
        return Space.of(atomic.pointer().type()) == Space.FLAT
                && atomic.function().module().layout().storeSize(atomic.accessType()) == Long.BYTES
                && !excludesScratch(atomic.metadata().get("noalias.addrspace"));
    }

    /** The node lists half-open ranges of address spaces, which may wrap around. */
    private static boolean excludesScratch(@Nullable MetadataNode ranges) {
        for (int i = 0; ranges != null && i + 1 < ranges.operands().size(); i += 2) {
            ConstantInt first = ranges.intAt(i);
            ConstantInt end = ranges.intAt(i + 1);
            if (first != null && end != null) {
                int distance = Space.PRIVATE_ADDRESS_SPACE - (int) first.unsigned();
                if (Integer.compareUnsigned(distance, (int) (end.unsigned() - first.unsigned())) < 0) {
                    return true;
                }
            }
        }
        return false;
    }

    private static void separate(Instruction atomic) {
        Types types = atomic.function().types();
        IrBuilder builder = IrBuilder.exact(atomic.function().module());
        Block head = atomic.block();
        Block join = CfgEdits.splitBefore(atomic);
        Block shared = CfgEdits.splitEdge(head, 0);
        Block own = atomic.function().addBlock("private");
        head.terminator().erase();
        builder.atEnd(head).condBr(builder.call("llvm.amdgcn.is.private", types.i1(), atomic.pointer()), own, shared);

        Value address = builder.atEnd(own)
                .cast(Opcode.ADDRSPACECAST, atomic.pointer(), types.pointer(Space.PRIVATE_ADDRESS_SPACE));
        Instruction twin = builder.insert(atomic.copy());
        twin.setOperand(0, address);
        builder.br(join);

        Instruction result = join.prepend(Instructions.phi(atomic.type()));
        result.addIncoming(twin, own);
        result.addIncoming(atomic.copy().insertBefore(shared.terminator()), shared);
        atomic.replaceWith(result);
    }
}
