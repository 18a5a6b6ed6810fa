package dev.irmill.opt.memory;

import dev.irmill.ir.DataLayout;
import dev.irmill.ir.GepOffset;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IntType;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.ir.fold.EvaluatingFolder;
import dev.irmill.opt.analysis.Forms;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Computes an object's size at run time, for {@code _FORTIFY_SOURCE=3}. Beside each pointer on the way from the
 * allocations to the query it puts the object's size and the pointer's offset in it, so a select or a phi of pointers
 * gets one for each of the two.
 */
final class DynamicSizes {
    private static final int MAX_POINTERS = 200;

    private record Position(Value size, Value offset) {}

    private final Instruction query;
    private final DataLayout layout;
    private final IrBuilder builder;
    private final IntType type;
    private final Set<Value> seen = new HashSet<>();
    private final Map<Value, Position> positions = new HashMap<>();

    private DynamicSizes(Instruction query) {
        this.query = query;
        this.layout = query.function().module().layout();
        this.builder = new IrBuilder(query.function().module(), new EvaluatingFolder());
        this.type = layout.indexType(query.operand(0).type());
    }

    /** The bytes left at the query's pointer; null, with nothing changed, unless all its objects are known. */
    static @Nullable Value compute(Instruction query) {
        DynamicSizes sizes = new DynamicSizes(query);
        boolean fits = query.type().scalarBits() >= sizes.type.width();
        return fits && sizes.isKnown(query.operand(0)) ? sizes.bytesLeft() : null;
    }

    private boolean isKnown(Value pointer) {
        if (!seen.add(pointer)) {
            return true;
        }
        if (seen.size() > MAX_POINTERS || !pointer.type().isPointer() || layout.indexType(pointer.type()) != type) {
            return false;
        }
        if (ObjectSizes.isEmpty(pointer, query) || Allocation.of(pointer, layout) != null) {
            return true;
        }
        if (GepOffset.isGep(pointer)) {
            GepOffset offset = GepOffset.of(pointer, layout);
            return offset != null
                    && (offset.isConstant() || pointer instanceof Instruction)
                    && isKnown(GepOffset.baseOf(pointer));
        }
        if (pointer.is(Opcode.SELECT) || pointer.is(Opcode.PHI)) {
            return ObjectSizes.armsOf((Instruction) pointer).stream().allMatch(this::isKnown);
        }
        Value original = ObjectSizes.original(pointer);
        return original != null && isKnown(original);
    }

    private Value bytesLeft() {
        Position position = positionOf(query.operand(0));
        builder.before(query);
        // A negative offset is a large one, and saturates too.
        Value left = builder.intrinsic(Intrinsic.USUB_SAT, position.size(), position.offset());
        return builder.resize(left, query.type(), false);
    }

    private Position positionOf(Value pointer) {
        if (!positions.containsKey(pointer)) {
            Position found = locate(pointer);
            // A phi's entries can lead back here, and will then have placed this pointer already.
            positions.putIfAbsent(pointer, found);
        }
        return Objects.requireNonNull(positions.get(pointer));
    }

    private Position locate(Value pointer) {
        if (ObjectSizes.isEmpty(pointer, query)) {
            return new Position(type.zero(), type.zero());
        }
        Allocation allocation = Allocation.of(pointer, layout);
        if (allocation != null) {
            moveTo(pointer);
            Value size = type.constant(allocation.bytes());
            for (Value factor : allocation.factors()) {
                Value count = builder.resize(factor, type, false);
                size = Forms.isOne(size) ? count : builder.binary(Opcode.MUL, count, size);
            }
            return new Position(size, type.zero());
        }
        if (GepOffset.isGep(pointer)) {
            return moved(pointer);
        }
        if (pointer instanceof Instruction select && select.opcode() == Opcode.SELECT) {
            Position ifTrue = positionOf(select.operand(1));
            Position ifFalse = positionOf(select.operand(2));
            moveTo(select);
            return new Position(
                    builder.select(select.operand(0), ifTrue.size(), ifFalse.size()),
                    builder.select(select.operand(0), ifTrue.offset(), ifFalse.offset()));
        }
        return pointer.is(Opcode.PHI)
                ? joined((Instruction) pointer)
                : positionOf(Objects.requireNonNull(ObjectSizes.original(pointer)));
    }

    /** Constants and arguments need no place, since all that is computed for them folds. */
    private void moveTo(Value pointer) {
        if (pointer instanceof Instruction made) {
            builder.before(made);
        }
    }

    private Position moved(Value gep) {
        Position base = positionOf(GepOffset.baseOf(gep));
        GepOffset step = Objects.requireNonNull(GepOffset.of(gep, layout));
        moveTo(gep);
        Value offset = builder.binary(Opcode.ADD, base.offset(), step.constant());
        for (GepOffset.Term term : step.terms()) {
            Value scaled = builder.binary(Opcode.MUL, builder.resize(term.index(), type, true), term.scale());
            offset = builder.binary(Opcode.ADD, offset, scaled);
        }
        return new Position(base.size(), offset);
    }

    private Position joined(Instruction phi) {
        Instruction size = Instructions.phi(type).insertBefore(phi);
        Instruction offset = Instructions.phi(type).insertBefore(phi);
        Position position = new Position(size, offset);
        positions.put(phi, position);
        for (int i = 0; i < phi.operandCount(); i++) {
            Position entry = positionOf(phi.operand(i));
            size.addIncoming(entry.size(), phi.incomingBlock(i));
            offset.addIncoming(entry.offset(), phi.incomingBlock(i));
        }
        return position;
    }
}
