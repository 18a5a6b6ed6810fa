package dev.irmill.opt.peephole.rewriter;

import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Effects;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.Dominators;
import dev.irmill.opt.analysis.Conditions;
import dev.irmill.opt.analysis.ValueFacts;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Reporter;
import dev.irmill.opt.pass.RewriteName;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a hand-written rewrite works with: facts, a builder, and the edits that keep the sweep informed.
 *
 * <p>A rewrite returns null if it did nothing, the visited instruction if it changed or erased that in place, and
 * otherwise a replacement. Operands that lose their last use are erased once it has returned.
 */
public final class Rewriter implements Reporter {
    private final PassContext context;
    private final Dominators dominators;
    private final Conditions conditions;
    private final ValueFacts facts;
    private final Simplifier simplifier;
    private final IrBuilder builder;
    private final Revisits revisits;
    private final List<Instruction> released = new ArrayList<>();
    private @Nullable Instruction current;
    private @Nullable Instruction resume;
    private int firstNewId;
    private boolean changed;

    /** The simplifier's facts must be those for a walk, under these conditions. */
    public Rewriter(PassContext context, Conditions conditions, Simplifier simplifier) {
        Function function = context.function();
        this.context = context;
        this.dominators = context.dominators();
        this.conditions = conditions;
        this.facts = simplifier.facts();
        this.simplifier = simplifier;
        this.builder = new IrBuilder(function.module(), (instruction, layout) -> simplifier.simplify(instruction));
        this.revisits = new Revisits(function);
    }

    public PassContext context() {
        return context;
    }

    public Function function() {
        return context.function();
    }

    public DataLayout layout() {
        return context.layout();
    }

    public Dominators dominators() {
        return dominators;
    }

    public Conditions conditions() {
        return conditions;
    }

    public ValueFacts facts() {
        return facts;
    }

    public Simplifier simplifier() {
        return simplifier;
    }

    public Revisits revisits() {
        return revisits;
    }

    public boolean hasChanged() {
        return changed;
    }

    /** A builder that simplifies, positioned before the visited instruction. */
    public IrBuilder builder() {
        return builder.before(Objects.requireNonNull(current));
    }

    /** The builder at another position, where the conditions that hold at the visited instruction may not. */
    public IrBuilder builderBefore(Instruction position) {
        facts.setSite(null);
        revisits.requestSweep();
        return builder.before(position);
    }

    /** Inserts an instruction somewhere before the visited one. */
    public Instruction insertBefore(Instruction position, Instruction made) {
        revisits.requestSweep();
        made.setLocation(position.location());
        return made.insertBefore(position);
    }

    public void startSweep() {
        context.poll();
        conditions.clear();
        revisits.startSweep();
    }

    public void moveTo(Instruction instruction) {
        current = instruction;
        resume = instruction;
        firstNewId = function().valueCount();
        facts.setSite(instruction.block());
    }

    @Override
    public void fired(RewriteName rewrite) {
        context.fired(rewrite);
    }

    /** Changes one operand, and returns the user. Only the visited instruction and phis are sure to keep their values. */
    public Instruction setOperand(Instruction user, int index, Value value) {
        release(user.operand(index));
        user.setOperand(index, value);
        if (user != current && !user.is(Opcode.PHI)) {
            user.noteAltered();
        }
        changed(user);
        return user;
    }

    /** Notes that an instruction was changed in place. */
    public void changed(Instruction instruction) {
        changed = true;
        facts.forget(instruction);
        revisits.becomes(instruction, instruction);
        if (current != instruction) {
            revisits.requestSweep();
        }
    }

    public void replace(Instruction instruction, Value value) {
        if (value instanceof Instruction made && made.id() >= firstNewId && made.name() == null) {
            made.setName(instruction.name());
        }
        revisits.becomes(instruction, value);
        leave(instruction);
        instruction.replaceWith(value);
        release(value);
    }

    /** Erases an unused instruction, and returns it. */
    public Instruction erase(Instruction instruction) {
        leave(instruction);
        instruction.erase();
        return instruction;
    }

    private void leave(Instruction instruction) {
        changed = true;
        if (current == instruction) {
            stepBackOverNew(instruction);
        }
        for (int i = 0; i < instruction.operandCount(); i++) {
            release(instruction.operand(i));
        }
    }

    private void stepBackOverNew(Instruction instruction) {
        for (Instruction at = instruction.previous(); at != null && at.id() >= firstNewId; at = at.previous()) {
            resume = at;
        }
    }

    private void release(Value value) {
        if (value instanceof Instruction instruction) {
            released.add(instruction);
        }
    }

    /** Erases what has become dead, and returns the instruction at which the sweep goes on. */
    public @Nullable Instruction finishRewrite() {
        if (current != null && !current.isErased()) {
            stepBackOverNew(current);
        }
        eraseReleased();
        return resume;
    }

    public void eraseReleased() {
        while (!released.isEmpty()) {
            Instruction instruction = released.remove(released.size() - 1);
            if (instruction.isErased()) {
                continue;
            }
            if (instruction.hasOneUse()) {
                revisits.lookAgainAtUsersOf(instruction);
            } else if (instruction.isUnused() && Effects.isTriviallyDead(instruction)) {
                erase(instruction);
            }
        }
    }

    /** Whether a computation may move from one integer type to another: not from a register's width to an odd one. */
    public boolean isGoodTypeChange(Type from, Type to) {
        if (from.isVector() || !from.isInt() || !to.isInt()) {
            return true;
        }
        int width = to.scalarBits();
        boolean narrows = width < from.scalarBits();
        boolean usual = width == Byte.SIZE || width == Short.SIZE || width == Integer.SIZE;
        if (width == 1 || layout().isNativeWidth(width) || (narrows && usual)) {
            return true;
        }
        return narrows && !layout().isNativeWidth(from.scalarBits());
    }
}
