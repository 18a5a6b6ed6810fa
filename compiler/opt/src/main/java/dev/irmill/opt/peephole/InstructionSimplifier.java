package dev.irmill.opt.peephole;

import dev.irmill.ir.Constant;
import dev.irmill.ir.Constants;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Undef;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.Dominators;
import dev.irmill.ir.fold.ConstantFolder;
import dev.irmill.opt.analysis.Bits;
import dev.irmill.opt.analysis.Definedness;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.analysis.IntFacts;
import dev.irmill.opt.analysis.ValueFacts;
import dev.irmill.opt.pass.HeldReport;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Reporter;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.pass.RewriteName;
import dev.irmill.opt.peephole.access.AddressRewrites;
import dev.irmill.opt.peephole.arithmetic.IntrinsicRewrites;
import dev.irmill.opt.peephole.bits.BitwiseTrees;
import dev.irmill.opt.peephole.bits.CastRewrites;
import dev.irmill.opt.peephole.bits.DemandedBits;
import dev.irmill.opt.peephole.compare.CompareRewrites;
import dev.irmill.opt.peephole.condition.CompareLogic;
import dev.irmill.opt.peephole.condition.SelectRewrites;
import dev.irmill.opt.peephole.fp.FloatRewrites;
import dev.irmill.opt.peephole.rewriter.Simplifier;
import dev.irmill.opt.peephole.rules.RuleMatcher;
import dev.irmill.opt.peephole.vector.AggregateRewrites;
import dev.irmill.opt.peephole.vector.ExtractRewrites;
import dev.irmill.opt.peephole.vector.ShuffleRewrites;
import org.jspecify.annotations.Nullable;

/**
 * Finds a constant or an existing value that can replace an instruction. It makes no instruction and changes none.
 *
 * <p>The instruction need not stand in a block, so a pass can ask about one that it only thinks of making.
 */
public final class InstructionSimplifier implements Simplifier {
    /** How deep a question may lead to others about imagined instructions. */
    private static final int MAX_NESTING = 2;

    private final PassContext context;
    private final ValueFacts facts;
    private final @Nullable Dominators dominators;
    private final RuleMatcher rules;
    private final BitwiseTrees trees = new BitwiseTrees();
    private final FloatRewrites floats;
    private final HeldReport latest = new HeldReport();
    private int nesting;

    /** A simplifier for the context's function. It remembers nothing, so a pass can keep it while it makes changes. */
    public InstructionSimplifier(PassContext context) {
        this(context, context.facts(), null);
    }

    InstructionSimplifier(PassContext context, ValueFacts facts, @Nullable Dominators dominators) {
        this.context = context;
        this.facts = facts;
        this.dominators = dominators;
        this.rules = new RuleMatcher(facts);
        this.floats = new FloatRewrites(facts);
    }

    @Override
    public @Nullable Value simplify(Instruction instruction) {
        if (instruction.type().isVoid() || instruction.isTerminator() || instruction.has(Flags.MUST_TAIL)) {
            return null;
        }
        Value result = instruction.opcode() == Opcode.PHI ? ofPhi(instruction) : ofOperation(instruction);
        // In unreachable code an instruction can be its own operand.
        return result == instruction ? null : result;
    }

    /** The same, for a caller that will use the replacement. */
    @Nullable
    Value simplify(Instruction instruction, Reporter reporter) {
        Value result = simplify(instruction);
        return result == null ? null : latest.passTo(reporter, result);
    }

    @Override
    public ValueFacts facts() {
        return facts;
    }

    FloatRewrites floats() {
        return floats;
    }

    @Override
    public DataLayout layout() {
        return context.layout();
    }

    @Override
    public void fired(RewriteName rewrite) {
        latest.fired(rewrite);
    }

    @Override
    public boolean canImagine() {
        return nesting < MAX_NESTING;
    }

    @Override
    public @Nullable Value imagine(Instruction imagined) {
        nesting++;
        Value result = simplify(imagined);
        nesting--;
        return result;
    }

    private @Nullable Value ofOperation(Instruction instruction) {
        Constant folded = ConstantFolder.fold(instruction, layout());
        if (folded != null) {
            return fired(Rewrite.CONSTANT_FOLD, folded);
        }
        Opcode opcode = instruction.opcode();
        if (opcode == Opcode.ALLOCA) {
            return null;
        }
        Value result = UndefinedOperands.simplify(instruction, this);
        if (result == null && (opcode.isPure() || opcode == Opcode.CALL)) {
            result = ofOrdered(Operands.hasConstantOnTheLeft(instruction) ? swapped(instruction) : instruction);
        }
        return result != null ? result : byFacts(instruction);
    }

