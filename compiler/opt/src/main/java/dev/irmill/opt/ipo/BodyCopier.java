package dev.irmill.opt.ipo;

import dev.irmill.ir.Attr;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Attributes;
import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.DebugRecord;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Local;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.ir.debug.Records;
import dev.irmill.ir.fold.ConstantFolder;
import dev.irmill.opt.flow.Branches;
import dev.irmill.opt.loop.LoopHints;
import dev.irmill.opt.memory.Allocas;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Copies a callee's body into a caller, with the arguments in place of the parameters. It folds as it goes, and leaves
 * out the blocks that constant arguments make unreachable, so a generic helper costs only the part that is used.
 */
final class BodyCopier {
    /** Scopes and groups of accesses belong to one activation of the callee, so a copy must not keep them. */
    private static final List<String> NOT_COPIED = List.of("alias.scope", "noalias", "llvm.access.group");

    private final Function callee;
    private final Instruction call;
    private final Function caller;
    private final DataLayout layout;
    private final InlinedLocations locations;
    private final @Nullable Value[] values;
    private final @Nullable Block[] blocks;
    private final List<Instruction> madeDirect = new ArrayList<>();

    /** By slot, as long as the callee has shown no start of its own. */
    private final Map<Value, Instruction> addedStarts = new HashMap<>();

    /** The copied debug records that wait for the next instruction that is not folded. */
    private List<DebugRecord> records = List.of();

    BodyCopier(Function callee, List<Value> arguments, Instruction call) {
        this.callee = callee;
        this.call = call;
        this.caller = call.function();
        this.layout = caller.module().layout();
        this.locations = new InlinedLocations(call);
        this.values = arguments.toArray(new Value[callee.valueCount()]);
        this.blocks = new Block[callee.blockCount()];
    }

    static boolean isFixedSlot(Instruction instruction) {
        return instruction.block().isEntry()
                && Allocas.fixedSize(
                                instruction, instruction.function().module().layout())
                        >= 0;
    }

    List<Instruction> madeDirect() {
        return madeDirect;
    }

    /** Copies a callee of one block to just before the call, and gives the value that it returns. */
    Value copyStraightLine() {
        Instruction end = callee.entry().terminator();
        for (Instruction at = callee.entry().first(); at != null && at != end; at = at.next()) {
            Instruction copy = copyOrFold(at);
            if (copy != null) {
                copy.insertBefore(call);
            }
        }
        copyRecords(end);
        takeRecords().forEach(call::addDebugRecord);
        return end.operandCount() == 0 ? call.type().poison() : mapped(end.operand(0));
    }

    /** Copies the reachable blocks, in the callee's order, and returns them. */
    List<Block> copyBlocksAfter(Block head) {
        // Any path to a block passes its dominators, so in any search order an operand is copied before its user.
        Deque<Block> work = new ArrayDeque<>();
        reach(callee.entry(), head, work);
        List<Instruction> phis = new ArrayList<>();
        int[] takenSlots = new int[blocks.length];
        while (!work.isEmpty()) {
            Block block = work.poll();
            Block copy = copyOf(block);
            for (Instruction at = block.first(); at != null && !at.isTerminator(); at = at.next()) {
                if (at.opcode() == Opcode.PHI) {
                    phis.add(at);
                    values[at.id()] = copy.append(Instructions.phi(at.type()));
                } else {
                    Instruction twin = copyOrFold(at);
                    if (twin != null) {
                        copy.append(twin);
                    }
                }
            }
            takenSlots[block.id()] = copyTerminator(block, head, work);
        }
        for (Instruction phi : phis) {
            fillPhi(phi, takenSlots);
        }
        List<Block> body = new ArrayList<>();
        for (Block block = callee.firstBlock(); block != null; block = block.next()) {
            Block copy = blocks[block.id()];
            if (copy != null) {
                copy.placeAfter(body.isEmpty() ? head : body.get(body.size() - 1));
                body.add(copy);
            }
        }
        return body;
    }

    private Block reach(Block block, Block head, Deque<Block> work) {
        if (blocks[block.id()] == null) {
            Block copy = new Block(block.name());
            copy.placeAfter(head);
            blocks[block.id()] = copy;
            work.add(block);
        }
        return copyOf(block);
    }

    /** Returns the one successor slot that is left, or -1 if all are. */
    private int copyTerminator(Block block, Block head, Deque<Block> work) {
        Instruction end = block.terminator();
        int taken = end.operandCount() == 0 ? -1 : Branches.takenSlot(end, mapped(end.operand(0)));
        copyRecords(end);
        Instruction copy;
        if (taken >= 0) {
            copy = Instructions.br(caller.types(), reach(end.successor(taken), head, work));
            copy.setLocation(locations.of(end));
        } else {
            copy = copy(end);
            for (int slot = 0; slot < end.successorCount(); slot++) {
                copy.setSuccessor(slot, reach(end.successor(slot), head, work));
            }
        }
        copy.setDebugRecords(takeRecords());
        copyOf(block).append(copy);
        return taken;
    }

