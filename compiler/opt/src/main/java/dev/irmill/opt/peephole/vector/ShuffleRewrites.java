package dev.irmill.opt.peephole.vector;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Effects;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.peephole.rewriter.Rewriter;
import dev.irmill.opt.peephole.rewriter.Simplifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collapses a tree of insertions and shuffles into the one shuffle, or none, that moves lanes the same way. */
public final class ShuffleRewrites {
    private ShuffleRewrites() {}

    /** The vector or the constant whose lanes all arrive where they were. */
    public static @Nullable Value simplify(Instruction root, Simplifier simplifier) {
        if (!Lane.isTraceable(root.type())) {
            return null;
        }
        if (root.opcode() == Opcode.INSERT_ELEMENT && Lane.indexOf(root) < 0) {
            return root.operand(2) instanceof ConstantInt
                    ? simplifier.fired(Rewrite.LANE_OUT_OF_RANGE, root.type().poison())
                    : null;
        }
        int count = (int) root.type().elementCount();
        List<Constant> constants = new ArrayList<>();
        boolean sameAsFirst = root.operand(0).type() == root.type();
        Value whole = null;
        boolean inPlace = true;
        for (int i = 0; i < count && (inPlace || sameAsFirst || constants.size() == i); i++) {
            Lane lane = Lane.trace(root, i);
            if (lane.isScalar() && lane.source() instanceof Constant constant) {
                constants.add(constant);
            }
            if (!lane.isPoison()) {
                inPlace &= lane.index() == i
                        && lane.source().type() == root.type()
                        && (whole == null || whole == lane.source());
                whole = lane.source();
                sameAsFirst = sameAsFirst && lane.equals(Lane.trace(root.operand(0), i));
            }
        }
        if (constants.size() == count) {
            return simplifier.fired(Rewrite.LANES_CONSTANT, Constants.aggregate(root.type(), constants));
        }
        return simplifier.fired(Rewrite.LANES_IN_PLACE, inPlace ? whole : sameAsFirst ? root.operand(0) : null);
    }

    public static @Nullable Value combine(Instruction root, Rewriter rewriter) {
        if (!Lane.isTraceable(root.type()) || (root.opcode() == Opcode.INSERT_ELEMENT && Lane.indexOf(root) < 0)) {
            return null;
        }
        if (!isUnsharedMove(root.operand(0)) && !isUnsharedMove(root.operand(1))) {
            return null;
        }
        Lane[] lanes = new Lane[(int) root.type().elementCount()];
        for (int i = 0; i < lanes.length; i++) {
            lanes[i] = Lane.trace(root, i, true);
        }
        Value merged = asSplat(root, lanes, rewriter.builder());
        merged = merged != null ? merged : asShuffle(root, lanes, rewriter.builder());
        return merged == null ? null : rewriter.fired(Rewrite.MERGE_LANE_MOVES, merged);
    }

    private static boolean isUnsharedMove(Value value) {
        if (!(value instanceof Instruction move) || !move.hasOneUse()) {
            return false;
        }
        return move.opcode() == Opcode.SHUFFLE_VECTOR
                || ((move.opcode() == Opcode.INSERT_ELEMENT || move.opcode() == Opcode.EXTRACT_ELEMENT)
                        && Lane.indexOf(move) >= 0);
    }

    /** One scalar among constants takes one insertion; in several lanes, with nothing else, a shuffle too. */
    private static @Nullable Value asSplat(Instruction root, Lane[] lanes, IrBuilder builder) {
        Value scalar = null;
        int position = 0;
        int copies = 0;
        boolean onlyPoisonBeside = true;
        List<Constant> rest = new ArrayList<>();
        int[] mask = new int[lanes.length];
        for (int i = 0; i < lanes.length; i++) {
            Value source = lanes[i].source();
            if (!lanes[i].isScalar() || (!(source instanceof Constant) && scalar != null && scalar != source)) {
                return null;
            }
            rest.add(
                    source instanceof Constant constant
                            ? constant
                            : source.type().poison());
            mask[i] = source instanceof Constant ? -1 : 0;
            onlyPoisonBeside &= rest.get(i) instanceof Poison;
            if (!(source instanceof Constant)) {
                scalar = source;
                position = i;
                copies++;
            }
        }
        if (scalar != null && copies == 1) {
            return builder.insertElement(Constants.aggregate(root.type(), rest), scalar, position);
        }
        boolean longer = root.operand(0) instanceof Instruction first
                && isUnsharedMove(first)
                && isUnsharedMove(first.operand(0));
        if (scalar == null || !onlyPoisonBeside || !longer) {
            return null;
        }
        return shuffle(
                builder.insertElement(root.type().poison(), scalar, 0),
                root.type().poison(),
                mask,
                builder);
    }

