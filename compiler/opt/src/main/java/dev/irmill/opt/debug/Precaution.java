package dev.irmill.opt.debug;

import dev.irmill.ir.Argument;
import dev.irmill.ir.Block;
import dev.irmill.ir.DebugRecord;
import dev.irmill.ir.EditJournal;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.Dominators;
import dev.irmill.ir.cfg.Loop;
import dev.irmill.ir.cfg.Loops;
import dev.irmill.ir.debug.Expression;
import dev.irmill.opt.pass.Analysis;
import dev.irmill.opt.pass.PassContext;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Compares a function with what it was before a pass, and gives up each variable that the pass may have left stale.
 *
 * <p>A record is true as long as every path runs the records that it ran before. So variables are given up where control
 * now goes around the block or the loop that assigns them, and where a copy of such code runs, since a copy may have no
 * records. A value whose operands were changed is given up as well, with all that is computed from it.
 */
final class Precaution {
    /** Most passes change nothing, and share the picture that was taken before the first of them. */
    static final Analysis<Precaution> ANALYSIS = new Analysis<>() {
        @Override
        public Precaution compute(PassContext context) {
            return new Precaution(context.function(), context.loops());
        }

        @Override
        public boolean agree(Precaution kept, Precaution fresh) {
            return kept.blocks.keySet().equals(fresh.blocks.keySet())
                    && kept.instructions.length == fresh.instructions.length;
        }
    };

    private record FormerBlock(
            Instruction terminator,
            List<Block> successors,
            @Nullable Loop loop,
            List<DebugRecord> records) {
        List<DebugRecord> assignments() {
            return records.stream().filter(Precaution::isAssignment).toList();
        }
    }

    private record FormerInstruction(
            Instruction instruction,
            Block block,
            Value[] operands,
            boolean[] fromOutside,
            @Nullable Object predicate) {}

    private static final boolean[] NO_EDGES = {};

    private final Function function;
    private final Map<Block, FormerBlock> blocks = new LinkedHashMap<>();
    private final @Nullable FormerInstruction[] instructions;
    private final Map<Loop, List<FormerBlock>> blocksInLoops = new HashMap<>();
    private final Map<Loop, Collection<DebugRecord>> assignedInLoops = new HashMap<>();

