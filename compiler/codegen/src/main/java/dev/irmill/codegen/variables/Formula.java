package dev.irmill.codegen.variables;

import dev.irmill.codegen.dwarf.Location;
import dev.irmill.codegen.object.Address;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantFloat;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.DebugRecord;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Linkage;
import dev.irmill.ir.Local;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Value;
import dev.irmill.ir.debug.Expression;
import dev.irmill.ir.debug.Salvage;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One way to find a variable's value in machine code: an expression over constants and over values that have a home.
 *
 * @param homes for each value; null for a constant
 */
record Formula(Expression expression, boolean isAddress, List<Value> values, List<@Nullable Home> homes) {
    private static final int MOST_STEPS = 6;

    /**
     * The record as it is, and then with one instruction after another spelled out. That serves for what selection has
     * folded into its users, and for a value that has lost its register before its operands have.
     */
    static List<Formula> allOf(DebugRecord first, Home.Directory directory, DataLayout layout) {
        List<Formula> formulas = new ArrayList<>(1);
        DebugRecord record = first;
        for (int step = 0; record != null && step < MOST_STEPS; step++) {
            List<Value> values = record.values();
            List<@Nullable Home> homes = new ArrayList<>();
            int homeless = -1;
            for (Value value : values) {
                Home home = value instanceof Local local ? directory.of(local) : null;
                homeless = home == null && !isWritable(value, layout) ? homes.size() : homeless;
                homes.add(home);
            }
            Expression expression = Expression.of(record.expression());
            Formula formula = expression == null ? null : new Formula(expression, record.isDeclare(), values, homes);
            if (formula != null && homeless < 0 && formula.canBeWritten()) {
                formulas.add(formula);
            }
            int next = Math.max(0, homeless);
            record = values.get(next) instanceof Instruction computed
                    ? Salvage.of(record, next, computed, layout)
                    : null;
        }
        return formulas;
    }

    /** A number of up to 64 bits, or an address within this object. */
    private static boolean isWritable(Value value, DataLayout layout) {
        if (!(value instanceof Constant constant) || constant.isUndefOrPoison()) {
            return false;
        }
        if (!value.type().isPointer()) {
            return (value instanceof ConstantInt || value instanceof ConstantFloat)
                    && value.type().scalarBits() <= Long.SIZE;
        }
        Address address = Address.of(constant, layout);
        if (address == null || address.minus() != null) {
            return false;
        }
        return address.base() == null
                || (address.base() instanceof Symbol symbol
                        && !symbol.global().isDeclaration()
                        && symbol.global().linkage() != Linkage.AVAILABLE_EXTERNALLY);
    }

    /** Whether it is the one value itself, wherever that lies. */
    boolean isDirect() {
        return expression.isPlain() && !expression.computed() && !isAddress;
    }

    /** A debugger computes only with integers. */
    private boolean canBeWritten() {
        for (Expression.Operation operation : expression.operations()) {
            boolean pushes = operation.code() == Expression.ARGUMENT;
            if (!Location.Builder.knows(operation)
                    || (pushes && Long.compareUnsigned(operation.first(), values.size()) >= 0)) {
                return false;
            }
        }
        return isDirect()
                || values.stream()
                        .allMatch(value -> value instanceof Constant
                                || value.type().isInt()
                                || value.type().isPointer());
    }
}
