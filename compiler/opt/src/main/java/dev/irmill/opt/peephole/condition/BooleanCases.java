package dev.irmill.opt.peephole.condition;

import dev.irmill.ir.Constant;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Poison;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.fold.ConstantFolder;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.analysis.Implication;
import dev.irmill.opt.analysis.Truth;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.peephole.rewriter.Rewriter;
import dev.irmill.opt.peephole.rewriter.Subtree;
import org.jspecify.annotations.Nullable;

/**
 * Shortens a condition that depends on at most three others, through any arithmetic on their extensions and any
 * selects, by evaluating it for each way in which they can be false, true or poison.
 */
public final class BooleanCases {
    private final Rewriter rewriter;
    private final Value[] inputs = new Value[BooleanForm.INPUTS];
    private final Subtree nodes = new Subtree();
    private int inputCount;

    /** Whether there is more to the expression than logic that reads each input once, which is as short as it gets. */
    private boolean promising;

    public BooleanCases(Rewriter rewriter) {
        this.rewriter = rewriter;
    }

    public @Nullable Value combine(Instruction root) {
        if (!Forms.isBoolean(root)) {
            return null;
        }
        nodes.clear();
        inputCount = 0;
        promising = root.opcode() == Opcode.ICMP;
        if (!collectOperands(root, root.type()) || !promising) {
            return null;
        }
        int ones = 0;
        int rows = 0;
        int possible = possibleRows();
        for (int row = 0; row < BooleanForm.ROWS; row++) {
            Constant value = (possible & (1 << row)) == 0 ? root.type().poison() : evaluate(root, row);
            if (value == null || (!(value instanceof Poison) && Forms.integer(value) == null)) {
                return null;
            }
            rows |= value instanceof Poison ? 0 : 1 << row;
            ones |= Forms.isAllOnes(value) ? 1 << row : 0;
        }
        BooleanForm form = BooleanForm.find(ones, rows, inputCount);
        if (form == null || form.cost() >= nodes.freed()) {
            return null;
        }
        return rewriter.fired(Rewrite.BOOLEAN_CASES, form.build(inputs, root.type(), rewriter.builder()));
    }

    private boolean collectOperands(Instruction node, Type shape) {
        Opcode opcode = node.opcode();
        boolean evaluable = opcode.isIntBinary()
                || opcode == Opcode.ICMP
                || opcode == Opcode.SELECT
                || opcode == Opcode.ZEXT
                || opcode == Opcode.SEXT
                || opcode == Opcode.TRUNC;
        if (!evaluable || !nodes.add(node)) {
            return false;
        }
        for (int i = node.operandCount() - 1; i >= 0; i--) {
            if (!collect(node.operand(i), shape)) {
                return false;
            }
        }
        return true;
    }

    private boolean collect(Value value, Type shape) {
        if (value instanceof Constant) {
            return Forms.integer(value) != null;
        }
        if (nodes.indexOf(value) >= 0) {
            promising = true;
            return true;
        }
        if (!Forms.isBoolean(value)) {
            promising = true;
            return value instanceof Instruction node && collectOperands(node, shape);
        }
        if (value instanceof Instruction node && (node.opcode().isBitwise() || node.opcode() == Opcode.SELECT)) {
            return collectOperands(node, shape);
        }
        if (indexOf(value) >= 0) {
            promising = true;
            return true;
        }
        if (inputCount == inputs.length || value.type() != shape) {
            return false;
        }
        inputs[inputCount++] = value;
        return true;
    }

    private int indexOf(Value value) {
        for (int i = 0; i < inputCount; i++) {
            if (inputs[i] == value) {
                return i;
            }
        }
        return -1;
    }

    /** All rows but those in which one input contradicts what another implies. */
    private int possibleRows() {
        int rows = -1;
        for (int pair = 0; pair < inputCount * inputCount; pair++) {
            int known = pair / inputCount;
            int asked = pair % inputCount;
            for (int state = 0; state <= 1 && known != asked; state++) {
                Truth implied = Implication.of(inputs[known], state == 1, inputs[asked], rewriter.facts());
                int excluded = implied == Truth.TRUE ? 0 : 1;
                for (int row = 0; row < BooleanForm.ROWS && implied.isKnown(); row++) {
                    boolean contradicts =
                            BooleanForm.state(row, known) == state && BooleanForm.state(row, asked) == excluded;
                    rows &= contradicts ? ~(1 << row) : -1;
                }
            }
        }
        return rows;
    }

    private @Nullable Constant evaluate(Value value, int row) {
        int input = indexOf(value);
        if (input >= 0) {
            int state = BooleanForm.state(row, input);
            return state == BooleanForm.POISON ? value.type().poison() : Constants.integer(value.type(), state);
        }
        if (!(value instanceof Instruction node)) {
            return (Constant) value;
        }
        Constant[] operands = new Constant[node.operandCount()];
        for (int i = 0; i < operands.length; i++) {
            Constant operand = evaluate(node.operand(i), row);
            if (operand == null) {
                return null;
            }
            operands[i] = operand;
        }
        return ConstantFolder.fold(node, operands, rewriter.layout());
    }
}