    private void fillPhi(Instruction phi, int[] takenSlots) {
        Instruction copy = (Instruction) Objects.requireNonNull(values[phi.id()]);
        copy.setFlags(phi.flags());
        for (int i = 0; i < phi.operandCount(); i++) {
            Block source = phi.incomingBlock(i);
            Block sourceCopy = blocks[source.id()];
            if (sourceCopy == null) {
                continue;
            }
            int taken = takenSlots[source.id()];
            if (taken < 0 || (source.successor(taken) == phi.block() && copy.incomingIndex(sourceCopy) < 0)) {
                copy.addIncoming(mapped(phi.operand(i)), sourceCopy);
            }
        }
    }

    /** The copy to insert; null if the instruction folded, was dropped, or went to the caller's entry block. */
    private @Nullable Instruction copyOrFold(Instruction instruction) {
        copyRecords(instruction);
        if (instruction.intrinsic() == Intrinsic.EXPERIMENTAL_NOALIAS_SCOPE_DECL) {
            return null;
        }
        Instruction copy = copy(instruction);
        if (isFixedSlot(instruction)) {
            copy.setLocation(null);
            caller.entry().prepend(copy);
            startLifetime(copy);
            return null;
        }
        if (instruction.intrinsic() == Intrinsic.LIFETIME_START) {
            Instruction needless = addedStarts.remove(copy.operand(0));
            if (needless != null) {
                needless.erase();
            }
        }
        // Floating point is left to instcombine, which knows the function's denormal mode.
        boolean foldable = (copy.opcode().isPure() || copy.opcode() == Opcode.LOAD)
                && copy.operand(0) instanceof Constant
                && !copy.operand(0).type().scalar().isFloat();
        Constant folded = foldable ? ConstantFolder.fold(copy, layout) : null;
        if (folded != null) {
            values[instruction.id()] = folded;
            return null;
        }
        copy.setDebugRecords(takeRecords());
        return copy;
    }

    /** Each call has a fresh slot. In a loop the shared one would keep what the last call left, which may be poison. */
    private void startLifetime(Instruction slot) {
        Value marker = IrBuilder.exact(caller.module())
                .before(call)
                .intrinsic(
                        Intrinsic.LIFETIME_START,
                        List.of(slot.type()),
                        caller.types().voidType(),
                        slot);
        addedStarts.put(slot, (Instruction) marker);
    }

    private void copyRecords(Instruction instruction) {
        if (instruction.debugRecords().isEmpty() || call.location() == null) {
            return;
        }
        List<DebugRecord> copies = new ArrayList<>(records);
        for (DebugRecord record : Records.translate(instruction.debugRecords(), caller, this::mappedIfCopied)) {
            copies.add(record.at(Objects.requireNonNull(locations.of(record.location()))));
        }
        records = copies;
    }

    private List<DebugRecord> takeRecords() {
        List<DebugRecord> taken = records;
        records = List.of();
        return taken;
    }

    private @Nullable Value mappedIfCopied(Value value) {
        if (value instanceof Instruction instruction && instruction.isErased()) {
            return null;
        }
        return value instanceof Local local ? values[local.id()] : value;
    }

    private Instruction copy(Instruction instruction) {
        Instruction copy = instruction.copy();
        values[instruction.id()] = copy;
        boolean alike = true;
        for (int i = 0; i < copy.operandCount(); i++) {
            Value operand = instruction.operand(i);
            if (operand instanceof Local) {
                Value twin = mapped(operand);
                copy.setOperand(i, twin);
                alike &= operand instanceof Instruction && twin instanceof Instruction;
            }
        }
        copy.setLocation(locations.of(instruction));
        for (int i = 0; i < NOT_COPIED.size() && !copy.metadata().isEmpty(); i++) {
            copy.setMetadata(copy.metadata().without(NOT_COPIED.get(i)));
        }
        if (copy.isTerminator() && copy.metadata().has(LoopHints.KIND)) {
            new LoopHints(copy.metadata().get(LoopHints.KIND)).copy().attachTo(copy);
        }
        if (copy.opcode().isCall()) {
            // "tail" promises not to touch the frame's allocas, and the caller's frame has others.
            copy.clearFlags(Flags.TAIL);
            if (call.callHas(Attr.NOMERGE)) {
                Attributes attributes = copy.callSite().attributes();
                AttributeSet apart = attributes.function().with(Attr.NOMERGE);
                copy.setCallSite(copy.callSite().withAttributes(attributes.withFunction(apart)));
            }
            if (instruction.calledFunction() == null && copy.calledFunction() != null) {
                madeDirect.add(copy);
            }
        }
        copy.setSettled(alike && instruction.isSettled());
        return copy;
    }

    private Value mapped(Value value) {
        return value instanceof Local local ? Objects.requireNonNull(values[local.id()]) : value;
    }

    private Block copyOf(Block block) {
        return Objects.requireNonNull(blocks[block.id()]);
    }
}
