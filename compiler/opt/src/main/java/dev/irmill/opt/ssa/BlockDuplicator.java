package dev.irmill.opt.ssa;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Block;
import dev.irmill.ir.DebugRecord;
import dev.irmill.ir.Function;
import dev.irmill.ir.InlineAsm;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.ir.debug.Records;
import dev.irmill.opt.pass.PassContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives some of a block's predecessors a copy of their own, as jump threading and loop rotation do.
 *
 * <p>A copied instruction then has several definitions, and its uses in other blocks may see any of them. Restoring
 * SSA form takes a dominator tree, so it is put off: make any number of copies, and then call {@link #finish}. Until
 * then an operand that names a copied instruction means "whichever of its definitions ran last".
 */
public final class BlockDuplicator {
    private record Use(Instruction user, int operand) {}

    /** An instruction that was copied. */
    private static final class Variable {
        final Instruction original;
        final List<Instruction> copies = new ArrayList<>(2);
        final List<Use> uses = new ArrayList<>();
        final List<Instruction> recordHolders = new ArrayList<>(0);

        Variable(Instruction original) {
            this.original = original;
        }
    }

    private final Function function;
    private final int originalBlocks;
    private final @Nullable Variable[] byId;
    private final List<Variable> variables = new ArrayList<>();
    private final List<Block> touched = new ArrayList<>();

    public BlockDuplicator(Function function) {
        this.function = function;
        this.originalBlocks = function.blockCount();
        this.byId = new Variable[function.valueCount()];
    }

    /** Whether the block can be copied, and holds no more than so many instructions beside phis and terminator. */
    public boolean canCopy(Block block, int limit) {
        Opcode end = block.terminator().opcode();
        if (block.id() >= originalBlocks || (end != Opcode.COND_BR && end != Opcode.SWITCH && end != Opcode.BR)) {
            return false;
        }
        int size = 0;
        for (Instruction at = block.firstNonPhi(); at != null && !at.isTerminator(); at = at.next()) {
            size += at.intrinsic().isLifetimeMarker() ? 0 : 1;
            if (size > limit || !canCopy(at)) {
                return false;
            }
        }
        return true;
    }

    private static boolean canCopy(Instruction instruction) {
        return canRepeat(instruction) && !(instruction.opcode() == Opcode.CALL && instruction.callHas(Attr.CONVERGENT));
    }

    /** Whether an instruction may stand several times in a function, if the same threads reach each copy together. */
    public static boolean canRepeat(Instruction instruction) {
        if (instruction.opcode() == Opcode.CALL
                && (instruction.callHas(Attr.NODUPLICATE)
                        || (instruction.callee() instanceof InlineAsm asm && asm.definesNames())
                        || instruction.callHas(Attr.RETURNS_TWICE)
                        || instruction.intrinsic() == Intrinsic.EXPERIMENTAL_NOALIAS_SCOPE_DECL)) {
            return false;
        }
        return instruction.opcode() != Opcode.ALLOCA
                && !instruction.opcode().isExceptionPad()
                && instruction.type().kind() != Type.Kind.TOKEN;
    }

    /**
     * Copies a block, and leads all edges from these predecessors to the copy.
     *
     * @param onlySuccessor where the copy always goes; null to give it the block's own terminator
     */
    public Block copyFor(Block block, Set<Block> sources, @Nullable Block onlySuccessor) {
        Block copy = new Block(block.name());
        copy.placeBefore(block);
        for (Instruction at = block.first(); at != null && !at.isTerminator(); at = at.next()) {
            Instruction twin = at.opcode() == Opcode.PHI ? takeEntries(at, sources) : translated(at, block);
            twin.setDebugRecords(translatedRecords(at, block, copy));
            if (byId[at.id()] == null) {
                byId[at.id()] = new Variable(at);
                variables.add(byId[at.id()]);
            }
            Objects.requireNonNull(byId[at.id()]).copies.add(copy.append(twin));
        }
        Instruction end = onlySuccessor == null
                ? translated(block.terminator(), block)
                : Instructions.br(function.types(), onlySuccessor);
        end.setLocation(block.terminator().location());
        end.setDebugRecords(translatedRecords(block.terminator(), block, copy));
        for (int edge = block.predecessorCount() - 1; edge >= 0; edge--) {
            if (sources.contains(block.predecessor(edge))) {
                block.predecessor(edge).terminator().setSuccessor(block.predecessorSlot(edge), copy);
            }
        }
        copy.append(end);
        for (int slot = 0; slot < end.successorCount(); slot++) {
            CfgEdits.copyPhiEntries(end.successor(slot), block, copy);
        }
        touched.add(copy);
        touched.add(block);
        return copy;
    }

    private static Instruction takeEntries(Instruction phi, Set<Block> sources) {
        Instruction twin = Instructions.phi(phi.type());
        for (int i = phi.operandCount() - 1; i >= 0; i--) {
            if (sources.contains(phi.incomingBlock(i))) {
                twin.addIncoming(phi.operand(i), phi.incomingBlock(i));
                phi.removeIncoming(i);
            }
        }
        return twin;
    }

    /** A copy that uses the latest copies of its own block's instructions. */
    private Instruction translated(Instruction instruction, Block block) {
        Instruction twin = instruction.copy();
        for (int i = 0; i < twin.operandCount(); i++) {
            if (twin.operand(i) instanceof Instruction used && used.block() == block) {
                List<Instruction> copies = Objects.requireNonNull(byId[used.id()]).copies;
                twin.setOperand(i, copies.get(copies.size() - 1));
            }
        }
        return twin;
    }

    /** A record may name an instruction that stands after it, and so has no copy yet. */
    private List<DebugRecord> translatedRecords(Instruction instruction, Block block, Block copy) {
        return Records.translate(instruction.debugRecords(), function, value -> {
            if (!(value instanceof Instruction used) || used.isErased() || used.block() != block) {
                return value;
            }
            Variable variable = used.id() < byId.length ? byId[used.id()] : null;
            Instruction latest = variable == null ? null : variable.copies.get(variable.copies.size() - 1);
            return latest != null && latest.block() == copy ? latest : null;
        });
    }

    /** Restores SSA form and drops what became unreachable. Returns whether any block was copied. */
    public boolean finish(PassContext context) {
        if (touched.isEmpty()) {
            return false;
        }
        boolean hasUses = collectUses();
        boolean hasRecords = Records.concern(function) && collectRecords();
        if (hasUses || hasRecords) {
            SsaBuilder ssa = new SsaBuilder(context.dominators());
            for (Variable variable : variables) {
                rewriteUses(variable, ssa);
            }
            ssa.finish();
        }
        for (Block block : touched) {
            if (block.predecessorCount() == 0 && Records.concern(function)) {
                // Its copies say it all, so its end must make no variable unknown.
                block.forEach(at -> at.setDebugRecords(List.of()));
            }
        }
        CfgEdits.removeUnreachable(function);
        for (Block block : touched) {
            Phis.removeTrivial(block);
        }
        return true;
    }

    private boolean collectUses() {
        boolean any = false;
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            for (Instruction user = block.first(); user != null; user = user.next()) {
                for (int i = 0; i < user.operandCount(); i++) {
                    if (user.operand(i) instanceof Instruction used && used.id() < byId.length) {
                        Variable variable = byId[used.id()];
                        Block place = user.opcode() == Opcode.PHI ? user.incomingBlock(i) : block;
                        if (variable != null && place != used.block()) {
                            variable.uses.add(new Use(user, i));
                            any = true;
                        }
                    }
                }
            }
        }
        return any;
    }

    private boolean collectRecords() {
        Records.forEach(function, (holder, record) -> {
            for (Value value : record.values()) {
                if (value.resolve() instanceof Instruction used && !used.isErased() && used.id() < byId.length) {
                    Variable variable = byId[used.id()];
                    if (variable != null && holder.block() != used.block()) {
                        variable.recordHolders.add(holder);
                    }
                }
            }
        });
        return variables.stream().anyMatch(variable -> !variable.recordHolders.isEmpty());
    }

    private void rewriteUses(Variable variable, SsaBuilder ssa) {
        ssa.begin(variable.original.type(), variable.original.name());
        ssa.assign(variable.original.block(), variable.original);
        for (Instruction copy : variable.copies) {
            ssa.assign(copy.block(), copy);
        }
        for (Use use : variable.uses) {
            Instruction user = use.user();
            Value value = user.opcode() == Opcode.PHI
                    ? ssa.valueAtEnd(user.incomingBlock(use.operand()))
                    : ssa.valueAtStart(user.block());
            user.setOperand(use.operand(), value);
        }
        // No phi is made for a record, since that would change the code.
        for (Instruction holder : variable.recordHolders) {
            Value seen = ssa.existingValueAtStart(holder.block());
            holder.setDebugRecords(Records.translate(
                    holder.debugRecords(), function, value -> value == variable.original ? seen : value));
        }
    }
}
