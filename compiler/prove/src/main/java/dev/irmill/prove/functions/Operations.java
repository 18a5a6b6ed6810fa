package dev.irmill.prove.functions;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Type;
import dev.irmill.ir.fp.DenormalMode;
import dev.irmill.ir.fp.FloatOperation;
import dev.irmill.prove.semantics.FlagSet;
import dev.irmill.prove.semantics.Lane;
import dev.irmill.prove.semantics.LaneOperations;
import dev.irmill.prove.semantics.Unsupported;
import dev.irmill.prove.smt.Expr;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The instructions whose result depends on their operands alone, on values of every shape. */
final class Operations {
    private final Trace trace;
    private final Shapes shapes;
    private final LaneOperations numbers;
    private final Pointers pointers;

    Operations(Trace trace) {
        this.trace = trace;
        this.shapes = trace.shapes;
        this.numbers = new LaneOperations(trace.choices);
        this.pointers = new Pointers(trace);
    }

    List<Lane> evaluate(Instruction instruction, List<List<Lane>> operands) {
        List<Lane> first = operands.get(0);
        Type type = instruction.type();
        return switch (instruction.opcode()) {
            case BITCAST -> type.scalar().isPointer() ? first : shapes.regroup(first, type.scalarBits());
            case FREEZE ->
                trace.choices.settle(first).stream().map(this::freeze).toList();
            case EXTRACT_ELEMENT -> List.of(extractLane(first, operands.get(1).get(0)));
            case INSERT_ELEMENT ->
                insertLane(first, operands.get(1).get(0), operands.get(2).get(0));
            case SHUFFLE_VECTOR -> shuffle(first, operands.get(1), (Constant) instruction.operand(2));
            case EXTRACT_VALUE -> {
                int start = shapes.firstLaneOf(instruction.operand(0).type(), instruction.indices());
                yield first.subList(start, start + shapes.lanesOf(type).size());
            }
            case INSERT_VALUE -> overwrite(first, shapes.firstLaneOf(type, instruction.indices()), operands.get(1));
            default -> eachLane(shapes.lanesOf(type).size(), operands, lanes -> evaluateLane(instruction, lanes));
        };
    }

    static List<Lane> overwrite(List<Lane> whole, int start, List<Lane> part) {
        List<Lane> result = new ArrayList<>(whole);
        for (int i = 0; i < part.size(); i++) {
            result.set(start + i, part.get(i));
        }
        return result;
    }

    /** A scalar operand serves every lane. */
    static List<Lane> eachLane(
            int count, List<List<Lane>> operands, java.util.function.Function<List<Lane>, Lane> operation) {
        List<Lane> result = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            List<Lane> lanes = new ArrayList<>();
            for (List<Lane> operand : operands) {
                lanes.add(operand.get(operand.size() == 1 ? 0 : i));
            }
            result.add(operation.apply(lanes));
        }
        return result;
    }

    private Lane evaluateLane(Instruction instruction, List<Lane> lanes) {
        FlagSet flags = FlagSet.of(instruction, trace.pool);
        Lane first = lanes.get(0);
        requireIeee(instruction);
        trace.undefinedIf(LaneOperations.traps(instruction, lanes));
        return switch (instruction.opcode()) {
            case GEP -> pointers.offset(instruction, lanes);
            case PTRTOINT, PTRTOADDR ->
                pointers.toInteger(first, instruction.type().scalarBits());
            case INTTOPTR ->
                trace.pointerTo(first.withBits(first.bits().resize(shapes.widthOf(instruction.type()), false)));
            case ICMP ->
                numbers.evaluate(
                        instruction, flags, first.object() == null ? lanes : pointers.toCompare(instruction, lanes));
            default -> numbers.evaluate(instruction, flags, lanes);
        };
    }

    private static void requireIeee(Instruction instruction) {
        FloatOperation operation = LaneOperations.floatOperationOf(instruction);
        if (operation != null
                && !operation.isSignChange()
                && !(DenormalMode.at(instruction, instruction.type()).isIeee()
                        && DenormalMode.at(instruction, instruction.operand(0).type())
                                .isIeee())) {
            throw new Unsupported("subnormal numbers that are flushed");
        }
    }

    /** Applies the fast-math flags of a phi or call. */
    List<Lane> underFlags(Instruction instruction, List<Lane> value) {
        FlagSet flags = FlagSet.of(instruction, trace.pool);
        return value.stream()
                .map(lane -> numbers.underFlags(flags, lane, instruction.type()))
                .toList();
    }

    private Lane freeze(Lane lane) {
        if (lane.poison().isFalse()) {
            return lane;
        }
        Expr bits = trace.choices.choose("freeze", lane.bits().sort(), lane.poison());
        Lane chosen = new Lane(bits, lane.poison(), lane.object());
        Lane result = Lane.pick(lane.poison(), chosen, lane);
        return new Lane(result.bits(), trace.pool.truth(false), result.object());
    }

    private static Expr isIndex(Lane index, int lane) {
        Expr bits = index.bits();
        return BigInteger.valueOf(lane).bitLength() > bits.width() ? bits.pool().truth(false) : bits.eq(lane);
    }

    private static Expr isOutside(Lane index, int count) {
        return index.poison().or(index.bits().isBelow(count).not());
    }

    private static Lane extractLane(List<Lane> vector, Lane index) {
        Lane result = vector.get(0);
        for (int i = 1; i < vector.size(); i++) {
            result = Lane.pick(isIndex(index, i), vector.get(i), result);
        }
        return result.poisonedIf(isOutside(index, vector.size()));
    }

    private static List<Lane> insertLane(List<Lane> vector, Lane value, Lane index) {
        return IntStream.range(0, vector.size())
                .mapToObj(i ->
                        Lane.pick(isIndex(index, i), value, vector.get(i)).poisonedIf(isOutside(index, vector.size())))
                .toList();
    }

    /** Each lane of the result is a use of its own. */
    private List<Lane> shuffle(List<Lane> first, List<Lane> second, Constant mask) {
        List<Lane> both = new ArrayList<>(first);
        both.addAll(second);
        List<Lane> result = new ArrayList<>();
        for (int i = 0; i < mask.type().elementCount(); i++) {
            if (mask.element(i) instanceof ConstantInt from) {
                result.addAll(trace.choices.use(List.of(both.get((int) from.unsigned()))));
            } else {
                result.add(first.get(0).poisonedIf(trace.pool.truth(true)));
            }
        }
        return result;
    }
}
