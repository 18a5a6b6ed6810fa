package dev.irmill.opt.loop;

import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.ir.debug.Records;
import dev.irmill.ir.fold.ConstantFolder;
import dev.irmill.opt.recurrence.LoopBody;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes out iterations of a loop that has its {@link LoopForm}, one after the other, and folds constants as it goes. */
final class LoopCopier {
    private final LoopBody body;
    private final List<Instruction> phis;
    private final DataLayout layout;
    private final Map<Value, Value> values = new HashMap<>();
    private final Map<Block, Block> blocks = new HashMap<>();

    /** The block that is being written, which has no terminator yet. */
    private Block current;

    /** What the header's phis are in the next iteration. */
    private List<Value> carried;

    /** Starts at the end of a block, with these values for the header's phis. */
    LoopCopier(LoopBody body, Block start, List<? extends Value> first) {
        this.body = body;
        this.phis = body.header().phis();
        this.layout = start.function().module().layout();
        this.current = start;
        this.carried = List.copyOf(first);
    }

    /** What the header's phis start with. */
    static List<Value> firstValues(LoopBody body) {
        return body.header().phis().stream()
                .map(phi -> phi.incomingValue(body.entering()))
                .toList();
    }

    /** Gives a new header a phi for each of the loop's, with the same first value. */
    static List<Instruction> startPhis(Block header, List<Value> first, Block entering) {
        List<Instruction> made = new ArrayList<>();
        for (Value value : first) {
            Instruction phi = header.append(Instructions.phi(value.type()));
            phi.addIncoming(value, entering);
            made.add(phi);
        }
        return made;
    }

    /** Makes a loop of its own that does so many iterations each time round, with all their tests. Returns its header. */
    static Block copyLoop(LoopBody body, int iterations, LoopHints hints) {
        Block header = new Block(body.header().name());
        header.placeAfter(body.entering());
        List<Instruction> phis = startPhis(header, firstValues(body), body.entering());
        LoopCopier copier = new LoopCopier(body, header, phis);
        for (int i = 1; i < iterations; i++) {
            copier.copyIteration();
            copier.testAndGoOn();
        }
        copier.copyIteration();
        hints.attachTo(copier.test(header));
        copier.carryInto(phis);
        return header;
    }

    /** Removes a loop that nothing enters any more. */
    static void erase(LoopBody body) {
        for (Block block : body.blocks()) {
            for (int slot = 0; slot < block.successorCount(); slot++) {
                if (!body.contains(block.successor(slot))) {
                    CfgEdits.dropPhiEntries(block, block.successor(slot));
                }
            }
        }
        body.blocks().forEach(block -> block.terminator().erase());
        body.blocks().forEach(Block::erase);
    }

    Block current() {
        return current;
    }

    List<Value> carried() {
        return carried;
    }

    /** What a value of the loop is in the latest iteration. */
    Value copyOf(Value value) {
        return values.getOrDefault(value, value);
    }

    /** Copies all but the latch's branch. */
    void copyIteration() {
        values.clear();
        for (int i = 0; i < phis.size(); i++) {
            values.put(phis.get(i), carried.get(i));
        }
        Block previous = current;
        for (Block block : body.blocks()) {
            Block copy = block == body.header() ? current : new Block(block.name());
            if (copy != current) {
                copy.placeAfter(previous);
            }
            blocks.put(block, copy);
            previous = copy;
        }
        List<Instruction> joins = new ArrayList<>();
        body.blocks().forEach(block -> copyBlock(block, joins));
        for (Instruction join : joins) {
            for (int i = 0; i < join.operandCount(); i++) {
                ((Instruction) copyOf(join)).addIncoming(copyOf(join.operand(i)), copyOf(join.incomingBlock(i)));
            }
        }
        current = copyOf(body.latch());
        carried = phis.stream()
                .map(phi -> copyOf(phi.incomingValue(body.latch())))
                .toList();
    }

    private Block copyOf(Block block) {
        return blocks.getOrDefault(block, block);
    }

    private void copyBlock(Block block, List<Instruction> joins) {
        Block copy = copyOf(block);
        for (Instruction at = block.first(); at != null && !at.isTerminator(); at = at.next()) {
            if (!at.is(Opcode.PHI)) {
                copyRecords(at, copy);
                Instruction twin = translated(at);
                Constant folded = fold(twin);
                values.put(at, folded != null ? folded : copy.append(twin));
            } else if (block != body.header()) {
                values.put(at, copy.append(Instructions.phi(at.type())));
                joins.add(at);
            }
        }
        copyRecords(block.terminator(), copy);
        if (block != body.latch()) {
            copyBranch(block, body.header());
        }
    }

    /** A record may name a value that is computed after it, and so has no copy yet. */
    private void copyRecords(Instruction holder, Block copy) {
        copy.appendRecords(Records.translate(
                holder.debugRecords(), copy.function(), value -> body.defines(value) ? values.get(value) : value));
    }

    /** Floating point is left to instcombine, which knows the function's denormal mode. */
    private @Nullable Constant fold(Instruction twin) {
        boolean foldable = twin.opcode().isPure()
                && twin.operand(0) instanceof Constant
                && !twin.operand(0).type().scalar().isFloat();
        return foldable ? ConstantFolder.fold(twin, layout) : null;
    }

    private Instruction translated(Instruction instruction) {
        Instruction twin = instruction.copy();
        for (int i = 0; i < twin.operandCount(); i++) {
            twin.setOperand(i, copyOf(instruction.operand(i)));
        }
        return twin;
    }

    private Instruction copyBranch(Block block, Block nextIteration) {
        Instruction twin = translated(block.terminator());
        for (int slot = 0; slot < twin.successorCount(); slot++) {
            Block target = block.successor(slot);
            if (body.contains(target)) {
                twin.setSuccessor(slot, target == body.header() ? nextIteration : copyOf(target));
            } else {
                enter(target, block);
            }
        }
        if (twin.metadata().has(LoopHints.KIND)) {
            LoopHints inner = new LoopHints(twin.metadata().get(LoopHints.KIND));
            (block == body.latch() ? new LoopHints(null) : inner.copy()).attachTo(twin);
        }
        return copyOf(block).append(twin);
    }

    private void enter(Block exit, Block source) {
        for (Instruction phi : exit.phis()) {
            phi.addIncoming(copyOf(phi.incomingValue(source)), copyOf(source));
        }
    }

    /** Ends the iteration with the latch's own branch, which goes round to this block. */
    Instruction test(Block nextIteration) {
        return copyBranch(body.latch(), nextIteration);
    }

    private void testAndGoOn() {
        Block next = new Block(null);
        next.placeAfter(current);
        test(next);
        current = next;
    }

    /** Ends the last iteration with a jump to the latch's exit. */
    void leave() {
        Block exit = Objects.requireNonNull(body.latchExit());
        enter(exit, body.latch());
        current.append(Instructions.br(exit.function().types(), exit));
    }

    /** Gives phis, one for each of the header's, their entries for the edge from the current block. */
    void carryInto(List<Instruction> targets) {
        for (int i = 0; i < targets.size(); i++) {
            targets.get(i).addIncoming(carried.get(i), current);
        }
    }
}
