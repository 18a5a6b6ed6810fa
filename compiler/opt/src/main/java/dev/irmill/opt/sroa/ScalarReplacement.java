package dev.irmill.opt.sroa;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Job;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.opt.memory.Dereferenceable;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.scalar.DeadCode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * The {@code sroa} pass. A slot whose address is only loaded from, stored to, copied and set is cut into scalar pieces
 * ({@link SlotSplitter}), and each scalar slot becomes SSA values ({@link SlotPromoter}).
 *
 * <p>Promoting a slot that held another slot's address can free that one in turn, so the pass goes round again.
 */
public final class ScalarReplacement {
    private static final int MAX_ROUNDS = 8;

    private final Function function;
    private final PassContext context;
    private final boolean exact;

    /** Scalar slots with a lower id are left alone. */
    private final int firstPromoted;

    private boolean changed;

    private ScalarReplacement(Function function, PassContext context, boolean exact) {
        this.function = function;
        this.context = context;
        this.exact = exact;
        this.firstPromoted = exact ? 0 : function.valueCount();
    }

    public static boolean run(Function function, PassContext context) {
        return new ScalarReplacement(function, context, true).rounds();
    }

    /**
     * Splits what the pass has to leave in memory (see {@link PieceUses}) into a machine's words, which know neither
     * poison nor provenance. It is for a back end: no pass that reasons about either may run afterwards.
     */
    public static void runForMachine(Function function) {
        if (hasAlloca(function) && !function.has(Attr.OPTNONE)) {
            PassContext context = new PassContext(function, Job.UNLIMITED);
            if (new ScalarReplacement(function, context, false).rounds()) {
                DeadCode.run(function, context);
            }
        }
    }

    private boolean rounds() {
        boolean again = true;
        for (int round = 0; again && round < MAX_ROUNDS && hasAlloca(function); round++) {
            again = round();
        }
        return changed;
    }

    private static boolean hasAlloca(Function function) {
        Instruction at = function.entry().first();
        while (at != null && at.opcode() != Opcode.ALLOCA) {
            at = at.next();
        }
        return at != null;
    }

    /** Returns whether another round has work. */
    private boolean round() {
        if (context.dominators().reversePostOrder().size() < function.blockCount()) {
            changed |= CfgEdits.removeUnreachable(function);
        }
        SlotUses uses = new SlotUses(function, context);
        List<Slot> compound = new ArrayList<>();
        SlotVariables variables = new SlotVariables(function);
        SlotPromoter promoter = new SlotPromoter(context, variables);
        for (Slot slot : uses.slots()) {
            if (slot.escape == null && !slot.isScalar()) {
                compound.add(slot);
            } else if (slot.escape == null && slot.alloca.id() >= firstPromoted) {
                promoter.promote(slot);
                context.fired(Rewrite.PROMOTE_ALLOCA);
                changed = true;
            }
        }
        promoter.finish();
        boolean again = split(compound, uses, variables);
        for (Slot slot : uses.slots()) {
            Instruction escape = slot.escape;
            if (escape != null && escape.isErased()) {
                again = true;
            } else if (exact && escape != null && escape.opcode() == Opcode.SELECT) {
                again |= loadBothArms(escape);
            }
        }
        changed |= again;
        return again;
    }

    /**
     * Splitting one side of a memcpy gives the other side typed accesses, so a slot that was left gets another turn.
     */
    private boolean split(List<Slot> compound, SlotUses uses, SlotVariables variables) {
        boolean any = false;
        Deque<Slot> work = new ArrayDeque<>(compound);
        while (!work.isEmpty()) {
            Slot slot = work.poll();
            if (!slot.alloca.isErased()
                    && slot.escape == null
                    && new SlotSplitter(slot, uses, variables, work, exact).split()) {
                context.fired(Rewrite.SPLIT_ALLOCA);
                any = true;
            }
        }
        return any;
    }

    /** Turns a load of "one slot or another", as from {@code std::min}, into a choice between two loads. */
    private boolean loadBothArms(Instruction select) {
        Instruction load = select.next();
        while (load != null && !(load.opcode() == Opcode.LOAD && load.pointer() == select)) {
            load = load.next();
        }
        if (load == null || !select.hasOneUse() || !load.isSimpleAccess()) {
            return false;
        }
        for (int arm = 1; arm <= 2; arm++) {
            if (!Dereferenceable.canLoad(select.operand(arm), load.type(), load.alignment(), context.layout())) {
                return false;
            }
        }
        IrBuilder builder = IrBuilder.exact(function.module()).before(load);
        Value ifTrue = builder.load(load.type(), select.operand(1), load.alignment());
        Value ifFalse = builder.load(load.type(), select.operand(2), load.alignment());
        load.replaceWith(builder.select(select.operand(0), ifTrue, ifFalse));
        select.erase();
        context.fired(Rewrite.LOAD_BOTH_ARMS);
        return true;
    }
}
