package dev.irmill.opt.recurrence;

import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Flags;
import dev.irmill.ir.GepOffset;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IntType;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.PointerType;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Pointers;
import dev.irmill.opt.analysis.ValueFacts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the {@link Affine} form of values in one loop.
 *
 * <p>Sums, and products with invariants, are exact modulo their width. The hard part is an extension, as in
 * {@code a[i + j]} with 32-bit indices: it is affine only if the narrow value never wraps. So the extension is pushed
 * down through each operation that has {@code nsw} or {@code nuw}, as far as the loop's phis. Where that fails, an
 * {@linkplain #assuming assuming} instance goes on, and notes what its user must test before the loop.
 */
public final class Evolution {
    /** A wide value that equals a narrow one's extension as long as it fits so many bits. */
    public record Assumption(Affine wide, int bits, boolean signed) {}

    private record Widening(Value value, IntType type, boolean signed) {}

    /** How the operands of an operation are seen: as they are, or extended. */
    private interface Operands {
        @Nullable
        Affine of(Value operand);
    }

    private static final int MAX_DEPTH = 16;
    private static final int MAX_TERMS = 8;

    /** With at most 2 to the 32 iterations, such a step cannot carry a value all the way round 64 bits. */
    private static final long MAX_ASSUMED_STEP = 1 << 20;

    private final LoopBody body;
    private final DataLayout layout;
    private final ValueFacts facts;
    private final @Nullable List<Assumption> assumptions;
    private final Map<Object, Optional<Affine>> known = new HashMap<>();
    private @Nullable Sum backEdges;
    private boolean counted;
    private int depth;

    Evolution(LoopBody body, ValueFacts facts, @Nullable List<Assumption> assumptions) {
        this.body = body;
        this.layout = facts.function().module().layout();
        this.facts = facts;
        this.assumptions = assumptions;
    }

    /** An analysis of the same loop that takes narrow values not to wrap, and adds each such case to the list. */
    public Evolution assuming(List<Assumption> made) {
        return new Evolution(body, facts, made);
    }

    public LoopBody body() {
        return body;
    }

    /** How often the latch goes round before it leaves, as an unsigned number; null if that is not known. */
    public @Nullable Sum backEdges() {
        if (!counted) {
            counted = true;
            backEdges = new TripCount(this, facts).backEdges();
        }
        return backEdges;
    }

    /** How often the latch is reached if no other way leads out; 0 if that is no small constant. */
    public int constantTrips() {
        Sum count = backEdges();
        boolean small = count != null && count.isConstant() && count.unsigned() >>> (Integer.SIZE - 2) == 0;
        return count != null && small ? (int) count.unsigned() + 1 : 0;
    }

    /** Null if the value is not affine, or is neither a pointer nor an integer of up to 64 bits. */
    public @Nullable Affine of(Value value) {
        IntType type = offsetType(value.type());
        if (type == null) {
            return null;
        }
        if (value instanceof ConstantInt number) {
            return Affine.invariant(Sum.of(type, number.signed()));
        }
        return remembered(
                value, () -> body.defines(value) ? ofInstruction((Instruction) value, type) : ofInvariant(value, type));
    }

    private @Nullable IntType offsetType(Type type) {
        if (type instanceof PointerType pointer) {
            boolean plain =
                    !layout.isNonIntegral(type) && layout.indexBits(type) == layout.pointerBits(pointer.addressSpace());
            return plain ? offsetType(layout.indexType(type)) : null;
        }
        return type instanceof IntType integer && integer.width() > 1 && integer.width() <= Long.SIZE ? integer : null;
    }

    private @Nullable Affine remembered(Object key, Supplier<@Nullable Affine> compute) {
        Optional<Affine> before = known.get(key);
        if (before != null || depth >= MAX_DEPTH) {
            return before == null ? null : before.orElse(null);
        }
        depth++;
        Affine found = compute.get();
        depth--;
        Affine kept = found == null || found.start().terms().size() > MAX_TERMS ? null : found;
        known.put(key, Optional.ofNullable(kept));
        return kept;
    }

    /** Outside the loop only constant offsets are looked through, which is enough to recognize neighbours. */
    private Affine ofInvariant(Value value, IntType type) {
        if (value.type().isPointer()) {
            Pointers.Displaced address = Pointers.strip(value, layout);
            return new Affine(address.base(), Sum.of(type, address.offset()), Sum.of(type, 0));
        }
        Affine inner = addsConstant(value) ? arithmetic((Instruction) value, this::of) : null;
        return inner != null ? inner : Affine.invariant(Sum.of(type, new Atom.Given(value)));
    }

    private static boolean addsConstant(Value value) {
        return value instanceof Instruction sum && Steps.isAddition(sum) && sum.operand(1) instanceof ConstantInt;
    }

    private @Nullable Affine ofInstruction(Instruction at, IntType type) {
        return switch (at.opcode()) {
            case PHI -> ofPhi(at);
            case GEP -> ofGep(at, type);
            case SEXT -> extended(at.operand(0), type, true);
            case ZEXT -> ofZeroExtension(at, type);
            case TRUNC -> truncated(of(at.operand(0)), type);
            default -> arithmetic(at, this::of);
        };
    }

    private static @Nullable Affine truncated(@Nullable Affine wide, IntType type) {
        return wide == null
                ? null
                : new Affine(null, wide.start().resized(type, true), wide.step().resized(type, true));
    }

    private @Nullable Affine ofZeroExtension(Instruction zext, IntType type) {
        Affine signed = zext.has(Flags.NNEG) ? extended(zext.operand(0), type, true) : null;
        return signed != null ? signed : extended(zext.operand(0), type, false);
    }

    private static @Nullable Affine arithmetic(Instruction at, Operands operands) {
        Opcode opcode = at.opcode();
        boolean inverts = opcode == Opcode.XOR && at.operand(1) instanceof ConstantInt mask && mask.isAllOnes();
        if (!inverts && !Steps.isLinear(at)) {
            return null;
        }
        Affine left = operands.of(at.operand(0));
        Affine right = left == null ? null : operands.of(at.operand(1));
        if (left == null || right == null) {
            return null;
        }
        return switch (opcode) {
            case SUB -> left.plus(right.times(-1));
            case XOR -> right.plus(left.times(-1));
            case MUL -> left.times(right);
            case SHL -> left.times(1L << right.start().constant());
            default -> left.plus(right);
        };
    }

    private @Nullable Affine ofGep(Instruction gep, IntType type) {
        Affine base = of(gep.operand(0));
        Affine offset = base == null ? null : offsetOf(gep, type);
        return base == null || offset == null ? null : base.plus(offset);
    }

    private @Nullable Affine offsetOf(Instruction gep, IntType type) {
        GepOffset offset = GepOffset.of(gep, layout);
        if (offset == null) {
            return null;
        }
        Affine sum = Affine.invariant(Sum.of(type, offset.constant()));
        for (GepOffset.Term term : offset.terms()) {
            boolean narrow = term.index().type().scalarBits() < type.width();
            Affine index = narrow ? extended(term.index(), type, true) : truncated(of(term.index()), type);
            if (index == null) {
                return null;
            }
            sum = sum.plus(index.times(term.scale()));
        }
        return sum;
    }

    private @Nullable Affine ofPhi(Instruction phi) {
        return recurrence(phi, Steps.of(phi, body), this::of);
    }

    private @Nullable Affine recurrence(Instruction phi, @Nullable List<Instruction> steps, Operands operands) {
        Affine first = steps == null ? null : operands.of(phi.incomingValue(body.entering()));
        if (steps == null || first == null) {
            return null;
        }
        Sum total = first.step();
        for (Instruction step : steps) {
            Affine added = step.is(Opcode.GEP) ? offsetOf(step, total.type()) : operands.of(Steps.addend(step, body));
            if (added == null) {
                return null;
            }
            total = step.is(Opcode.SUB) ? total.minus(added.start()) : total.plus(added.start());
        }
        return new Affine(first.base(), first.start(), total);
    }

    /** An integer's extension to a wider type; null if that is not affine. */
    public @Nullable Affine extended(Value value, IntType type, boolean signed) {
        if (value instanceof ConstantInt number) {
            return Affine.invariant(Sum.of(type, signed ? number.signed() : number.unsigned()));
        }
        return remembered(new Widening(value, type, signed), () -> {
            Affine pushed = value instanceof Instruction at ? pushedDown(at, type, signed) : null;
            return pushed != null ? pushed : extendedAsWhole(value, type, signed);
        });
    }

    private @Nullable Affine pushedDown(Instruction at, IntType type, boolean signed) {
        if (at.is(Opcode.ZEXT) || (at.is(Opcode.SEXT) && signed)) {
            return at.is(Opcode.ZEXT) ? ofZeroExtension(at, type) : extended(at.operand(0), type, true);
        }
        if (at.is(Opcode.TRUNC)) {
            return Steps.isExact(at, signed) && at.operand(0).type() == type ? of(at.operand(0)) : null;
        }
        if (!body.defines(at) && !addsConstant(at)) {
            return null;
        }
        if (at.is(Opcode.PHI)) {
            List<Instruction> steps = Steps.of(at, body);
            boolean exact = steps != null && Steps.areExact(steps, signed);
            return exact ? recurrence(at, steps, operand -> extended(operand, type, signed)) : null;
        }
        return Steps.isExact(at, signed) ? arithmetic(at, operand -> extended(operand, type, signed)) : null;
    }

    private @Nullable Affine extendedAsWhole(Value value, IntType type, boolean signed) {
        Affine narrow = of(value);
        if (narrow == null || narrow.isInvariant()) {
            return narrow == null ? null : Affine.invariant(narrow.start().resized(type, signed));
        }
        Sum start = narrow.start();
        Sum step = narrow.step();
        if (assumptions == null
                || type.width() != Long.SIZE
                || start.type().width() != Integer.SIZE
                || !step.isConstant()
                || Math.abs(step.constant()) > MAX_ASSUMED_STEP) {
            return null;
        }
        Sum first = start.isConstant()
                ? start.resized(type, signed)
                : start.variablePart().resized(type, signed).plus(start.constant());
        Affine wide = new Affine(null, first, step.resized(type, true));
        assumptions.add(new Assumption(wide, Integer.SIZE, signed));
        return wide;
    }
}
