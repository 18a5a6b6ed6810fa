package dev.irmill.opt.peephole.bits;

import dev.irmill.ir.Opcode;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** For each boolean function of three inputs, given by its truth table, a formula with the fewest operations. */
final class ShortestFormulas {
    static final int TRUE = 0xFF;
    private static final int[] INPUTS = {0xAA, 0xCC, 0xF0};
    private static final Opcode[] OPERATIONS = {Opcode.XOR, Opcode.AND, Opcode.OR};

    /**
     * An operation on two simpler functions; a not is an xor with {@link #TRUE}. Inputs and constants have none.
     *
     * @param reads how often each input is read, a byte for each
     */
    record Formula(int table, int cost, int reads, @Nullable Opcode opcode, int left, int right) {}

    private static final @Nullable Formula[] BY_TABLE = search();

    private ShortestFormulas() {}

    static int input(int index) {
        return INPUTS[index];
    }

    static int readOf(int input) {
        return 1 << (Byte.SIZE * input);
    }

    static Formula of(int table) {
        return Objects.requireNonNull(BY_TABLE[table]);
    }

    static int apply(Opcode opcode, int left, int right) {
        return switch (opcode) {
            case AND -> left & right;
            case OR -> left | right;
            default -> left ^ right;
        };
    }

    /** Finds all functions of one cost from pairs of cheaper ones, until none is missing. */
    private static @Nullable Formula[] search() {
        @Nullable Formula[] best = new Formula[TRUE + 1];
        List<List<Formula>> byCost = new ArrayList<>();
        byCost.add(new ArrayList<>());
        best[0] = new Formula(0, 0, 0, null, 0, 0);
        for (int i = 0; i <= INPUTS.length; i++) {
            int table = i < INPUTS.length ? INPUTS[i] : TRUE;
            Formula leaf = new Formula(table, 0, i < INPUTS.length ? readOf(i) : 0, null, 0, 0);
            best[table] = leaf;
            byCost.get(0).add(leaf);
        }
        for (int cost = 1; !byCost.get(cost - 1).isEmpty(); cost++) {
            List<Formula> found = new ArrayList<>();
            for (int rightCost = 0; 2 * rightCost < cost; rightCost++) {
                for (Formula right : byCost.get(rightCost)) {
                    extend(byCost.get(cost - 1 - rightCost), right, best, found);
                }
            }
            byCost.add(found);
        }
        return best;
    }

    private static void extend(List<Formula> lefts, Formula right, @Nullable Formula[] best, List<Formula> found) {
        for (Formula left : lefts) {
            for (Opcode opcode : OPERATIONS) {
                int table = apply(opcode, left.table, right.table);
                if (best[table] == null) {
                    int cost = left.cost + right.cost + 1;
                    Formula formula =
                            new Formula(table, cost, left.reads + right.reads, opcode, left.table, right.table);
                    best[table] = formula;
                    found.add(formula);
                }
            }
        }
    }
}
