package dev.irmill.opt.loop;

import dev.irmill.ir.Block;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.ir.cfg.Dominators;
import dev.irmill.opt.debug.ExitRecords;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.recurrence.LoopBody;
import dev.irmill.opt.ssa.SsaBuilder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives loops the form that passes edit: a preheader, exits that only the loop leads to, and a phi in an exit for each
 * value that is used beyond it. A copy of the loop then only has to add entries to those phis.
 *
 * <p>Only a loop that is about to change gets this form, and one walk over the function serves all such loops.
 */
final class LoopForm {
    private record Use(Instruction user, int operand) {}

    private final PassContext context;
    private final Function function;

    /** By block id: the chosen loop that a block is in. */
    private final @Nullable LoopBody[] owners;

    private LoopForm(PassContext context, List<LoopBody> bodies) {
        this.context = context;
        this.function = context.function();
        this.owners = new LoopBody[function.blockCount()];
        for (LoopBody body : bodies) {
            body.blocks().forEach(block -> owners[block.id()] = body);
        }
    }

    /** No loop may lie in another of them, and each must be one that can be repeated. Returns whether any changed. */
    static boolean establish(PassContext context, List<LoopBody> bodies) {
        int blocks = context.function().blockCount();
        LoopForm form = new LoopForm(context, bodies);
        bodies.forEach(LoopForm::separateExits);
        bodies.forEach(LoopForm::makePreheader);
        return form.closeValues() || context.function().blockCount() != blocks;
    }

    /** The blocks outside the loop that it leads to. */
    static Set<Block> exitsOf(LoopBody body) {
        Set<Block> exits = new LinkedHashSet<>();
        for (Block block : body.blocks()) {
            for (int slot = 0; slot < block.successorCount(); slot++) {
                if (!body.contains(block.successor(slot))) {
                    exits.add(block.successor(slot));
                }
            }
        }
        return exits;
    }

    private static void separateExits(LoopBody body) {
        for (Block exit : exitsOf(body)) {
            Set<Block> inside = new HashSet<>(exit.predecessors());
            if (inside.removeIf(source -> !body.contains(source))) {
                CfgEdits.gatherPredecessors(exit, inside);
            }
        }
    }

    private static void makePreheader(LoopBody body) {
        Block header = body.header();
        Block entering = header.predecessor(header.predecessor(0) == body.latch() ? 1 : 0);
        Preheaders.of(body.loop(), Set.of(entering));
    }

    private @Nullable LoopBody ownerOf(Block block) {
        return block.id() < owners.length ? owners[block.id()] : null;
    }

    private boolean closeValues() {
        Map<Instruction, List<Use>> open = new LinkedHashMap<>();
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            for (Instruction user = block.first(); user != null; user = user.next()) {
                for (int i = 0; i < user.operandCount(); i++) {
                    if (user.operand(i) instanceof Instruction used && escapes(used, placeOf(user, i))) {
                        open.computeIfAbsent(used, key -> new ArrayList<>()).add(new Use(user, i));
                    }
                }
            }
        }
        if (!open.isEmpty()) {
            Dominators dominators = context.dominators();
            SsaBuilder ssa = new SsaBuilder(dominators);
            open.forEach((value, uses) -> close(value, uses, dominators, ssa));
            ssa.finish();
        }
        return !open.isEmpty();
    }

    private static Block placeOf(Instruction user, int operand) {
        return user.is(Opcode.PHI) ? user.incomingBlock(operand) : user.block();
    }

    private boolean escapes(Instruction value, Block place) {
        LoopBody home = ownerOf(value.block());
        return home != null && home != ownerOf(place);
    }

    private void close(Instruction value, List<Use> uses, Dominators dominators, SsaBuilder ssa) {
        ssa.begin(value.type(), value.name());
        for (Block exit : exitsOf(Objects.requireNonNull(ownerOf(value.block())))) {
            if (dominators.dominates(value.block(), exit)) {
                Instruction phi = exit.prepend(Instructions.phi(value.type()));
                exit.predecessors().forEach(source -> phi.addIncoming(value, source));
                ExitRecords.describe(phi);
                ssa.assign(exit, phi);
            }
        }
        // What is assigned is a phi, so a block has the same value from its start to its end.
        for (Use use : uses) {
            use.user().setOperand(use.operand(), ssa.valueAtEnd(placeOf(use.user(), use.operand())));
        }
    }
}
