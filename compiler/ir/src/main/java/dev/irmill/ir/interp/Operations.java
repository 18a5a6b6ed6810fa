package dev.irmill.ir.interp;

import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Flags;
import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.StructType;
import dev.irmill.ir.Type;
import dev.irmill.ir.VectorType;
import dev.irmill.ir.fp.DenormalMode;
import dev.irmill.ir.fp.FloatOperation;
import dev.irmill.ir.fp.FloatUnit;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The instructions whose result depends on their operands alone, on values of every shape. */
final class Operations {
    private final DataLayout layout;
    private final Choices choices;
    private final Run run;

    Operations(Run run) {
        this.run = run;
        this.layout = run.layout;
        this.choices = run.choices;
    }

    /** The bits of a scalar type, or of one lane. */
    int widthOf(Type type) {
        int bits = type.scalarBits();
        return bits != 0 ? bits : Memory.widthOf(type.scalar(), layout);
    }

    /** A lane that is about to be computed with, so that its open bits are chosen now if this run chooses. */
    Scalar use(Datum value, int lane, Type type) {
        Scalar scalar = Aggregate.lane(value, lane);
        return scalar.open == 0 ? scalar : choices.settle(scalar, widthOf(type));
    }

    Datum evaluate(Instruction instruction, Datum[] operands) {
        Type type = instruction.type();
        return switch (instruction.opcode()) {
            case FADD, FSUB, FMUL, FDIV, FREM, FNEG, FPTRUNC, FPEXT, FPTOUI, FPTOSI, UITOFP, SITOFP, FCMP ->
                floating(instruction, Objects.requireNonNull(FloatOperation.of(instruction)), operands);
            case BITCAST -> bitcast(operands[0], instruction.operand(0).type(), type);
            case SELECT -> underFlags(instruction, select(instruction, operands));
            case FREEZE -> freeze(operands[0], type);
            case EXTRACT_ELEMENT, INSERT_ELEMENT -> accessLane(instruction, operands);
            case SHUFFLE_VECTOR -> shuffle(type, (Aggregate) operands[0], (Aggregate) operands[1], operands[2]);
            case EXTRACT_VALUE -> {
                Datum part = operands[0];
                for (int index : instruction.indices()) {
                    part = ((Aggregate) part).get(index);
                }
                yield part;
            }
            case INSERT_VALUE -> insert(operands[0], operands[1], instruction.indices());
            default ->
                type.isVector()
                        ? Aggregate.of(type, lane -> lanewise(instruction, operands, lane))
                        : lanewise(instruction, operands, 0);
        };
    }

    private Scalar lanewise(Instruction instruction, Datum[] operands, int lane) {
        Opcode opcode = instruction.opcode();
        Type from = instruction.operand(0).type();
        int width = widthOf(from);
        int flags = instruction.flags();
        Scalar first = use(operands[0], lane, from);
        if (opcode.isIntBinary()) {
            return IntegerSemantics.binary(opcode, flags, width, first, use(operands[1], lane, from));
        }
        int to = widthOf(instruction.type());
        return switch (opcode) {
            case ICMP ->
                IntegerSemantics.compare(instruction.predicate(), flags, width, first, use(operands[1], lane, from));
            case TRUNC, ZEXT, SEXT, PTRTOINT, PTRTOADDR ->
                IntegerSemantics.resize(opcode == Opcode.SEXT, flags, width, to, first);
            case INTTOPTR -> run.memory().locate(IntegerSemantics.resize(false, 0, width, to, first));
            case ADDRSPACECAST -> {
                if (first.region != null && ((first.bits + first.region.size) & ~Scalar.mask(to)) != 0) {
                    throw Halt.unsupported("a cast to a narrower address space");
                }
                yield first.region != null ? first : IntegerSemantics.resize(false, 0, width, to, first);
            }
            case GEP -> gep(instruction, first, operands, lane);
            default -> throw Halt.unsupported(opcode.keyword());
        };
    }