    private static @Nullable Value asShuffle(Instruction root, Lane[] lanes, IrBuilder builder) {
        Value first = null;
        Value second = null;
        for (Lane lane : lanes) {
            if (lane.isScalar()
                    ? !(lane.source() instanceof Constant)
                    : !Lane.isTraceable(lane.source().type())) {
                return null;
            }
            if (!lane.isScalar() && lane.source() != first && lane.source() != second) {
                if (second != null
                        || (first != null && first.type() != lane.source().type())) {
                    return null;
                }
                second = first == null ? null : lane.source();
                first = first == null ? lane.source() : first;
            }
        }
        if (first == null) {
            return null;
        }
        int count = (int) first.type().elementCount();
        List<Constant> constants =
                new ArrayList<>(Collections.nCopies(count, root.type().scalar().poison()));
        int[] mask = new int[lanes.length];
        for (int i = 0; i < lanes.length; i++) {
            Lane lane = lanes[i];
            if (lane.isPoison()) {
                mask[i] = -1;
            } else if (!lane.isScalar()) {
                mask[i] = lane.source() == first ? lane.index() : count + lane.index();
            } else if (second == null
                    && (constants.get(i % count) instanceof Poison || constants.get(i % count) == lane.source())) {
                constants.set(i % count, (Constant) lane.source());
                mask[i] = count + i % count;
            } else {
                return null;
            }
        }
        return shuffle(first, second != null ? second : Constants.aggregate(first.type(), constants), mask, builder);
    }

    static Constant maskOf(int[] mask, Types types) {
        List<Constant> indices = new ArrayList<>(mask.length);
        for (int index : mask) {
            indices.add(index < 0 ? types.i32().poison() : types.i32().constant(index));
        }
        return Constants.aggregate(types.vector(types.i32(), mask.length), indices);
    }

    private static Value shuffle(Value first, Value second, int[] mask, IrBuilder builder) {
        return builder.emit(Instructions.shuffle(first, second, maskOf(mask, builder.types())));
    }

    /** {@code f(shuffle(a, m), shuffle(b, m))} is {@code shuffle(f(a, b), m)}; a splat constant suits any mask. */
    public static @Nullable Value hoistAboveShuffles(Instruction user, Rewriter rewriter) {
        Instruction first = Forms.sole(user.operand(0), Opcode.SHUFFLE_VECTOR);
        if (first == null
                || Forms.inputCount(user) != 2
                || first.operand(0).type() != first.type()
                || !Effects.isSpeculatable(user)) {
            return null;
        }
        Instruction second = Forms.as(user.operand(1), Opcode.SHUFFLE_VECTOR);
        if (second == null
                || !(first.operand(1) instanceof Poison && second.operand(1) instanceof Poison)
                || second.operand(2) != first.operand(2)
                || second.operand(0).type() != second.type()) {
            return null;
        }
        Instruction unshuffled = user.copy();
        unshuffled.setOperand(0, first.operand(0));
        unshuffled.setOperand(1, second.operand(0));
        IrBuilder builder = rewriter.builder();
        Instruction shuffle =
                Instructions.shuffle(builder.emit(unshuffled), user.type().poison(), (Constant) first.operand(2));
        return rewriter.fired(Rewrite.OPERATION_ABOVE_SHUFFLES, builder.emit(shuffle));
    }
}
