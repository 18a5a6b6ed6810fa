package dev.irmill.opt.peephole.bits;

import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Definedness;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.peephole.rewriter.Subtree;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Minimizes expressions of and, or, xor and not over at most three values. The expression's truth table is all that
 * matters about it, so one lookup stands for absorption, distribution, De Morgan's laws and hundreds of their kin.
 */
public final class BitwiseTrees {
    private static final int MAX_LEAVES = 3;
    private static final int MAX_DEPTH = 4;
    private static final int TOO_LARGE = -1;

    /** The bits of a packed count of reads that mean two or more. */
    private static final int REPEATED = 0xFEFEFE;

    private final Value[] leaves = new Value[MAX_LEAVES];
    private final Subtree nodes = new Subtree();
    private final int[] tables = new int[Subtree.CAPACITY];
    private final int[] reads = new int[Subtree.CAPACITY];
    private int leafCount;
    private int lastReads;

    /** A leaf, a part of the expression or a constant that equals the whole. */
    public @Nullable Value simplify(Instruction root) {
        for (int depth = MAX_DEPTH; depth >= 2 && hasBitwiseOperand(root); depth--) {
            int table = survey(root, depth);
            if (table == TOO_LARGE) {
                continue;
            }
            Value whole = leafFor(table, root.type());
            for (int i = 1; whole == null && i < nodes.size(); i++) {
                whole = tables[i] == table && canRead(reads[i]) ? nodes.get(i) : null;
            }
            return whole;
        }
        return null;
    }

    /** An expression with fewer instructions than go with the root. */
    public @Nullable Value combine(Instruction root, IrBuilder builder) {
        for (int depth = MAX_DEPTH; depth >= 2 && hasBitwiseOperand(root); depth--) {
            int table = survey(root, depth);
            int freed = table == TOO_LARGE ? 0 : nodes.freed();
            if (freed > 0 && leafCount == nodes.size() + 1 && lastReads == readsOfEachOnce()) {
                // Every operation joins leaves that appear nowhere else.
                return null;
            }
            if (freed > 0) {
                ShortestFormulas.Formula formula = ShortestFormulas.of(table);
                boolean flattens = freed == 1 && formula.cost() == 1 && !isOverLeaves(root);
                if ((costOf(table) < freed || flattens) && canRead(formula.reads())) {
                    return build(table, root.type(), builder);
                }
            }
        }
        return null;
    }

    private int readsOfEachOnce() {
        int once = 0;
        for (int i = 0; i < leafCount; i++) {
            once += ShortestFormulas.readOf(i);
        }
        return once;
    }

    private boolean isOverLeaves(Instruction root) {
        return nodes.indexOf(root.operand(0)) < 0 && nodes.indexOf(root.operand(1)) < 0;
    }

    private static boolean hasBitwiseOperand(Instruction root) {
        return isBitwise(root.operand(0)) || isBitwise(root.operand(1));
    }

    private static boolean isBitwise(Value value) {
        return value instanceof Instruction instruction && instruction.opcode().isBitwise();
    }

    private int survey(Instruction root, int depth) {
        leafCount = 0;
        nodes.clear();
        return tableOf(root, depth);
    }

    private int tableOf(Value value, int depth) {
        int known = nodes.indexOf(value);
        if (known > 0) {
            lastReads = reads[known];
            return tables[known];
        }
        if (!isBitwise(value) || (depth <= 0 && (depth < 0 || Forms.notOperand(value) == null))) {
            return tableOfLeaf(value);
        }
        Instruction node = (Instruction) value;
        int index = nodes.size();
        int left = known < 0 && nodes.add(node) ? tableOf(node.operand(0), depth - 1) : TOO_LARGE;
        int leftReads = lastReads;
        int right = left == TOO_LARGE ? TOO_LARGE : tableOf(node.operand(1), depth - 1);
        if (right == TOO_LARGE) {
            return TOO_LARGE;
        }
        lastReads += leftReads;
        reads[index] = lastReads;
        tables[index] = ShortestFormulas.apply(node.opcode(), left, right);
        return tables[index];
    }

    private int tableOfLeaf(Value value) {
        lastReads = 0;
        if (Forms.isAllOnes(value)) {
            return ShortestFormulas.TRUE;
        }
        int index = 0;
        while (index < leafCount && leaves[index] != value) {
            if (areComplements(leaves[index], value)) {
                lastReads = ShortestFormulas.readOf(index);
                return ShortestFormulas.input(index) ^ ShortestFormulas.TRUE;
            }
            index++;
        }
        if (index == MAX_LEAVES) {
            return TOO_LARGE;
        }
        leaves[index] = value;
        leafCount = Math.max(leafCount, index + 1);
        lastReads = ShortestFormulas.readOf(index);
        return ShortestFormulas.input(index);
    }

    private static boolean areComplements(Value first, Value second) {
        if (first instanceof Instruction one && second instanceof Instruction other) {
            return one.opcode().isCompare()
                    && other.opcode() == one.opcode()
                    && one.predicate() == other.predicate().inverse()
                    && one.operand(0) == other.operand(0)
                    && one.operand(1) == other.operand(1);
        }
        ConstantInt one = Forms.number(first);
        ConstantInt other = Forms.number(second);
        return one != null && other != null && one.signed() == ~other.signed();
    }

    /** Two reads of an undef can disagree, in ways that the reads in the original could not. */
    private boolean canRead(int packedReads) {
        for (int i = 0; i < leafCount; i++) {
            boolean repeated = (packedReads & REPEATED & (0xFF * ShortestFormulas.readOf(i))) != 0;
            if (repeated && !Definedness.isNeverUndef(leaves[i])) {
                return false;
            }
        }
        return true;
    }

    private @Nullable Value leafFor(int table, Type type) {
        if (table == 0 || table == ShortestFormulas.TRUE) {
            return Constants.integer(type, table == 0 ? 0 : -1);
        }
        for (int i = 0; i < leafCount; i++) {
            if (ShortestFormulas.input(i) == table) {
                return leaves[i];
            }
        }
        return null;
    }

    /** A part that stays anyway, and reads no leaf twice. */
    private @Nullable Value survivorFor(int table) {
        for (int i = 1; i < nodes.size(); i++) {
            if (tables[i] == table
                    && nodes.survives(i)
                    && reads[i] == ShortestFormulas.of(table).reads()) {
                return nodes.get(i);
            }
        }
        return null;
    }

    private int costOf(int table) {
        ShortestFormulas.Formula formula = ShortestFormulas.of(table);
        if (formula.cost() == 0 || survivorFor(table) != null) {
            return 0;
        }
        return 1 + costOf(formula.left()) + costOf(formula.right());
    }

    private Value build(int table, Type type, IrBuilder builder) {
        ShortestFormulas.Formula formula = ShortestFormulas.of(table);
        Opcode opcode = formula.opcode();
        Value existing = opcode == null ? leafFor(table, type) : survivorFor(table);
        if (existing != null || opcode == null) {
            return Objects.requireNonNull(existing);
        }
        Value left = build(formula.left(), type, builder);
        return builder.binary(opcode, left, build(formula.right(), type, builder));
    }
}
