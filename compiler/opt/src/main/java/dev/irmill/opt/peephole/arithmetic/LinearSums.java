package dev.irmill.opt.peephole.arithmetic;

import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Bits;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.analysis.ValueFacts;
import dev.irmill.opt.peephole.rewriter.Subtree;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Collects an expression of sums and constant multiples into terms, and rebuilds it if some cancel or merge. */
public final class LinearSums {
    private static final int MAX_TERMS = 6;
    private static final int MAX_DEPTH = 4;

    private final Value[] terms = new Value[MAX_TERMS];
    private final long[] factors = new long[MAX_TERMS];
    private final Subtree nodes = new Subtree();
    private int termCount;
    private long constant;

    public @Nullable Value combine(Instruction root, IrBuilder builder) {
        if (!ValueFacts.tracks(root.type())
                || !isLinear(root)
                || !(isLinear(root.operand(0)) || isLinear(root.operand(1)))) {
            return null;
        }
        boolean shorter = collect(root, true) || (hasSharedNode() && collect(root, false));
        return shorter ? build(root.type(), builder) : null;
    }

    private boolean hasSharedNode() {
        for (int i = 1; i < nodes.size(); i++) {
            if (!nodes.get(i).hasOneUse()) {
                return true;
            }
        }
        return false;
    }

    private static boolean isLinear(Value value) {
        if (!(value instanceof Instruction instruction)) {
            return false;
        }
        return switch (instruction.opcode()) {
            case ADD, SUB -> true;
            case MUL -> Forms.number(instruction.operand(1)) != null;
            case SHL -> Forms.shiftAmount(instruction) >= 0;
            case XOR -> Forms.isAllOnes(instruction.operand(1));
            case OR -> instruction.has(Flags.DISJOINT);
            default -> false;
        };
    }

    /** Returns whether the collected sum takes fewer instructions than it frees. */
    private boolean collect(Instruction root, boolean throughShared) {
        nodes.clear();
        termCount = 0;
        constant = 0;
        if (!add(root, 1, throughShared, 0)) {
            return false;
        }
        int width = root.type().scalarBits();
        constant = Bits.signExtend(constant, width);
        int cost = constant != 0 ? 0 : -1;
        boolean hasStart = constant != 0;
        for (int i = 0; i < termCount; i++) {
            factors[i] = Bits.signExtend(factors[i], width);
            cost += factors[i] == 0 ? 0 : Math.abs(factors[i]) == 1 ? 1 : 2;
            hasStart |= factors[i] != 0 && factors[i] != -1;
        }
        return (hasStart || cost < 0 ? cost : cost + 1) < nodes.freed();
    }

    private boolean add(Value value, long factor, boolean throughShared, int depth) {
        ConstantInt number = Forms.number(value);
        if (number != null) {
            constant += factor * number.signed();
            return true;
        }
        boolean opens = depth < MAX_DEPTH && isLinear(value) && (depth == 0 || throughShared || Forms.hasOneUse(value));
        if (!opens || !nodes.add((Instruction) value)) {
            return addTerm(value, factor);
        }
        Instruction node = (Instruction) value;
        Value left = node.operand(0);
        Value right = node.operand(1);
        return switch (node.opcode()) {
            case MUL ->
                add(left, factor * Objects.requireNonNull(Forms.number(right)).signed(), throughShared, depth + 1);
            case SHL -> add(left, factor << Forms.shiftAmount(node), throughShared, depth + 1);
            case XOR -> add(left, -factor, throughShared, depth + 1) && add(right, factor, throughShared, depth + 1);
            default ->
                add(left, factor, throughShared, depth + 1)
                        && add(right, node.opcode() == Opcode.SUB ? -factor : factor, throughShared, depth + 1);
        };
    }

    private boolean addTerm(Value term, long factor) {
        for (int i = 0; i < termCount; i++) {
            if (terms[i] == term) {
                factors[i] += factor;
                return true;
            }
        }
        if (termCount == MAX_TERMS) {
            return false;
        }
        terms[termCount] = term;
        factors[termCount++] = factor;
        return true;
    }

    private Value build(Type type, IrBuilder builder) {
        int start = -1;
        for (int i = termCount - 1; i >= 0; i--) {
            boolean mustStart = start < 0 && constant == 0 && factors[i] < -1;
            start = factors[i] > 0 || mustStart ? i : start;
        }
        Value sum = start < 0 ? Constants.integer(type, constant) : scaled(terms[start], factors[start], builder);
        for (int i = 0; i < termCount; i++) {
            if (i != start && factors[i] != 0) {
                Value term = scaled(terms[i], Math.abs(factors[i]), builder);
                sum = builder.binary(factors[i] < 0 ? Opcode.SUB : Opcode.ADD, sum, term);
            }
        }
        return start < 0 || constant == 0 ? sum : builder.binary(Opcode.ADD, sum, constant);
    }

    private static Value scaled(Value term, long factor, IrBuilder builder) {
        return factor == 1 ? term : builder.binary(Opcode.MUL, term, factor);
    }
}