    private Scalar gep(Instruction gep, Scalar base, Datum[] operands, int lane) {
        int width = layout.indexType(gep.type()).width();
        int wrapFlags = (gep.has(Flags.NUSW) ? Flags.NSW : 0) | (gep.flags() & Flags.NUW);
        Type type = gep.sourceType();
        Scalar address = base;
        Scalar total = Scalar.ZERO;
        boolean moved = false;
        boolean inBounds = base.region != null && base.region.contains(base.bits, 0);
        for (int i = 1; i < operands.length; i++) {
            Type indexType = gep.operand(i).type();
            Scalar index = use(operands[i], lane, indexType);
            Scalar step;
            if (i > 1 && type instanceof StructType struct) {
                step = Scalar.of(layout.offsetOf(struct, index.bits) & Scalar.mask(width));
                type = struct.field((int) index.bits);
            } else {
                long scale = i == 1 ? layout.allocSize(type) : layout.elementStride(type);
                type = i == 1 ? type : type.elementAt(0);
                int from = indexType.scalarBits();
                Scalar fitted = IntegerSemantics.resize(true, from > width ? wrapFlags : 0, from, width, index);
                step = IntegerSemantics.binary(
                        Opcode.MUL, wrapFlags, width, fitted, Scalar.of(scale & Scalar.mask(width)));
            }
            total = IntegerSemantics.binary(Opcode.ADD, wrapFlags, width, total, step);
            if (total.isPoison() || base.isPoison()) {
                return Scalar.POISON;
            }
            if (!step.isExact() || (base.region == null && !base.isExact())) {
                return gep.flags() != 0 ? Scalar.POISON : Scalar.anyOf(step, base);
            }
            address = advance(address, step, width, gep.flags());
            if (address.isPoison()) {
                return address;
            }
            moved |= step.bits != 0;
            inBounds &= base.region != null && base.region.contains(address.bits, 0);
        }
        return moved && !inBounds && gep.has(Flags.INBOUNDS) ? Scalar.POISON : address;
    }

    /** Adds an offset to the low bits of an address, as many as the index width. */
    private static Scalar advance(Scalar address, Scalar step, int width, int flags) {
        long mask = Scalar.mask(width);
        long before = address.bits & mask;
        long after = (before + step.bits) & mask;
        boolean wentDown = Long.compareUnsigned(after, before) < 0;
        if (((flags & Flags.NUW) != 0 && wentDown)
                || ((flags & Flags.NUSW) != 0 && wentDown != (step.signedBits(width) < 0))) {
            return Scalar.POISON;
        }
        long bits = (address.bits & ~mask) | after;
        return address.region == null ? Scalar.of(bits) : Scalar.address(bits, address.open, address.region);
    }

    /** A floating-point instruction or call in the default environment. */
    Datum floating(Instruction instruction, FloatOperation operation, Datum[] operands) {
        Predicate predicate = operation == FloatOperation.FCMP ? instruction.predicate() : Predicate.F_FALSE;
        return floating(instruction, operation, predicate, operands, null);
    }

    Datum floating(
            Instruction instruction,
            FloatOperation operation,
            Predicate predicate,
            Datum[] operands,
            @Nullable FloatUnit unit) {
        Type[] types = new Type[operation.arity()];
        Arrays.setAll(types, i -> instruction.operand(i).type().scalar());
        Type type = instruction.type();
        DenormalMode denormals = new DenormalMode(
                run.world.resolve(DenormalMode.at(instruction, type).output()),
                run.world.resolve(DenormalMode.at(instruction, types[0]).input()));
        FloatSemantics semantics = new FloatSemantics(
                operation, instruction.flags(), predicate, type.scalar(), types, denormals, choices, unit);
        return Aggregate.lanes(type, lane -> {
            Scalar[] scalars = new Scalar[types.length];
            Arrays.setAll(scalars, i -> use(operands[i], lane, types[i]));
            return semantics.evaluate(scalars);
        });
    }

    /** Applies the fast-math flags of a select, phi or call to its result. */
    Datum underFlags(Instruction instruction, Datum value) {
        Type type = instruction.type();
        if ((instruction.flags() & Flags.FAST) == 0 || !type.scalar().isFloat()) {
            return value;
        }
        FloatFormat format = FloatSemantics.formatOf(type);
        return Aggregate.lanes(
                type, lane -> FloatSemantics.underFlags(use(value, lane, type), instruction.flags(), format, choices));
    }

    private Datum select(Instruction select, Datum[] operands) {
        Type conditionType = select.operand(0).type();
        Type type = select.type();
        if (!conditionType.isVector()) {
            return choose(use(operands[0], 0, conditionType), operands[1], operands[2], type);
        }
        return Aggregate.of(type, lane -> {
            Scalar condition = use(operands[0], lane, conditionType);
            return choose(
                    condition, Aggregate.lane(operands[1], lane), Aggregate.lane(operands[2], lane), type.scalar());
        });
    }

