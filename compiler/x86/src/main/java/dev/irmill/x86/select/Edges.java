package dev.irmill.x86.select;

import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.x86.isa.Condition;
import dev.irmill.x86.isa.Op;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Writes the jumps of the terminator that is being selected, and the machine blocks that it takes beyond its own. */
final class Edges {
    /** A phi with more entries than this is indexed rather than searched. */
    private static final int SEARCHED_ENTRIES = 16;

    private static final int[] NO_ARGUMENTS = {};

    private final Selection selection;
    private final Values values;
    private final Emitter out;
    private final Map<Instruction, Map<Block, Value>> phiEntries = new HashMap<>();

    /** By the id of a successor's head: what the current terminator passes to it. */
    private Map<MachineBlock, int[]> arguments = new HashMap<>();

    private final List<MachineBlock> added = new ArrayList<>();
    private MachineBlock current;

    Edges(Selection selection, Values values) {
        this.selection = selection;
        this.values = values;
        out = selection.out;
        current = selection.head(selection.source.entry());
    }

    /** Starts on a terminator. Its code goes to the emitter's list until {@link #enter} is called. */
    void begin(Instruction terminator) {
        Block source = terminator.block();
        current = selection.head(source);
        added.clear();
        if (arguments.size() > SEARCHED_ENTRIES) {
            arguments = new HashMap<>(); // clearing takes as long as the map was ever large
        }
        arguments.clear();
        for (int slot = 0; slot < terminator.successorCount(); slot++) {
            Block target = terminator.successor(slot);
            MachineBlock head = selection.head(target);
            if (head.parameters().length > 0 && !arguments.containsKey(head)) {
                arguments.put(head, argumentsFor(source, target, head.parameters().length));
            }
        }
    }

    private int[] argumentsFor(Block source, Block target, int count) {
        int[] registers = new int[count];
        int next = 0;
        for (Instruction phi = target.first(); phi != null && phi.opcode() == Opcode.PHI; phi = phi.next()) {
            if (!phi.isUnused()) {
                Value value = incoming(phi, source);
                boolean arbitrary = value instanceof Constant constant
                        && constant.isUndefOrPoison()
                        && !selection.upperBits.isKnown(phi);
                registers[next++] = arbitrary
                        ? selection.recipes.addUndefined(Emitter.classOf(phi.type()))
                        : values.fleeting(value);
            }
        }
        return registers;
    }

    private Value incoming(Instruction phi, Block source) {
        if (phi.operandCount() <= SEARCHED_ENTRIES) {
            return phi.incomingValue(source);
        }
        Map<Block, Value> entries = phiEntries.get(phi);
        if (entries == null) {
            entries = new HashMap<>();
            for (int i = 0; i < phi.operandCount(); i++) {
                entries.put(phi.incomingBlock(i), phi.operand(i));
            }
            phiEntries.put(phi, entries);
        }
        return Objects.requireNonNull(entries.get(source));
    }

    /** The blocks that the terminator has entered, in order. */
    List<MachineBlock> added() {
        return added;
    }

    MachineBlock current() {
        return current;
    }

    /** A block that the terminator will {@link #enter} later. Each edge to it adds to its frequency. */
    MachineBlock newBlock() {
        return selection.newBlock(selection.root().block(), 0);
    }

    /** Goes on in a block of {@link #newBlock}, all of whose edges have been made. */
    void enter(MachineBlock block) {
        float frequency = 0;
        for (MachineBlock source : block.predecessors()) {
            frequency += source.frequencyTo(block);
        }
        block.setFrequency(frequency);
        added.add(block);
        current = block;
        out.appendTo(block.code());
    }

    /** Records an edge that the current block does not have yet, which this share of its runs takes. */
    void connect(MachineBlock target, float share) {
        int[] passed = target.parameters().length == 0 ? NO_ARGUMENTS : Objects.requireNonNull(arguments.get(target));
        current.addSuccessor(target, passed, Math.max(current.frequency() * share, Float.MIN_NORMAL));
    }

    void jump(MachineBlock target) {
        out.emit(Op.JMP.code(), Operand.block(target));
        connect(target, 1);
    }

    /** Ends the block with a branch that is taken with this probability. */
    void branch(Condition condition, MachineBlock ifTrue, MachineBlock ifFalse, float probability) {
        if (ifTrue == ifFalse) {
            jump(ifTrue);
            return;
        }
        if (condition == Condition.E_AND_NP) {
            branch(Condition.NE_OR_P, ifFalse, ifTrue, 1 - probability);
            return;
        }
        if (condition == Condition.NE_OR_P) {
            out.emit(Op.J.code(Op.LONG, Condition.NE), Operand.block(ifTrue));
        }
        out.emit(Op.J.code(Op.LONG, condition.isCompound() ? Condition.P : condition), Operand.block(ifTrue));
        out.emit(Op.JMP.code(), Operand.block(ifFalse));
        connect(ifTrue, probability);
        connect(ifFalse, 1 - probability);
    }
}
