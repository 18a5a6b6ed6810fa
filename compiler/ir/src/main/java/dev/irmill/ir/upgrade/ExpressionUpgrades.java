package dev.irmill.ir.upgrade;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantExpr;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a module's constant expressions. */
public final class ExpressionUpgrades {
    public Constant expression(
            Opcode opcode, Type type, int flags, @Nullable Predicate predicate, List<Constant> operands) {
        if (predicate != null) {
            throw CompileException.unsupported("a compare as a constant expression is not supported");
        }
        if (opcode == Opcode.BITCAST && operands.get(0).type() == type) {
            return operands.get(0);
        }
        return Constants.expression(opcode, type, flags, operands);
    }

    public Constant gep(Type source, int flags, List<Constant> operands, ConstantExpr.@Nullable InRange inRange) {
        return Constants.gep(source, flags, operands, inRange);
    }
}