    Datum choose(Scalar condition, Datum ifTrue, Datum ifFalse, Type type) {
        if (condition.isExact()) {
            return condition.bits != 0 ? ifTrue : ifFalse;
        }
        if (ifTrue instanceof Aggregate first && ifFalse instanceof Aggregate second) {
            return Aggregate.of(type, i -> choose(condition, first.get(i), second.get(i), type.elementAt(i)));
        }
        Scalar either = condition.isPoison() ? condition : ((Scalar) ifTrue).join((Scalar) ifFalse, widthOf(type));
        boolean varies = condition.isUndef() && !either.isPoison() && !either.isExact();
        return varies ? Scalar.partly(either.bits, either.open, true) : either;
    }

    private Datum freeze(Datum value, Type type) {
        if (value instanceof Aggregate aggregate) {
            return Aggregate.of(type, i -> freeze(aggregate.get(i), type.elementAt(i)));
        }
        Scalar scalar = (Scalar) value;
        if (!scalar.isPoison() && !scalar.isUndef()) {
            return scalar;
        }
        return choices.settle(Scalar.partly(scalar.bits, scalar.open, false), widthOf(type));
    }

    private Datum accessLane(Instruction instruction, Datum[] operands) {
        Aggregate vector = (Aggregate) operands[0];
        int last = operands.length - 1;
        Scalar index = use(operands[last], 0, instruction.operand(last).type());
        VectorType type = (VectorType) instruction.operand(0).type();
        if (!index.isExact()
                && !index.isPoison()
                && !type.canBeOverrunBy(instruction.operand(last).type())) {
            throw Halt.undetermined("a lane's index is left open");
        }
        if (!index.isExact() || index.unsigned().compareTo(BigInteger.valueOf(vector.size())) >= 0) {
            return Aggregate.filled(instruction.type(), Scalar.POISON);
        }
        return last == 1 ? vector.get((int) index.bits) : vector.with((int) index.bits, operands[1]);
    }

    private static Datum shuffle(Type type, Aggregate first, Aggregate second, Datum mask) {
        return Aggregate.of(type, lane -> {
            Scalar from = Aggregate.lane(mask, lane);
            if (!from.isExact()) {
                return Scalar.POISON;
            }
            return from.bits < first.size() ? first.get((int) from.bits) : second.get((int) from.bits - first.size());
        });
    }

    private static Datum insert(Datum whole, Datum part, List<Integer> path) {
        if (path.isEmpty()) {
            return part;
        }
        Aggregate aggregate = (Aggregate) whole;
        return aggregate.with(path.get(0), insert(aggregate.get(path.get(0)), part, path.subList(1, path.size())));
    }

    /** The same bits in other lanes. The first lane is the lowest part on a little-endian target. */
    Datum bitcast(Datum value, Type from, Type to) {
        int fromWidth = widthOf(from);
        int toWidth = widthOf(to);
        int fromCount = (int) Math.max(1, from.elementCount());
        int toCount = (int) Math.max(1, to.elementCount());
        return Aggregate.lanes(to, lane -> {
            if (fromCount == toCount) {
                Scalar same = Aggregate.lane(value, lane);
                return same.kind == Scalar.Kind.APPROXIMATE ? Scalar.ANY : same;
            }
            int start = (layout.isBigEndian() ? toCount - 1 - lane : lane) * toWidth;
            BigInteger bits = BigInteger.ZERO;
            BigInteger open = BigInteger.ZERO;
            boolean undef = false;
            for (int at = start / fromWidth; at * fromWidth < start + toWidth; at++) {
                Scalar part = use(value, layout.isBigEndian() ? fromCount - 1 - at : at, from);
                if (part.isPoison()) {
                    return part;
                }
                BigInteger partOpen = BigInteger.valueOf(fromWidth > Long.SIZE && part.open != 0 ? -1 : part.open);
                bits = bits.or(part.unsigned().shiftLeft(at * fromWidth - start));
                open = open.or(Scalar.wrap(partOpen, fromWidth).unsigned().shiftLeft(at * fromWidth - start));
                undef |= part.isUndef();
            }
            Scalar result = Scalar.wrap(bits, toWidth);
            Scalar openBits = Scalar.wrap(open, toWidth);
            boolean known = openBits.unsigned().signum() == 0;
            return known ? result : Scalar.partly(result.bits, toWidth > Long.SIZE ? -1 : openBits.bits, undef);
        });
    }
}