    private static Instruction swapped(Instruction instruction) {
        Instruction copy = instruction.copy();
        Operands.swap(copy);
        return copy;
    }

    private @Nullable Value ofOrdered(Instruction instruction) {
        Value result = rules.simplify(instruction, this);
        if (result != null) {
            return result;
        }
        result = FloatRewrites.applies(instruction) ? floats.simplify(instruction, this) : null;
        if (result != null) {
            return result;
        }
        return switch (instruction.opcode()) {
            case ICMP -> CompareRewrites.simplify(instruction, this);
            case AND, OR, XOR -> ofBitwise(instruction);
            case SELECT -> SelectRewrites.simplify(instruction, this);
            case CALL -> IntrinsicRewrites.simplify(instruction, this);
            case EXTRACT_VALUE, INSERT_VALUE -> AggregateRewrites.simplify(instruction, this);
            case EXTRACT_ELEMENT -> ExtractRewrites.simplify(instruction, this);
            case INSERT_ELEMENT, SHUFFLE_VECTOR -> ShuffleRewrites.simplify(instruction, this);
            case GEP -> AddressRewrites.simplify(instruction, this);
            case FREEZE, BITCAST -> CastRewrites.simplify(instruction, this);
            default -> null;
        };
    }

    private @Nullable Value ofBitwise(Instruction instruction) {
        Value result = fired(Rewrite.BITWISE_REDUNDANT, trees.simplify(instruction));
        if (result == null && Forms.isBoolean(instruction)) {
            result = fired(Rewrite.IMPLIED_CONDITION, CompareLogic.simplify(instruction, this));
        }
        if (result == null && ValueFacts.tracks(instruction.type())) {
            long all = Bits.mask(instruction.type().scalarBits());
            result = fired(Rewrite.KNOWN_BITS_UNCHANGED, DemandedBits.bypass(instruction, all, facts));
        }
        return result;
    }

    private @Nullable Value byFacts(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        if (!ValueFacts.tracks(instruction.type()) || !(opcode.isPure() || Forms.isIntegerIntrinsic(instruction))) {
            return null;
        }
        if (opcode.isShift() || opcode.isDivision()) {
            IntFacts second = facts.of(instruction.operand(1));
            if (opcode.isShift() ? !Bits.below(second.umin(), second.width()) : second.umax() == 0) {
                return fired(Rewrite.OPERAND_OUT_OF_RANGE, instruction.type().poison());
            }
        }
        IntFacts known = facts.refresh(instruction);
        return known.isConstant()
                ? fired(Rewrite.KNOWN_VALUE, Constants.integer(instruction.type(), known.ones()))
                : null;
    }

    private @Nullable Value ofPhi(Instruction phi) {
        Value common = null;
        boolean undef = false;
        boolean poison = false;
        for (int i = 0; i < phi.operandCount(); i++) {
            Value input = phi.operand(i);
            undef |= input instanceof Undef;
            poison |= input instanceof Poison;
            if (input != phi && !Forms.isUndefOrPoison(input)) {
                if (common != null && common != input) {
                    return dominators == null ? null : phiByFacts(phi);
                }
                common = input;
            }
        }
        if (common == null) {
            return fired(
                    Rewrite.PHI_UNDEFINED,
                    undef ? phi.type().undef() : phi.type().poison());
        }
        boolean usable = !(undef || poison) || isAvailableAbove(common, phi);
        return usable && (!undef || Definedness.isNeverPoison(common)) ? fired(Rewrite.PHI_SAME_INPUTS, common) : null;
    }

    private @Nullable Value phiByFacts(Instruction phi) {
        if (!ValueFacts.tracks(phi.type())) {
            return null;
        }
        IntFacts known = facts.refresh(phi);
        return known.isConstant() ? fired(Rewrite.KNOWN_VALUE, Constants.integer(phi.type(), known.ones())) : null;
    }

    @Override
    public boolean isAvailableAbove(Value value, Instruction phi) {
        if (!(value instanceof Instruction definition)) {
            return true;
        }
        if (phi.isErased() || definition.isErased() || definition.isTerminator() || definition.block() == phi.block()) {
            return false;
        }
        return definition.block().isEntry()
                || (dominators != null && dominators.dominates(definition.block(), phi.block()));
    }
}
