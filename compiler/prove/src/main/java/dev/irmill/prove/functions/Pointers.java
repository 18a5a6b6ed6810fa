package dev.irmill.prove.functions;

import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.StructType;
import dev.irmill.ir.Type;
import dev.irmill.prove.semantics.FlagSet;
import dev.irmill.prove.semantics.Integers;
import dev.irmill.prove.semantics.Lane;
import dev.irmill.prove.semantics.Unsupported;
import dev.irmill.prove.smt.Expr;
import java.util.List;

/** Arithmetic on pointers, on one lane. */
final class Pointers {
    private final Trace trace;
    private final Allocations allocations;
    private final DataLayout layout;

    Pointers(Trace trace) {
        this.trace = trace;
        this.allocations = trace.allocations;
        this.layout = trace.shapes.layout();
    }

    /** A {@code getelementptr}. */
    Lane offset(Instruction gep, List<Lane> operands) {
        Lane base = operands.get(0);
        FlagSet flags = flag ->
                trace.pool.truth(flag == Flags.NSW ? gep.has(Flags.NUSW) : flag == Flags.NUW && gep.has(Flags.NUW));
        Lane total = Lane.of(base.bits().like(0));
        Lane pointer = base;
        Expr moved = trace.pool.truth(false);
        Expr inBounds = allocations.contains(base, total.bits());
        Type type = gep.sourceType();
        if (type.isScalable()) {
            throw new Unsupported("a scalable vector");
        }
        for (int i = 1; i < operands.size(); i++) {
            Lane index = operands.get(i);
            Lane step;
            if (i > 1 && type instanceof StructType struct) {
                int field = index.bits().number().intValue();
                step = Lane.of(total.bits().like(layout.offsetOf(struct, field)));
                type = struct.field(field);
            } else {
                long scale = i == 1 ? layout.allocSize(type) : layout.elementStride(type);
                type = i == 1 ? type : type.elementAt(0);
                Opcode cast = index.width() > base.width() ? Opcode.TRUNC : Opcode.SEXT;
                Lane fitted = Integers.resize(cast, flags, index, base.width());
                step = scaled(fitted, scale, flags);
            }
            total = i == 1 ? step : Integers.binary(Opcode.ADD, flags, total, step);
            pointer = pointer.poisonedIf(wraps(gep, pointer, step.bits()))
                    .withBits(pointer.bits().add(step.bits()));
            moved = moved.or(index.bits().eq(0).not());
            inBounds = inBounds.and(allocations.contains(pointer, total.bits().like(0)));
        }
        Expr strays = gep.has(Flags.INBOUNDS) ? moved.and(inBounds.not()) : trace.pool.truth(false);
        return pointer.poisonedIf(total.poison().or(strays));
    }

    private static Lane scaled(Lane index, long scale, FlagSet flags) {
        int zeros = Long.numberOfTrailingZeros(scale);
        return Long.bitCount(scale) == 1 && zeros < index.width() - 1
                ? Integers.binary(Opcode.SHL, flags, index, Lane.of(index.bits().like(zeros)))
                : Integers.binary(Opcode.MUL, flags, index, Lane.of(index.bits().like(scale)));
    }

    /** No address wraps while it stays in its object, unless a negative step counts as a large one. */
    private Expr wraps(Instruction gep, Lane pointer, Expr step) {
        if (gep.has(Flags.INBOUNDS) || gep.flags() == 0) {
            return trace.pool.truth(gep.has(Flags.NUW)).and(step.isNegative());
        }
        Expr address = allocations.address(pointer);
        Expr wentDown = address.add(step).ult(address);
        return trace.pool
                .truth(gep.has(Flags.NUW))
                .and(wentDown)
                .or(trace.pool.truth(gep.has(Flags.NUSW)).and(wentDown.ne(step.isNegative())));
    }

    Lane toInteger(Lane pointer, int width) {
        trace.capture(pointer);
        trace.escape(pointer);
        return new Lane(allocations.exposedAddress(pointer).resize(width, false), pointer.poison());
    }

    /** Two numbers that compare as the pointers do. */
    List<Lane> toCompare(Instruction compare, List<Lane> pointers) {
        pointers.forEach(trace::capture);
        boolean byOffsets = compare.predicate().isEquality()
                && compare.flags() == 0
                && pointers.get(0).pointee().equals(pointers.get(1).pointee());
        return pointers.stream()
                .map(each -> new Lane(byOffsets ? each.bits() : allocations.exposedAddress(each), each.poison()))
                .toList();
    }

    Lane mask(Lane pointer, Lane mask) {
        Expr address = allocations.address(pointer).and(mask.bits());
        return trace.pointerInto(
                pointer.pointee(), new Lane(address, pointer.poison().or(mask.poison())));
    }
}
