package dev.irmill.codegen.variables;

import dev.irmill.ir.DebugRecord;
import dev.irmill.ir.debug.Expression;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one debug record says of a variable or of a part of it. Records that say the same share one. */
final class Binding {
    final DebugRecord record;
    final Tracked variable;
    final Expression expression;

    /** The ways to find the value in machine code, the plainest first; null until selection is done. */
    @Nullable
    List<Formula> formulas;

    /** Where it was last found. It is looked for there first, so that location lists stay short. */
    @Nullable
    Piece latest;

    Binding(DebugRecord record, Tracked variable, Expression expression) {
        this.record = record;
        this.variable = variable;
        this.expression = expression;
    }

    long firstBit() {
        return expression.fragment() == null ? 0 : expression.fragment().offset();
    }
}
