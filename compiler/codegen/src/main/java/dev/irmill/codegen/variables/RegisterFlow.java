package dev.irmill.codegen.variables;

import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.codegen.regalloc.Pseudo;
import dev.irmill.codegen.regalloc.Recipes;
import dev.irmill.codegen.regalloc.RegisterFile;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds what the registers and slots hold in allocated code, on every path. A value stays known after its last use, for
 * as long as nothing overwrites it.
 */
final class RegisterFlow {
    private final MachineFunction function;
    private final RegisterFile file;
    private final Recipes recipes;
    private final BitSet wanted;

    /** For each instruction, pairs of an operand's index and the virtual register that it defined. */
    private final int[] @Nullable [] definitions;

    private final int[] @Nullable [] parameters;
    private final Map<List<MachineBlock>, int[]> arguments = new HashMap<>();
    private @Nullable Contents[] entries = new Contents[0];

    /** Remembers the function as it is before allocation. Only the wanted virtual registers are followed. */
    RegisterFlow(MachineFunction function, RegisterFile file, Recipes recipes, BitSet wanted) {
        this.function = function;
        this.file = file;
        this.recipes = recipes;
        this.wanted = wanted;
        definitions = new int[function.instructionCount()][];
        parameters = new int[function.blockCount()][];
        Map<Integer, IntList> sources = new HashMap<>();
        for (MachineBlock block : function.blocks()) {
            parameters[block.id()] = block.parameters();
            for (int edge = 0; edge < block.successors().size(); edge++) {
                noteEdge(block, edge, sources);
            }
            for (int i = 0; i < block.code().size(); i++) {
                definitions[block.code().get(i)] = definitionsOf(block.code().get(i));
            }
        }
        wantSources(sources);
    }

    private void noteEdge(MachineBlock block, int edge, Map<Integer, IntList> sources) {
        MachineBlock target = block.successors().get(edge);
        int[] passed = block.arguments(edge);
        if (passed.length > 0) {
            arguments.put(List.of(block, target), passed);
        }
        for (int i = 0; i < passed.length; i++) {
            sources.computeIfAbsent(target.parameters()[i], parameter -> new IntList())
                    .add(passed[i]);
        }
    }

    private int[] definitionsOf(int instruction) {
        IntList pairs = new IntList(2);
        for (int index = 0; index < function.operandCount(instruction); index++) {
            long operand = function.operand(instruction, index);
            if (Operand.isVirtual(operand) && Operand.isDef(operand)) {
                pairs.add(index);
                pairs.add(Operand.index(operand));
            }
        }
        return pairs.toArray();
    }

    /** A parameter is found only where the values that flow into it are. */
    private void wantSources(Map<Integer, IntList> sources) {
        IntList work = new IntList();
        wanted.stream().forEach(work::add);
        while (!work.isEmpty()) {
            IntList passed = sources.remove(work.removeLast());
            for (int i = 0; passed != null && i < passed.size(); i++) {
                wanted.set(passed.get(i));
                work.add(passed.get(i));
            }
        }
    }

    /** Call it after allocation, with what the function is entered with. */
    void solve(Contents arriving) {
        entries = new Contents[function.blockCount()];
        BitSet pending = new BitSet();
        entries[function.blocks().get(0).id()] = arriving;
        pending.set(function.blocks().get(0).id());
        while (!pending.isEmpty()) {
            for (MachineBlock block : function.blocks()) {
                if (pending.get(block.id())) {
                    pending.clear(block.id());
                    passThrough(block, pending);
                }
            }
        }
    }

    private void passThrough(MachineBlock block, BitSet pending) {
        Contents contents = atStartOf(block);
        for (int i = 0; i < block.code().size(); i++) {
            execute(block.code().get(i), contents);
        }
        for (MachineBlock target : block.successors()) {
            Contents arriving = crossEdge(block, target, contents);
            Contents known = entries[target.id()];
            entries[target.id()] = known == null ? arriving : known;
            if (known == null || known.intersect(arriving)) {
                pending.set(target.id());
            }
        }
    }

    /** A copy. */
    Contents atStartOf(MachineBlock block) {
        Contents entry = entries[block.id()];
        return entry == null ? new Contents() : new Contents(entry);
    }

    /** A block that the allocator has put on an edge passes what its predecessor did. */
    private Contents crossEdge(MachineBlock source, MachineBlock target, Contents leaving) {
        Contents arriving = new Contents(leaving);
        int[] names = target.id() < parameters.length ? parameters[target.id()] : null;
        if (names == null || names.length == 0) {
            return arriving;
        }
        MachineBlock origin =
                source.id() < parameters.length ? source : source.predecessors().get(0);
        int[] passed = Objects.requireNonNull(arguments.get(List.of(origin, target)));
        for (int i = 0; i < names.length; i++) {
            if (wanted.get(names[i])) {
                arriving.forget(names[i]);
                if (recipes.isUndefined(passed[i])) {
                    arriving.addUndefined(names[i]);
                } else {
                    arriving.addAs(names[i], leaving, passed[i]);
                }
            }
        }
        return arriving;
    }

    /** The registers that an instruction destroys before it ends. */
    long clobbersOf(int instruction) {
        return function.opcode(instruction) < 0 ? 0 : file.clobbers(function.opcode(instruction));
    }

    void execute(int instruction, Contents contents) {
        if (function.opcode(instruction) < 0) {
            move(instruction, contents);
            return;
        }
        if (clobbersOf(instruction) != 0) {
            contents.clearRegisters(clobbersOf(instruction));
        }
        int[] defined = instruction < definitions.length ? definitions[instruction] : null;
        for (int i = 0; defined != null && i < defined.length; i += 2) {
            int place = Contents.numberOf(function.operand(instruction, defined[i]));
            contents.clear(place);
            if (wanted.get(defined[i + 1])) {
                contents.forget(defined[i + 1]);
                contents.add(defined[i + 1], place);
            }
        }
    }

    private void move(int instruction, Contents contents) {
        int to = Contents.numberOf(function.operand(instruction, 0));
        long source = function.operand(instruction, 1);
        if (function.opcode(instruction) == Pseudo.REMAKE) {
            contents.clear(to);
            if (wanted.get((int) Operand.value(source))) {
                contents.add((int) Operand.value(source), to);
            }
            return;
        }
        IntList moved = contents.valuesIn(Contents.numberOf(source));
        if (function.opcode(instruction) == Pseudo.SWAP) {
            contents.fill(Contents.numberOf(source), contents.valuesIn(to));
        }
        contents.fill(to, moved);
    }
}
