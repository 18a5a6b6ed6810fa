package dev.irmill.opt.peephole;

import dev.irmill.ir.Constant;
import dev.irmill.ir.Constants;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Folder;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Undef;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.Dominators;
import dev.irmill.ir.fold.ConstantFolder;
import dev.irmill.opt.PassContext;
import dev.irmill.opt.analysis.Bits;
import dev.irmill.opt.analysis.Definedness;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.analysis.IntFacts;
import dev.irmill.opt.analysis.ValueFacts;
import dev.irmill.opt.fp.FloatRewrites;
import dev.irmill.opt.fp.Rewrite;
import dev.irmill.opt.peephole.rules.RuleMatcher;
import org.jspecify.annotations.Nullable;

/**
 * Finds a constant or an existing value that can replace an instruction. It makes no instruction and changes none.
 *
 * <p>The instruction need not stand in a block, so a pass can ask about one that it only thinks of making.
 */
public final class Simplifier {
    /** How deep a question may lead to others about imagined instructions. */
    private static final int MAX_NESTING = 2;

    private final PassContext context;
    private final ValueFacts facts;
    private final @Nullable Dominators dominators;
    private final RuleMatcher rules;
    private final BitwiseTrees trees = new BitwiseTrees();
    private final FloatRewrites floats;
    private String lastRule = "";
    private int nesting;

    /** A simplifier for the context's function. It remembers nothing, so a pass can keep it while it makes changes. */
    public Simplifier(PassContext context) {
        this(context, new ValueFacts(context.function()), null);
    }

    Simplifier(PassContext context, ValueFacts facts, @Nullable Dominators dominators) {
        this.context = context;
        this.facts = facts;
        this.dominators = dominators;
        this.rules = new RuleMatcher(facts);
        this.floats = new FloatRewrites(facts);
    }

    /** Asks one question. For many, keep a simplifier. */
    public static @Nullable Value simplify(Instruction instruction, PassContext context) {
        return new Simplifier(context).simplify(instruction);
    }

    /** The replacement, or null. An instruction that has one has no other effect, and can be erased. */
    public @Nullable Value simplify(Instruction instruction) {
        if (instruction.type().isVoid() || instruction.isTerminator() || instruction.has(Flags.MUST_TAIL)) {
            return null;
        }
        Value result = instruction.opcode() == Opcode.PHI ? ofPhi(instruction) : ofOperation(instruction);
        // In unreachable code an instruction can be its own operand.
        return result == instruction ? null : result;
    }

    /** The name, for the pass log, of the rewrite that gave the latest replacement. */
    public String lastRule() {
        return lastRule;
    }

    /** A folder that has a builder leave out every instruction that simplifies. */
    public Folder asFolder() {
        return (instruction, layout) -> simplify(instruction);
    }

    ValueFacts facts() {
        return facts;
    }

    FloatRewrites floats() {
        return floats;
    }

    DataLayout layout() {
        return context.layout();
    }

    @Nullable
    Value named(String rule, @Nullable Value result) {
        lastRule = rule;
        return result;
    }

    /** Whether a question about an imagined instruction can still be asked. */
    boolean canImagine() {
        return nesting < MAX_NESTING;
    }

    /** Simplifies an instruction that exists only for the sake of another question. */
    @Nullable
    Value imagine(Instruction imagined) {
        nesting++;
        Value result = simplify(imagined);
        nesting--;
        return result;
    }

    /** What the instruction would simplify to with one operand exchanged. */
    @Nullable
    Value imagineWith(Instruction instruction, int index, Value operand) {
        Instruction imagined = instruction.copy();
        imagined.setOperand(index, operand);
        return imagine(imagined);
    }

    private @Nullable Value ofOperation(Instruction instruction) {
        Constant folded = ConstantFolder.fold(instruction, layout());
        if (folded != null) {
            return named("constant-fold", folded);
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
        Value result = rules.simplify(instruction);
        if (result != null) {
            return named(rules.lastRule(), result);
        }
        Rewrite rewrite = FloatRewrites.applies(instruction) ? floats.simplify(instruction) : null;
        if (rewrite != null) {
            return named(rewrite.name(), rewrite.value());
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
        Value result = named("bitwise-redundant", trees.simplify(instruction));
        if (result == null && Forms.isBoolean(instruction)) {
            result = named("implied-condition", CompareLogic.simplify(instruction, this));
        }
        if (result == null && ValueFacts.tracks(instruction.type())) {
            long all = Bits.mask(instruction.type().scalarBits());
            result = named("known-bits-unchanged", DemandedBits.bypass(instruction, all, facts));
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
                return named("operand-out-of-range", instruction.type().poison());
            }
        }
        IntFacts known = facts.refresh(instruction);
        return known.isConstant() ? named("known-value", Constants.integer(instruction.type(), known.ones())) : null;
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
            return named(
                    "phi-undefined", undef ? phi.type().undef() : phi.type().poison());
        }
        boolean usable = !(undef || poison) || isAvailableAbove(common, phi);
        return usable && (!undef || Definedness.isNeverPoison(common)) ? named("phi-same-inputs", common) : null;
    }

    private @Nullable Value phiByFacts(Instruction phi) {
        if (!ValueFacts.tracks(phi.type())) {
            return null;
        }
        IntFacts known = facts.refresh(phi);
        return known.isConstant() ? named("known-value", Constants.integer(phi.type(), known.ones())) : null;
    }

    /** Whether a value is defined before a phi's block is entered, on every path. */
    boolean isAvailableAbove(Value value, Instruction phi) {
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