    private Precaution(Function function, Loops loops) {
        this.function = function;
        this.instructions = new FormerInstruction[function.valueCount()];
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            List<DebugRecord> records = new ArrayList<>();
            for (Instruction at = block.first(); at != null; at = at.next()) {
                if (!at.debugRecords().isEmpty()) {
                    records.addAll(at.debugRecords());
                }
                instructions[at.id()] = remember(at, loops);
            }
            FormerBlock former = new FormerBlock(block.terminator(), successorsOf(block), loops.loopOf(block), records);
            blocks.put(block, former);
            for (Loop loop = former.loop(); loop != null; loop = loop.parent()) {
                blocksInLoops.computeIfAbsent(loop, key -> new ArrayList<>()).add(former);
            }
        }
    }

    /** Null for an instruction that the pass has made. */
    private @Nullable FormerInstruction formerOf(Instruction instruction) {
        int id = instruction.id();
        FormerInstruction former = id >= 0 && id < instructions.length ? instructions[id] : null;
        return former != null && former.instruction() == instruction ? former : null;
    }

    /** One record of each variable that the loop assigned. */
    private Collection<DebugRecord> findAssignments(Loop loop) {
        Map<DebugRecord.Variable, DebugRecord> assigned = new LinkedHashMap<>();
        for (FormerBlock block : Objects.requireNonNull(blocksInLoops.get(loop))) {
            block.assignments().forEach(record -> assigned.putIfAbsent(record.variable(), record));
        }
        return assigned.values();
    }

    private static FormerInstruction remember(Instruction instruction, Loops loops) {
        Block block = instruction.block();
        Value[] operands = new Value[instruction.operandCount()];
        boolean[] fromOutside = instruction.is(Opcode.PHI) ? new boolean[operands.length] : NO_EDGES;
        Loop loop = instruction.is(Opcode.PHI) && loops.isHeader(block) ? loops.loopOf(block) : null;
        for (int i = 0; i < operands.length; i++) {
            operands[i] = instruction.operand(i);
        }
        for (int i = 0; i < fromOutside.length; i++) {
            fromOutside[i] = loop != null && !loops.contains(loop, instruction.incomingBlock(i));
        }
        return new FormerInstruction(
                instruction,
                block,
                operands,
                fromOutside,
                instruction.opcode().isCompare() ? instruction.predicate() : null);
    }

    private static List<Block> successorsOf(Block block) {
        List<Block> successors = new ArrayList<>();
        for (int slot = 0; slot < block.successorCount(); slot++) {
            successors.add(block.successor(slot));
        }
        return successors;
    }

    void take(EditJournal journal) {
        blocks.forEach(this::guardEdges);
        guardCopies(journal.originals());
        guardValues();
        guardRedefined(journal.originals());
    }

    private void guardEdges(Block block, FormerBlock former) {
        Block source =
                former.terminator().isErased() ? block : former.terminator().block();
        if (!source.isPlaced() || successorsOf(source).equals(former.successors())) {
            return;
        }
        Set<Block> skipped = new LinkedHashSet<>(former.successors());
        Set<Block> detours = new LinkedHashSet<>();
        Set<Block> known = new HashSet<>(skipped);
        for (Block successor : successorsOf(source)) {
            Block reached = pastNewJumps(successor);
            skipped.remove(reached);
            if (!known.contains(reached)) {
                detours.add(successor);
            }
        }
        for (Block missed : skipped) {
            Loop loop = Objects.requireNonNull(blocks.get(missed)).loop();
            List<DebugRecord> unknown = unknownAfter(missed, loop != null && loop.header() == missed ? loop : null);
            detours.forEach(detour -> detour.prependRecords(unknown));
        }
    }

    /** Where a way through new blocks leads that offers no choice, as that through a new preheader does. */
    private Block pastNewJumps(Block start) {
        Block block = start;
        for (int steps = 0;
                steps < function.blockCount() && !blocks.containsKey(block) && block.successorCount() == 1;
                steps++) {
            block = block.successor(0);
        }
        return block;
    }

    /** Records that give up the whole of each variable that a loop assigns, or else a block. */
    private List<DebugRecord> unknownAfter(Block block, @Nullable Loop loop) {
        Collection<DebugRecord> assignments = loop == null
                ? Objects.requireNonNull(blocks.get(block)).assignments()
                : assignedInLoops.computeIfAbsent(loop, this::findAssignments);
        List<Value> poison = List.of(function.types().i32().poison());
        return assignments.stream()
                .map(record -> Expression.PLAIN.applyTo(record, DebugRecord.VALUE, poison))
                .toList();
    }

    private void guardCopies(Map<Instruction, Instruction> originals) {
        for (Block block : originals.isEmpty() ? List.<Block>of() : function.blocks()) {
            Set<Object> guarded = new HashSet<>();
            for (Instruction at : block) {
                FormerInstruction source = formerOf(firstOriginal(at, originals));
                if (source == null || formerOf(at) != null) {
                    continue;
                }
                Loop loop = Objects.requireNonNull(blocks.get(source.block())).loop();
                if (guarded.add(regionOf(source.block()))) {
                    at.setDebugRecords(DebugRecord.join(unknownAfter(source.block(), loop), at.debugRecords()));
                    giveUpFrom(at, source.block());
                }
            }
        }
    }

    private static Instruction firstOriginal(Instruction copy, Map<Instruction, Instruction> originals) {
        Instruction original = copy;
        for (Instruction earlier = originals.get(copy); earlier != null; earlier = originals.get(earlier)) {
            original = earlier;
        }
        return original;
    }

    /** The records that follow a copy in its original's own block name the original's values. */
    private void giveUpFrom(Instruction copy, Block source) {
        for (Instruction at = copy.block() == source ? copy : null; at != null; at = at.next()) {
            giveUp(at, record -> true);
        }
    }

    /**
     * A value of a copied loop or block has several definitions now, and a record outside names only one of them. So
     * has an argument whose users take a new phi instead.
     */
    private void guardRedefined(Map<Instruction, Instruction> originals) {
        Set<Object> redefined = new HashSet<>();
        originals.forEach((copy, original) -> {
            FormerInstruction source = formerOf(original);
            if (source != null) {
                redefined.add(regionOf(source.block()));
            }
        });
        for (FormerInstruction former : instructions) {
            if (former != null) {
                addRedefinedArguments(former, redefined);
            }
        }
        for (Block block : redefined.isEmpty() ? List.<Block>of() : function.blocks()) {
            for (Instruction at : block) {
                giveUp(at, record -> record.values().stream().anyMatch(value -> isRedefined(value, block, redefined)));
            }
        }
    }

    private void addRedefinedArguments(FormerInstruction former, Set<Object> redefined) {
        Instruction instruction = former.instruction();
        if (instruction.isErased() || instruction.is(Opcode.PHI)) {
            return;
        }
        for (int i = 0; i < Math.min(instruction.operandCount(), former.operands().length); i++) {
            if (former.operands()[i] instanceof Argument argument && isNewPhi(instruction.operand(i))) {
                redefined.add(argument);
            }
        }
    }

    private boolean isNewPhi(Value value) {
        return value.is(Opcode.PHI) && formerOf((Instruction) value) == null;
    }

    /** The block's loop, or else the block. */
    private Object regionOf(Block former) {
        return Objects.requireNonNullElse(
                Objects.requireNonNull(blocks.get(former)).loop(), former);
    }

    private boolean isRedefined(Value value, Block place, Set<Object> redefined) {
        FormerInstruction definition = value instanceof Instruction instruction ? formerOf(instruction) : null;
        if (definition == null) {
            return redefined.contains(value);
        }
        Object region = regionOf(definition.block());
        FormerBlock former = blocks.get(place);
        boolean isInside =
                place == region || (former != null && region instanceof Loop loop && loop.contains(former.loop()));
        return !isInside && redefined.contains(region);
    }

    private void giveUp(Instruction holder, Predicate<DebugRecord> untrue) {
        if (!holder.debugRecords().isEmpty()) {
            List<DebugRecord> records = new ArrayList<>(holder.debugRecords());
            records.replaceAll(
                    record -> isAssignment(record) && untrue.test(record) ? record.unknown(function.types()) : record);
            holder.setDebugRecords(records);
        }
    }

    private static boolean isAssignment(DebugRecord record) {
        return record.describesVariable() && !record.isDeclare();
    }

    private void guardValues() {
        Set<Value> altered = new HashSet<>();
        List<Block> order = new Dominators(function).reversePostOrder();
        for (int known = -1; known < altered.size(); ) {
            known = altered.size();
            for (Block block : order) {
                for (Instruction at : block) {
                    if ((at.opcode().isPure() || at.is(Opcode.PHI)) && differs(at, altered) && altered.add(at)) {
                        at.noteAltered();
                    }
                }
            }
        }
    }

    /** A loop may start at a later turn, and a phi may gain and lose edges, with no change in what they mean. */
    private boolean differs(Instruction instruction, Set<Value> altered) {
        FormerInstruction former = formerOf(instruction);
        if (former == null) {
            return false;
        }
        List<Value> operands = new ArrayList<>();
        for (int i = 0; i < instruction.operandCount(); i++) {
            operands.add(throughNewPhis(instruction.operand(i)));
        }
        if (!altered.isEmpty() && operands.stream().anyMatch(altered::contains)) {
            return true;
        }
        boolean isPhi = instruction.is(Opcode.PHI);
        for (int i = 0; i < former.operands().length; i++) {
            Value before = throughNewPhis(former.operands()[i].resolve());
            boolean kept = isPhi ? former.fromOutside()[i] || operands.contains(before) : operands.get(i) == before;
            if (!kept) {
                return true;
            }
        }
        return former.predicate() != null && former.predicate() != instruction.predicate();
    }

    /** A new phi at a loop's exit only passes a value on. */
    private Value throughNewPhis(Value value) {
        Value passed = value;
        for (int steps = 0; steps < function.blockCount(); steps++) {
            if (!(passed instanceof Instruction phi && phi.is(Opcode.PHI) && phi.operandCount() == 1)
                    || formerOf(phi) != null) {
                break;
            }
            passed = phi.operand(0);
        }
        return passed;
    }
}
