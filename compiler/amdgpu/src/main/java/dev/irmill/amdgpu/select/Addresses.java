package dev.irmill.amdgpu.select;

import static dev.irmill.amdgpu.isa.Operands.NONE;
import static dev.irmill.amdgpu.isa.Operands.ZERO;
import static dev.irmill.amdgpu.isa.Operands.word;

import dev.irmill.amdgpu.isa.Access;
import dev.irmill.amdgpu.isa.Space;
import dev.irmill.codegen.mir.Operand;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Flags;
import dev.irmill.ir.GepOffset;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import java.util.HashMap;
import java.util.Map;

/** Computes addresses, and keeps them in the parts that a memory instruction can add up by itself. */
final class Addresses {
    /**
     * {@code base + index + constant}.
     *
     * @param index an unsigned word in a VGPR beside a scalar 64-bit base, or zero
     */
    record Parts(Words base, long index, long constant) {}

    private final Emitter emit;
    private final KnownBits known;
    private final Integers ints;
    private final Longs longs;
    private final Values values;
    private final Map<Instruction, Parts> computed = new HashMap<>();

    Addresses(Units units, Values values) {
        this.emit = units.emit();
        this.known = units.known();
        this.ints = units.ints();
        this.longs = units.longs();
        this.values = values;
    }

    Parts partsOf(Value pointer) {
        Parts parts = pointer instanceof Instruction gep && values.isCurrent(gep) ? computed.get(gep) : null;
        if (parts != null) {
            return parts;
        }
        Words address = values.of(pointer);
        boolean fixed = address.isConstant() && !address.isWide();
        return fixed ? new Parts(Words.of(ZERO), ZERO, Operand.value(address.low())) : new Parts(address, ZERO, 0);
    }

    Words select(Instruction gep) {
        GepOffset offset = GepOffset.of(gep, values.layout());
        if (offset == null) {
            throw values.unsupported("a scalable vector");
        }
        Space space = values.spaceOf(gep.type());
        Parts start = partsOf(gep.operand(0));
        Parts parts = new Parts(start.base, start.index, start.constant + offset.constant());
        for (GepOffset.Term term : offset.terms()) {
            parts = addTerm(parts, term, space);
        }
        Words whole = addConstant(withIndex(parts), parts.constant);
        computed.put(gep, staysInMemory(gep, offset, parts, space) ? parts : new Parts(whole, ZERO, 0));
        return whole;
    }

    /**
     * Whether the base can stand without the constant. Hardware tells a flat address's memory by the base alone, and
     * takes a scratch base as unsigned; both are safe if the base is no lower than a pointer into the object.
     */
    private boolean staysInMemory(Instruction gep, GepOffset offset, Parts parts, Space space) {
        if (space != Space.FLAT && space != Space.SCRATCH) {
            return true;
        }
        boolean forwards =
                gep.has(Flags.NUW) || (gep.has(Flags.INBOUNDS) && offset.isConstant() && offset.constant() >= 0);
        return forwards || (space == Space.SCRATCH && known.possible(parts.base.low()) >= 0);
    }

    private Parts addTerm(Parts parts, GepOffset.Term term, Space space) {
        int bits = space.isSegment() ? Integer.SIZE : Long.SIZE;
        Value index = term.index();
        boolean signed = true;
        if (index instanceof Instruction extension && (index.is(Opcode.SEXT) || index.is(Opcode.ZEXT))) {
            signed = index.is(Opcode.SEXT);
            index = extension.operand(0);
        }
        long constant = parts.constant;
        boolean detachable = space == Space.GLOBAL || space == Space.LDS;
        if (detachable && index instanceof Instruction sum && addsConstant(sum, signed, bits)) {
            ConstantInt addend = (ConstantInt) sum.operand(1);
            constant += (signed ? addend.signed() : addend.unsigned()) * term.scale();
            index = sum.operand(0);
        }
        Words steps = values.resized(index, bits, signed);
        if (space == Space.GLOBAL && fitsIndex(parts, steps, term.scale())) {
            return new Parts(
                    parts.base, ints.add(parts.index, ints.multiply(steps.low(), word((int) term.scale()))), constant);
        }
        Words scale = steps.isWide() ? Words.constant(term.scale()) : Words.of(word((int) term.scale()));
        Words base = withIndex(parts);
        if (space == Space.GLOBAL && !emit.isVector(base) && emit.isVector(steps)) {
            // What no instruction can hold is added while the scalar unit can still do that.
            long rest = constant - emit.generation().foldable(space, constant);
            base = addConstant(base, rest);
            constant -= rest;
        }
        return new Parts(longs.multiplyAdd(steps, scale, base), ZERO, constant);
    }

    /** Whether this adds a constant in a way that the extension to an address's width does not notice. */
    private static boolean addsConstant(Instruction sum, boolean signed, int bits) {
        boolean exact = sum.type().scalarBits() >= bits || sum.has(signed ? Flags.NSW : Flags.NUW);
        boolean adds = (sum.is(Opcode.ADD) && exact) || (sum.is(Opcode.OR) && sum.has(Flags.DISJOINT));
        return adds && sum.operand(1) instanceof ConstantInt;
    }

    private boolean fitsIndex(Parts parts, Words steps, long scale) {
        if (emit.isVector(parts.base) || !emit.isVector(steps) || steps.high() != ZERO || scale >>> Integer.SIZE != 0) {
            return false;
        }
        return (known.largest(steps.low()) * scale + known.largest(parts.index)) >>> Integer.SIZE == 0;
    }

    private Words withIndex(Parts parts) {
        return parts.index == ZERO ? parts.base : longs.add(parts.base, Words.unsigned(parts.index));
    }

    private Words addConstant(Words base, long constant) {
        return longs.add(base, base.isWide() ? Words.constant(constant) : Words.of(word((int) constant)));
    }

    /** The operands of an access so many bytes past an address. For a scalar load the address must be uniform. */
    Access access(Parts parts, Space space, long displacement) {
        long constant = parts.constant + displacement;
        int offset = emit.generation().foldable(space, constant);
        Words base = addConstant(space == Space.SCALAR ? withIndex(parts) : parts.base, constant - offset);
        long vectorPart = NONE;
        long scalarPart = NONE;
        if (space == Space.FLAT || space == Space.LDS || (space != Space.SCALAR && emit.isVector(base))) {
            vectorPart = emit.register(base, true);
        } else if (space != Space.SCRATCH || base.low() != ZERO || !emit.wave().isKernel()) {
            scalarPart = emit.register(base, false);
            vectorPart = space == Space.GLOBAL ? emit.vgpr(parts.index) : NONE;
        }
        return new Access(NONE, vectorPart, NONE, NONE, scalarPart, offset, space, 0);
    }
}
