package dev.irmill.amdgpu.flow;

import dev.irmill.ir.Block;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.CfgEdits;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Turns a switch into branches: a binary search, down to a few cases that are tested together for each target. Lanes
 * may go different ways, so a jump table would be of no use.
 */
final class SwitchTree {
    private static final int MOST_IN_A_CHAIN = 8;

    private record Case(ConstantInt value, Block target) {}

    private final Instruction original;
    private final Block source;
    private final Block otherwise;
    private final Value tested;
    private final IrBuilder builder;

    /** What each phi of a target received from the switch. */
    private final Map<Instruction, Value> incoming = new HashMap<>();

    SwitchTree(Instruction original) {
        this.original = original;
        this.source = original.block();
        this.otherwise = original.successor(0);
        this.tested = original.operand(0);
        this.builder = IrBuilder.exact(source.function().module());
    }

    void lower() {
        List<Case> cases = new ArrayList<>();
        for (int i = 0; i < original.successorCount(); i++) {
            Block target = original.successor(i);
            for (Instruction phi : target.phis()) {
                incoming.put(phi, phi.incomingValue(source));
            }
            CfgEdits.dropPhiEntries(source, target);
            if (target != otherwise) {
                cases.add(new Case((ConstantInt) original.operand(i), target));
            }
        }
        cases.sort(Comparator.comparing(entry -> entry.value.bigSigned()));
        original.erase();
        search(source, cases);
    }

    private void search(Block block, List<Case> cases) {
        if (cases.size() <= MOST_IN_A_CHAIN) {
            chain(block, cases);
            return;
        }
        int middle = cases.size() / 2;
        Block below = source.function().addBlock(null);
        Block above = source.function().addBlock(null);
        builder.atEnd(block).condBr(builder.compare(Predicate.SLT, tested, cases.get(middle).value), below, above);
        search(below, cases.subList(0, middle));
        search(above, cases.subList(middle, cases.size()));
    }

    private void chain(Block block, List<Case> cases) {
        builder.atEnd(block);
        if (cases.isEmpty()) {
            builder.br(connect(block, otherwise));
            return;
        }
        Block target = cases.get(0).target;
        Value matches = builder.compare(Predicate.EQ, tested, cases.get(0).value);
        List<Case> rest = new ArrayList<>();
        for (Case entry : cases.subList(1, cases.size())) {
            if (entry.target == target) {
                matches = builder.binary(Opcode.OR, matches, builder.compare(Predicate.EQ, tested, entry.value));
            } else {
                rest.add(entry);
            }
        }
        Block next =
                rest.isEmpty() ? connect(block, otherwise) : source.function().addBlock(null);
        builder.condBr(matches, connect(block, target), next);
        if (!rest.isEmpty()) {
            chain(next, rest);
        }
    }

    private Block connect(Block from, Block target) {
        for (Instruction phi : target.phis()) {
            phi.addIncoming(Objects.requireNonNull(incoming.get(phi)), from);
        }
        return target;
    }
}
